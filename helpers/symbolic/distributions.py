"""Distributions and independence, each reduced to equalities for the prover. All need a stated normality."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import sympy

from helpers.symbolic.functions import Cov, E, Var, gradient
from helpers.symbolic.moments import vec_of
from helpers.symbolic.operations import added
from helpers.symbolic.prover import set_up
from helpers.symbolic.readable import Readable
from helpers.symbolic.scalars import factored
from helpers.symbolic.setting import Setting
from helpers.symbolic.statements import INDEPENDENT, Statement, equation
from helpers.symbolic.symbols import matrix
from helpers.symbolic.terms import Term, Undecided

REASONS = {
    "N": "It is linear in a normal vector, and has that mean and variance.",
    "χ²": "It is the squared length of a projection of a standard normal vector, onto so many dimensions.",
    "t": "It is a standard normal over the root of an independent χ² divided by its degrees of freedom.",
    "F": "It is a ratio of two independent χ² variables, each divided by its degrees of freedom.",
    "": "They are functions of uncorrelated parts of a normal vector.",
}


class Requirement(NamedTuple):
    equality: Statement
    failure: str  # what it means if the equality is false
    decisive: bool = True  # whether the claim is then false too, provided that the earlier ones hold


class Laws:
    def __init__(self, setting: Setting, statement: Statement) -> None:
        self.setting, self.moments, self.statement = setting, setting.moments, statement
        self.terms = [setting.plain(term) for term in statement.terms]
        for term in self.terms:
            self.moments.rely_on(term)
        self.random = sorted({z for term in self.terms for z in term.symbols & self.moments.random}, key=str)

    def requirements(self) -> Iterator[Requirement]:
        if not self.moments.are_normal(set(self.random)):
            raise Undecided(
                "A distribution or independence follows only from a stated normality, such as "
                '"given ε ~ N(0, σ²I)". Several normal symbols must also be given as independent.'
            )
        if self.statement.relation == INDEPENDENT:
            for place, u in enumerate(self.terms):
                for v in self.terms[:place]:
                    yield from self.independent(v, u)
            return
        u, law = self.terms
        if law.symbols & self.moments.random:
            raise Undecided("The parameters of a distribution cannot be random.")
        rules: dict[str, Any] = {"N": self.normal, "χ²": self.chi_squared, "t": self.t, "F": self.F}
        yield from rules[law.data](u, *law.args)

    def degree(self, u: Term) -> float:
        return u.degree(self.moments.random)

    def at(self, u: Term, scale: int = 1, name: str = "") -> Term:
        """u at the values μ + Σz that its random symbols can take. With a scale of 0, at the means."""
        values = {}
        for z in self.random:
            if z.shape[1] != 1:
                raise Undecided("For a random matrix, there are rules only for what is linear in it.")
            variance, free = self.moments.covariance(z, z), matrix(f"{name or 'w'}_{z}", *z.shape)
            mean = self.moments.mean(z)
            values[z] = mean + scale * variance @ free if variance and scale else mean
        return u.substitute(values)

    def slope_covariance(self, u: Term, v: Term, name: str = "") -> Term:
        """The covariance of the linear approximations to u and to v, the second at a point called `name`."""
        total = []
        for z in self.random:
            slopes = [self.setting.plain(gradient(f, z)) for f in (u, v)]
            rows = [slope.T if f.is_scalar else slope for f, slope in zip((u, v), slopes, strict=True)]
            total.append(self.at(rows[0]) @ (Var(z) @ self.at(rows[1], name=name).T))
        return added(*total) if total else Cov(u, v)

    def normal(self, u: Term, mean: Term, variance: Term) -> Iterator[Requirement]:
        if self.degree(u) > 1:
            raise Undecided("Only what is linear in a normal vector can be shown to be normal.")
        yield Requirement(equation(E(u), mean), "Its mean is something else.")
        yield Requirement(equation(Var(u), variance), "Its variance is something else.")

    def chi_squared(self, q: Term, k: Term, c: Any = 1, what: str = "It") -> Iterator[Requirement]:
        """That q is c times a χ² on k degrees of freedom."""
        if self.degree(q) > 2:
            raise Undecided(f"{what} is not a quadratic form in a normal vector.")
        # For q = zᵀAz with z standard normal, the squared slope is 4zᵀAAz. That is 4cq just when AA = cA.
        scale = f"{what} is not the squared length of a projection, on this scale."
        yield Requirement(equation(self.slope_covariance(q, q), 4 * c * self.at(q)), scale)
        noncentral = f"{what} is noncentral: it is not 0 when the errors are."
        yield Requirement(equation(self.at(q, 0), 0), noncentral)
        yield Requirement(equation(E(q), c * k), f"{what} has other degrees of freedom.")

    def F(self, ratio: Term, k: Term, m: Term) -> Iterator[Requirement]:
        readable = Readable(form := set_up(self.setting.claim(equation(ratio, ratio))))
        value = form.scalar(ratio)
        factors = sympy.Mul.make_args(factored(value.as_numer_denom()[1]))
        random = sympy.Mul(*(f for f in factors if readable.scalar(f).symbols & self.moments.random))
        above, below = (self.setting.plain(readable.scalar(factored(f))) for f in (value * random, random))
        if self.degree(above) > 2 or self.degree(below) != 2:
            raise Undecided("It is not a ratio of two quadratic forms in a normal vector.")
        slope = form.scalar(self.setting.plain(self.slope_covariance(below, below)))
        size = form.scalar(self.setting.plain(self.at(below)))
        c = readable.scalar(form.current(slope / (4 * size)))
        if any(symbol.data.name.startswith("w_") for symbol in c.symbols):
            raise Undecided("Its denominator is not a multiple of a χ².")
        *denominator, freedom = self.chi_squared(below, m, c, "The denominator")
        yield from (each._replace(decisive=False) for each in (*self.independent(above, below), *denominator))
        yield freedom
        yield from self.chi_squared(above, k, c * m / k, "The numerator")

    def t(self, ratio: Term, m: Term) -> Iterator[Requirement]:
        """t is the one distribution that is symmetric about 0 and whose square is F(1, m)."""
        yield from self.F(self.setting.plain(ratio**2), self.setting.plain(m**0), m)
        is_odd = equation(self.at(ratio), -self.at(ratio, -1))
        yield Requirement(is_odd, "It is not symmetric about 0.", decisive=False)

    def independent(self, u: Term, v: Term) -> Iterator[Requirement]:
        """Each depends only on the directions of its slopes. Uncorrelated normal ones are independent."""
        for a in self.pieces(u):
            for b in self.pieces(v):
                linear = max(self.degree(a), self.degree(b)) == 1
                simple = all(self.degree(f) <= (2 if f.is_scalar else 1) for f in (u, v))
                left = Cov(a, b) if linear else self.slope_covariance(a, b, "v")
                failure = "They depend on correlated parts of the normal vector."
                yield Requirement(equation(left, 0), failure, decisive=simple)

    def pieces(self, u: Term) -> list[Term]:
        """The random polynomials from which a quantity is built."""
        if not self.degree(u):
            return []
        if self.degree(u) <= 2 and (u.shape[1] == 1 or self.degree(u) == 1):
            return [vec_of(u)]
        return list(dict.fromkeys(piece for arg in u.args for piece in self.pieces(arg)))
