"""Expectations and derivatives, worked out as ordinary matrix expressions.

Both come from the same step: replace a vector by itself plus a small or random part, multiply out, and
look at where that part stands in each term.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import sympy

from helpers.symbolic import operations as ops
from helpers.symbolic.functions import E, kron, trace, vec
from helpers.symbolic.normal_form import NormalForm
from helpers.symbolic.operations import added, multiplied
from helpers.symbolic.rewriting import ONE, Polynomial
from helpers.symbolic.terms import Term, Undecided, as_term, eye, ones_of, zeros


class Expansion(NormalForm):
    """Multiplies out only what contains one of the marked symbols, and leaves the rest whole."""

    def __init__(self, marked: set[Term]) -> None:
        super().__init__()
        self.marked = marked

    def expand(self, term: Term) -> Polynomial:
        if term.op not in (ops.NUMBER, ops.ZERO) and (term in self.marked or not term.symbols & self.marked):
            return self.add({self.letter(term): ONE})
        if term.op is ops.VEC:
            A = term.args[0]
            return self.add(*(self.multiply({"": c}, self.vec(word, A)) for word, c in self.of(A).items()))
        if term.op in (ops.INVERSE, ops.DET, ops.RANK, ops.FUNCTION, ops.ROOT, ops.KRON):
            raise Undecided(
                f"There is no rule for the expectation, sum or derivative of this {term.op.name}."
            )
        P = super().expand(term)
        return self.collected(P, term.shape[0]) if term.op is ops.ADD else P

    def collected(self, P: Polynomial, rows: Any) -> Polynomial:
        """Az + Bz + c + d as (A + B)z + (c + d), whose products have far fewer terms."""
        alike: dict[str, Polynomial] = {}
        for word in (word for word, c in P.items() if c.is_Number):
            place = min(self.marks(word), default=len(word))
            alike.setdefault(word[place:], {})[word] = P[word]
        for end, part in alike.items():
            if len(part) > 1:
                total = added(*(c * self.term(word.removesuffix(end), rows) for word, c in part.items()))
                P = self.add(self.subtract(P, part), {self.letter(total) + end: ONE})
        return P

    def letter_rules(self, term: Term, letter: str) -> None:
        """Nothing is simplified here."""

    def vec(self, word: str, like: Term) -> Polynomial:
        """vec(AZB) = (Bᵀ ⊗ A) vec Z."""
        if not self.marks(word):
            return {self.letter(vec(self.term(word, like.shape[0]))): ONE}
        Z = self.symbol(word[self.marks(word)[0]])
        before, found, after = word.partition(self.letter(Z))
        if not found or len(self.marks(word)) > 1:
            raise Undecided(
                "The rule for vec needs a product in which the variable stands once, untransposed."
            )
        outer = kron(self.term(after, Z.shape[1]).T, self.term(before, Z.shape[0]))
        return {self.letter(outer) + self.letter(Z if Z.shape[1] == 1 else vec(Z)): ONE}

    def marks(self, word: str) -> list[int]:
        return [place for place, letter in enumerate(word) if self.letters[letter].term.symbols & self.marked]

    def symbol(self, letter: str) -> Term:
        term = self.letters[letter].term
        return term.args[0] if term.op is ops.TRANSPOSE else term

    def monomials(self, term: Term) -> Iterator[tuple[Term, list[str], str]]:
        """Each summand as a constant, the marked scalars that multiply it, and a word."""
        for word, coefficient in self.of(term).items():
            for monomial in sympy.Add.make_args(sympy.expand(coefficient)):
                constants, scalars = [as_term(1)], []
                for factor, power in monomial.as_powers_dict().items():
                    if factor not in self.traces:
                        constants.append(as_term(factor**power))
                    elif self.marks(self.traces[factor]):
                        scalars += [self.traces[factor]] * power
                    else:
                        product = self.term(self.traces[factor], ONE)
                        constants += [product if product.is_scalar else trace(product)] * power
                yield multiplied(*constants), scalars, word

    def slope(self, scalar: str) -> tuple[Term, Term]:
        """The marked symbol z, and the A for which a scalar with one mark is tr(Aᵀz), or Aᵀz."""
        z = self.symbol(scalar[self.marks(scalar)[0]])
        word = scalar if self.letter(z) in scalar else self.flip(scalar)
        before, _, after = word.partition(self.letter(z))
        return z, self.term(after + before, z.shape[0]).T


class Distribution(ABC):
    """What an expectation needs to know about the random symbols."""

    random: set[Term]

    @abstractmethod
    def mean(self, z: Term) -> Term: ...

    @abstractmethod
    def covariance(self, z: Term, w: Term) -> Term | None:
        """Cov(z, w), or None where it is 0."""

    def are_normal(self, symbols: set[Term]) -> bool:
        """Whether these symbols are jointly normal. They are, unless a subclass says otherwise."""
        return True


def expectation(moment: Term, law: Distribution) -> Term:
    """An E, Var or Cov in terms of the means and covariances of the random symbols."""
    random = {z: z for z in sorted(moment.symbols & law.random, key=str)}
    u, v = moment.args[0], moment.args[-1]
    if moment.op is not ops.E:
        if max(u.degree(law.random), v.degree(law.random)) <= 1:
            return pairs(u @ v.T, random, law)
        return expectation(E(u @ v.T), law) + -1 * expectation(E(u), law) @ expectation(E(v), law).T
    at_the_mean = u.substitute({z: law.mean(z) for z in random})
    if u.degree(law.random) <= 1:
        return at_the_mean
    # From here on, each random symbol stands for its deviation from the mean.
    return at_the_mean + pairs(u.substitute({z: law.mean(z) + z for z in random}), random, law, higher=True)


def pairs(term: Term, marked: dict[Term, Term], law: Distribution, higher: bool = False) -> Term:
    """The expectation of the summands that hold two deviations, and of those with more if `higher`.

    `marked` maps each deviation to its random symbol.
    """
    expansion = Expansion(set(marked))
    total = [zeros(*term.shape)]
    for constant, scalars, word in expansion.monomials(term):
        marks = [expansion.symbol(w[place]) for w in (*scalars, word) for place in expansion.marks(w)]
        symbols = [marked[z] for mark in marks for z in mark.symbols]
        if len(marks) == 2 and (covariance := law.covariance(*symbols)):
            rule = vector_pair if all(mark.shape[1] == 1 for mark in marks) else matrix_pair
            total.append(constant * rule(expansion, marks, covariance, scalars, word, term.shape[0]))
        elif len(marks) > 2 and higher:
            if len(marks) > 4 or not law.are_normal(set(symbols)):
                raise Undecided(
                    "A mean and a variance settle only expectations of degree 1 or 2, and a stated "
                    "normality those up to degree 4."
                )
            if len(marks) == 4:  # Odd moments of a normal are 0.
                factors = [expansion.term(w, term.shape[0]) for w in (*scalars, word)]
                total.append(constant * fourth_moment(multiplied(*factors), marked, law))
    return added(*total)


def fourth_moment(term: Term, marked: dict[Term, Term], law: Distribution) -> Term:
    """Isserlis's theorem: pair off two factors in every way, then the other two. Each way comes up twice."""
    copies = {z: Term(ops.SYMBOL, shape=z.shape, data=sympy.Dummy()) for z in marked}
    moved = term.substitute({z: z + copy for z, copy in copies.items()})
    return pairs(pairs(moved, {copy: z for z, copy in copies.items()}, law), marked, law) / 2


