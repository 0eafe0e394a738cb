"""Finding the notebook to mark among a student's files, without trusting what is there."""

import json
import re
from pathlib import PurePosixPath
from typing import Any

from hub.homework.storage import Files, Submission, Work

MAX_BYTES = 20 * 10**6  # for a file, and twice that for a submission
MAX_FILES = 200
MAX_CELLS = 500
BLANK_ANSWER = re.compile(r"(?m)(^ *|= |return )\.\.\.")
Cells = list[dict[str, Any]]


def cells_of(content: bytes) -> Cells:
    """The cells, each with plain text for its parts. Raises ValueError for anything but a notebook."""
    try:
        cells = json.loads(content)["cells"]
        if len(cells) <= MAX_CELLS:
            return [
                {
                    "cell_type": str(cell["cell_type"]),
                    "id": str(cell.get("id", "")),
                    "grade_id": str(cell.get("metadata", {}).get("nbgrader", {}).get("grade_id", "")),
                    "source": "".join(cell["source"]).encode(errors="replace").decode().replace("\r\n", "\n"),
                }
                for cell in cells
            ]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise ValueError("is damaged, or is not a notebook") from None
    raise ValueError(f"has more than {MAX_CELLS} cells")


def made_for(cells: Cells) -> tuple[str, str]:
    """The problem set and the student that a notebook's set-up cell names."""
    pattern = re.compile(r"# Run this first: the set-up of ([\w-]+) for ([\w.-]+)")
    found = next(filter(None, (pattern.match(cell["source"]) for cell in cells)), None)
    return (found[1], found[2]) if found else ("", "")


def is_junk(path: str) -> bool:
    """What a computer or nbgrader adds to a folder unasked."""
    return any(p.startswith(".") or p in ("__MACOSX", "__pycache__") for p in PurePosixPath(path).parts)


def receive(work: Work, submission: Submission, files: Files) -> None:
    """Keep a submission, with the name of the notebook to mark or the reason that there is none."""
    name, notebooks, faults = work.released.name, {}, []
    questions = [question["name"] for question in work.released.questions]
    for path in (path for path in files if ".ipynb" in path.lower()):
        try:
            cells = cells_of(files[path])
        except ValueError as error:
            faults.append(f"{path} {error}.")
            continue
        text = "\n".join(cell["source"] + cell["grade_id"] for cell in cells)
        its_set, _ = made_for(cells)
        if its_set == name or (not its_set and any(each in text for each in questions)):
            notebooks[path] = cells
        else:
            faults.append(f"{path} is not a notebook of {name}.")

    def order(path: str) -> tuple[int, bool, int, str]:
        """The fewest blanks, then the name it was handed out under, then the last of numbered copies."""
        blanks = sum(len(BLANK_ANSWER.findall(cell["source"])) for cell in notebooks[path])
        return -blanks, path == f"{name}.ipynb", len(path), path

    if notebooks:
        submission.notebook = max(notebooks, key=order)
        if len(notebooks) > 1:
            submission.notes.append(f"Of {len(notebooks)} notebooks, {submission.notebook} was taken.")
        owner = made_for(notebooks[submission.notebook])[1]
        if owner and owner != work.student:
            submission.notes.append(f"This is the copy that was made for {owner}.")
        submission.notes += faults
    else:
        listed = f"It has no notebook, only {', '.join(files)}." if files else "It has no notebook."
        submission.fault = " ".join(faults) or listed[:300]
    work.add(submission, files)
