"""A course's homework on disk. Times are written in the files, so a copy of the folder gives the same marks.

course.json                      the seed, and the roster where there is no hub
sets/NAME/set.json               the questions, the deadline and the extensions
sets/NAME/source/                the released file, and the files that it reads
sets/NAME/students/STUDENT/      version.json, earlier.json, result.json, changes.json and submissions/
"""

import hashlib
import json
import secrets
import zipfile
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from hub.system import HubError, write

VERSION = 1
Files = dict[str, bytes]  # by their paths inside a submission


def read_json(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    try:
        content = json.loads(path.read_bytes())
    except ValueError:
        raise HubError(f"{path} is damaged. Put it back from a backup.") from None
    if content.pop("version") > VERSION:
        raise HubError(f"{path} was written by a later release. Upgrade this one.")
    return content


def write_json(path: Path, content: dict[str, Any]) -> None:
    write(path, json.dumps({"version": VERSION} | content, indent=1), 0o600)


def stamp(time: datetime | None = None) -> str:
    """A time as it is stored: in UTC and of one length, so that the text sorts as the times do."""
    return (time or datetime.now()).astimezone(UTC).isoformat(timespec="microseconds")


def local(stored: str, layout: str = "%Y-%m-%d %H:%M %Z") -> str:
    return datetime.fromisoformat(stored).astimezone().strftime(layout) if stored else ""


@dataclass
class Submission:
    time: str
    origin: str  # its folder in the exchange, or its name in an upload
    uploaded: bool = False  # from a course website, which keeps the deadline itself
    notes: list[str] = field(default_factory=list)  # for the instructor and the student
    notebook: str = ""  # the file to mark
    fault: str = ""  # why there is none
    id: str = ""


class Work:
    """One student's part of one problem set."""

    def __init__(self, released: "Released", student: str) -> None:
        self.released, self.student = released, student
        self.folder = released.folder / "students" / student

    def read(self, part: str) -> dict[str, Any]:
        return read_json(self.folder / f"{part}.json")

    def save(self, part: str, content: dict[str, Any]) -> None:
        write_json(self.folder / f"{part}.json", content)

    def earlier_editions(self) -> list[dict[str, Any]]:
        """What this student was given before the set was mended, as in editions.Edition."""
        return self.read("earlier").get("editions", [])

    @property
    def due(self) -> str:
        """An extension never brings the deadline forward."""
        due = self.released.due
        return max(due, self.released.extensions.get(self.student, "")) if due else ""

    def is_late(self, submission: Submission) -> bool:
        return bool(self.due) and not submission.uploaded and submission.time > self.due

    def submissions(self) -> list[Submission]:
        """Newest first."""
        found = [Submission(**read_json(path)) for path in self.folder.glob("submissions/[!.]*.json")]
        return sorted(found, key=lambda each: (each.time, each.id), reverse=True)

    def counting(self) -> Submission | None:
        return next((each for each in self.submissions() if not each.fault and not self.is_late(each)), None)

    def add(self, submission: Submission, files: Files) -> None:
        """Work that was collected before keeps its time, so a restored exchange makes nobody late."""
        digests = sorted((name, hashlib.sha256(content).hexdigest()) for name, content in files.items())
        submission.id = hashlib.sha256(json.dumps([submission.origin, digests]).encode()).hexdigest()[:20]
        record, earlier = self.folder / f"submissions/{submission.id}.json", self.submissions()
        if record.exists() and (not submission.uploaded or earlier[0].id == submission.id):
            return
        record.parent.mkdir(parents=True, exist_ok=True)
        with zipfile.ZipFile(record.with_suffix(".zip"), "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        write_json(record, asdict(submission))

    def files(self, submission_id: str) -> Files:
        with zipfile.ZipFile(self.folder / f"submissions/{submission_id}.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def change(self, question: str, points: float | None, comment: str, by: str) -> None:
        """Set a mark, a comment or both. With neither, the marker's own mark stands again."""
        limits = {each["name"]: each["points"] for each in self.released.questions}
        if question not in limits:
            raise HubError(f"{self.released.name} has no question {question!r}. It has {', '.join(limits)}.")
        if points is not None and not 0 <= points <= limits[question]:
            raise HubError(f"{question} takes a mark from 0 to {limits[question]:g}, not {points:g}.")
        changes = self.read("changes").get("questions", {})
        changes.pop(question, None)
        if points is not None or comment:
            made_on = self.read("result").get("submission", "")
            changes[question] = {"points": points, "comment": comment, "by": by, "submission": made_on}
            changes[question]["edition"] = self.released.edition
        self.save("changes", {"questions": changes})

    def rescale(self, questions: list[dict[str, Any]]) -> None:
        """A mark by hand keeps its share of a question whose points change."""
        old, new = (
            {each["name"]: each["points"] for each in q} for q in (self.released.questions, questions)
        )
        changes = self.read("changes").get("questions", {})
        for name, change in changes.items():
            if change["points"] is not None and (out_of := change.get("out_of", old.get(name))):
                change["out_of"] = new.get(name, out_of)
                change["points"] = round(change["points"] * change["out_of"] / out_of, 6)
        if changes:
            self.save("changes", {"questions": changes})


class Released:
    """A problem set that has been handed out."""

    def __init__(self, course: "Course", name: str) -> None:
        self.course, self.name, self.folder = course, name, course.folder / "sets" / name
        stored = read_json(self.folder / "set.json")
        self.title: str = stored.get("title", name)
        self.source = self.folder / stored.get("source", "")
        self.edition: str = stored.get("edition", "")  # a digest of the source
        self.questions: list[dict[str, Any]] = stored.get("questions", [])
        self.due: str = stored.get("due", "")
        self.extensions: dict[str, str] = stored.get("extensions", {})

    def save(self) -> None:
        kept = ("title", "edition", "questions", "due", "extensions")
        source = self.source.relative_to(self.folder).as_posix()
        write_json(
            self.folder / "set.json", {name: getattr(self, name) for name in kept} | {"source": source}
        )

    @property
    def points(self) -> float:
        return sum(question["points"] for question in self.questions)

    def work(self, student: str) -> Work:
        if student not in self.course.students:
            raise HubError(f"There is no student {student!r}.")
        return Work(self, student)

    def everyone(self) -> list[Work]:
        return [Work(self, student) for student in sorted(self.course.students)]

    def set_due(self, time: datetime | None, student: str = "") -> None:
        if not student:
            self.due = stamp(time) if time else ""
        elif time is None:
            self.extensions.pop(self.work(student).student, None)
        elif not self.due or stamp(time) <= self.due:
            raise HubError(f"An extension must end after the deadline ({local(self.due) or 'not set'}).")
        else:
            self.extensions[self.work(student).student] = stamp(time)
        self.save()


class Course:
    """A course with no hub. `HubCourse` overrides how work goes out and comes in."""

    user, memory_mb = "nobody", 1000  # for the sandbox

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stored = read_json(folder / "course.json")
        # Each student's identifying cells of the roster, by their headings.
        self.students: dict[str, dict[str, str]] = self.stored.get("students", {})

    def save(self) -> None:
        self.stored = {"seed": self.stored.get("seed") or secrets.token_hex(32), "students": self.students}
        write_json(self.folder / "course.json", self.stored)

    def names(self) -> list[str]:
        return sorted(path.parent.name for path in self.folder.glob("sets/*/set.json"))

    def released(self, name: str) -> Released:
        if name not in (names := self.names()):
            raise HubError(f"{name!r} has not been released. These have: {', '.join(names) or 'none'}.")
        return Released(self, name)

    def copy_of(self, work: Work) -> Path:
        """Where the student's notebook is handed out."""
        return self._file("copies", work, ".ipynb")

    def hand_out(self, work: Work, notebook: str) -> None:
        write(self.copy_of(work), notebook)

    def collect(self, released: Released) -> None:
        """With no hub, work comes only in the uploads that `grade` is given."""

    def give_back(self, work: Work, pages: dict[str, str]) -> None:
        """`pages` has feedback for each submission, by its id, with the one that matters most first."""
        if pages:
            write(self._file("feedback", work, ".html"), next(iter(pages.values())))

    def _file(self, kind: str, work: Work, suffix: str) -> Path:
        return self.folder / kind / work.released.name / f"{work.released.name}-{work.student}{suffix}"
