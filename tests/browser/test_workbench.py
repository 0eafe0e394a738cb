"""The workbench in real JupyterLab, from an upload to the coefficients on the page."""

import numpy as np
import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

FILE = "Dosis (µg);Höhe\n0,5;12,1\n1,0;13,9\n1,5;welk\n2,0;17,4\n2,5;18,2\n3,5;23,0\n"


def test_a_file_with_semicolons_and_decimal_commas(run):
    notebook = run("from helpers.workbench import Workbench\nWorkbench()")
    cell = notebook.cell(1)
    with notebook.page.expect_file_chooser() as chooser:
        cell.get_by_role("button", name="Upload a file").click()
    chooser.value.set_files({"name": "pflanzen.csv", "mimeType": "text/csv", "buffer": FILE.encode("cp1252")})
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
