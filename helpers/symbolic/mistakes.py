"""The likely mistake behind a wrong step: the false rule under which it would have been right."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations, islice
from typing import Any

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic.facts import STEPS
from helpers.symbolic.functions import E, Var, inv, trace
from helpers.symbolic.operations import added, multiplied
from helpers.symbolic.prover import prove, set_up
from helpers.symbolic.readable import Readable
from helpers.symbolic.report import Words
from helpers.symbolic.restricted import FAILURES
from helpers.symbolic.script import Script
from helpers.symbolic.setting import Setting
from helpers.symbolic.statements import REVERSED, Statement, equation
from helpers.symbolic.terms import Term

MOST_TRIES = 40
COMMUTED = "Matrices do not commute: AB and BA differ."
ONCE_ONLY = "A factor leaves a variance twice: Var(Au) = A Var(u) Aᵀ."
APPLY: dict[Any, Any] = {ops.TRACE: trace, ops.E: E, ops.VAR: Var}
APPLY |= {op: op.in_sympy for op in (ops.TRANSPOSE, ops.POWER)} | {ops.INVERSE: inv}
# Each operation that is often taken to apply to the parts of a sum or a product one by one.
NOT_ONE_BY_ONE = {
    (ops.TRANSPOSE, ops.MULTIPLY): "A transpose reverses a product: (AB)ᵀ = BᵀAᵀ.",
    (ops.INVERSE, ops.MULTIPLY): "An inverse reverses a product: (AB)⁻¹ = B⁻¹A⁻¹.",
    (ops.INVERSE, ops.ADD): "A sum cannot be inverted term by term.",
    (ops.POWER, ops.ADD): "A power of a sum has cross terms.",
    (ops.TRACE, ops.MULTIPLY): "The trace of a product is not the product of the traces.",
    (ops.E, ops.MULTIPLY): "The expectation of a product is not the product of the expectations.",
    (ops.VAR, ops.ADD): "The variance of a sum holds covariances too.",
}


def likely_mistake(step: Statement, script: Script) -> Words:
    if step.is_inequality and script.verdict(replace(step, relation=REVERSED[step.relation])):
        return Words("The inequality points the wrong way.")
    if step.relation != "=" or step.left.shape != step.right.shape:
        return Words()
    indices = {part.data.name: part for part in step.parts if part.op is ops.INDEX}
    if indices.keys() == {"i", "j"} and script.verdict(step, Statement("≠", (indices["i"], indices["j"]))):
        return Words('It fails only where i = j. To rule that out, add "given i != j".')
    guesses = [
        (words, equation(side.substitute({part: mistaken}), other))
        for side, other in (step.terms, step.terms[::-1])
        for part in side.written
        for words, mistaken in mistakes(part)
    ]
    with suppress(*FAILURES):
        for words, guess in islice(sorted(guesses, key=lambda each: each[0] == COMMUTED), MOST_TRIES):
            if prove(Setting(guess, script.hypotheses, script.errors).claim(guess), STEPS):
                return Words(words)
        form = set_up(claim := Setting(step, script.hypotheses, script.errors).claim(step), STEPS)
        P, Q = form.of(claim.left), form.of(claim.right)
        factor = form.ratio(Q, P)
        if factor and all(s.is_positive for s in factor.free_symbols):
            return Words("It is out by a factor of ", Readable(form).scalar(factor), ".")
        in_any_order: Counter[str] = Counter()
        for word, c in form.subtract(P, Q).items():
            in_any_order["".join(sorted(word))] += c
        return Words(COMMUTED * (not any(in_any_order.values())))
    return Words()


def applied(term: Term, A: Term) -> Term:
    """The outer operation of a term, applied to A with its sign left outside."""
    return -applied(term, A.args[0]) if A.op is ops.NEGATIVE else APPLY[term.op](A, *term.args[1:])


def mistakes(term: Term) -> Iterator[tuple[str, Term]]:
    """What each false rule makes of a term, where the shapes allow it."""
    op, args = term.op, term.args
    inside = args[0] if args else term
    attempts: list[tuple[str, Any, Iterable[Term]]] = []  # the words, and parts with what joins them
    if words := NOT_ONE_BY_ONE.get((op, inside.op)):
        attempts.append((words, inside.op.in_sympy, (applied(term, A) for A in inside.args)))
    if op is ops.VAR and inside.op is ops.ADD:
        attempts.append((NOT_ONE_BY_ONE[op, inside.op], added, map(Var, inside.args)))
    if op is ops.VAR and inside.op is ops.MULTIPLY:
        attempts.append((ONCE_ONLY, multiplied, chain(inside.args[:-1], map(Var, inside.args[-1:]))))
    if op is ops.TRANSPOSE:
        attempts.append(("Only a symmetric matrix equals its transpose.", multiplied, args))
    for at in range(len(args)) if op is ops.ADD else ():
        attempts.append(("A sign has changed.", added, [*args[:at], -args[at], *args[at + 1 :]]))
    for i, j in combinations(range(len(args)), 2) if op is ops.MULTIPLY else ():
        if j == i + 1 or all(args[at].shape[0] == args[at].shape[1] for at in (i, j)):
            swapped = list(args)
            swapped[i], swapped[j] = args[j], args[i]
            attempts.append((COMMUTED, multiplied, swapped))
    for words, join, parts in attempts:
        with suppress(DataError):
            if (mistaken := join(*parts)).shape == term.shape:
                yield words, mistaken