def vector_pair(x: Expansion, marks: list[Term], C: Term, scalars: list[str], word: str, rows: Any) -> Term:
    """The expectation of a product that holds the vectors z and w, of mean 0, where E(zwᵀ) = C."""
    z, w = marks
    if not scalars:  # E(A z wᵀ B) = A C B
        before, _, after = word.partition(x.letter(z) + x.flip(x.letter(w)))
        return x.term(before, z.shape[0]) @ C @ x.term(after, w.shape[0])
    if len(x.marks(scalars[0])) == 2:  # E(zᵀAw) = tr(ACᵀ)
        return trace(x.term(scalars[0][1:-1], z.shape[0]) @ (C if z == w else C.T)) * x.term(word, rows)
    rest = multiplied(*(x.term(scalar, ONE) for scalar in scalars[1:]), x.term(word, rows))
    return rest.substitute({w: (C if z == w else C.T) @ x.slope(scalars[0])[1]})  # E((aᵀz) w) = Cᵀa


def matrix_pair(
    x: Expansion, marks: list[Term], variance: Term, scalars: list[str], word: str, rows: Any
) -> Term:
    """E(ZᵀAZ) = tr(AΩᵀ) Σ, for a matrix Z of mean 0 with Var(vec Z) = Σ ⊗ Ω."""
    Z = marks[0]
    if variance.op is ops.KRON and variance.args[0].shape == (Z.shape[1], Z.shape[1]) and not scalars:
        first, second = x.marks(word)
        if Z.op is ops.SYMBOL and word[first] + word[second] == x.flip(x.letter(Z)) + x.letter(Z):
            scale = trace(x.term(word[first + 1 : second], Z.shape[0]) @ variance.args[1].T)
            before, after = x.term(word[:first], rows), x.term(word[second + 1 :], Z.shape[1])
            return scale * before @ variance.args[0] @ after
    raise Undecided(
        "For a random matrix Y the rules cover E(YᵀAY) and Var(vec(AYB)), given Var(vec(Y)) = Σ ⊗ Ω."
    )


