"""Exercises that finish a derivation. The answer has to be equal to the start, and finished."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

from helpers.errors import DataError
from helpers.exercises.catalogue import Decorator, decorator
from helpers.exercises.exercise import Code, Mistakes, Worked, evaluate
from helpers.exercises.feedback import CORRECT, NOT_YET, Feedback

_EQUAL = {
    "proved": "Proved, for matrices of every size.",
    "tested": "This is only **tested**, not proved: it held in every example tried.",
}
_USE_SYMBOLS = "Give an expression in symbols such as `sym.X` and `sym.y`. A plain `X` or `y` is data."


@dataclass(kw_only=True)
class Derivation(Worked):
    start: Code
    symbols: Code | None = None
    symmetric: Code | None = None
    given: Code | None = None
    without: Code | None = None
    slack: int = 0

    @cached_property
    def names(self) -> dict[str, Any]:
        names = {"sym": import_module("helpers.symbolic")}
        return names | (evaluate(self.symbols, names) or {})

    def as_answer(self, written: Any) -> Any:
        return evaluate(written, self.names)

    def verify(self, left: Any, right: Any) -> Any:
        symmetric, given = self.as_answer(self.symmetric) or [], self.as_answer(self.given) or []
        return self.names["sym"].verify(left, right, symmetric=symmetric, given=given)

    def assess(self, answer: Any) -> Feedback:
        from helpers.symbolic.operations import NUMBER
        from helpers.symbolic.simplest_form import left_to_do, without_own_names
        from helpers.symbolic.terms import as_term

        try:
            answer = as_term(answer)
        except DataError as error:
            return Feedback(NOT_YET, _USE_SYMBOLS, str(error))
        start, end = as_term(self.as_answer(self.start)), as_term(self.as_answer(self.solution))
        sym = self.names["sym"]
        answer = without_own_names(answer, [*start.parts, *end.parts, *(vars(sym) | self.names).values()])
        verdict = self.verify(answer, start)
        remaining = left_to_do(answer, start, end, self.as_answer(self.without), self.slack)
        is_equal = verdict.status in _EQUAL
        if is_equal and not remaining:
            return Feedback(CORRECT, _EQUAL[verdict.status])
        for written, diagnosis in self.wrong:
            mistake = as_term(self.as_answer(written))
            if answer == mistake or (not is_equal and self.verify(answer, mistake)):
                return Feedback(NOT_YET, diagnosis)
        if is_equal:
            return Feedback(NOT_YET, remaining)
        if verdict.status == "unknown":
            return Feedback(NOT_YET, "This is neither proved nor refuted. Try a simpler form.", proof=verdict)
        if not answer.symbols and end.symbols:
            return Feedback(NOT_YET, f"That is a number. {_USE_SYMBOLS}")
        numbers = [part.data for part in answer.written if part.op is NUMBER and part not in end.parts]
        lost = [name for name in ("sigma", "n", "p") if getattr(sym, name) in end.symbols - answer.symbols]
        if lost and any(number.is_Float or abs(number) > 2 for number in numbers):
            return Feedback(NOT_YET, f"That holds a number from the data. The symbol is `sym.{lost[0]}`.")
        return Feedback(NOT_YET, f"That does not equal ${sym.latex(start)}$.", proof=verdict)


def derivation(name: str, *, wrong: Mistakes, hints: Sequence[str] = (), **options: Any) -> Decorator:
    """Define an exercise that rewrites `start`. Other options: symbols, symmetric, given, without, slack."""
    return decorator(Derivation, kind="derivation", name=name, wrong=wrong, hints=hints, **options)
