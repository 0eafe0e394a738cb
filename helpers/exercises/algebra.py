"""Exercises that finish a derivation. `verify` says whether the answer is true; this says if it is done."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import Any

from helpers.exercises.catalogue import decorator
from helpers.exercises.exercise import Code, Exercise, Mistakes, Worked, evaluate
from helpers.exercises.feedback import CORRECT, NOT_YET, Feedback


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

    def verify(self, left: Any, right: Any) -> tuple[str, str]:
        """The status of left = right, and the report on it."""
        symmetric, given = self.as_answer(self.symmetric) or [], self.as_answer(self.given) or []
        try:
            result = self.names["sym"].verify(left, right, symmetric=symmetric, given=given)
        except (TypeError, ValueError) as error:
            return "refuted", str(error)
        return result.status, repr(result)

    def assess(self, answer: Any, seed: int | None) -> Feedback:
        import sympy

        try:
            answer = sympy.sympify(answer, strict=True)
        except sympy.SympifyError:
            return Feedback(
                NOT_YET, "Give an expression in symbols such as `sym.X`, without quotes or arrays."
            )
        status, report = self.verify(answer, self.as_answer(self.start))
        if status in ("proved", "tested"):
            if remaining := self.left_to_do(answer):
                return Feedback(NOT_YET, remaining)
            if status == "tested":
                return Feedback(
                    CORRECT, "This is only **tested**, not proved: it held in every example tried."
                )
            return Feedback(CORRECT, "Proved, for matrices of every size.")
        for mistake, diagnosis in self.wrong:
            mistake = self.as_answer(mistake)
            if answer == mistake or self.verify(answer, mistake)[0] in ("proved", "tested"):
                return Feedback(NOT_YET, diagnosis)
        if status == "unknown":
            return Feedback(NOT_YET, "This could be neither proved nor refuted. Try writing it more simply.")
        return Feedback(NOT_YET, "That does not equal the expression we started from.", report)

    def left_to_do(self, answer: Any) -> str:
        """Why an answer that equals the start is not yet the end of the derivation, if it is not."""
        import sympy

        start, end = self.as_answer(self.start), sympy.sympify(self.as_answer(self.solution))
        if answer == start or answer.doit() == start.doit() != end.doit():
            return "That is the expression we started from. Take it a step further."
        if unwanted := [symbol for symbol in self.as_answer(self.without) or [] if answer.has(symbol)]:
            return f"That is equal to it, but still holds ${sympy.latex(unwanted[0])}$."
        if _length(end) > _length(start) >= _length(answer):
            return "That is equal to it, but is not yet written out in full."
        if _length(answer) > _length(end) + self.slack:
            return "That is equal to it, but can be made shorter."
        return ""


def _length(expression: Any) -> int:
    """How many symbols it takes to write an expression down. A power counts as the product that it is."""
    import sympy

    if isinstance(expression, sympy.Symbol | sympy.MatrixSymbol | sympy.Identity | sympy.OneMatrix):
        return 1
    if isinstance(expression, sympy.ZeroMatrix):
        return 0
    if isinstance(expression, sympy.MatPow) and expression.exp.is_Integer:
        return abs(int(expression.exp)) * _length(expression.base)
    return sum(map(_length, expression.args))


def derivation(
    name: str, *, start: Code, wrong: Mistakes, hints: Sequence[str] = (), **options: Any
) -> Callable[[Code], Exercise]:
    """Define an exercise that rewrites `start`. Options: symbols, symmetric, given, without, slack."""
    return decorator(
        Derivation, kind="derivation", name=name, start=start, wrong=wrong, hints=hints, **options
    )
