"""What a problem set is written with. See docs/writing-homework.md."""

import inspect
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from helpers import exercises
from helpers.exercises import random_regression
from hub.homework import in_notebook
from hub.homework.literals import literal

__all__ = [
    "beside",
    "choice",
    "function",
    "number",
    "proof",
    "random_regression",
    "sample",
    "text",
    "written",
]

Code = Callable[..., Any]
Values = dict[str, Any]
DEFINED: list["Text"] = []  # the parts of the problem set that is being read, in order
LETTERS = "abcdefghjkmnpqrstuvwxyz"


def latex(matrix: Any) -> str:
    """A matrix, or a vector as a column."""
    rows = (" & ".join(f"{entry:g}" for entry in np.atleast_1d(row)) for row in np.asarray(matrix))
    return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"


# LaTeX and Python need their braces, so a student's own values stand between << and >>.
_TEMPLATES = jinja2.Environment("<%", "%>", "<<", ">>", "<#", "#>", undefined=jinja2.StrictUndefined)
_TEMPLATES.filters["latex"] = latex


def filled(template: str, values: Values) -> str:
    template = inspect.cleandoc(template)
    return _TEMPLATES.from_string(template).render(values) if "<" in template else template


def call_with(code: Any, values: Values) -> Any:
    """Call a function with the values that its parameters name. Anything else stands for itself."""
    if not callable(code):
        return code
    names = inspect.signature(code).parameters
    if missing := [name for name in names if name not in values]:
        raise ValueError(f"Nothing is called {missing[0]!r}. It must come from `data`, `vary` or `inputs`.")
    return code(*(deepcopy(values[name]) for name in names))


def beside(name: str) -> Path:
    """The path of a file in the problem set's folder. `release` keeps a copy of it with the set."""
    module = sys._getframe(1).f_globals
    if Path(name).is_absolute() or ".." in Path(name).parts:
        raise ValueError(f"{name} must be in the problem set's own folder, or in a folder inside that.")
    path = module["__folder__"] / name
    if name not in module["__files__"]:
        module["__files__"][name] = path.read_bytes()
    return path


def sample(table: pd.DataFrame, rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """So many of the table's rows, in their old order and numbered from 0."""
    return table.iloc[np.sort(rng.choice(len(table), rows, replace=False))].reset_index(drop=True)


@dataclass(kw_only=True)
class Text:
    ask: str
    given: str = ""  # code for the student to run


@dataclass(kw_only=True)
class Question(Text):
    """On its own, a question that is answered in words and marked by hand."""

    name: str
    points: float
    title: str = ""
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    why: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z][a-z0-9-]*", self.name):
            raise ValueError(f"{self.name!r} cannot name a question. Use small letters, digits and hyphens.")
        if not 0 < self.points < np.inf:
            raise ValueError(f"{self.name!r} needs a positive number of points.")
        self.title = self.title or self.name.replace("-", " ").capitalize()

    def draw(self, rng: np.random.Generator, kept: Values) -> Values:
        """A student's own values for this question. Those that they already have are kept."""
        return pick(self.vary, rng) | kept

    def wording(self, values: Values) -> str:
        return filled(self.ask, values)


def pick(vary: Mapping[str, Sequence[Any]], rng: np.random.Generator) -> Values:
    return {name: options[int(rng.integers(len(options)))] for name, options in vary.items()}


@dataclass(kw_only=True)
class Recorded(Question):
    """A question whose answer is a value, which the notebook passes to `record`."""

    @property
    def variable(self) -> str:
        return "answer"

    def blank(self, values: Values) -> str:
        return f"{self.variable} = ..."

    def cell(self, code: str) -> str:
        return f'{code}\n\nrecord("{self.name}", {self.variable})'

    def form(self, values: Values) -> Values:
        """What the student's notebook is told of the answer."""
        raise NotImplementedError

    def assess(self, answer: Any, values: Values) -> tuple[bool, str]:
        """Whether the answer is right, and a message in Markdown."""
        raise NotImplementedError


@dataclass(kw_only=True)
class Number(Recorded):
    solution: Code
    wrong: Any
    digits: int = 3
    atol: float | None = None

    @property
    def variable(self) -> str:
        return self.solution.__name__

    def form(self, values: Values) -> Values:
        return {"shape": checked_shape(call_with(self.solution, values))}

    def assess(self, answer: Any, values: Values) -> tuple[bool, str]:
        options: Values = {"wrong": self.wrong, "data": values, "digits": self.digits, "atol": self.atol}
        verdict = exercises.number(private_name(self), **options)(self.solution).assess(answer)
        return verdict.passed, verdict.message


