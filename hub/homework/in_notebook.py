"""What checks the form of your answers. It does not know the right ones."""

import os
from html import escape
from typing import Any

import numpy as np
from IPython.display import HTML

_forms: dict[str, dict[str, Any]] = {}  # what each question asks for
_faults: dict[str, str] = {}  # what is amiss with each answer so far, or ""
_recorded: dict[str, Any] = {}  # The marker takes the answers from here.


def _box(title: str, html: str, colour: str) -> Any:
    style = f"border-left:4px solid {colour};background:#80808014;padding:0.5em 1em;max-width:52em"
    return HTML(f'<div role="status" style="{style}"><strong>{escape(title)}</strong> {html}</div>')


def _shape(value: Any) -> str:
    try:
        array = np.asarray(value, dtype=float).squeeze()
    except (TypeError, ValueError):
        return " and ".join(map(_shape, value)) if isinstance(value, tuple) else "not made of numbers"
    if value is None or not np.isfinite(array).all():
        return "missing, or not finite"
    if array.ndim > 1:
        return f"a {' × '.join(map(str, array.shape))} matrix"
    return f"a vector of length {array.size}" if array.ndim else "a single number"


def _label(value: Any) -> str:
    return value.strip("(). ").lower() if isinstance(value, str) else ""


def _fault(form: dict[str, Any], value: Any) -> str:
    if "labels" in form:
        labels = ", ".join(f'"{label}"' for label in form["labels"])
        return "" if _label(value) in form["labels"] else f"Choose one of {labels}, with its quotes."
    if "example" in form:
        if not callable(value):
            return "Record the function itself: its name, with no brackets."
        value = value(*eval(form["example"]))
    if value is ...:
        return "Replace ... with your answer."
    found, what = _shape(value), "On a trial input the result" if "example" in form else "The answer"
    return "" if found == form["shape"] else f"{what} should be {form['shape']}, but it is {found}."


def record(name: str, value: Any) -> Any:
    """Make this your answer to a question, and check that it has the form that is asked for."""
    if name not in _forms:
        raise ValueError(f"There is no question {name!r}. The questions are {', '.join(_forms)}.")
    _recorded[name], _faults[name] = value, "It raises an error."
    _faults[name] = _fault(_forms[name], value)
    if _faults[name]:
        return _box("Not ready.", escape(_faults[name]), "#8a8a8a")
    return _box("Recorded.", "It has the right form. Whether it is right is marked later.", "#3b82c4")


def _mark_proof(terms: str, template: str, text: str) -> dict[str, Any]:
    """The marker runs this too, so a proof earns what your notebook says."""
    from helpers import DataError
    from helpers.exercises import proof

    exercise: Any = proof("homework proof", f"{terms}\n...")
    lines, error = text.splitlines()[:500], ""
    while True:  # The lines above one that cannot be read still count.
        try:
            marked = exercise.marked("\n".join(lines))
            break
        except DataError as unread:
            if not lines:
                raise
            error = error or str(unread)
            lines.pop()
    free = exercise.marked(template).credit  # for the lines that came with the question
    share = 1.0 if marked.complete else max(0, marked.credit - free) / (1 - free)
    html = marked._repr_html_() if marked.steps else ""
    doubt = "..." not in text and any(step.verdict.status in ("tested", "unknown") for step in marked.steps)
    return {"share": share, "html": html, "error": error, "doubt": doubt}


def _proof_cell(name: str, text: str) -> Any:
    from helpers.cell_magics import remove_colours

    if (name := name.strip()) not in _forms:
        return _lessons_proof_cell(name, text)  # type: ignore[name-defined]  # noqa: F821
    remove_colours()
    form = _forms[name]
    marked = _mark_proof(form["terms"], form["template"], text)
    _faults[name] = "" if marked["share"] == 1 else "The proof is not complete."
    error = f"A line cannot be read.<pre>{escape(marked['error'])}</pre>" if marked["error"] else ""
    title = f"This earns {round(marked['share'] * form['points'], 2):g} of {form['points']:g} points."
    return _box(title, error + marked["html"], "#8a8a8a" if _faults[name] else "#2e9e5b")


def _start(shell: Any, forms: dict[str, dict[str, Any]]) -> None:
    import helpers  # noqa: F401  It brings the lessons' %%proof, which stays in use for cells with no name.

    _forms.update(forms)
    globals().setdefault("_lessons_proof_cell", shell.find_cell_magic("proof"))
    _proof_cell._ipython_magic_no_var_expand = True  # type: ignore[attr-defined]
    shell.register_magic_function(_proof_cell, "cell", "proof")


def ready_to_submit() -> Any:
    """List the questions that have no answer of the right form yet."""
    faults = {name: _faults.get(name, "Its cell has not run to the end.") for name in _forms}
    lines = [f"{name}: {fault}" for name, fault in faults.items() if fault]
    if lines and os.environ.get("NBGRADER_VALIDATING"):
        raise AssertionError("\n".join(["Some answers are not ready.", *lines]))
    if lines:
        return _box("Not ready.", "".join(f"<br>{escape(line)}" for line in lines), "#d9730d")
    return _box("Ready.", "Every answer has the right form. Save the notebook, and hand it in.", "#2e9e5b")
