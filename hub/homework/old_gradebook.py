"""Taking over the problem sets, submissions and marks that release 0.2.0 kept in nbgrader's folders."""

from datetime import UTC

from hub import exchange
from hub.homework.releasing import release
from hub.homework.storage import Course, Submission, Work, stamp
from hub.homework.submissions import receive


def take_over(course: Course) -> None:
    """nbgrader's files are only read. They stay where they are."""
    done = course.folder / "taken-over"
    if done.exists() or not (course.folder / "gradebook.db").exists():
        return
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{course.folder}/gradebook.db", exchange.COURSE) as book:
        for assignment in book.assignments:
            name = assignment.name
            released = release(course, course.folder / "source" / name / f"{name}.ipynb")
            result = {"edition": released.edition, "taken_over": stamp(), "marks": {}, "errors": []}
            if not assignment.submissions:
                continue
            for work in released.everyone():
                work.save("result", result)
            for old in assignment.submissions:
                kept = course.folder / "submitted" / old.student_id / name / f"{name}.ipynb"
                if not kept.exists() or not old.timestamp:
                    continue
                work, time = Work(released, old.student_id), stamp(old.timestamp.replace(tzinfo=UTC))
                receive(work, Submission(time, "marked by release 0.2.0"), {kept.name: kept.read_bytes()})
                grades = [grade for notebook in old.notebooks for grade in notebook.grades]
                marks = {grade.name: {"points": grade.score} for grade in grades}
                marked = next(each for each in work.submissions() if each.time == time)
                work.save("result", result | {"submission": marked.id, "time": time, "marks": marks})
    done.touch()
