"""The class's progress, for a spreadsheet."""

from collections.abc import Sequence
from datetime import datetime

from hub.class_page.progress import NEVER, Lesson, Student, stuck
from hub.homework.marks_csv import as_csv


def lessons_csv(students: Sequence[Student], lessons: Sequence[Lesson]) -> str:
    """A row for each student, with the number solved in each lesson."""
    names = [f"lesson {lesson.number} (of {len(lesson.exercises)})" for lesson in lessons]
    rows: list[list[object]] = [["student", "has come", "last seen (UTC)", "solved", *names, "stuck on"]]
    for student in students:
        solved = [student.count("solved", lesson) for lesson in lessons]
        counts = [""] * (len(solved) + 1) if student.unreadable else [sum(solved), *solved]
        trouble = " ".join(exercise for _, _, exercise in stuck([student], lessons))
        rows.append([student.name, _yes(student.has_come), _time(student.last_seen), *counts, trouble])
    return as_csv(rows)


def exercises_csv(students: Sequence[Student], lessons: Sequence[Lesson]) -> str:
    """A row for each student and exercise."""
    facts = ["state", "answers", "hints", "wrong at first", "saw the solution", "last answer (UTC)"]
    rows: list[list[object]] = [["student", "lesson", "exercise", *facts]]
    for student in students:
        for lesson in lessons:
            for exercise in lesson.exercises:
                effort = student.on(exercise)
                state = "unreadable" if student.unreadable else effort.state
                row = [student.name, lesson.number, exercise, state, effort.answers, effort.hints]
                row += [_yes(effort.wrong_at_first), _yes(effort.saw_solution), _time(effort.last_tried)]
                rows.append(row)
    return as_csv(rows)


def _yes(fact: bool) -> str:
    return "yes" if fact else "no"


def _time(time: datetime) -> str:
    return "" if time == NEVER else f"{time:%Y-%m-%d %H:%M:%S}"
