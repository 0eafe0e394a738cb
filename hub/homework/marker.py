"""Marking one notebook. The answers are found by what the cells say, so no cell's metadata matters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hub.homework.editions import Edition, edition_of
from hub.homework.problem_set import CHECKER, LAST_STEP, WRITE_HERE, Copy
from hub.homework.questions import Function, Proof, Question, Recorded, Values, filled
from hub.homework.sandbox import AnswerError, Sandbox, Stopped
from hub.homework.submissions import Cells

BLANK = "Not answered."
STOPPED_EARLY = "The cell stopped before it recorded an answer."
EARLIER_COPY = "this copy is from before your change, and its answer is not right for the new edition"
PROOF_CELL = re.compile(r"\s*%%proof[ \t]+(\S+)[^\n]*\n?(.*)", re.DOTALL)


@dataclass
class Mark:
    points: float | None = 0  # None waits for a mark by hand
    message: str = ""  # the marker's words, in Markdown
    answer: str = ""  # the student's, as plain text
    error: str = ""  # the student's, as plain text
    proof: str = ""  # the marked lines, as HTML that has yet to be cleaned
    asked: str = ""  # this student's question, in Markdown
    guide: str = ""  # for whoever marks it by hand
    look: str = ""  # why the instructor should look at it


@dataclass
class Marked:
    marks: dict[str, Mark]
    errors: list[str] = field(default_factory=list)  # of the cells that answer no question


def mark_notebook(
    copy: Copy, cells: Cells, sandbox: Sandbox, prover: Sandbox, earlier: Sequence[Values] = ()
) -> Marked:
    """`prover` is a second sandbox, in which no student's code runs. A mended set has `earlier` editions."""
    by_name = {question.name: question for question in copy.set.questions}
    recorded = {name: question for name, question in by_name.items() if isinstance(question, Recorded)}
    result = Marked({})
    proofs: dict[str, list[str]] = {}
    if not any(cell["source"] == copy.set_up for cell in cells):
        sandbox.run(copy.set_up)
    for number, cell in enumerate((cell for cell in cells if cell["cell_type"] == "code"), 1):
        found = PROOF_CELL.match(cell["source"])
        if found and found[1] in by_name:
            proofs.setdefault(found[1], []).append(found[2])
            continue
        error, names = sandbox.run(cell["source"])
        answered = [name for name in names if name in recorded]
        for name in answered:  # Marked at once, since a later cell may change the value.
            mark = mark_value(copy, recorded[name], sandbox, ("answer", name))
            if mark != Mark(message=BLANK) or name not in result.marks:  # A blank replaces no answer.
                result.marks[name] = mark
        meant = [name for name in recorded if re.search(rf"record\(\s*['\"]{name}['\"]", cell["source"])]
        for name in meant:
            if error and name not in result.marks:
                result.marks[name] = Mark(message=STOPPED_EARLY, error=error)
        if error and not meant:
            result.errors.append(f"Code cell {number}, {error}")
    editions = [*(Edition(**each) for each in earlier), latest := Edition.of(copy)]
    held = edition_of(cells, editions)
    for name, question in by_name.items():
        edition = held if name in held.cells else latest
        if isinstance(question, Proof):
            mark = mark_proofs(question, proofs.get(name, []), editions, prover)
        elif not isinstance(question, Recorded):
            mark = mark_words(copy, question, cells, edition.cells[name])
        else:
            mark = result.marks.get(name) or mark_unrecorded(copy, question, sandbox)
            # An answer is known to be wrong only if this copy asked what the set asks now.
            if mark.points == 0 and mark.message != BLANK and edition.question(name) != latest.question(name):
                mark = Mark(None, answer=mark.answer, guide=mark.message, look=EARLIER_COPY)
        mark.asked, result.marks[name] = edition.wording(name), mark
    return result


def mark_unrecorded(copy: Copy, question: Recorded, sandbox: Sandbox) -> Mark:
    """The student deleted `record`, but may have left the answer in its variable."""
    mark = mark_value(copy, question, sandbox, ("get", question.variable))
    variables = [each.variable for each in copy.set.questions if isinstance(each, Recorded)]
    if mark.points and variables.count(question.variable) == 1:
        return mark
    return Mark(message=f'No cell ran `record("{question.name}", ...)`.', look="no answer was recorded")


