"""The class's marks, for a spreadsheet or a course website."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from hub.homework.sheets import Sheet
from hub.homework.storage import Course
from hub.roster import letters


def as_csv(rows: Iterable[Iterable[Any]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""

    def as_text(cell: Any) -> Any:
        return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+\-@]", cell) else cell

    file = io.StringIO()
    csv.writer(file).writerows(map(as_text, row) for row in rows)
    return file.getvalue()


def long_csv(course: Course, names: list[str]) -> str:
    """A row for each student and problem set, in the columns of nbgrader's export."""

    def utc(stored: str) -> str:
        return datetime.fromisoformat(stored).replace(tzinfo=None).isoformat(" ") if stored else ""

    headings = "assignment duedate timestamp student_id last_name first_name email"
    rows: list[list[Any]] = [f"{headings} raw_score late_submission_penalty score max_score".split()]
    for released in map(course.released, names):
        for sheet in map(Sheet, released.everyone()):
            known = {letters(heading): cell for heading, cell in course.students[sheet.student].items()}
            email = known.get("emailaddress", known.get("email"))
            person = [sheet.student, known.get("lastname"), known.get("firstname"), email]
            score = None if sheet.final is None else float(sheet.final)
            times = [utc(sheet.work.due), utc(sheet.result.get("time", ""))]
            rows.append([released.name, *times, *person, score, 0.0, score, float(released.points)])
    return as_csv(rows)


def website_csv(course: Course, names: list[str], students: dict[str, dict[str, str]]) -> str:
    """A row for each student, under the roster's own headings, and a column for each problem set."""
    sets = [course.released(name) for name in names]
    headings = list(dict.fromkeys(heading for row in students.values() for heading in row))
    rows: list[list[Any]] = [[*headings, *names]]
    if headings[:2] == ["Student", "ID"]:  # Canvas's own export has this row.
        rows.append(["Points Possible", *[""] * (len(headings) - 1), *(each.points for each in sets)])
    for name, row in students.items():
        totals = [Sheet(each.work(name)).final if name in course.students else None for each in sets]
        rows.append([*(row.get(heading, "") for heading in headings), *totals])
    return as_csv(rows)
