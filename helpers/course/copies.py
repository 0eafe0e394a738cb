"""Copies of the lessons. Nothing here replaces a file that exists."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

_BUNDLED = Path(__file__).resolve().with_name("lessons")
SOURCE = _BUNDLED if _BUNDLED.is_dir() else _BUNDLED.parents[2] / "notebooks"


class CourseError(Exception):
    """A request that cannot be met. The message gives the way out."""


def lessons() -> list[Path]:
    """The lessons in order, without the fresh copies (NAME.fresh-1.ipynb) that may lie among them."""
    return sorted(path for path in SOURCE.glob("[0-9][0-9]-*.ipynb") if ".fresh-" not in path.name)


def write_new(target: Path, content: bytes) -> bool:
    """Write the whole file or nothing. False if the name is taken, even by a broken link."""
    if os.path.lexists(target):
        return False
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        try:
            os.link(draft, target)  # unlike a rename, refuses a name that was taken meanwhile
        except OSError:
            if os.path.lexists(target):
                return False
            draft.rename(target)  # USB sticks and some network drives have no links
        return True
    finally:
        draft.unlink(missing_ok=True)


def copy(folder: Path) -> list[Path]:
    """Put into `folder` the lessons that it lacks, and return those."""
    folder.mkdir(parents=True, exist_ok=True)
    return [lesson for lesson in lessons() if write_new(folder / lesson.name, lesson.read_bytes())]


def original(lesson: Path, folder: Path) -> bytes:
    """The lesson as published. In a clone students write in notebooks/ itself, so git is asked."""
    if SOURCE != _BUNDLED:
        with suppress(OSError, subprocess.CalledProcessError):
            command = ["git", "show", f"HEAD:./{lesson.name}"]
            return subprocess.run(command, cwd=SOURCE, capture_output=True, check=True).stdout
        if folder.samefile(SOURCE):
            raise CourseError(f"git has no original of {lesson.name}. Take it from a new download instead.")
    return lesson.read_bytes()


def fresh(lesson: str | int, folder: str | Path = ".") -> str:
    """Put an untouched copy of a lesson beside your own and return its name: `fresh("04")`."""
    known = {name: path for path in lessons() for name in (path.name[:2], path.stem, path.name)}
    source = known.get(str(lesson).zfill(2))
    if source is None:
        numbers = ", ".join(path.name[:2] for path in lessons())
        raise CourseError(f"There is no lesson {lesson!r}. The lessons are {numbers}.")
    content, number = original(source, Path(folder)), 1
    while not write_new(target := Path(folder, f"{source.stem}.fresh-{number}.ipynb"), content):
        number += 1
    return str(target)
