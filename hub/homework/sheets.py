"""A student's mark sheet for one problem set: the marker's result, with the instructor's changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from hub.homework.storage import Submission, Work, local


@dataclass
class Line:
    """One question on a student's sheet."""

    name: str
    title: str
    max_points: float
    mark: dict[str, Any]  # the marker's, as in marker.Mark, or empty
    change: dict[str, Any]  # the instructor's, or empty

    @property
    def is_changed(self) -> bool:
        return self.change.get("points") is not None

    @property
    def points(self) -> float | None:
        """None while it waits for a mark by hand."""
        return self.change["points"] if self.is_changed else self.mark.get("points", 0)


class Sheet:
    def __init__(self, work: Work) -> None:
        self.work, self.student, self.released = work, work.student, work.released
        self.result, changes = work.read("result"), work.read("changes").get("questions", {})
        self.submissions, self.counting = work.submissions(), work.counting()
        marks = self.result.get("marks", {})
        self.lines = [
            Line(q["name"], q["title"], q["points"], marks.get(q["name"], {}), changes.get(q["name"], {}))
            for q in self.released.questions
        ]
        self.marked_id = self.result.get("submission", "")
        self.has_marks = bool(self.marked_id) or any(line.is_changed for line in self.lines)
        self.waiting = [line for line in self.lines if line.points is None]
        self.total = round(sum(line.points or 0 for line in self.lines), 2)

    @property
    def is_stale(self) -> bool:
        """Whether the submission that counts, or the problem set, has changed since the marking."""
        if "taken_over" in self.result and not self.work.due:  # Release 0.2.0 did not keep its deadline.
            return bool(self.counting) and self.submissions[0].time > self.result["taken_over"]
        if self.marked_id != (self.counting.id if self.counting else ""):
            return True
        return bool(self.marked_id) and self.result["edition"] != self.released.edition

    def why_not(self, submission: Submission) -> str:
        """Why a submission is not the one that counts."""
        if submission.fault:
            return " ".join(["It cannot be marked.", submission.fault, *submission.notes])
        if self.work.is_late(submission):
            return f"It is late: the deadline was {local(self.work.due)}."
        return "" if submission == self.counting else "A later submission counts."

    def is_overtaken(self, line: Line) -> bool:
        """Whether the marker gives more than a mark by hand that is from before a change to the set."""
        is_older = line.change.get("edition") not in (None, self.released.edition)
        return is_older and not self.is_stale and (line.mark.get("points") or 0) > line.change["points"]

    def notes(self) -> Iterator[str]:
        """All that the instructor should know before trusting the total."""
        for each in self.submissions:
            if each == self.counting:
                yield from each.notes
                break
            yield f"Passed over the submission of {local(each.time)}. {self.why_not(each)}"
        for line in self.lines:
            if line.is_changed and line.change["submission"] != self.marked_id:
                yield f"{line.name}: your mark was given for another submission, and still stands."
            elif line.is_changed and self.is_overtaken(line):
                yield f"{line.name}: your mark stands, but the mended set would give {line.mark['points']:g}."
            elif line.mark.get("look") and not line.change:
                yield f"{line.name}: {line.mark['look']}."

    @property
    def summary(self) -> str:
        if not self.has_marks:
            return "not marked yet" if self.counting else "nothing to grade"
        by_hand = sum(line.max_points for line in self.waiting)
        so_far = f"{self.total:g} of {self.released.points:g}"
        return f"{so_far}, and {by_hand:g} to mark by hand" if by_hand else so_far

    @property
    def final(self) -> float | None:
        """The total, unless something is still to be marked."""
        return None if self.waiting or self.is_stale or not (self.result or self.has_marks) else self.total