def mark_value(copy: Copy, question: Recorded, sandbox: Sandbox, request: tuple[str, str]) -> Mark:
    errors: list[str] = []
    results: list[Any] = []

    def tracked_answer(*arguments: Any) -> Any:
        try:
            results.append(answer(*arguments) if not errors else None)
        except AnswerError as error:
            errors.append(str(error))
            return None
        return results[-1]

    try:
        answer = sandbox.ask(*request)
    except AnswerError as error:
        return Mark(message="The answer could not be read.", error=str(error))
    is_function = isinstance(question, Function) and callable(answer)
    if answer is ... or answer is None:
        return Mark(message=BLANK)
    try:
        passed, message = question.assess(tracked_answer if is_function else answer, copy.values(question))
    except Exception as error:  # An odd answer must not stop the marking of the class.
        return Mark(None, look=f"the marker failed on it ({type(error).__name__}: {error})")
    if errors:
        return Mark(message="Your function raised an error when it was tried.", error=errors[0])
    if results and results[0] is ...:
        return Mark(message=BLANK)
    with np.printoptions(precision=6, suppress=True, threshold=100):
        shown = f"{answer:.8g}" if isinstance(answer, float) else str(answer)[:1000]
    return Mark(question.points if passed else 0, message, "" if is_function else shown)


def mark_proofs(question: Proof, texts: list[str], editions: list[Edition], prover: Sandbox) -> Mark:
    """The best of the last five cells, on any of the terms that the student was given."""
    forms = [edition.forms.get(question.name, {}) for edition in reversed(editions)]
    forms = list({form["template"]: form for form in forms if "template" in form}.values())
    tries = []
    for text in texts[-5:]:
        if any(text.split() == form["template"].split() for form in forms):
            tries.append(Mark(message=BLANK))
        else:
            tries += [mark_proof(question, form, text, prover) for form in forms]
    lost = Mark(message=f"No cell starts with `%%proof {question.name}`.", look="its cell was not found")
    return max(tries, key=lambda mark: (mark.points or 0, not mark.error), default=lost)


def mark_proof(question: Proof, form: Values, text: str, prover: Sandbox) -> Mark:
    prover.starts = 0  # It serves the whole class, and one student's proof must not use up its restarts.
    if not prover.cells:
        prover.run(CHECKER)
    try:
        marked = prover.ask("get", "_mark_proof")(form["terms"], form["template"], text)
    except AnswerError as error:
        cause = "took too long" if isinstance(error, Stopped) else f"failed ({error})"
        return Mark(None, answer=text, look=f"the prover {cause}")
    mark = Mark(round(question.points * marked["share"], 2), proof=marked["html"])
    if marked["error"]:
        mark.message = "A line could not be read, so only those above it were marked."
        mark.answer, mark.error = text, marked["error"]
    if marked["doubt"] and marked["share"] < 1:
        mark.look = "a step could be neither proved nor refuted"
    return mark


def mark_words(copy: Copy, question: Question, cells: Cells, handed_out: list[str]) -> Mark:
    """An answer in words waits for the instructor, unless its cells are as they were handed out."""
    guide, section = filled(question.why, copy.values(question)), list(section_of(question, cells))
    if section == handed_out:
        return Mark(message=BLANK, guide=guide)
    answer = "\n\n".join(text for text in section if text not in handed_out).replace(WRITE_HERE, "").strip()
    look = "" if answer else "no answer was found under the question, so read the notebook"
    return Mark(None, answer=answer[:20_000], guide=guide, look=look)


def section_of(question: Question, cells: Cells) -> Iterator[str]:
    """The text of the question's own cell, and of those between it and the next question."""
    inside = False
    for cell in cells:
        heading = re.match(r"## \d+\. (.*) \([\d.]+ points?\)", cell["source"])
        if heading or cell["source"] == LAST_STEP or cell["id"].startswith(("ask-", "text-")):
            inside = cell["id"] == f"ask-{question.name}" or bool(heading and heading[1] == question.title)
        if inside:
            yield cell["source"]
