"""Where each student stands, from the progress file that their kernels keep."""

import json
import os
import pwd
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, NamedTuple

from helpers.exercises import records
from hub.class_page.home_files import opened, read_file

PROGRESS = f"lessons/{records.FILE_NAME}"
MAX_PROGRESS_BYTES = 500_000
STUCK_AFTER_ANSWERS = 3
NEVER = datetime.min.replace(tzinfo=UTC)


class Lesson(NamedTuple):
    number: str
    title: str
    path: str  # in a student's home
    exercises: list[str]


@dataclass(frozen=True)
class Effort:
    """One student's work on one exercise. It holds only numbers and times, so none of the student's text."""

    solved: bool = False
    answers: int = 0
    hints: int = 0
    saw_solution: bool = False
    wrong_at_first: bool = False
    last_tried: datetime = NEVER

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Effort":
        def count(name: str) -> int:
            if type(value := stored[name]) is not int or not 0 <= value < 10**6:
                raise ValueError(name)
            return value

        def time(name: str) -> datetime:
            return datetime.fromisoformat(stored[name]).astimezone(UTC) if stored[name] else NEVER

        return cls(
            solved=stored["solved"] is True,
            answers=count("attempts"),
            hints=count("hints_seen"),
            saw_solution=bool(stored["solution_seen_at"]),
            wrong_at_first=time("first_tried_at") != time("first_solved_at"),
            last_tried=min(time("last_tried_at"), datetime.now(UTC)),
        )

    @property
    def state(self) -> str:
        if self.solved:
            return "solved"
        if self.answers >= STUCK_AFTER_ANSWERS:
            return "stuck"
        return "trying" if self.answers or self.hints or self.saw_solution else "not tried"


@dataclass
class Student:
    name: str
    has_come: bool = False
    server: str = ""  # "running", "starting" or "stopping"
    active: datetime = NEVER  # the last activity that JupyterHub saw
    efforts: dict[str, Effort] = field(default_factory=dict)
    unreadable: bool = False

    def on(self, exercise: str) -> Effort:
        return self.efforts.get(exercise, Effort())

    def count(self, state: str, lesson: Lesson) -> int:
        return sum(self.on(exercise).state == state for exercise in lesson.exercises)

    @property
    def last_seen(self) -> datetime:
        return max([self.active, *(effort.last_tried for effort in self.efforts.values())])


class Difficulty(NamedTuple):
    exercise: str
    lesson: Lesson
    answered: int
    wrong_at_first: int
    unsolved: int
    saw_solution: int


@lru_cache(maxsize=2000)
def _efforts(user: pwd.struct_passwd, stamp: tuple[int, ...]) -> dict[str, Effort] | None:
    """None if the file is not a progress file. A new `stamp` makes the cache read it again."""
    with suppress(OSError, ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
        stored = json.loads(read_file(user, PROGRESS, MAX_PROGRESS_BYTES))
        if stored["version"] == records.VERSION:
            return {name: Effort.of(fields) for name, fields in stored["exercises"].items()}
    return None


def read_student(user: pwd.struct_passwd, in_hub: dict[str, Any]) -> Student:
    """`in_hub` is JupyterHub's record of the user, which is empty before a login and after a new password."""
    student = Student(user.pw_name, has_come=os.path.lexists(f"{user.pw_dir}/lessons"))
    if seen := in_hub.get("last_activity"):
        student.has_come, student.active = True, datetime.fromisoformat(seen)
    if server := in_hub.get("servers", {}).get(""):
        student.server = {"spawn": "starting", "stop": "stopping"}.get(server["pending"], "running")
    try:
        with opened(user, PROGRESS) as descriptor:
            found = os.fstat(descriptor)
        efforts = _efforts(user, (found.st_ino, found.st_size, found.st_ctime_ns))
    except OSError as error:
        efforts = {} if isinstance(error, FileNotFoundError) else None
    student.efforts, student.unreadable = efforts or {}, efforts is None
    return student


def stuck(students: Sequence[Student], lessons: Sequence[Lesson]) -> list[tuple[Student, Lesson, str]]:
    """Who is stuck on which exercise, the latest first."""
    found = [
        (student, lesson, exercise)
        for student in students
        for lesson in lessons
        for exercise in lesson.exercises
        if student.on(exercise).state == "stuck"
    ]
    return sorted(found, key=lambda each: each[0].on(each[2]).last_tried, reverse=True)


def hardest(students: Sequence[Student], lessons: Sequence[Lesson]) -> list[Difficulty]:
    """The exercises that anyone got wrong at first, starting with the one that most students got wrong."""
    found = []
    for lesson in lessons:
        for exercise in lesson.exercises:
            efforts = [effort for student in students if (effort := student.on(exercise)).answers]
            if wrong := sum(effort.wrong_at_first for effort in efforts):
                unsolved = sum(not effort.solved for effort in efforts)
                looked = sum(effort.saw_solution for effort in efforts)
                found.append(Difficulty(exercise, lesson, len(efforts), wrong, unsolved, looked))
    return sorted(found, key=lambda each: (-each.wrong_at_first, -each.unsolved, each.answered))
