import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.lab import CHROMIUM_FLAGS, Notebook, serve

SETUP = """
import time
import ipywidgets
import numpy as np
from helpers import controls, explore, ols, plots
x, y = np.arange(1.0, 7), np.array([2.0, 3, 5, 4, 8, 9])
X = np.column_stack([np.ones(6), x])
"""


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("no chromium on PATH")


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    with serve(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def opener(server, browser):
    def open_notebook(name, interface="lab", **options):
        context = browser.new_context(**{"viewport": {"width": 1200, "height": 900}} | options)
        return Notebook(context.new_page(), server.url(name, interface))

    return open_notebook


@pytest.fixture
def run(server, opener):
    """Runs code cells, after SETUP as cell 0, in a notebook of their own."""
    with ExitStack() as stack:

        def run_cells(*cells, **options):
            notebook = opener(server.write(SETUP, *cells), **options)
            stack.callback(notebook.close)
            notebook.run_all()
            return notebook

        yield run_cells


@pytest.fixture(scope="module")
def workbook(server, opener):
    """One notebook for a whole module, since starting one takes seconds."""
    notebook = opener(server.write(SETUP, ""))
    notebook.run_all()
    yield notebook
    notebook.close()


@pytest.fixture
def show(workbook):
    """Runs code in the workbook's cell 1, and returns its figure."""

    def show_figure(code):
        workbook.page.mouse.move(0, 0)
        workbook.edit(1, code)
        workbook.run_cell(1)
        return workbook.figure(1)

    yield show_figure
    errors, workbook.errors[:] = list(workbook.errors), []
    assert not errors
