"""A normal form turned back into an expression that a student can read."""

from collections.abc import Iterable
from typing import Any

from helpers.symbolic import operations as ops
from helpers.symbolic.functions import rank, trace
from helpers.symbolic.normal_form import NormalForm
from helpers.symbolic.operations import added, multiplied
from helpers.symbolic.rewriting import ONE, Polynomial
from helpers.symbolic.scalars import factored
from helpers.symbolic.scope import entry
from helpers.symbolic.terms import Term, Undecided, as_term, eye, zeros


class Readable:
    def __init__(self, form: NormalForm, names: Iterable[tuple[Term, Term]] = ()) -> None:
        """`names` pairs each name that may be shown with its simplified meaning."""
        self.form = form
        self.names = [(name, form.of(meaning)) for name, meaning in names]

    def polynomial(self, P: Polynomial, rows: Any, columns: Any) -> Term:
        for name, meaning in self.names:
            if name.shape == (rows, columns) and len(P) > 1 and meaning == P:
                return name
        parts = [(c, self.word(word, rows) if word or rows != 1 else None) for word, c in P.items()]
        return signed_sum(parts, self) if P else zeros(rows, columns)

    def word(self, word: str, size: Any) -> Term:
        factors = []
        shorter = {max(P): name for name, P in self.names if list(P.values()) == [1] and len(max(P)) > 1}
        shorter = {self.form.flip(w): name.T for w, name in shorter.items()} | shorter
        while word:
            start = max((w for w in shorter if word.startswith(w)), key=len, default=word[0])
            factors.append(shorter.get(start) or self.letter(start))
            word = word[len(start) :]
        if factors[2:] and factors[0].op is ops.TRANSPOSE:
            i, j = factors[0].args[0], factors[-1]
            if i.op is j.op is ops.INDEX:
                return entry(multiplied(*factors[1:-1]), [i.data.name, j.data.name])
        return multiplied(*factors) if factors else eye(size)

    def letter(self, letter: str) -> Term:
        term = self.form.letters[letter].term
        for P, inverse in self.form.inverted:
            if inverse == letter:
                return self.polynomial(P, *term.shape).inv()
        inverses = {self.form.letters[each].term: each for _, each in self.form.inverted}
        return term.substitute({part: self.letter(inverses[part]) for part in term.parts if part in inverses})

    def scalar(self, c: Any) -> Term:
        if c in self.form.traces:
            product = self.word(self.form.traces[c], ONE)
            return product if product.is_scalar else trace(product)
        if c in self.form.ranks:
            return rank(self.polynomial(*self.form.ranks[c]))
        if c.is_Symbol and c.name.startswith("det "):
            raise Undecided("There is no rule for this determinant.")
        numerator, denominator = c.as_numer_denom()
        if c.is_Add:
            return signed_sum([(part, None) for part in c.args], self)
        if c.could_extract_minus_sign() and not c.is_Number and not numerator.is_Add:
            return -self.scalar(-c)
        if denominator != 1 and not c.is_Number:
            return self.scalar(numerator) / self.scalar(denominator)
        if c.is_Mul:
            return multiplied(*map(self.scalar, c.as_ordered_factors()))
        if c.is_Pow:
            return self.scalar(c.base) ** self.scalar(c.exp)
        return Term(ops.FUNCTION, tuple(map(self.scalar, c.args)), data=c.func) if c.args else as_term(c)


def signed_sum(parts: list[tuple[Any, Term | None]], readable: Readable) -> Term:
    """The sum of coefficients times terms, with those that are added before those that are subtracted."""
    summands = []
    for c, term in parts:
        is_negative = c.as_coeff_Mul()[0] < 0
        size = -c if is_negative else c
        if term is None:
            term = readable.scalar(size)
        elif size != 1:
            term = readable.scalar(factored(size)) * term
        summands.append(-term if is_negative else term)
    return added(*sorted(summands, key=lambda term: (term.op is ops.NEGATIVE, term.length)))
