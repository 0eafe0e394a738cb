"""The problem sets, who has handed in, the deadlines, and marking by hand."""

import argparse
import asyncio
import subprocess
import sys
import threading
from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any

from tornado import web

from hub.class_page import ADDRESS
from hub.class_page.base_handler import NOTEBOOK_PERMISSIONS, InstructorHandler
from hub.homework.arguments import deadline
from hub.homework.feedback_page import give_feedback
from hub.homework.marks_csv import website_csv
from hub.homework.on_hub import HubCourse
from hub.homework.sheets import Sheet
from hub.homework.storage import Released
from hub.system import HubError, one_at_a_time

COLLECTING = threading.Lock()


class HomeworkHandler(InstructorHandler):
    async def in_thread(self, task: Callable[[HubCourse], Any]) -> Any:
        """Run a task in a thread. If the task refuses, its reason is shown as the page."""
        if not self.site.settings.homework:
            raise web.HTTPError(404, "This hub has no homework. Run setup again with --homework.")
        try:
            return await asyncio.to_thread(lambda: task(HubCourse(self.site)))
        except (HubError, argparse.ArgumentTypeError) as error:
            raise web.HTTPError(400, str(error)) from None

    async def change_course(self, task: Callable[[HubCourse], Any]) -> None:
        def locked(course: HubCourse) -> None:
            with one_at_a_time(self.site.private):
                task(course)

        await self.in_thread(locked)

    def run_command(self, verb: str, name: str) -> None:
        """Releasing and marking run the instructor's code, so they get a process of their own."""
        command = [sys.executable, "-Pm", "hub", verb, "--prefix", str(self.site.prefix), "--", name]
        done = subprocess.run(command, env=self.site.environment, capture_output=True, encoding="utf-8")
        if done.returncode:
            raise HubError(done.stderr[-2000:])


def current_sheets(released: Released) -> list[Sheet]:
    with COLLECTING:
        released.course.collect(released)
    return [Sheet(work) for work in released.everyone()]


class OverviewHandler(HomeworkHandler):
    async def get(self) -> None:
        def read(course: HubCourse) -> list[tuple[Released, list[Sheet]]]:
            return [(each, current_sheets(each)) for each in map(course.released, course.names())]

        sets, files = await self.in_thread(read), self.site.course.glob("hub/problem-sets/*")
        known = {path.stem for path in files if path.suffix in (".py", ".ipynb")}
        others = sorted(known - {released.name for released, _ in sets})
        self.show("homework.html", sets=sets, others=others, xsrf=self.xsrf())

    async def post(self) -> None:
        name = self.get_body_argument("name")
        if not name.replace("-", "").replace("_", "").isalnum():  # A path is for the command line only.
            raise web.HTTPError(400, "There is no such problem set.")
        await self.in_thread(lambda _: self.run_command("release", name))
        self.redirect(f"{ADDRESS}homework/{name}", status=303)


class MarksHandler(HomeworkHandler):
    async def get(self) -> None:
        def table(course: HubCourse) -> str:
            for name in course.names():
                current_sheets(course.released(name))
            return website_csv(course, course.names(), course.students)

        self.send_csv("marks", await self.in_thread(table))


class SetHandler(HomeworkHandler):
    async def get(self, name: str) -> None:
        released = await self.in_thread(lambda course: course.released(name))
        found = await self.in_thread(lambda _: current_sheets(released))
        zone = datetime.now().astimezone().tzname()
        self.show("problem_set.html", released=released, sheets=found, zone=zone, xsrf=self.xsrf())

    async def post(self, name: str) -> None:
        if self.get_body_argument("action") == "grade":
            await self.in_thread(lambda _: self.run_command("grade", name))
        else:
            day, student = self.get_body_argument("due"), self.get_body_argument("student", "")
            # The field has no seconds, and 23:59 is meant to include that minute.
            time = f"{day}:59" if day else "none"
            await self.change_course(lambda course: course.released(name).set_due(deadline(time), student))
        self.redirect(self.request.path, status=303)


class SheetHandler(HomeworkHandler):
    async def get(self, name: str, student: str) -> None:
        sheet = await self.in_thread(lambda course: Sheet(course.released(name).work(student)))
        later = [work for work in sheet.released.everyone() if work.student > student]
        waiting = (work.student for work in later if Sheet(work).waiting)
        following = await self.in_thread(lambda _: next(waiting, ""))
        saved = bool(self.get_argument("saved", ""))
        self.show("sheet.html", sheet=sheet, following=following, saved=saved, xsrf=self.xsrf())

    async def post(self, name: str, student: str) -> None:
        field = partial(self.get_body_argument, default="")

        def save(course: HubCourse) -> None:
            work = course.released(name).work(student)
            for question in (each["name"] for each in work.released.questions):
                points, comment = field(f"points-{question}"), field(f"comment-{question}")
                as_shown = field(f"old-points-{question}"), field(f"old-comment-{question}")
                # Only what was edited is saved, so two people can mark different questions at once.
                if (points, comment) != as_shown or field(f"keep-{question}"):
                    try:
                        mark = float(points) if points else None
                    except ValueError:
                        raise HubError(f"The mark for {question} is not a number.") from None
                    work.change(question, mark, comment.replace("\r", ""), self.current_user["name"])
            give_feedback(work)

        await self.change_course(save)
        self.redirect(f"{self.request.path}?saved=1", status=303)


class SubmissionHandler(HomeworkHandler):
    permissions = NOTEBOOK_PERMISSIONS

    async def get(self, name: str, student: str, submission_id: str) -> None:
        work = await self.in_thread(lambda course: course.released(name).work(student))
        found = {each.id: each for each in work.submissions() if each.notebook}.get(submission_id)
        if not found:
            raise web.HTTPError(404, "There is no such submission.")
        notebook = work.files(found.id)[found.notebook]
        await self.show_notebook("submission.html", notebook, work=work, submission=found)


ROUTES = {
    "homework": OverviewHandler,
    r"homework/marks\.csv": MarksHandler,
    r"homework/([\w-]+)": SetHandler,
    r"homework/([\w-]+)/([^/]+)": SheetHandler,
    r"homework/([\w-]+)/([^/]+)/(\w+)": SubmissionHandler,
}
