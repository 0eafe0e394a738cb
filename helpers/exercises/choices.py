"""Exercises answered by choosing: predict a figure, or find the mistake."""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

from helpers.exercises.catalogue import register
from helpers.exercises.exercise import Exercise
from helpers.exercises.feedback import CORRECT, NOT_YET, Feedback

Label = str | int


@dataclass(kw_only=True)
class Choice(Exercise):
    solution: Label
    why: str

    @property
    def explanation(self) -> str:
        return self.why

    @property
    def source(self) -> str:
        return f"answer = {json.dumps(self.solution, ensure_ascii=False)}"

    def as_answer(self, written: Any) -> Any:
        return written

    def assess(self, answer: Any, seed: int | None) -> Feedback:
        verdicts = {_plain(label): Feedback(NOT_YET, diagnosis) for label, diagnosis in self.wrong}
        verdicts[_plain(self.solution)] = Feedback(CORRECT, self.why)
        labels = ", ".join(f'`"{label}"`' for label in sorted(verdicts))
        if not isinstance(answer, str | Real):  # such as the notebook's own b, for "b"
            return Feedback(NOT_YET, f"Choose one of {labels}, and type it with its quotes.")
        return verdicts.get(_plain(answer), Feedback(NOT_YET, f"Choose one of {labels}."))


def _plain(label: object) -> str:
    """Labels such as "(B)" and "b" are the same choice, and so are 2 and "2"."""
    return str(label).strip("() ").casefold()


@dataclass
class _Definer:
    kind: str

    def __call__(
        self, name: str, *, answer: Label, why: str, wrong: Mapping[Any, str], hints: Sequence[str] = ()
    ) -> Exercise:
        """Define a choice: the right label and why, and for each wrong label its own explanation."""
        module = sys._getframe(1).f_globals["__name__"]
        known: dict[str, Any] = {"name": name, "why": why, "wrong": wrong, "hints": hints}
        return register(Choice(kind=self.kind, module=module, solution=answer, **known))


predict = _Definer("predict")
find_mistake = _Definer("find_mistake")
