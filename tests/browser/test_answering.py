"""Choices, hints and solutions, worked by mouse and keyboard, and what is left of them afterwards."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.lab import Notebook

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser-answering")]
CELLS = [
    "from helpers import check, progress",
    'answer = ...\ncheck("what-moves-the-hat", answer)',
    'def hat_matrix(X):\n    return ...\n\n\ncheck("hat-matrix", hat_matrix)',
]


@pytest.fixture
def notebook(server, opener):
    name = server.write(*CELLS)
    (server.folder / "matrix-ols-progress.json").unlink(missing_ok=True)
    notebook = opener(name)
    notebook.run_all()
    yield notebook
    notebook.close()


def button(cell, name):
    return cell.get_by_role("button", name=name, exact=True)


def says(cell, words):
    expect(cell).to_contain_text(words, timeout=30_000)


def test_buttons_work_through_a_reload_and_a_restart(server, notebook):
    page, choice, function = notebook.page, notebook.cell(1), notebook.cell(2)
    button(choice, "a").click()
    says(choice, "That stretches one arrow")
    expect(button(choice, "a")).to_be_focused()
    for key in ["Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    says(choice, "Correct")
    expect(button(choice, "c")).to_have_attribute("aria-pressed", "true")
    button(function, "Hint").press("Space")
    says(function, "Hint 1 of 2")
    function.locator("mjx-container").first.wait_for()

    notebook.command("docmanager:save")
    saved = (server.folder / page.evaluate("jupyterapp.shell.currentWidget.context.path")).read_text("utf-8")
    assert "You chose" in saved and "Hint 1 of 2" in saved and "widget-view" not in saved
    assert not notebook.errors

    Notebook(page, page.url)
    button(function, "Solution").click()
    says(function, "return X @ np.linalg.solve(X.T @ X, X.T)")
    function.get_by_role("status").filter(has_text="Solution of").locator("mjx-container").first.wait_for()
    button(function, "Next hint").click()
    says(function, "Hint 2 of 2")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    notebook.wait_for_kernel()
    says(choice, "Correct")
    notebook.run_all()
    expect(button(choice, "c")).to_have_attribute("aria-pressed", "true", timeout=30_000)
    assert notebook.python("progress().title").startswith("1 of ")
    records = json.loads((server.folder / "matrix-ols-progress.json").read_bytes())["exercises"]
    assert (records["what-moves-the-hat"]["attempts"], records["hat-matrix"]["hints_seen"]) == (2, 2)


def test_a_proof_is_not_coloured_as_python_even_if_it_cannot_be_read(run):
    notebook = run("%%proof\nX'H = (H'X)' = X'", "%%verify\nX'X = (X'X")
    colours = "spans => new Set(spans.map(span => getComputedStyle(span).color)).size"
    notebook.cell(2).get_by_text("never closed").wait_for()
    counts = [notebook.cell(index).locator(".cm-line span").evaluate_all(colours) for index in range(3)]
    assert counts[0] > 1 and counts[1:] == [1, 1]
    assert notebook.cell(1).locator(".jp-OutputArea-child:visible").count() == 1
