"""An equation and its hypotheses, reduced to the few operations that proofs and examples need."""

from collections.abc import Iterable
from functools import cache
from typing import Any

import sympy

from helpers.errors import DataError
from helpers.symbolic import symbols as model
from helpers.symbolic.calculus import Expansion, derivative, expectation
from helpers.symbolic.operations import E, apply
from helpers.symbolic.terms import Term, Undecided, as_term, conform, describe, exact, square

Equation = tuple[Term, Term]


def read_hypotheses(symmetric: Iterable[Any], given: Iterable[Any]) -> list[Equation]:
    if not isinstance(symmetric, list | tuple | set):
        raise DataError("Give `symmetric` as a list, such as symmetric=[W].")
    if not isinstance(given, list | tuple) or any(
        not isinstance(g, list | tuple) or len(g) != 2 for g in given
    ):
        raise DataError("Give `given` as a list of pairs, such as given=[(D @ X, 0)].")
    matrices = [square(as_term(A), "symmetry") for A in symmetric]
    return [(A.T, A) for A in matrices] + [equation(*pair) for pair in given]


def equation(left: Any, right: Any) -> Equation:
    left, right = conform(left, right)
    if left.shape != right.shape:
        raise DataError(
            f"The two sides of a hypothesis differ in shape: {describe(left)} but {describe(right)}."
        )
    return left, right


