"""The workbench in real JupyterLab, from an upload to the coefficients on the page."""

from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from helpers.data.refusals import MAX_MB
from tests.browser.lab import PANEL, Notebook

pytestmark = pytest.mark.browser

FILE = "Dosis (µg);Höhe\n0,5;12,1\n1,0;13,9\n1,5;welk\n2,0;17,4\n2,5;18,2\n3,5;23,0\n"


def upload(cell, path):
    with cell.page.expect_file_chooser() as chooser:
        cell.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files(path)


def test_a_file_with_semicolons_and_decimal_commas(run, tmp_path):
    notebook = run("from helpers.workbench import Workbench\nWorkbench()")
    cell = notebook.cell(1)
    (tmp_path / "pflanzen.csv").write_text(FILE, encoding="cp1252")
    upload(cell, tmp_path / "pflanzen.csv")
    cell.get_by_role("button", name="Treat it as missing").click()
    cell.get_by_text("6 rows and 2 columns").wait_for()
    cell.get_by_label("Response").select_option(index=2)
    cell.get_by_role("button", name="Drop incomplete rows").click()
    cell.get_by_label("Predictors").select_option(index=1)

    cell.get_by_text("(n = 5, p = 2)").wait_for()
    rows = [cell.get_by_role("row", name=name).get_by_role("cell").first for name in ("Dosis", "Intercept")]
    expected = np.polyfit([0.5, 1, 2, 2.5, 3.5], [12.1, 13.9, 17.4, 18.2, 23], 1)
    assert [float(row.inner_text()) for row in rows] == pytest.approx(expected, rel=1e-4)

    cell.get_by_role("tab", name="Diagnostics").click()
    pictures = notebook.figure(1).wait().pixels()
    assert len(pictures) == 4 and all(len(picture) > 3000 for picture in pictures)
    cell.get_by_role("tab", name="Code").click()
    code = cell.locator(".jp-OutputArea pre")
    expect(code).to_contain_text("read_table('pflanzen.csv', missing=['welk'])", timeout=60_000)
    assert notebook.errors == []


def test_a_large_upload_is_read_and_one_past_the_limit_is_refused(server, browser, tmp_path):
    name = server.write("from helpers.workbench import Workbench\nWorkbench()")
    with closing(Notebook(browser.new_page(), server.url(name), listen=False)) as notebook:
        notebook.run_all()
        cell, path = notebook.cell(0), tmp_path / "large.csv"
        path.write_text("x,remark\n" + "".join(f"{i},{'a' * 1000}\n" for i in range(12_000)), "utf-8")
        upload(cell, path)
        cell.get_by_text("12,000 rows and 2 columns").wait_for()
        path.write_bytes(b"1,2\n" * ((MAX_MB + 1) * 10**6 // 4))
        upload(cell, path)
        expect(cell.get_by_role("alert")).to_contain_text(f"{MAX_MB} MB", timeout=60_000)


def test_a_rerun_leaves_nothing_behind_and_a_reopened_notebook_says_what_belongs(run):
    notebook = run("from helpers.workbench import Workbench\nWorkbench('trees', response='volume')")
    cell, count = notebook.cell(1), "len(ipywidgets.widgets.widget._instances)"
    cell.get_by_text("(n = 31, p = 1)").wait_for()
    before = notebook.python(count)
    cell.get_by_label("Predictors").select_option(index=1)
    cell.get_by_role("tab", name="Diagnostics").click()
    notebook.figure(1).wait()
    notebook.run_cell(1)
    cell.get_by_text("(n = 31, p = 1)").wait_for()
    assert notebook.python(count) == before and notebook.errors == []

    sentence = cell.get_by_text("The workbench belongs here")
    assert sentence.count() == 1 and sentence.is_hidden()
    notebook.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    notebook.page.evaluate(f"{PANEL}.context.save()")
    notebook.page.reload()
    notebook.wait_for_kernel()
    expect(sentence).to_be_visible(timeout=30_000)
