"""Problem sets that are nbgrader notebooks, with visible and hidden tests."""

import ast
import builtins
import io
import re
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
import pandas as pd

from hub.homework.marker import BLANK, Mark, Marked
from hub.homework.sandbox import AnswerError, Sandbox
from hub.homework.submissions import Cells
from hub.system import HubError

HIDDEN = re.compile(r"(?ms)^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*")


def role_of(cell: Any) -> dict[str, Any]:
    """What nbgrader notes of a cell: its name and points, and whether it is an answer or a test."""
    return cell.metadata.get("nbgrader", {})


def is_by_hand(cell: Any) -> bool:
    return bool(role_of(cell).get("task") or (role_of(cell).get("grade") and role_of(cell).get("solution")))


class NotebookSet:
    def __init__(self, path: Path) -> None:
        try:
            from nbgrader import preprocessors as steps
        except ImportError:
            raise HubError(f"{path.name} needs nbgrader: python -m pip install -e '.[homework]'") from None
        try:
            self.notebook = nbformat.read(path, as_version=4)
            self.handed_out, resources = deepcopy(self.notebook), {}  # type: ignore[var-annotated]
            clear = steps.ClearSolutions(code_stub={"python": "...  # your code here"})
            first = [steps.CheckCellMetadata(), steps.LockCells(), clear, steps.ClearOutput()]
            for step in [*first, steps.ClearHiddenTests(), steps.ClearMarkScheme(), steps.ComputeChecksums()]:
                self.handed_out, resources = step.preprocess(self.handed_out, resources)
        except Exception as error:  # nbgrader's errors have no common class.
            raise HubError(f"{path} is not a valid nbgrader notebook. {error}") from None
        self.title, self.outline, heading = "", [], ""
        self.files: dict[str, bytes] = {}
        for cell in self.notebook.cells:
            if cell.cell_type == "markdown" and (found := re.findall(r"(?m)^#+ +(.+)", cell.source)):
                self.title = self.title or found[0]
                heading = re.sub(r"^\d+\. *| *\([\d.]+ points?\)", "", found[-1])
            if role_of(cell).get("grade") or role_of(cell).get("task"):
                name = role_of(cell)["grade_id"]
                title = heading if heading not in ("", self.title) else name
                self.outline.append({"name": name, "title": title, "points": role_of(cell)["points"]})

    def merged(self, cells: Cells) -> Iterator[tuple[Any, Any, str]]:
        """Each cell as written, as handed out, and the text to run. An added cell has only the text."""
        known = {role_of(cell).get("grade_id"): role_of(cell) for cell in self.notebook.cells}
        plain = {cell.source for cell in self.handed_out.cells if not role_of(cell)}
        answers: dict[str, str] = {}
        added: dict[str | None, list[str]] = {}  # by the known cell that they follow
        place = None
        for cell in cells:
            name = cell["grade_id"]
            is_students = name not in known or known[name].get("solution")
            if name in known and name not in answers:
                place, answers[name] = name, cell["source"]
            elif cell["cell_type"] == "code" and cell["source"] not in plain and is_students:
                added.setdefault(place, []).append(cell["source"])
        yield from ((None, None, text) for text in added.get(None, []))
        for cell, public in zip(self.notebook.cells, self.handed_out.cells, strict=True):
            name = role_of(cell).get("grade_id", "")
            yield cell, public, answers.get(name, "") if role_of(cell).get("solution") else public.source
            yield from ((None, None, text) for text in added.get(name, []))

    def mark(self, cells: Cells, sandbox: Sandbox) -> Marked:
        """The sandbox runs what Validate runs, visible tests included. The hidden tests run outside it."""
        result, names = Marked({}), Namespace(sandbox)
        errors: list[str] = []  # since the last test
        for cell, public, text in self.merged(cells):
            error = sandbox.run(text)[0] if cell is None or cell.cell_type == "code" else ""
            if error:
                errors.append(error)
            if cell is None:
                continue
            name = role_of(cell).get("grade_id", "")
            if is_by_hand(cell):
                answer = text if role_of(cell).get("solution") else ""
                is_blank = answer == public.source
                result.marks[name] = Mark(message=BLANK) if is_blank else Mark(None, answer=answer)
                result.marks[name].guide = cell.source
            elif role_of(cell).get("grade"):
                result.marks[name] = mark = run_test(cell, names, passed_inside=not error)
                if mark.points:
                    result.errors += errors[:-1] if error else errors
                else:
                    mark.error = "\n\n".join(dict.fromkeys(filter(None, [*errors, mark.error])))
                errors = []
            elif cell.cell_type == "code" and role_of(cell).get("locked"):
                run_outside(cell.source, names)
        result.errors += errors
        return result


def run_outside(source: str, names: "Namespace") -> tuple[bool, Exception | None]:
    """Whether the visible statements passed, and the first error of a hidden one."""
    hidden = set()
    for found in HIDDEN.finditer(source):
        hidden |= set(range(source.count("\n", 0, found.start()) + 1, source.count("\n", 0, found.end()) + 2))
    try:
        statements = ast.parse(source).body
    except SyntaxError as error:  # such as a % magic, which only the sandbox can run
        return False, error if hidden else None
    passed = True
    for statement in statements:
        try:
            with redirect_stdout(io.StringIO()):
                exec(compile(ast.Module([statement], []), "<test>", "exec"), names)
        except HubError:
            raise
        except Exception as error:
            if hidden & set(range(statement.lineno, (statement.end_lineno or 0) + 1)):
                return passed, error
            passed = False
    return passed, None


def run_test(cell: Any, names: "Namespace", passed_inside: bool) -> Mark:
    """A visible test may pass in the sandbox or outside it. Hidden ones count only outside."""
    passed_outside, error = run_outside(cell.source, names)
    if not (passed_inside or passed_outside):
        return Mark(message="A test that you can see in the notebook failed.")
    if error is None:
        return Mark(role_of(cell)["points"])
    if isinstance(error, AnswerError):
        return Mark(message="Your code raised an error in a hidden test.", error=str(error))
    mark = Mark(message="The visible tests passed, but a hidden one did not.")
    if not isinstance(error, AssertionError):
        mark.look = f"a hidden test raised {type(error).__name__}: {error}"[:300]
    return mark


def as_tests_expect(value: Any) -> Any:
    """Numbers, text, lists and arrays of floats."""
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        with suppress(TypeError, ValueError):
            return np.asarray(value, dtype=float)
    if isinstance(value, tuple | list):
        return [as_tests_expect(part) for part in value]
    return (lambda *given, **named: as_tests_expect(value(*given, **named))) if callable(value) else value


class Namespace(dict):
    """The tests' variables. A name that neither they nor Python define is looked up in the submission."""

    def __init__(self, sandbox: Sandbox) -> None:
        self.sandbox = sandbox

    def __missing__(self, name: str) -> Any:
        if hasattr(builtins, name):
            return getattr(builtins, name)
        return as_tests_expect(self.sandbox.ask("get", name))
