"""What every part of the class page shares: who gets in, the headers, and the kinds of reply."""

import asyncio
import pwd
import subprocess
import sys
from typing import Any

from jupyterhub.services.auth import HubOAuthenticated
from markupsafe import Markup
from tornado import web

from hub import accounts
from hub.class_page import ADDRESS
from hub.class_page.templating import TEMPLATES
from hub.installation import Installation
from hub.people import People

# Students' servers share this origin, so only the files in static/ may run or style a page.
POLICY = "default-src 'none'; base-uri 'none'; frame-ancestors 'none'; style-src {static}; img-src data:; "
NOTEBOOK_PERMISSIONS = "form-action 'none'; sandbox allow-same-origin"  # The browser then runs no script.


class InstructorHandler(HubOAuthenticated, web.RequestHandler):
    """A page that only instructors reach, by any method. Tornado checks the XSRF token of each POST."""

    permissions = "script-src {static}; connect-src 'self'; form-action 'self'"

    @property
    def site(self) -> Installation:
        return self.settings["site"]

    def set_default_headers(self) -> None:
        static = f"{self.request.host}{ADDRESS}static/"
        self.set_header("Content-Security-Policy", (POLICY + self.permissions).format(static=static))
        self.set_header("Cross-Origin-Opener-Policy", "same-origin")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Cache-Control", "no-store")

    @web.authenticated
    def prepare(self) -> None:
        # The hub grants the role at login. Looking here as well takes it away as soon as `setup` does.
        if self.current_user["name"] not in People.of(self.site).instructors:
            raise web.HTTPError(403)

    def student_account(self, name: str) -> pwd.struct_passwd:
        if not (user := accounts.students(self.site).get(name)):
            raise web.HTTPError(404, "There is no such student.")
        return user

    def show(self, template: str, **values: Any) -> None:
        shared = {"home": ADDRESS, "tabs": self.settings["tabs"], "path": self.request.path}
        self.finish(TEMPLATES.get_template(template).render(shared | values))

    async def show_notebook(self, template: str, notebook: bytes, **values: Any) -> None:
        """A student's notebook is turned into HTML by another process, which has no rights."""
        command = [sys.executable, "-m", "hub.class_page.notebook_view"]
        done = await asyncio.to_thread(subprocess.run, command, input=notebook, capture_output=True)
        if done.returncode:
            raise web.HTTPError(422, "This notebook is damaged, or takes too long to draw.")
        self.show(template, cells=Markup(done.stdout.decode()), **values)

    def send_csv(self, name: str, content: str) -> None:
        self.set_header("Content-Type", "text/csv; charset=utf-8")
        self.set_header("Content-Disposition", f'attachment; filename="{self.site.group}-{name}.csv"')
        self.finish(content)

    def xsrf(self) -> str:
        """For the `_xsrf` field of a form."""
        return self.xsrf_token.decode()

    def write_error(self, status_code: int, **details: Any) -> None:
        error = details.get("exc_info", [None, None])[1]
        message = getattr(error, "log_message", None) or f"Error {status_code}. The hub's log may say more."
        if status_code == 403:
            message = "This page is for instructors. If you are one, log in again."
        self.show("message.html", title="That did not work", message=message)
