"""A problem set's file, each student's version of it, and the notebook that they get."""

import hmac
import inspect
import json
import linecache
import traceback
from collections.abc import Iterator, Mapping
from contextlib import chdir, contextmanager
from pathlib import Path
from pprint import pformat
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from hub.homework import in_notebook, questions
from hub.homework.literals import PRELUDE, literal, value_of
from hub.homework.questions import Proof, Question, Recorded, Values, filled, pick
from hub.system import HubError

FOLDER = Path(__file__).parents[1] / "problem-sets"
CHECKER = inspect.getsource(in_notebook)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
MAX_DATA = 10**6  # characters
WRITE_HERE = "*Double-click here, and write your answer in place of this line.*"
HOW_TO = """This copy is for **{student}**, with data and numbers of your own. It is worth {points:g} points.

Run the first cell, then replace each `...`. You may add cells. A proof is marked as you write it.
For other answers, `record` checks only the form, and they are marked after you hand them in.
Compute your numbers, or type them to at least four significant digits."""
LAST_STEP = """## Before you hand it in

Choose **Kernel > Restart Kernel and Run All Cells**, since the marker too starts afresh from the top.
The next cell, like a hub's **Validate** button, checks your proofs and only the form of other answers."""
OWN_FILES = 'Put the file in the problem set\'s folder, and read it as in read_table(beside("trees.csv")).'
# nbgrader's Validate button reports on the cells that are marked like this.
VALIDATED = {"grade": True, "grade_id": "ready", "locked": True, "points": 1, "solution": False}


@contextmanager
def in_an_empty_folder() -> Iterator[None]:
    """A set that reads from the shell's folder could not be marked from another, so it has to fail now."""
    with TemporaryDirectory() as empty, chdir(empty):
        yield


class ProblemSet:
    def __init__(self, path: Path) -> None:
        self.path, self.name, self.source = path, path.stem, path.read_text(encoding="utf-8-sig")
        self.files: dict[str, bytes] = {}  # those that it has asked `beside` for
        self.module: Values = {"__name__": f"problem set {self.name}"}
        self.module |= {"__folder__": path.absolute().parent, "__files__": self.files}
        linecache.checkcache(str(path))
        questions.DEFINED.clear()
        with self.reporting_errors("cannot be read"):
            exec(compile(self.source, path, "exec"), self.module)
        self.parts = list(questions.DEFINED)
        self.questions = [part for part in self.parts if isinstance(part, Question)]
        self.title, _, self.opening = inspect.cleandoc(self.module.get("__doc__") or "").partition("\n")
        names = [question.name for question in self.questions]
        if not self.title or not names:
            raise HubError(f"{path} needs a docstring that starts with its title, and at least one question.")
        if twice := [name for name in names if names.count(name) > 1]:
            raise HubError(f"{path} has two questions called {twice[0]!r}.")

    @contextmanager
    def reporting_errors(self, what: str) -> Iterator[None]:
        """Turns an error in the author's code into a message with its line."""
        try:
            yield
        except HubError:
            raise
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == str(self.path)]
            place = f"{self.path}, line {lines[-1]}," if lines else self.path
            is_missing = any(isinstance(each, FileNotFoundError) for each in (error, error.__context__))
            advice = f"\n{OWN_FILES}" if is_missing or "__file__" in str(error) else ""
            raise HubError(f"{place} {what}. {type(error).__name__}: {error}{advice}") from None

    @property
    def outline(self) -> list[Values]:
        """The questions, as the marks and the instructor's page need them."""
        return [{"name": q.name, "title": q.title, "points": q.points} for q in self.questions]

    def draw(self, seed: str, student: str, kept: Values | None = None) -> Values:
        """A student's version, as plain data. What they were given before is kept, whatever has changed."""

        def rng(part: str) -> np.random.Generator:
            # A one-way function, so that no student's numbers tell anything of the seed or of a classmate's.
            digest = hmac.digest(seed.encode(), json.dumps([self.name, student, part]).encode(), "sha256")
            return np.random.default_rng(int.from_bytes(digest))

        kept = kept or {"data": {}, "shared": {}, "questions": {}}
        with self.reporting_errors(f"fails for {student}"):
            data: Values = self.module.get("data", lambda rng: {})(rng("the data"))
            own = {q.name: q.draw(rng(q.name), kept["questions"].get(q.name, {})) for q in self.questions}
            version = {
                "student": student,
                "data": {name: literal(value) for name, value in data.items()} | kept["data"],
                "shared": pick(self.module.get("vary", {}), rng("the shared values")) | kept["shared"],
                "questions": kept["questions"] | own,
            }
            if sum(map(len, version["data"].values())) > MAX_DATA:
                raise ValueError("The data take more than 1 MB as text. Use fewer rows or columns.")
            return json.loads(json.dumps(version, default=lambda value: value.tolist()))

    def heading(self, question: Question) -> str:
        points = "1 point" if question.points == 1 else f"{question.points:g} points"
        return f"## {self.questions.index(question) + 1}. {question.title} ({points})"

    def copy(self, version: Values) -> "Copy":
        return Copy(self, version)


