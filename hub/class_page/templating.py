"""The templates of the class page and of students' feedback, and the filters that they use."""

from datetime import UTC, datetime
from pathlib import Path

import jinja2
from markupsafe import Markup

from hub.class_page.notebook_view import cleaned, markdown
from hub.class_page.progress import NEVER
from hub.homework.storage import local

STATIC = Path(__file__).with_name("static")


def ago(time: datetime) -> str:
    if time == NEVER:
        return ""
    minutes = int((datetime.now(UTC) - time).total_seconds() // 60)
    if minutes < 60:
        return f"{minutes} min ago" if minutes > 0 else "just now"
    return f"{minutes // 60} h ago" if minutes < 48 * 60 else f"{minutes // (24 * 60)} days ago"


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("hub.class_page"), autoescape=True, undefined=jinja2.StrictUndefined
)
TEMPLATES.filters.update(
    ago=ago,
    cleaned=lambda html: Markup(cleaned(html)),
    markdown=lambda text: Markup(cleaned(str(markdown(text)))),
    points=lambda points: "–" if points is None else f"{points:g}",
    local=local,
    time_field=lambda stored: local(stored, "%Y-%m-%dT%H:%M"),
)
