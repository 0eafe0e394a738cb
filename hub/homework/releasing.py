"""Handing out a problem set."""

import hashlib
import re
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

import nbformat

from hub.homework import faults
from hub.homework.editions import Edition
from hub.homework.nbgrader_sets import NotebookSet
from hub.homework.problem_set import FOLDER, ProblemSet
from hub.homework.storage import Course, Released, Work
from hub.system import HubError, write


def find_source(name: str) -> Path:
    """A set of the course by its name, or any other by its path."""
    known = {path.stem: path for path in sorted([*FOLDER.glob("*.ipynb"), *FOLDER.glob("*.py")])}
    path = known.get(name, Path(name))
    if path.suffix not in (".py", ".ipynb") or not path.is_file():
        raise HubError(f"There is no problem set {name!r}. Give a path, or one of: {', '.join(known)}.")
    if not re.fullmatch(r"[A-Za-z][\w-]*", path.stem, re.ASCII):
        raise HubError(f"Rename {path.name} to start with a letter, and use only letters, digits, - and _.")
    return path.absolute()


def load(path: Path) -> ProblemSet | NotebookSet:
    return ProblemSet(path) if path.suffix == ".py" else NotebookSet(path)


def version_of(work: Work, problem_set: ProblemSet, afresh: bool = False) -> dict:
    kept = None if afresh else work.read("version")
    return problem_set.draw(work.released.course.stored["seed"], work.student, kept)


def draws_other_values(released: Released, path: Path) -> bool:
    """Whether some student holds data or values that the file would no longer give them."""
    given = [work for work in released.everyone() if work.read("version")]
    if not given or not isinstance(problem_set := load(path), ProblemSet):
        return False
    pairs = ((work.read("version"), version_of(work, problem_set, afresh=True)) for work in given)
    parts = ((old[part], new[part]) for old, new in pairs for part in ("data", "shared", "questions"))
    return any(old[name] != new[name] for old, new in parts for name in old.keys() & new.keys())


def remember_edition(released: Released) -> None:
    with suppress(HubError):  # A set that no longer runs can still be mended.
        if isinstance(old := load(released.source), ProblemSet):
            for work in (work for work in released.everyone() if work.read("version")):
                this = asdict(Edition.of(old.copy(version_of(work, old))))
                work.save("earlier", {"editions": [*work.earlier_editions(), this]})


def release(course: Course, path: Path, afresh: bool = False) -> Released:
    """Every copy is made before any is handed out, so a fault in the set changes nothing."""
    released, problem_set = Released(course, path.stem), load(path)
    if afresh and any(work.submissions() for work in released.everyone()):
        raise HubError(f"Work on {released.name} has been handed in, so its numbers cannot be drawn again.")
    course.save()
    versions, notebooks = {}, {}
    for work in released.everyone():
        if isinstance(problem_set, NotebookSet):
            notebooks[work.student] = problem_set.handed_out
            continue
        versions[work.student] = version_of(work, problem_set, afresh)
        copy = problem_set.copy(versions[work.student])
        if fault := next(faults.unanswerable(copy), None):
            raise HubError(f"{released.name} was not released. {fault}")
        notebooks[work.student] = copy.notebook()
    files = problem_set.files | {path.name: path.read_text(encoding="utf-8-sig").encode()}
    edition = hashlib.sha256(b"".join(files[name] for name in sorted(files))).hexdigest()
    if released.edition and (edition != released.edition or afresh):
        remember_edition(released)
    for work in released.everyone():
        work.rescale(problem_set.outline)
    released.source, released.edition = released.folder / "source" / path.name, edition
    released.title, released.questions = problem_set.title or released.name, problem_set.outline
    for name, content in files.items():
        write(released.source.parent / name, content, 0o600)
    released.save()
    for work in released.everyone():
        if work.student in versions:
            work.save("version", versions[work.student])
        course.hand_out(work, nbformat.writes(notebooks[work.student]))
    return released