class Copy:
    """A problem set with one student's values."""

    def __init__(self, problem_set: ProblemSet, version: Values) -> None:
        self.set, self.version, self.student = problem_set, version, version["student"]
        self.shared = {name: value_of(source) for name, source in version["data"].items()} | version["shared"]
        self.forms = {}  # what the notebook is told of each answer, such as its shape
        for question in problem_set.questions:
            if isinstance(question, Recorded | Proof):
                with self.reporting_errors(question):
                    self.forms[question.name] = question.form(self.values(question))

    def reporting_errors(self, question: Question) -> Any:
        return self.set.reporting_errors(f"fails in {question.name} for {self.student}")

    def values(self, question: Question) -> Values:
        return self.shared | self.version["questions"][question.name]

    @property
    def set_up(self) -> str:
        """The first cell. It has the student's data and the form of each answer, and no solution."""
        return "\n\n".join(
            [
                f"# Run this first: the set-up of {self.set.name} for {self.student}\n{CHECKER}",
                f"{PRELUDE}\n\nfrom helpers import load, ols",
                *(f"{name} = {source}" for name, source in self.version["data"].items()),
                f"_start(get_ipython(), {pformat(self.forms, width=110, sort_dicts=False)})",
            ]
        )

    def notebook(self, answers: Mapping[str, str] = {}) -> NotebookNode:
        """The student's notebook, with any of these answers in place of the blanks."""
        points = sum(question.points for question in self.set.questions)
        with self.set.reporting_errors(f"fails for {self.student}"):
            opening = [f"# {self.set.title}", filled(self.set.opening, self.shared).strip()]
            opening.append(HOW_TO.format(student=self.student, points=points))
            cells = [
                new_markdown_cell("\n\n".join(opening), id="title"),
                new_code_cell(self.set_up, id="set-up", metadata={"jupyter": {"source_hidden": True}}),
            ]
            for place, part in enumerate(self.set.parts):
                if isinstance(part, Question):
                    with self.reporting_errors(part):
                        cells += self.cells_of(part, answers.get(part.name))
                    continue
                cells.append(new_markdown_cell(filled(part.ask, self.shared), id=f"text-{place}"))
                if part.given:
                    cells.append(new_code_cell(filled(part.given, self.shared), id=f"code-{place}"))
        cells.append(new_markdown_cell(LAST_STEP, id="last-step"))
        validated = {"nbgrader": VALIDATED | {"schema_version": 3, "task": False}}
        cells.append(new_code_cell("ready_to_submit()", id="ready", metadata=validated))
        about = {"version": 1, "set": self.set.name, "student": self.student}
        return new_notebook(cells=cells, metadata={"kernelspec": KERNEL, "matrix_ols_homework": about})

    def cells_of(self, question: Question, answer: str | None) -> Iterator[Any]:
        name, values = question.name[:55], self.values(question)  # A cell's id has at most 64 characters.
        asked = f"{self.set.heading(question)}\n\n{question.wording(values)}"
        yield new_markdown_cell(asked, id=f"ask-{name}")
        if question.given:
            yield new_code_cell(filled(question.given, values), id=f"given-{name}")
        if isinstance(question, Recorded):
            yield new_code_cell(question.cell(answer or question.blank(values)), id=f"answer-{name}")
        elif isinstance(question, Proof):
            template = self.forms[question.name]["template"]
            yield new_code_cell(question.cell(answer or template), id=f"answer-{name}")
        else:
            yield new_markdown_cell(answer or WRITE_HERE, id=f"answer-{name}")