@dataclass(kw_only=True)
class Function(Recorded):
    solution: Code
    wrong: Any
    inputs: Code = random_regression
    atol: float | None = None

    @property
    def variable(self) -> str:
        return self.solution.__name__

    def draw(self, rng: np.random.Generator, kept: Values) -> Values:
        return pick(self.vary, rng) | {"_trials": int(rng.integers(2**62))} | kept

    def example(self) -> Values:
        """The arguments that the student's function takes: those that come from `inputs`."""
        inputs = self.inputs(np.random.default_rng(0))
        return {name: inputs[name] for name in inspect.signature(self.solution).parameters if name in inputs}

    def blank(self, values: Values) -> str:
        return f"def {self.variable}({', '.join(self.example())}):\n    return ...\n"

    def form(self, values: Values) -> Values:
        example = self.example()
        shape = checked_shape(call_with(self.solution, values | example))
        return {"shape": shape, "example": literal(list(example.values()))}

    def as_asked(self, code: Code, values: Values) -> Code:
        """The solution or a mistake as a student would write it: a function of the inputs alone."""
        names = list(self.example())

        @wraps(code)
        def asked(*arguments: Any) -> Any:
            return call_with(code, values | dict(zip(names, arguments, strict=True)))

        parameters = [inspect.Parameter(name, inspect.Parameter.POSITIONAL_OR_KEYWORD) for name in names]
        asked.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return asked

    def assess(self, answer: Any, values: Values) -> tuple[bool, str]:
        rng = np.random.default_rng(values["_trials"])  # A lesson's trials are public, and these are not.
        own = {name: value for name, value in values.items() if name in self.vary}
        wrong = [(self.as_asked(code, values), diagnosis) for code, diagnosis in self.wrong]
        define = exercises.function(
            private_name(self), wrong=wrong, inputs=lambda _: own | self.inputs(rng), atol=self.atol
        )
        verdict = define(self.as_asked(self.solution, values)).assess(answer)
        return verdict.passed, verdict.message


def private_name(question: Number | Function) -> str:
    """A name that no lesson's exercise has, nor another set's."""
    return f"{question.solution.__module__}/{question.name}"


def checked_shape(answer: Any) -> str:
    shape = in_notebook._shape(answer)
    if "not " in shape:
        raise ValueError(f"The solution's result is {shape}.")
    return shape


@dataclass(kw_only=True)
class Choice(Recorded):
    options: Mapping[str, str]
    answer: str | Code
    wrong: Mapping[str, str] = field(default_factory=dict)

    def draw(self, rng: np.random.Generator, kept: Values) -> Values:
        """Each student has letters of their own, so a classmate's letter is seldom even on offer."""
        drawn, labels = pick(self.vary, rng), kept.get("_labels", {})
        free = [str(letter) for letter in rng.permutation(list(LETTERS)) if letter not in labels.values()]
        return drawn | kept | {"_labels": {key: labels.get(key) or free.pop() for key in self.options}}

    def wording(self, values: Values) -> str:
        labels = values["_labels"]
        lines = [f"- **({labels[key]})** {filled(option, values)}" for key, option in self.options.items()]
        return "\n".join([super().wording(values), "", *sorted(lines)])

    def blank(self, values: Values) -> str:
        return "answer = ...  # the letter, in quotes"

    def right_label(self, values: Values) -> str:
        if (key := call_with(self.answer, values)) not in self.options:
            raise ValueError(f"The answer {key!r} is not one of the options.")
        return values["_labels"][key]

    def form(self, values: Values) -> Values:
        self.right_label(values)
        return {"labels": sorted(values["_labels"].values())}

    def assess(self, answer: Any, values: Values) -> tuple[bool, str]:
        label = in_notebook._label(answer)
        if label == self.right_label(values):
            return True, filled(self.why, values)
        key = next((key for key, letter in values["_labels"].items() if letter == label), None)
        if key is None:
            return False, in_notebook._fault(self.form(values), answer)
        return False, filled(self.wrong.get(key, "That is not the right choice."), values)


@dataclass(kw_only=True)
class Proof(Question):
    text: str

    def form(self, values: Values) -> Values:
        text = filled(self.text, values)
        exercise: Any = exercises.proof("homework question", text)
        terms = text[: list(re.finditer(r"(?m)^claim\b.*", text))[-1].end()]
        return {"terms": terms, "template": exercise.template, "points": self.points}

    def solved(self, values: Values) -> str:
        return re.sub(r"(?m)^( *)\?", r"\1 ", filled(self.text, values))

    def cell(self, text: str) -> str:
        return f"%%proof {self.name}\n{text}"


def text(words: str, *, given: str = "") -> None:
    """Markdown between the questions, and perhaps code to run after it."""
    DEFINED.append(Text(ask=words, given=given))


def _decorator(kind: type[Number | Function], name: str, options: Values) -> Callable[[Code], Code]:
    def define(solution: Code) -> Code:
        if not (solution.__doc__ and options.get("wrong")):
            raise ValueError(f"{name!r} needs a docstring, and a wrong answer with its diagnosis.")
        DEFINED.append(kind(name=name, solution=solution, why=inspect.getdoc(solution) or "", **options))
        return solution

    return define


def number(name: str, **options: Any) -> Callable[[Code], Code]:
    """A question answered by the number, vector or matrix that the decorated function returns."""
    return _decorator(Number, name, options)


def function(name: str, **options: Any) -> Callable[[Code], Code]:
    """A question answered by a function like the decorated one."""
    return _decorator(Function, name, options)


def proof(name: str, text: str, **options: Any) -> None:
    """A question answered by a proof. The lines up to `claim` are the question, and the rest a solution."""
    DEFINED.append(Proof(name=name, text=text, **options))


def choice(name: str, **options: Any) -> None:
    """A question answered by choosing one of its `options`."""
    DEFINED.append(Choice(name=name, **options))


def written(name: str, **options: Any) -> None:
    """A question answered in words, and marked by hand. `why` is shown to whoever marks it."""
    DEFINED.append(Question(name=name, **options))
