"""The coefficients of a proof: ratios of polynomials, kept in lowest terms so that zero shows as 0."""

from fractions import Fraction
from functools import lru_cache
from math import comb, prod
from typing import Any

import sympy

MAX_SCALAR_TERMS = 1500
MAX_ARGUMENT = 200  # of exp, or as an exponent


class OutOfSteps(Exception):
    """The search for a proof has used up its allowance."""


class Contradiction(Exception):
    """The hypotheses and the inverses cannot all hold, so anything at all would follow."""


def exact(number: Any) -> Any:
    """The fraction that a float was typed for, such as 1/3 or 0.1. A float with rounding error stays one."""
    if not number.is_Float:
        return number
    fraction = Fraction(float(number)).limit_denominator(10**6)
    return sympy.Rational(fraction) if float(fraction) == float(number) else number


def fraction(number: Any) -> Any:
    """As `exact`, with any other float taken at its printed digits."""
    return sympy.Rational(repr(float(number))) if exact(number).is_Float else exact(number)


@lru_cache(maxsize=4096)
def expanded_terms(value: Any) -> int:
    """A bound on the number of terms once every bracket is multiplied out."""
    counts = [expanded_terms(arg) for arg in value.args]
    if value.is_Add:
        return sum(counts)
    if value.is_Pow and value.exp.is_Rational:
        return comb(counts[0] - 1 + max(1, int(abs(value.exp))), counts[0] - 1)
    return prod(counts)


@lru_cache(maxsize=4096)
def tidy(value: Any) -> Any:
    if value.has(sympy.zoo, sympy.nan):
        raise Contradiction
    if not value.has(sympy.Add):
        return value
    if expanded_terms(value) > MAX_SCALAR_TERMS:
        raise OutOfSteps
    numerator, denominator = value.as_numer_denom()
    if expanded_terms(numerator) > 10 * MAX_SCALAR_TERMS:
        raise OutOfSteps
    has_roots = any(not power.exp.is_Integer for power in value.atoms(sympy.Pow))
    if has_roots or value.has(sympy.Function, sympy.NumberSymbol):
        _, (above, below) = sympy.sring([numerator, denominator])
    else:  # The same for a plain ratio of polynomials, several times as fast.
        ring = polynomials(tuple(sorted(value.free_symbols, key=sympy.default_sort_key)))
        above, below = ring(numerator), ring(denominator)
    if not below:
        raise Contradiction
    above, below = above.cancel(below)
    return above.as_expr() / below.as_expr()


polynomials = lru_cache(maxsize=256)(lambda symbols: sympy.ring(symbols, sympy.ZZ)[0])
symbols_of = lru_cache(maxsize=4096)(lambda value: value.free_symbols)
factored = lru_cache(maxsize=4096)(sympy.factor)


@lru_cache(maxsize=1024)
def applied(function: Any, *values: Any) -> Any:
    if is_too_large(function, values[-1]):
        raise OutOfSteps
    value = sympy.expand_log(function(*map(factored, values)))
    # A claim is about the values at which its roots are real, and there they are not negative.
    roots = [x for x in value.atoms(sympy.Pow) if (2 * x.exp).is_odd]
    return value.xreplace({sympy.Abs(x, evaluate=False): x for x in roots})


def is_too_large(function: Any, argument: Any) -> bool:
    return function not in (sympy.log, sympy.Abs) and argument.is_comparable and abs(argument) > MAX_ARGUMENT


@lru_cache(maxsize=4096)
def factors(value: Any) -> frozenset[Any]:
    """The factors of the numerator, without their powers. The value is 0 only if one of them is."""
    parts = sympy.Mul.make_args(factored(value.as_numer_denom()[0]))
    return frozenset(part.base if part.is_Pow and part.exp.is_positive else part for part in parts)
