"""Whether a rewriting is finished, judged by how it is written beside a model answer."""

from collections.abc import Iterator
from typing import Any

from helpers.symbolic import operations as ops
from helpers.symbolic.terms import Term
from helpers.symbolic.typeset import latex

OPERATORS = {ops.E: "expectation", ops.VAR: "variance", ops.COV: "covariance", ops.GRADIENT: "gradient"}


def left_to_do(answer: Term, start: Term, end: Term, unwanted: list[Term] | None, slack: int) -> str:
    """Why an answer that equals the start is not yet the end of the derivation, if it is not."""
    if answer == start or outline(answer) == outline(start) != outline(end):
        return "That is the expression we started from. Take it a step further."
    if pending := operators(answer) - operators(end):
        return f"That is equal to it, but the {min(pending)} is still to be worked out."
    # Being short shows that a simplification is finished. Other rewritings are known by their form.
    by_form = len(symbols(end)) >= len(symbols(start))
    if unwanted is None:  # A name for part of the question, such as e for My, only hides that part.
        foreign = [s for s in symbols(answer) if latex(s) not in map(latex, symbols(end))]
        foreign = [s for s in foreign if s.op is not ops.IDENTITY]
        hiding = [s for s in foreign if s.op is ops.NAME and s != answer and s not in start.parts]
        unwanted = foreign if by_form else hiding
    held = {*symbols(answer), *(s for s in answer.parts if s.op is ops.NAME and s not in end.parts)}
    for symbol in unwanted:
        if held.intersection(symbols(symbol)):
            return f"That is equal to it. Now write it without ${latex(symbol)}$."
    if by_form and brackets(answer) > brackets(end):
        return "That is equal to it. Now multiply out the brackets."
    if len(symbols(answer)) > len(symbols(end)) + slack:
        return "That is equal to it, but can be made shorter."
    return ""


def without_own_names(term: Term, known: list[Any]) -> Term:
    """A name that the student made up hides the work, so it is written out."""
    if term.op is not ops.NAME:
        return term.map(lambda arg: without_own_names(arg, known))
    return term if term in known else without_own_names(term.args[0], known)


def occurrences(term: Term) -> Iterator[Term]:
    """The parts of an expression as it is written: a name such as H is not opened, and A² is A A."""
    if term.op is ops.ASSUME:
        yield term.args[0]
        return
    yield term
    if term.op is ops.POWER and term.args[1].op is ops.NUMBER:
        yield from list(occurrences(term.args[0])) * (int(abs(term.args[1].data)) or 1)
    elif term.op is not ops.NAME:
        for argument in term.args:
            yield from occurrences(argument)


def symbols(term: Term) -> list[Term]:
    return [part for part in occurrences(term) if part.op in (ops.SYMBOL, ops.NAME, ops.IDENTITY, ops.ONES)]


def operators(term: Term) -> set[str]:
    return {OPERATORS[part.op] for part in term.written if part.op in OPERATORS}


def brackets(term: Term) -> int:
    """How many sums of matrices stand inside a product or a transpose."""
    outer = [part for part in occurrences(term) if part.op in (ops.MULTIPLY, ops.TRANSPOSE)]
    return sum(inner.op is ops.ADD and not inner.is_scalar for part in outer for inner in part.args)


def outline(term: Term) -> tuple[list[Term], set[str], int]:
    """What stays the same when an expression is only dressed up, as by adding 0."""
    return symbols(term), operators(term), brackets(term)
