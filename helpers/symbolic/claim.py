"""A statement and its hypotheses, reduced to the few operations that proofs and examples need."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations

import sympy

from helpers.symbolic import operations as ops
from helpers.symbolic.calculus import derivative, sum_over_rows
from helpers.symbolic.functions import apply, trace
from helpers.symbolic.scalars import exact, fraction
from helpers.symbolic.statements import REVERSED, Statement
from helpers.symbolic.terms import Term, Undecided, as_term, zeros

Equation = tuple[Term, Term]
Bound = tuple[Term, bool]  # something positive semidefinite, and whether it is positive definite
NO_SIGN = set(sympy.Symbol("x", real=True).assumptions0)


@dataclass(frozen=True)
class Claim:
    left: Term
    relation: str  # =, ≥, >, or ≠ to say that the left side has an inverse
    right: Term
    equations: tuple[Equation, ...]
    bounds: tuple[Bound, ...]
    inverses: tuple[Term, ...]  # those that have to exist, shortest first
    definitions: tuple[Equation, ...]  # the symbols that an equation has removed
    symmetric: frozenset[Term]
    diagonal: frozenset[Term]
    rounded: bool  # whether it holds a float that is no simple fraction

    @cached_property
    def parts(self) -> list[Term]:
        terms = [self.left, self.right, *self.inverses, *sum(self.equations, ())]
        terms += [term for term, _ in self.bounds] + [value for _, value in self.definitions]
        return list(dict.fromkeys(part for term in terms for part in term.parts))

    def about(self, left: Term, relation: str, right: Term) -> "Claim":
        """Another claim under the same hypotheses."""
        return replace(self, left=left, relation=relation, right=right)


class Simplifier:
    """Takes in hypotheses, and then turns statements into claims."""

    def __init__(self, statements: Iterable[Statement]) -> None:
        self.parts = dict.fromkeys(part for statement in statements for part in statement.parts)
        self.simple = cache(self.simplified)
        self.inverted: dict[Term, Term] = {}  # each inverse that has to exist, and what it inverts as written
        self.variables: set[Term] = set()  # what a derivative is taken with respect to
        self.definitions: dict[Term, Term] = {}
        self.equations: list[Equation] = []
        self.bounds: list[Bound] = []
        self.keep_apart(lambda i, j: i.isdigit() and j.isdigit())

    @cached_property
    def diagonal(self) -> frozenset[Term]:
        return frozenset(self.simple(part) for part in self.parts if part.op is ops.ASSUME and part.data)

    def plain(self, term: Term) -> Term:
        return self.simple(term).substitute(self.definitions)

    def simplified(self, written: Term) -> Term:
        """A term without names, minus signs, divisions, fractional powers, sums, moments or derivatives."""
        if written.op.only_shown:
            return self.simple(written.args[0])
        term = written.map(self.simple)
        args = term.args
        match term.op:
            case ops.NUMBER:
                return as_term(fraction(term.data))
            case ops.NEGATIVE:
                return as_term(-args[0].data) if args[0].op is ops.NUMBER else -1 * args[0]
            case ops.DIVIDE:
                return args[0] * self.simple(written.args[1].inv())
            case ops.INVERSE:
                self.inverted.setdefault(term, written.args[0])
            case ops.POWER:
                return self.power(*args)
            case ops.SUM:
                return self.simple(sum_over_rows(args[0].substitute(self.definitions), term.data))
            case ops.E | ops.VAR | ops.COV:
                return self.moment(term)
            case ops.GRADIENT:
                return self.gradient(term)
        return term

    def moment(self, term: Term) -> Term:
        raise NotImplementedError

    def gradient(self, term: Term) -> Term:
        f, x = term.args
        if x.op is ops.POWER:  # By σ², through the chain rule.
            by_root = self.gradient(Term(ops.GRADIENT, (f, x.args[0]), term.shape))
            return self.simple(by_root * x.args[0] / (x.args[1] * x))
        self.variables.add(x)
        return self.simple(derivative(f, x, term.shape))

    def power(self, base: Term, exponent: Term) -> Term:
        k = constant(exponent)
        if k.is_Rational and k < 0:
            return self.simple(self.power(base, as_term(-k)).inv() if k.q > 1 else base.inv() ** -k)
        if k.is_Integer and k % 2 == 0 and base.data is sympy.Pow and constant(base.args[1]) == sympy.S.Half:
            return self.power(base.args[0], as_term(k / 2))
        if k.is_even and base.data is sympy.Abs:
            return self.power(base.args[0], exponent)
        if k.is_even and base.op is ops.MULTIPLY:
            *above, last = base.args
            if last.op is ops.INVERSE and last.is_scalar:  # Squared apart, a root below the line is gone.
                top, bottom = (self.power(part, exponent) for part in (ops.multiplied(*above), last.args[0]))
                return self.simple(top / bottom)
        if k.is_Integer:
            return base if k == 1 else base**k
        if base.is_scalar:
            return apply(sympy.Pow, base, k if k.is_Rational else exponent)
        if k.is_Rational and k.q == 2:
            return self.power(Term(ops.ROOT, (base,), base.shape), as_term(k.p))
        raise Undecided("A matrix can be raised only to a whole number or a half.")

    def adopt(self, statement: Statement) -> None:
        """Take a hypothesis as true."""
        left, right = map(self.simple, statement.terms)
        if statement.relation == "=":
            if not self.define(left, right):
                self.equations.append((left, right))
            if left.op is ops.RANK and right.data in (A := left.args[0]).shape:
                self.grant_inverse(A.T @ A if right.data == A.shape[1] else A @ A.T)
        elif statement.relation == "≠" and left.op is ops.INDEX:
            self.keep_apart(lambda i, j: {i, j} == {left.data.name, right.data.name})
        elif statement.relation == "≠":
            self.grant_inverse(self.nonzero(left, right))
        else:
            A = self.difference(left, right) if statement.relation in "≥>" else self.difference(right, left)
            self.bounds.append((A, statement.relation in "><"))
            self.equations += [] if A.is_scalar else [(A.T, A)]
            if statement.relation in "><":
                self.grant_inverse(A)

    def keep_apart(self, differ: Callable[[str, str], bool]) -> None:
        """Different rows are picked out by different columns of I, which are orthogonal."""
        indices = [part for part in self.parts if part.op is ops.INDEX and not part.is_scalar]
        for u, v in combinations(indices, 2):
            if u.shape == v.shape and differ(u.data.name, v.data.name):
                self.equations.append((u.T @ v, as_term(0)))

    def grant_inverse(self, A: Term) -> None:
        """A hypothesis says that A has an inverse, so that is no further assumption to be listed."""
        self.inverted[self.simple(A.inv())] = as_term(1)

    def difference(self, left: Term, right: Term) -> Term:
        return left if right.op is ops.ZERO else self.simple(left - right)

    def nonzero(self, left: Term, right: Term) -> Term:
        """What has an inverse just when two sides differ."""
        A = self.difference(left, right)
        return A.args[0] if A.op is ops.DET else A if A.is_scalar else trace(A.T @ A)

    def define(self, left: Term, right: Term) -> bool:
        """Use a hypothesis such as X = QR to remove X altogether."""
        left, right = left.substitute(self.definitions), right.substitute(self.definitions)
        for symbol, value in ((left, right), (right, left)):
            if symbol.op is ops.INVERSE and symbol.args[0].op is ops.SYMBOL:
                symbol, value = symbol.args[0], value.inv()
            if symbol.op is ops.SYMBOL and symbol not in value.symbols and self.may_remove(symbol, value):
                self.definitions = {s: old.substitute({symbol: value}) for s, old in self.definitions.items()}
                self.definitions[symbol] = value
                return True
        return False

    def may_remove(self, symbol: Term, value: Term) -> bool:
        """A symbol that is positive or diagonal would lose that."""
        return set(symbol.data.assumptions0) <= NO_SIGN and symbol not in self.diagonal

    def claim(self, statement: Statement) -> Claim:
        left, relation, right = self.plain(statement.left), statement.relation, self.plain(statement.right)
        if relation in "≤<":
            left, relation, right = right, REVERSED[relation], left
        if relation == "≠":
            left = self.nonzero(left, right)
            right = zeros(*left.shape)
        equations = dict.fromkeys((self.plain(a), self.plain(b)) for a, b in self.equations)
        symmetric = frozenset(b for a, b in equations if b.op is ops.SYMBOL and a == b.T)
        if any(x in symmetric or x.op is not ops.SYMBOL or x.data.is_integer for x in self.variables):
            raise Undecided(
                "A derivative needs a variable that can move freely: not a size or a symmetric matrix."
            )
        return Claim(
            left,
            relation,
            right,
            tuple((a, b) for a, b in equations if not (b in symmetric and a == b.T)),
            tuple(dict.fromkeys((self.plain(term), strict) for term, strict in self.bounds)),
            tuple(sorted(map(self.plain, list(self.inverted)), key=lambda inverse: inverse.length)),
            tuple(self.definitions.items()),
            symmetric,
            self.diagonal,
            any(part.op is ops.NUMBER and exact(part.data).is_Float for part in self.parts),
        )


def constant(term: Term) -> sympy.Expr:
    """The value of a simplified number or fraction, such as the exponent -1/2, or else NaN."""
    if term.op in (ops.MULTIPLY, ops.INVERSE) and term.is_scalar:
        value = sympy.Mul(*map(constant, term.args))
        return 1 / value if term.op is ops.INVERSE else value
    return term.data if term.op is ops.NUMBER else sympy.nan