class AnyRow(Distribution):
    """An index that takes each of its values with the same chance."""

    def __init__(self, index: Term) -> None:
        self.random = {index}

    def mean(self, z: Term) -> Term:
        return as_term(z.shape[0]).inv() * ones_of(z.shape[0])

    def covariance(self, z: Term, w: Term) -> Term:
        return as_term(z.shape[0]).inv() * eye(z.shape[0]) + -1 * self.mean(z) @ self.mean(z).T


def sum_over_rows(term: Term, index: Term) -> Term:
    """A sum over n rows is n times the expectation for a row taken at random."""
    if term.degree({index}) > 2:
        raise Undecided(f"There are rules for a sum in which {index} stands once or twice, and for no other.")
    return as_term(index.shape[0]) * expectation(E(term), AnyRow(index))


def differential(f: Term, x: Term, dx: Term) -> Term:
    """The change in f, to first order, when x changes by dx."""
    if x not in f.symbols:
        return zeros(*f.shape)
    if f == x:
        return dx
    args = f.args
    if f.op.linear:
        return f.map(lambda arg: differential(arg, x, dx))
    if f.op.multilinear:
        changed = [
            (*args[:i], differential(a, x, dx), *args[i + 1 :]) for i, a in enumerate(args) if x in a.symbols
        ]
        return added(*(Term(f.op, factors, f.shape) for factors in changed))
    if f.op is ops.POWER:
        return differential(Term(ops.MULTIPLY, args[:1] * int(args[1].data), f.shape), x, dx)
    if f.op is ops.INVERSE:
        return -1 * f @ differential(args[0], x, dx) @ f
    if f.op is ops.DET:
        return f * trace(args[0].inv() @ differential(args[0], x, dx))
    if f.op is ops.FUNCTION:
        slots = [sympy.Dummy(real=True) for _ in args]
        values = dict(zip(map(as_term, slots), args, strict=True))
        slopes = {slot: f.data(*slots).diff(slot.data) for slot, arg in values.items() if x in arg.symbols}
        return added(
            *(as_term(s).substitute(values) * differential(values[t], x, dx) for t, s in slopes.items())
        )
    raise Undecided(f"There is no rule for the derivative of a matrix {f.op.name}.")


def derivative(f: Term, x: Term, shape: Any) -> Term:
    if x.is_scalar:
        return differential(f, x, as_term(1))
    dx = Term(ops.SYMBOL, shape=x.shape, data=sympy.Dummy())
    expansion = Expansion({dx})
    total = [zeros(*shape)]
    for constant, scalars, word in expansion.monomials(differential(f, x, dx)):
        if not scalars:  # A dx
            total.append(constant * expansion.term(word[:-1], shape[0]))
        else:
            marked, slope = expansion.slope(scalars[0])
            if marked != dx:
                raise Undecided("There is no rule for the derivative of this vec.")
            total.append(constant * (slope if f.is_scalar else expansion.term(word, ONE) @ slope.T))
    return added(*total)
