"""A student's files, as their server shows them: new lessons appear, and one is updated as it is opened.

A lesson that is already open is left alone. This runs as the student, here and in the Kubernetes image.
"""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager

from helpers.course.copies import RELEASED_CELLS, CourseError, deliver, write_new

FOLDER = "lessons"
EARLIER_CELLS = ".earlier-cells.json"  # like RELEASED_CELLS, for the lessons as this hub published them
HANDED_OUT = ".handed-out.json"


def digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def hand_out(source: Path, target: Path, last_digest: str | None) -> None:
    """Copy a file other than a notebook. If the student changed theirs, the new one goes beside it."""
    if target.exists() and digest(target) == last_digest:
        target.unlink()
    if not write_new(target, source.read_bytes()) and digest(target) != digest(source):
        name = f"{target.stem}-updated-{digest(source)[:4]}{target.suffix}"
        write_new(target.with_name(name), source.read_bytes())


class LessonContents(AsyncLargeFileManager):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.published, self.mine = Path(os.environ["MATRIX_OLS_LESSONS"]), Path(self.root_dir, FOLDER)
        self.edition = 0
        self.add_new_files()

    def published_names(self) -> list[str]:
        found = (path.relative_to(self.published) for path in self.published.rglob("*") if path.is_file())
        return [str(path) for path in found if not any(part.startswith(".") for part in path.parts)]

    def deliver_lesson(self, name: str) -> None:
        records = self.published / EARLIER_CELLS
        earlier = json.loads((records if records.exists() else RELEASED_CELLS).read_bytes())["lessons"]
        (self.mine / name).parent.mkdir(parents=True, exist_ok=True)
        deliver(self.published / name, self.mine / name, earlier.get(name, {}))

    def add_new_files(self) -> None:
        """At the start, and after each publication."""
        record, handed_out = self.mine / HANDED_OUT, {}
        if not self.published.exists() or self.edition == (edition := self.published.stat().st_mtime_ns):
            return
        self.edition = edition
        with suppress(OSError, ValueError, KeyError):
            handed_out = json.loads(record.read_bytes())["files"]
        for name in self.published_names():
            source, target = self.published / name, self.mine / name
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                if source.suffix == ".ipynb":
                    if not target.exists():
                        self.deliver_lesson(name)
                elif handed_out.get(name) != digest(source) or not target.exists():
                    hand_out(source, target, handed_out.get(name))
                    handed_out[name] = digest(source)
                    record.write_text(json.dumps({"version": 1, "files": handed_out}), encoding="utf-8")
            except (CourseError, OSError, ValueError) as error:
                self.log.warning("%s was not handed out: %s", name, error)

    async def get(
        self, path: str, content: bool = True, type: str | None = None, *more: Any, **named: Any
    ) -> Any:
        self.add_new_files()
        folder, _, name = path.strip("/").partition("/")
        # Only opening a notebook asks for its content by type. Saving and exporting do not.
        if content and type == "notebook" and folder == FOLDER and name in self.published_names():
            try:
                self.deliver_lesson(name)
            except (CourseError, OSError, ValueError) as error:
                self.log.warning("%s opens as it is: %s", path, error)
        return await super().get(path, content, type, *more, **named)
