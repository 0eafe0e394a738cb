"""A website whose figures move and whose exercises answer back, with no kernel."""

import json
import re
import shutil
import sys
from base64 import b64decode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote, unquote

from docutils import nodes
from nbconvert import NotebookExporter
from nbformat.v4 import new_notebook
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.docutils import docutils_namespace

from helpers.course.copies import CourseError, lessons
from helpers.course.edition import MATHJAX, WEB, execute, linked_file, page, read

TITLE = "Least squares in matrix form"
FIGURES, PAINTER = "matrix-ols-figures", WEB.parents[1] / "figures/browser"
SETTINGS = {
    "html_title": TITLE,
    "html_theme": "furo",
    "templates_path": [str(WEB / "templates")],
    "html_static_path": [str(WEB / "static"), str(PAINTER / "figure.css"), MATHJAX],
    "exclude_patterns": ["**/tex-*", "**/mml*", "**/sre*", "**/svg*"],  # the parts of MathJax not in use
    "extensions": ["sphinx.ext.githubpages"],  # GitHub would otherwise not serve _static.
} | dict.fromkeys(["html_use_index", "html_copy_source", "html_show_copyright"], False)


def build(folder: Path, own: list[Path]) -> Path:
    """Write a site of the course, or of one's `own` notebooks, to `folder` and return its index page."""
    paths, index = own or lessons(), folder / "index.html"
    cleared = NotebookExporter(preprocessors=["nbconvert.preprocessors.ClearOutputPreprocessor"])
    notebooks = {path.stem: cleared.from_notebook_node(read(path))[0] for path in paths}
    if len({name.lower() for name in notebooks} - {"index", "search", "genindex"}) < len(paths):
        raise CourseError("Each notebook needs a name of its own, and not index, search or genindex.")
    for target in [folder / f"{name}.html" for name in ("index", "search", *notebooks)]:
        if target.is_symlink() or (target.exists() and b"matrix-ols edition" not in target.read_bytes()):
            raise CourseError(f"{target} is not a page of an earlier edition. Choose another folder.")
    pages = {"index": page(new_notebook(), Path(TITLE))}
    with TemporaryDirectory() as site:  # A build that stops leaves the earlier edition whole.
        for path in own or [WEB / "index.ipynb", *paths]:
            (files := Path(site, FIGURES, path.stem)).mkdir(parents=True)
            pages[path.stem] = for_the_web(page(execute(path, bool(own), str(files)), path), path, files)
        assemble(pages, notebooks, site)
        for name in pages:
            shutil.rmtree(folder / FIGURES / name, ignore_errors=True)
        shutil.copytree(site, folder, dirs_exist_ok=True)
    return index


def for_the_web(soup: Any, notebook: Path, files: Path) -> Any:
    """Point stills at their frames, and links at pages or at copies of files. Pictures load when in sight."""
    address = quote(f"{FIGURES}/{files.name}")
    for figure in files.iterdir():
        for still in soup.select(f".{figure.name}-stand-in"):
            still["data-frames"] = f"{address}/{figure.name}"
    for number, image in enumerate(soup.select('img[src^="data:image/png;base64,"]')):
        (files / f"{number}.png").write_bytes(b64decode(image["src"].partition(",")[2]))
        image.attrs |= {"src": f"{address}/{number}.png", "loading": "lazy"}
    for number, link in enumerate(soup.select("a[href]")):
        link["href"] = re.sub(r"^([^:#]+)\.ipynb(?=#|$)", r"\1.html", link["href"])
        file = linked_file(notebook, link["href"]).resolve()
        is_beside = ":" not in link["href"] and file.is_relative_to(notebook.parent.resolve())
        if is_beside and file.suffix != ".html" and not file.exists():
            print(f"{notebook.name} links to a file that is missing: {file}", file=sys.stderr)
        elif is_beside and file.suffix != ".html" and file.is_file():
            (files / str(number)).mkdir()
            shutil.copyfile(file, files / str(number) / file.name)
            link["href"] = f"{address}/{number}/{quote(file.name)}"
    return soup


def assemble(pages: dict[str, Any], notebooks: dict[str, str], site: str) -> None:
    """Have Sphinx put the contents, the search and the links to neighbours around the pages."""

    def fill(app: Sphinx, document: Any) -> None:
        for part in pages[app.env.docname].contents:
            if part.name in ("h1", "h2") and part.get("id"):
                section = nodes.section("", nodes.title(text=part.text), ids=[unquote(part["id"])])
                (document[0] if document.children else document).append(section)
            else:
                section += nodes.raw(text=part.decode() if part.name else part.output_ready(), format="html")
        if app.env.docname == "index":
            entries = [(None, name) for name in notebooks]
            section += addnodes.toctree(entries=entries, includefiles=[*notebooks], maxdepth=1, glob=False)

    painter = json.dumps({path.name: path.read_text("utf-8") for path in PAINTER.glob("*.js")})
    settings = SETTINGS | {"html_context": {"notebooks": notebooks, "painter": painter}}
    with TemporaryDirectory() as source, docutils_namespace():
        for name in pages:
            Path(source, f"{name}.rst").touch()
        app = Sphinx(source, None, site, Path(source, ".cache"), "html", settings, status=None)
        app.connect("doctree-read", fill, priority=0)
        app.connect("html-page-context", lambda app, name, template, context, _: context.update(pages=pages))
        app.build()