class Claim:
    def __init__(self, left: Term, right: Term, hypotheses: list[Equation]) -> None:
        parts = [part for term in (left, right, *sum(hypotheses, ())) for part in term.walk()]
        assumed = dict.fromkeys(part for part in parts if part.op == "assume")
        facts = [equation(*a.args[i : i + 2]) for a in assumed for i in range(1, len(a.args), 2)]
        self.diagonal = {part.args[0] for part in assumed if part.data == "diagonal"}
        self.uses_moments = any(
            part.op in ("E", "Var", "Cov") for side in (left, right) for part in side.walk()
        )
        if any(part.op in ("E", "Var", "Cov") for part in parts):
            parts += [*model.epsilon.walk(), model.sigma]
        self.spelling = one_symbol_per_name(parts)
        self.rounded = any(part.op == "number" and exact(part.data).is_Float for part in parts)
        self.conditions: dict[Term, None] = {}  # the inverses that have to exist, in a fixed order
        self.moments: dict[Term, list[Term]] = {}
        self.definitions: dict[Term, Term] = {}
        self.simple = cache(self._simple)

        stated = [pair for pair in facts + hypotheses if pair[0].op in ("E", "Var")]
        others = [pair for pair in facts + hypotheses if pair not in stated]
        stated += [(b, a) for a, b in others if b.op in ("E", "Var")]
        others = [pair for pair in others if pair[1].op not in ("E", "Var")]
        self.moments[model.y] = [model.X @ model.beta, self.simple(model.sigma**2 * model.I)]
        for moment, value in stated:
            others += self.state_moment(moment, value)
        remaining = [pair for pair in others if not self.define(*map(self.simple, pair))]
        self.simple.cache_clear()
        self.hypotheses = list(dict.fromkeys((self.plain(a), self.plain(b)) for a, b in remaining))
        self.left, self.right = self.plain(left), self.plain(right)
        self.inverses = sorted(
            (t.substitute(self.definitions) for t in self.conditions), key=lambda t: t.length
        )
        self.symmetric = frozenset(b for a, b in self.hypotheses if b.op == "symbol" and a == b.T)
        self.hypotheses = [(a, b) for a, b in self.hypotheses if not (b in self.symmetric and a == b.T)]
        if self.uses_moments:
            self.check_constants()

    @property
    def terms(self) -> list[Term]:
        return [self.left, self.right, *self.inverses, *sum(self.hypotheses, ()), *self.definitions.values()]

    def plain(self, term: Term) -> Term:
        return self.simple(term).substitute(self.definitions)

    def _simple(self, term: Term) -> Term:
        """The term without names, minus signs, divisions, fractional powers, moments or derivatives."""
        if term.op in ("name", "assume", "group", "total"):
            return self.simple(term.args[0])
        term = term.map(self.simple)
        args = term.args
        match term.op:
            case "symbol":
                return self.spelling.get(str(term.data), term)
            case "number":
                return as_term(
                    sympy.Rational(repr(float(term.data))) if exact(term.data).is_Float else exact(term.data)
                )
            case "negative":
                return as_term(-args[0].data) if args[0].op == "number" else -1 * args[0]
            case "divide":
                return args[0] * self.simple(args[1].inv())
            case "inverse":
                self.conditions[term] = None
            case "power":
                return self.power(*args)
            case "E":
                return self.expect(args[0])
            case "Var" | "Cov":
                u, v = (arg - E(arg) for arg in (args[0], args[-1]))
                return self.simple(E(u @ v.T))
            case "gradient":
                return self.simple(derivative(args[0], args[1], term.shape))
        return term

    def power(self, base: Term, exponent: Term) -> Term:
        k = exponent.data if exponent.op == "number" else sympy.nan
        if k.is_Rational and k < 0:
            return (
                self.power(self.simple(base.inv()), as_term(-k))
                if k.is_Integer or not base.is_scalar
                else (self.simple(self.power(base, as_term(-k)).inv()))
            )
        if k.is_Integer:
            return base if k == 1 else base**k
        if base.is_scalar:
            return apply(sympy.Pow, base, exponent)
        if k.is_Rational and k.q == 2:
            return Term("root", (base,), base.shape) ** k.p
        raise Undecided("A matrix can be raised only to a whole number or a half.")

    def define(self, left: Term, right: Term) -> bool:
        """Use a hypothesis such as X = QR to remove X altogether."""
        left, right = left.substitute(self.definitions), right.substitute(self.definitions)
        for symbol, value in ((left, right), (right, left)):
            # A symbol with assumptions of its own, such as a size, would lose them.
            is_plain = symbol.op == "symbol" and symbol not in self.diagonal
            if is_plain and symbol not in value.symbols and set(symbol.data.assumptions0) <= PLAIN:
                self.definitions = {s: old.substitute({symbol: value}) for s, old in self.definitions.items()}
                self.definitions[symbol] = value
                return True
        return False

    def state_moment(self, moment: Term, value: Term) -> list[Equation]:
        """Record E(u) or Var(u), where u is a symbol plus a constant. Returns what else that implies."""
        u, value = self.simple(moment.args[0]), self.simple(value)
        z, *offset = u.args if u.op == "add" else (u,)
        if z.op != "symbol" or z.shape[1] != 1 or any(z in part.symbols for part in offset):
            raise Undecided(f"State the mean or variance of a random vector itself, not {moment}.")
        if z not in self.moments:
            unknown = model.matrix(f"Σ_{z}", z.shape[0], z.shape[0])
            self.moments[z] = [model.vector(f"μ_{z}", z.shape[0]), unknown + unknown.T]
        for part in offset if moment.op == "E" else ():
            value = self.simple(value - part)
        self.moments[z][moment.op == "Var"] = value
        return [(value.T, value)] if moment.op == "Var" else []

    def expect(self, term: Term) -> Term:
        term = term.substitute(self.definitions)
        moments = {
            z: (mean.substitute(self.definitions), variance.substitute(self.definitions))
            for z, (mean, variance) in self.moments.items()
            if z in term.symbols
        }
        if any(moment.symbols & self.moments.keys() for pair in moments.values() for moment in pair):
            raise Undecided("A mean or a variance cannot itself depend on a random vector.")
        return self.simple(expectation(term, moments)) if moments else term

    def check_constants(self) -> None:
        """E treats every other symbol as a constant, which is wrong for one that is tied to a random vector."""
        for left, right in self.hypotheses:
            if random := (left.symbols | right.symbols) & self.moments.keys():
                expansion = Expansion(set(random))
                if any(
                    scalars or expansion.marks(word)
                    for _, scalars, word in expansion.monomials(left + -1 * right)
                ):
                    raise Undecided(
                        "With E or Var, a hypothesis cannot restrict a random vector. Use sym.let."
                    )


PLAIN = set(sympy.Symbol("x", real=True).assumptions0)


def one_symbol_per_name(parts: list[Term]) -> dict[str, Term]:
    """Symbols that look the same are the same, and share what is assumed about them."""
    sizes = {size for part in parts for extent in part.shape for size in extent.free_symbols}
    found: dict[str, Term] = {}
    for symbol in dict.fromkeys([*map(as_term, sizes), *(part for part in parts if part.op == "symbol")]):
        if symbol.data.is_Dummy:
            continue
        name = symbol.data.name
        other = found.get(name, symbol)
        if other.shape != symbol.shape:
            raise DataError(f"Two symbols have the same name: {describe(other)} and {describe(symbol)}.")
        if symbol.is_scalar:
            assumptions = {"real": True} | other.data.assumptions0 | symbol.data.assumptions0
            symbol = as_term(sympy.Symbol(name, **assumptions))
        found[name] = symbol
    return found
