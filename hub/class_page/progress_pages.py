"""The class at a glance, one student, and a student's notebook."""

import asyncio
from collections import Counter

from tornado import web

from helpers.exercises.catalogue import course
from helpers.wording import capitalized
from hub import accounts, daemon, logins
from hub.class_page import home_files, progress
from hub.class_page.base_handler import NOTEBOOK_PERMISSIONS, InstructorHandler
from hub.class_page.progress import Lesson, Student
from hub.class_page.progress_csv import exercises_csv, lessons_csv
from hub.installation import Installation
from hub.system import HubError, one_at_a_time

MAX_NOTEBOOK_BYTES = 30 * 10**6


def published_lessons(site: Installation) -> list[Lesson]:
    course.cache_clear()  # `setup` may have published other exercises since the service started.
    modules, found = course(), []
    for path in sorted(site.course.glob("notebooks/[0-9][0-9]-*.ipynb")):
        number, title = path.stem.replace("-", " ").split(" ", 1)
        if exercises := [name for name, module in modules.items() if module.endswith(number)]:
            found.append(Lesson(number, capitalized(title), f"lessons/{path.name}", exercises))
    return found


def whole_class(site: Installation) -> list[Student]:
    in_hub = {user["name"]: user for user in daemon.call_api(site, "users")}
    enrolled = sorted(accounts.students(site).items())
    return [progress.read_student(user, in_hub.get(name, {})) for name, user in enrolled]


class ClassHandler(InstructorHandler):
    async def get(self) -> None:
        students, lessons = await asyncio.to_thread(whole_class, self.site), published_lessons(self.site)
        chosen = next((each for each in lessons if each.number == self.get_argument("lesson", "")), None)
        shown = [chosen] if chosen else lessons
        self.show(
            "class.html",
            students=students,
            lessons=lessons,
            chosen=chosen,
            stuck=progress.stuck(students, shown),
            hardest=progress.hardest(students, shown),
            solvers=Counter(name for each in students for name, work in each.efforts.items() if work.solved),
            xsrf=self.xsrf(),
        )


class DownloadHandler(InstructorHandler):
    async def get(self, name: str) -> None:
        students = await asyncio.to_thread(whole_class, self.site)
        table = lessons_csv if name == "lessons" else exercises_csv
        self.send_csv(name, table(students, published_lessons(self.site)))


class StudentHandler(InstructorHandler):
    async def get(self, name: str) -> None:
        user = self.student_account(name)
        in_hub = await asyncio.to_thread(daemon.call_api, self.site, f"users/{name}")
        self.show(
            "student.html",
            student=progress.read_student(user, in_hub or {}),
            lessons=published_lessons(self.site),
            notebooks=await asyncio.to_thread(home_files.notebooks, user),
            xsrf=self.xsrf(),
        )

    async def post(self, name: str) -> None:
        self.student_account(name)
        action = self.get_body_argument("action")
        try:
            message = await asyncio.to_thread(self.act, action, name)
        except (HubError, OSError) as error:
            message = str(error)
        print(f"{self.current_user['name']} asked for {action} for {name}", flush=True)
        self.show("message.html", title=name, message=message)

    def act(self, action: str, name: str) -> str:
        if action == "restart":
            logins.restart_server(self.site, name)
            return f"{name}'s server has been restarted. Ask them to reload and run their cells again."
        if action == "password":
            with one_at_a_time(self.site.private):
                return f"{name}'s password is now {logins.new_password(self.site, name)}"
        raise web.HTTPError(400, "There is no such action.")


class NotebookHandler(InstructorHandler):
    permissions = NOTEBOOK_PERMISSIONS

    async def get(self, name: str, path: str) -> None:
        user = self.student_account(name)
        if not path.endswith(".ipynb"):
            raise web.HTTPError(404, "Only notebooks are shown.")
        try:
            content = await asyncio.to_thread(home_files.read_file, user, path, MAX_NOTEBOOK_BYTES)
        except OSError:
            raise web.HTTPError(404, f"{name} has no notebook of their own by that name.") from None
        except ValueError as error:
            raise web.HTTPError(422, f"This notebook cannot be shown. {error}") from None
        saved = (await asyncio.to_thread(home_files.notebooks, user)).get(path, progress.NEVER)
        await self.show_notebook("notebook.html", content, name=name, file=path, saved=saved)


ROUTES = {
    "": ClassHandler,
    r"(lessons|exercises)\.csv": DownloadHandler,
    "students/([^/]+)": StudentHandler,
    "students/([^/]+)/(.+)": NotebookHandler,
}
