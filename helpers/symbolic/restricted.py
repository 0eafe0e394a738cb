"""A prover that knows only some of the facts, so that those which a step relies on can be counted.

Routine algebra needs no fact. While its fact is held back, a name is a plain symbol, an inverse does not
cancel, and a trace, a moment or a gradient is just a label on what it encloses.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import sympy

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic.calculus import Distribution, expectation
from helpers.symbolic.claim import Claim, Simplifier
from helpers.symbolic.functions import Cov, E, Var, trace
from helpers.symbolic.moments import vec_of
from helpers.symbolic.normal_form import NormalForm
from helpers.symbolic.report import Words
from helpers.symbolic.rewriting import ONE, Polynomial
from helpers.symbolic.scalars import Contradiction, OutOfSteps
from helpers.symbolic.statements import Statement, declared
from helpers.symbolic.terms import Term, Undecided

FAILURES = (DataError, OutOfSteps, Contradiction)


@dataclass(frozen=True, eq=False)
class Fact:
    words: Words
    names: tuple[Term, ...] = ()  # whose definitions it gives
    inverses: tuple[Term, ...] = ()  # that it lets cancel
    rules: tuple[ops.Operation, ...] = ()
    statements: tuple[Statement, ...] = ()
    is_result: bool = False  # an earlier result that the proof may use
    is_progress: bool = False  # an earlier line that did more than restate a fact
    rests_on_leap: bool = False  # an earlier line that was reached by a leap, or from such a line


class Restricted(Simplifier, Distribution):
    """Simplifies statements with some facts only."""

    def __init__(self, statements: Sequence[Statement], facts: Iterable[Fact], random: set[Term]) -> None:
        facts = list(facts)
        hypotheses = [each for fact in facts for each in fact.statements if not each.is_about_a_law]
        super().__init__([*statements, *hypotheses])
        self.opened = {name for fact in facts for name in fact.names}
        self.rules = {rule for fact in facts for rule in fact.rules}
        self.sources, self.random = random, set(random)
        self.stand_ins: dict[Term, Term] = {}  # each plain symbol, and what it hides
        self.moments_have_begun = False
        structure = [each for each in declared([*statements, *hypotheses]) if not each.has_moments]
        for each in sorted([*structure, *hypotheses], key=lambda each: each.has_moments):
            self.moments_have_begun = each.has_moments or any(p.op is ops.GRADIENT for p in each.parts)
            self.adopt(each)
        self.cancelling = list(dict.fromkeys(inverse for fact in facts for inverse in fact.inverses))

    def may_remove(self, symbol: Term, value: Term) -> bool:
        return not self.moments_have_begun and super().may_remove(symbol, value)

    def hide(self, term: Term) -> Term:
        name = term.data.name if term.op is ops.NAME else f"{term} {len(self.stand_ins)}"
        symbol = next((s for s, hidden in self.stand_ins.items() if hidden == term), None)
        symbol = symbol or Term(ops.SYMBOL, shape=term.shape, data=sympy.Symbol(name, real=True))
        self.stand_ins[symbol] = term
        if term.op is ops.NAME and term.symbols & self.sources:
            self.random.add(symbol)
        return symbol

    def revealed(self, term: Term) -> Term:
        while (shown := term.substitute(self.stand_ins)) != term:
            term = shown
        return term

    def simplified(self, written: Term) -> Term:
        if written.op is ops.NAME and written not in self.opened:
            return self.hide(written)
        return super().simplified(written)

    def moment(self, term: Term) -> Term:
        term = term.substitute(self.definitions)
        if term.op not in self.rules:
            return self.hide(term)
        if term.op is ops.E and term.args[0].op is ops.TRACE:
            return trace(self.moment(E(term.args[0].args[0])))
        with suppress(Undecided):
            value = self.simple(expectation(term, self))
            # A quadratic form becomes a trace. Only the rules for a trace can match that with a typed one.
            made = [part for part in value.parts if part.op is ops.TRACE and part not in term.parts]
            marked = {part: replace(part, data="made") for part in made}
            return value if ops.TRACE in self.rules else value.substitute(marked)
        return self.hide(term)

    def mean(self, z: Term) -> Term:
        return self.hide(E(z))

    def covariance(self, z: Term, w: Term) -> Term | None:
        if z != w and z in self.sources and w in self.sources:
            return None
        return self.hide(Var(vec_of(z)) if z == w else Cov(vec_of(z), vec_of(w)))

    def gradient(self, term: Term) -> Term:
        term = term.substitute({s: value for s, value in self.definitions.items() if s in self.stand_ins})
        if ops.GRADIENT in self.rules and not self.hides(term.args[0], term.args[1].symbols):
            return super().gradient(term)
        return self.hide(term)

    def hides(self, term: Term, symbols: frozenset[Term]) -> bool:
        hidden = [self.stand_ins[s] for s in term.symbols if s in self.stand_ins]
        return any(each.symbols & symbols or self.hides(each, symbols) for each in hidden)

    def prepared(self, statement: Statement) -> tuple[Claim, "RestrictedForm"]:
        cancelling = [self.plain(inverse) for inverse in self.cancelling]
        claim = self.claim(statement)
        inverses = tuple(each for each in claim.inverses if each.is_scalar or each in cancelling)
        return replace(claim, inverses=inverses), RestrictedForm(self, cancelling)


class RestrictedForm(NormalForm):
    def __init__(self, restricted: Restricted, cancelling: list[Term]) -> None:
        super().__init__()
        self.restricted, self.cancelling, self.waiting = restricted, cancelling, list(cancelling)
        self.labels: list[Term] = []

    def expand(self, term: Term) -> Polynomial:
        hidden = self.restricted.stand_ins.get(term)
        if hidden is not None and hidden.op is not ops.NAME:
            return self.label(hidden.substitute(self.restricted.definitions))
        if term.op is ops.TRACE and ops.TRACE not in self.restricted.rules:
            P, size = self.of(term.args[0]), term.args[0].shape[0]
            labels = {word: self.label(replace(term, args=(self.term(word, size),))) for word in P if word}
            return self.add(*(self.multiply({"": c}, labels.get(word, {"": size})) for word, c in P.items()))
        if term.op is ops.INVERSE and not term.is_scalar and term not in self.cancelling:
            while ready := [each for each in self.waiting if term not in each.parts]:
                self.waiting.remove(ready[0])
                self.of(ready[0])
            P = self.add(self.of(term.args[0]))
            return self.inverse_if_known(P, term.shape[0]) or {self.inverse_letter(P, term.shape[0]): ONE}
        return super().expand(term)

    def label(self, term: Term) -> Polynomial:
        """One letter for all the terms that apply the same operation to routinely equal arguments."""
        if term.op is ops.COV and self.are_equal(*term.args):
            term = Var(term.args[0])
        mirror: Any = {ops.E: lambda u: E(u.T), ops.COV: lambda u, v: Cov(v, u)}.get(term.op)
        for other in self.labels:
            if (other.op, other.data) == (term.op, term.data):
                if all(map(self.are_equal, other.args, term.args)):
                    return self.add({self.letter(other): ONE})
                if mirror and all(map(self.are_equal, other.args, mirror(*term.args).args)):
                    return self.add({self.flip(self.letter(other)): ONE})
        self.labels.append(term)
        u = term.args[0]
        is_symmetric = term.op is ops.VAR or (term.op is ops.E and self.are_equal(u, u.T))
        return self.add({self.letter(term, is_symmetric): ONE})
