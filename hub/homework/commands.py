"""What each homework command does, with a hub or without one."""

import sys
from argparse import Namespace
from textwrap import indent

from hub.homework import backups, grading, releasing, uploads
from hub.homework.feedback_page import give_feedback
from hub.homework.marks_csv import long_csv, website_csv
from hub.homework.on_hub import HubCourse
from hub.homework.problem_set import in_an_empty_folder
from hub.homework.sheets import Sheet
from hub.homework.storage import Course, Released, local
from hub.roster import read_students
from hub.system import HubError


def say(text: str) -> None:
    """Students' text could hold codes that a terminal obeys."""
    print("".join(letter if letter.isprintable() or letter == "\n" else "?" for letter in text), flush=True)


def report(sheet: Sheet) -> None:
    stale = " (run `grade` again)" if sheet.is_stale and sheet.has_marks else ""
    say("\n".join([f"{sheet.student}: {sheet.summary}{stale}", *(f"    {note}" for note in sheet.notes())]))


def hand_out_again(course: Course) -> None:
    """Make the copies that are missing, as for a new student. Nobody's numbers change."""
    for released in map(course.released, course.names()):
        if not all(course.copy_of(work).exists() for work in released.everyone()):
            releasing.release(course, released.source)


def release(course: Course, request: Namespace) -> None:
    source = releasing.find_source(request.name)
    if getattr(request, "roster", None):
        course.students |= read_students(request.roster, request.column)
    if not course.students:
        raise HubError("There are no students yet. Give a --roster.")
    with in_an_empty_folder():
        if not request.afresh and releasing.draws_other_values(Released(course, source.stem), source):
            print("The file now gives other data or values, but students keep the ones that they were given.")
            print("Until someone hands in, --afresh replaces them. Everyone then needs their new copy.")
        released = releasing.release(course, source, request.afresh)
    hand_out_again(course)
    if "due" in request:
        released.set_due(request.due)
    where = f"Their copies are in {course.folder / 'copies' / released.name}"
    if isinstance(course, HubCourse):
        where = "They fetch it from Nbgrader > Assignment List."
    print(f"Released {released.name} to {len(course.students)} students. {where}")


def due(course: Course, request: Namespace) -> None:
    released = course.released(request.name)
    released.set_due(request.due, request.student)
    time = released.work(request.student).due if request.student else released.due
    print(f"The deadline for {request.student or 'the class'} is {local(time) or 'not set'}.")


def collected(course: Course, name: str) -> Released:
    released = course.released(name)
    course.collect(released)
    return released


def grade(course: Course, request: Namespace) -> None:
    released = collected(course, request.name)
    if "due" in request:
        released.set_due(request.due)
    unplaced = uploads.take_in(released, request.upload) if request.upload else []
    if released.due:
        print(f"The deadline is {local(released.due)}.")
    for work in grading.grade(released, [request.student] if request.student else sorted(course.students)):
        report(give_feedback(work))
    if not isinstance(course, HubCourse):
        print(f"The feedback is in {course.folder / 'feedback' / released.name}")
    if unplaced:
        say("\n".join(["Not marked:", *(f"    {each}" for each in unplaced)]))
        raise HubError("Put each of those in a folder with its student's user name, and grade that.")


def show(course: Course, request: Namespace) -> None:
    released = collected(course, request.name)
    for sheet in map(Sheet, [released.work(request.student)] if request.student else released.everyone()):
        report(sheet)
        if not (request.student and sheet.has_marks):
            continue
        for line in sheet.lines:
            points = "?" if line.points is None else f"{line.points:g}"
            shown = {part: line.mark.get(part) for part in ("asked", "answer", "message", "error", "guide")}
            shown["comment"] = line.change.get("comment")
            say(f"\n{line.name}: {points} of {line.max_points:g}{', by hand' if line.is_changed else ''}")
            for part in filter(shown.get, shown):
                say(indent(f"{part}: {shown[part]}", "    "))


def change(course: Course, request: Namespace) -> None:
    work = course.released(request.name).work(request.student)
    points, comment = request.points, request.comment
    if points is not None or comment is not None:  # Giving one of them keeps the other.
        earlier = work.read("changes").get("questions", {}).get(request.question, {})
        points = earlier.get("points") if points is None else points
        comment = earlier.get("comment") if comment is None else comment
    work.change(request.question, points, comment or "", by="")
    report(give_feedback(work))


def marks(course: Course, request: Namespace) -> None:
    names = request.names or course.names()
    for name in names:
        sheets = map(Sheet, collected(course, name).everyone())
        if waiting := [sheet.student for sheet in sheets if sheet.final is None]:
            print(f"{name} is left empty for those still to be marked: {', '.join(waiting)}", file=sys.stderr)
    if request.website or request.roster:
        students = read_students(request.roster) if request.roster else course.students
        if absent := sorted(course.students.keys() - students.keys()):
            print(f"Not on this roster, and left out: {', '.join(absent)}", file=sys.stderr)
        print(website_csv(course, names, students), end="")
    else:
        print(long_csv(course, names), end="")


def backup(course: Course, request: Namespace) -> None:
    backups.back_up(course, request.file)
    print(f"Saved {request.file}. It holds the answers, so keep it from students.")


def restore(course: Course, request: Namespace) -> None:
    backups.restore(course, request.file)
    listed = Course(course.folder).students
    course = HubCourse(course.site) if isinstance(course, HubCourse) else Course(course.folder)
    hand_out_again(course)
    for name in course.names():
        for work in course.released(name).everyone():
            if work.read("result"):
                give_feedback(work)
    print(f"Restored {', '.join(course.names())}.")
    if absent := sorted(listed.keys() - course.students.keys()):
        print(f"The work of these students is kept, and shows once they have accounts: {', '.join(absent)}")


def run(course: Course, request: Namespace) -> None:
    tasks = {task.__name__: task for task in (release, due, grade, show, change, marks, backup, restore)}
    tasks[request.command](course, request)
