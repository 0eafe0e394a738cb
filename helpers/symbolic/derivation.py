"""A chain of equalities, each with its reason and each checked."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from helpers.errors import DataError
from helpers.symbolic import report
from helpers.symbolic.terms import Term, as_term
from helpers.symbolic.verdict import Counterexample, Verdict, verify

WORST_FIRST = ["refuted", "unknown", "tested", "proved"]


@dataclass(frozen=True)
class Step:
    expression: Term
    reason: str
    verdict: Verdict


@dataclass(frozen=True, repr=False)
class Derivation:
    """The outcome of `derive`. Its status is that of its weakest step."""

    start: Term
    steps: tuple[Step, ...]

    @property
    def status(self) -> str:
        return min((step.verdict.status for step in self.steps), key=WORST_FIRST.index)

    @property
    def counterexample(self) -> Counterexample | None:
        """The counterexample to the first step that is wrong."""
        return next(filter(None, (step.verdict.counterexample for step in self.steps)), None)

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        return report.derivation_text(self)

    def _repr_html_(self) -> str:
        return report.derivation_html(self)


def derive(start: Any, *steps: Any, symmetric: Iterable[Any] = (), given: Iterable[Any] = ()) -> Derivation:
    """Show start = step = step = ..., and verify each step against the one before.

    A step is a pair (expression, "reason"), or an expression alone:

        sym.derive(sym.M @ sym.X, (sym.X - sym.H @ sym.X, "M = I - H"), (0, "HX = X"))
    """
    if not steps:
        raise DataError('A derivation needs at least one step after its start: (expression, "reason").')
    previous, checked = as_term(start), []
    for number, step in enumerate(steps, 1):
        pair = step if isinstance(step, tuple | list) else (step, "")
        if len(pair) != 2 or not isinstance(pair[1], str) or isinstance(pair[0], str):
            raise DataError(f'Write step {number} as a pair in brackets: (expression, "reason").')
        verdict = verify(previous, pair[0], symmetric, given)
        previous = verdict.sides[1] if verdict.sides else as_term(pair[0])
        checked.append(Step(previous, pair[1], verdict))
    return Derivation(as_term(start), tuple(checked))
