"""The service's addresses. A new section is a tab, a route to an InstructorHandler and a template."""

import asyncio
import os
import secrets
from contextlib import suppress
from urllib.parse import urlsplit

from jupyterhub.services.auth import HubOAuthCallbackHandler
from tornado import web

from hub.class_page import ADDRESS, homework_pages, progress_pages
from hub.class_page.templating import STATIC
from hub.installation import Installation

TABS = {"Class": "", "Homework": "homework"}
ROUTES = progress_pages.ROUTES | homework_pages.ROUTES | {"oauth_callback": HubOAuthCallbackHandler}


async def serve() -> None:
    application = web.Application(
        [(ADDRESS + pattern, handler) for pattern, handler in ROUTES.items()],
        site=Installation.from_environment(),
        tabs=TABS,
        cookie_secret=secrets.token_bytes(32),
        xsrf_cookies=True,
        static_path=STATIC,
        static_url_prefix=f"{ADDRESS}static/",
    )
    application.add_handlers(".*", [(ADDRESS.rstrip("/"), web.RedirectHandler, {"url": ADDRESS})])
    address = urlsplit(os.environ["JUPYTERHUB_SERVICE_URL"])
    application.listen(address.port or 0, address.hostname, xheaders=True, max_body_size=10**6)
    await asyncio.Event().wait()


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        asyncio.run(serve())
