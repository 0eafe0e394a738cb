"""PDFs of the course, of a lesson or of a student's notebook. Chromium, Chrome or Edge prints them."""

import os
import shutil
import subprocess
from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, unquote, urljoin

from jinja2 import Environment, FileSystemLoader
from nbconvert import Exporter
from pypdf import PdfReader

from helpers.course.copies import CourseError, lessons
from helpers.course.edition import MATHJAX, WEB, execute, page, read

BROWSERS = ["chromium", "chromium-browser", "google-chrome", "microsoft-edge"]
BROWSERS += ["/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"]
BROWSERS += [r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe"]
FLAGS = "--headless --no-pdf-header-footer --generate-pdf-document-outline --disable-background-networking"
FLAGS += " --no-sandbox" * (os.name == "posix" and os.geteuid() == 0)  # As root it starts in no other way.
FILES = FileSystemLoader([WEB / "templates", WEB / "static", MATHJAX])
FONTS = {path.name: b64encode(path.read_bytes()).decode() for path in Path(MATHJAX).rglob("*.woff")}
BOOK = Environment(loader=FILES, autoescape=True).get_template("book.html")
BOOK.globals.update(files=FILES, fonts=FONTS)


def build(target: Path, chosen: list[Path], run: bool) -> Path:
    """Print lessons, given by number, or notebooks. A notebook is printed as it was saved, unless `run`."""
    if target.suffix != ".pdf" or not target.parent.is_dir():
        raise CourseError(f"First name the PDF to write, in a folder that exists, not {target}.")
    browser, chapters = find_browser(), []
    for name in chosen or [Path(path.name[:2]) for path in lessons()]:
        path = next((path for path in lessons() if path.name[:2] == str(name).zfill(2)), name)
        is_own = path is name
        chapters.append(chapter(read(path) if is_own and not run else execute(path, is_own), path))
    target.write_bytes(pdf(chapters, browser))
    return target


def find_browser() -> str:
    if browser := next(filter(shutil.which, BROWSERS), None):
        return browser
    raise CourseError("A PDF is printed by Chromium, Chrome or Edge. Install one of them.")


def chapter(notebook: Any, path: Path) -> Any:
    """A notebook's page, in which a link to a notebook leads to its place in the same document."""
    soup: Any = page(notebook, path, printed=True)
    for heading in soup.select("h1, h2, h3"):
        heading["id"] = path.name if heading is soup.h1 else unquote(f"{path.name}#{heading.get('id')}")
    for link in soup.select('a[href]:not([href*=":"])'):
        link["href"] = "#" + urljoin(quote(path.name), link["href"])
    return soup


def pdf(chapters: list[Any], browser: str) -> bytes:
    """It is printed twice, since only the first printing tells on which page each heading falls."""
    pages: dict[str, Any] = {}
    # Ubuntu's Chromium can read files only in the home folder.
    with TemporaryDirectory(prefix="matrix-ols-", dir=Path.home(), ignore_cleanup_errors=True) as scratch:
        source = Path(scratch, "book.html")
        for printed in (Path(scratch, "draft.pdf"), Path(scratch, "book.pdf")):
            source.write_text(BOOK.render(chapters=chapters, pages=pages), "utf-8")
            flags = [*FLAGS.split(), f"--user-data-dir={scratch}", f"--print-to-pdf={printed}"]
            done = subprocess.run([browser, *flags, source.as_uri()], capture_output=True, errors="replace")
            if not printed.exists():
                raise CourseError(f"{browser} could not print.\n{done.stderr[-1000:]}")
            book = PdfReader(printed)
            for name, place in book.named_destinations.items():
                pages[unquote(name[1:])] = book.get_destination_page_number(place)
        return printed.read_bytes()


class Printer(Exporter):
    """For JupyterLab's menu. If the server cannot print, students get a page that their own browser can."""

    def from_notebook_node(self, nb: Any, resources: Any = None, **_: Any) -> tuple[Any, dict[str, Any]]:
        chapters = [chapter(nb, Path("{path}/{name}.ipynb".format(**resources["metadata"])))]
        try:
            self.output_mimetype = "application/pdf"
            return pdf(chapters, find_browser()), {"output_extension": ".pdf"}
        except CourseError as error:
            self.output_mimetype = "text/html"
            return BOOK.render(chapters=chapters, pages={}, problem=error), {"output_extension": ".html"}
