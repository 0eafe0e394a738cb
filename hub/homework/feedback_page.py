"""A student's feedback: one HTML page that needs no network and runs no script."""

from markupsafe import Markup

from hub.class_page.templating import STATIC, TEMPLATES
from hub.homework.sheets import Sheet
from hub.homework.storage import Work


def give_feedback(work: Work) -> Sheet:
    """Each submission gets a page: the marks, or the reason that it has none."""
    sheet, page = Sheet(work), TEMPLATES.get_template("feedback.html")
    style = Markup("".join(path.read_text(encoding="utf-8") for path in sorted(STATIC.glob("*.css"))))
    marked_first = sorted(sheet.submissions, key=lambda each: each.id != sheet.marked_id)
    pages = {each.id: page.render(sheet=sheet, submission=each, style=style) for each in marked_first}
    work.released.course.give_back(work, pages)
    return sheet
