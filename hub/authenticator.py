"""Who may log in: this class's students and instructors, with their unix passwords."""

from typing import Any

from jupyterhub.auth import PAMAuthenticator

from hub.accounts import users
from hub.installation import Installation
from hub.people import INSTRUCTORS, People

# proxy_guard.mjs keeps a browser with this cookie away from students' servers, even after a logout.
GUARD_COOKIE = "matrix-ols-instructor"


class ClassAuthenticator(PAMAuthenticator):
    async def authenticate(self, handler: Any, data: dict[str, str]) -> dict[str, Any] | None:
        """Only the class reaches PAM, which would otherwise let anyone try passwords for root."""
        site = Installation.from_environment()
        people = People.of(site)
        name = people.user_name(data["username"])
        if name not in users(site) or not await super().authenticate(handler, data | {"username": name}):
            return None
        if name not in people.instructors:
            handler.clear_cookie(GUARD_COOKIE, path="/")
            return {"name": name, "groups": []}
        handler.set_cookie(GUARD_COOKIE, name, path="/", expires_days=400, httponly=True, samesite="Lax")
        return {"name": name, "groups": [INSTRUCTORS]}
