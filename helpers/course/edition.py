"""What the website and the PDF share: running a notebook, and turning its cells into HTML."""

import os
import re
import sys
from base64 import b64encode
from importlib import resources
from mimetypes import guess_type
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import unquote, urlsplit

import nbformat
from bs4 import BeautifulSoup
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbclient.output_widget import OutputWidget
from nbconvert import HTMLExporter

from helpers.course.copies import CourseError
from helpers.course.server import ENCRYPTION, OwnKernel

WEB = Path(__file__).with_name("web")
MATHJAX = str(resources.files("sphinx-mathjax-offline") / "static/mathjax")
NO_PROGRESS = {"MATRIX_OLS_PROGRESS": ""}  # The pages neither show nor change their builder's progress.
SHARP = "--IPKernelApp.exec_lines=import matplotlib; matplotlib.rc('figure', dpi=200)"
EXERCISE = re.compile(r"""(?:^check\(\s*["']|\A\s*%%proof +)([^"'\n]*[^"'\s])""", re.MULTILINE)
# As in JupyterLab, the bars of $|e|$ must not end a table's cell. Another character stands in for them.
FORMULA, BAR = re.compile(r"(?<!\\)\$[^$\n]+\$"), "\ue000"
# Figures and exercises live in the kernel, so an extra cell gets what the pages need of them.
LAST_CELL = """import IPython, helpers.exercises.prepared, helpers.figures.recording
if {0!r}: helpers.figures.recording.record({0!r})
IPython.display.JSON({{cell: helpers.exercises.prepared.prepare(name) for cell, name in {1}.items()}})"""


class QuietOutput(OutputWidget):
    def sync_state(self) -> None:
        """Send nothing back to the kernel. No page needs it, and it could get mixed up with a reply."""


def read(path: Path) -> nbformat.NotebookNode:
    try:
        return nbformat.read(path, as_version=4)
    except (OSError, ValueError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} cannot be read as a notebook: {error}") from None


def execute(lesson: Path, beside_its_files: bool = False, frames: str = "") -> nbformat.NotebookNode:
    """Run a notebook and prepare its exercises. Its figures are recorded in `frames`, or drawn for paper."""
    print(f"Running {lesson.name}", flush=True)
    notebook = read(lesson)
    code = {i: cell.source for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"}
    exercises = {str(i): found[1] for i, source in code.items() if (found := EXERCISE.search(source))}
    notebook.cells.append(last := nbformat.v4.new_code_cell(LAST_CELL.format(frames, exercises)))
    kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=OwnKernel(), **ENCRYPTION)
    client = NotebookClient(notebook, kernel, timeout_func=lambda cell: 3600 if cell is last else 180)
    client.extra_arguments = [] if frames else [SHARP]
    client.widget_registry["@jupyter-widgets/output"]["OutputModel"] = QuietOutput
    with TemporaryDirectory() as scratch:  # a lesson may write files
        try:
            folder = lesson.parent if beside_its_files else scratch
            client.execute(cwd=folder, env=os.environ | NO_PROGRESS, cleanup_kc=True)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise CourseError(f"{lesson.name} stopped.\n{error}") from None
    for i, exercise in notebook.cells.pop().outputs[-1].data["application/json"].items():
        notebook.cells[int(i)].metadata.prepared = exercise
    return notebook


def linked_file(notebook: Path, address: Any) -> Path:
    return notebook.parent / unquote(urlsplit(address).path)


def page(notebook: nbformat.NotebookNode, path: Path, printed: bool = False) -> BeautifulSoup:
    """The cells of the notebook that is at `path`, under a title. Pictures beside it are embedded."""
    exporter = HTMLExporter(template_file=str(WEB / "templates/cells.html"))
    for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
        cell.source = FORMULA.sub(lambda found: found[0].replace("|", BAR), cell.source)
    html = exporter.from_notebook_node(notebook, {"printed": printed})[0]
    soup = BeautifulSoup(html.replace(BAR, "|"), "html.parser")
    for image in soup.select('img[src]:not([src*=":"])'):
        if (file := linked_file(path, image["src"])).is_file():
            image["src"] = f"data:{guess_type(file)[0]};base64,{b64encode(file.read_bytes()).decode()}"
        else:
            print(f"{path.name} shows a picture that is missing: {file}", file=sys.stderr)
    for needs_jupyter in soup.select(".mols-buttons, .mols-idle, .anchor-link, style:has(+ .mols-stand-in)"):
        needs_jupyter.decompose()
    for corner in soup.select("th:empty"):  # A screen reader would announce it as a heading.
        corner.name = "td"
    soup.insert(0, soup.find("h1", id=True) or soup.new_tag("h1", id="title", string=path.stem))
    return soup
