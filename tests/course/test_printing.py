import io
import re
import shutil
from urllib.request import urlopen

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pypdf import PdfReader

from helpers.cell_magics import PLAIN_TEXT
from helpers.course import printing
from helpers.course.__main__ import main
from hub.homework.problem_set import FOLDER, ProblemSet
from tests.browser.lab import serve
from tests.course import small_lesson

needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")


def finished(secret):
    """A student's notebook, as saved. One answer is folded, and one output tries to show another file."""
    columns = "".join(f"<td>column{i}</td>" for i in range(30))
    html = f'<table><tr>{columns}</tr></table><iframe src="{secret.as_uri()}"></iframe>'
    html += "<script>document.body.append('a script' + ' ran')</script>"
    outputs = [new_output("stream", text="it was 42"), new_output("display_data", {"text/html": html})]
    folded = new_code_cell(
        "my_answer = 1 / 0", outputs=outputs, metadata={"jupyter": {"source_hidden": True}}
    )
    return new_notebook(cells=[new_markdown_cell("# My homework"), folded])


@needs_chromium
@pytest.mark.browser
def test_a_book_has_true_contents_sharp_stills_and_solutions_at_the_back(source, tmp_path):
    main(["pdf", str(tmp_path / "my.pdf"), "4", str(small_lesson.write(tmp_path)), "--run"])
    pages = PdfReader(tmp_path / "my.pdf").pages
    texts = [" ".join(page.extract_text().split()) for page in pages]
    for heading in ("The hat matrix ŷ", "Hats & shadows", "Où next?", "Hints and solutions"):
        number = int(re.search(rf"{re.escape(heading)} ?(\d+)", texts[1])[1])
        assert heading in texts[number - 1] and str(number) in texts[number - 1]
    body, back = " ".join(texts[: number - 1]), " ".join(texts[number - 1 :])
    assert "wide end" in body and "Proved" in body and "This is Exercise 2 at the back" in body
    assert "y=Hy" in body.replace(" ", "") and "Penguinswear“Cook’s”H′." in body.replace(" ", "")
    assert not re.search(r"Not attempted|%%verify|# Figure|\\hat|Transpose each", body)
    assert all(words in back for words in ("The answer is b", "This gives 1333.33", "Transpose each factor"))
    assert max(image.image.width for page in pages for image in page.images) >= 1200


@needs_chromium
@pytest.mark.browser
def test_jupyterlab_prints_a_notebook_as_it_was_saved(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("a secret", encoding="utf-8")
    with serve(tmp_path) as server:
        nbformat.write(finished(secret), server.folder / "my work.ipynb")
        address = f"http://127.0.0.1:{server.port}/nbconvert/webpdf/my%20work.ipynb"
        with urlopen(f"{address}?download=true&token={server.token}") as reply:
            assert reply.headers["Content-Disposition"].endswith("my%20work.pdf")
            (page,) = PdfReader(io.BytesIO(reply.read())).pages
    text = page.extract_text()
    assert all(words in text for words in ("My homework", "my_answer", "it was 42", "column29"))
    assert "secret" not in text and "script" not in text


def test_a_server_without_a_browser_gives_a_page_to_print(tmp_path, monkeypatch):
    monkeypatch.setattr(printing, "BROWSERS", [])
    details = {"metadata": {"path": str(tmp_path), "name": "work"}}
    page, about = printing.Printer().from_notebook_node(finished(tmp_path), details)
    assert about["output_extension"] == ".html" and "Save as PDF" in page and "it was 42" in page
    with pytest.raises(SystemExit, match="Chromium, Chrome or Edge"):
        main(["pdf", str(tmp_path / "my.pdf")])


def test_a_notebook_is_never_taken_for_the_file_to_write(tmp_path):
    (own := tmp_path / "work.ipynb").write_bytes(b"my work")
    with pytest.raises(SystemExit, match="First name the PDF"):
        main(["pdf", str(own)])
    assert own.read_bytes() == b"my work"


def test_a_proof_that_could_not_be_read_is_printed_as_it_was_typed(tmp_path):
    style = new_output("display_data", {"text/html": PLAIN_TEXT})
    error = new_output("error", ename="DataError", evalue="", traceback=["This ( is never closed."])
    cell = new_code_cell("%%proof\nHH = (first attempt", outputs=[style, error])
    assert "(first attempt" in printing.chapter(new_notebook(cells=[cell]), tmp_path / "mine.ipynb").text


def test_a_missing_picture_is_named(tmp_path, capsys):
    printing.chapter(new_notebook(cells=[new_markdown_cell("![a plot](plot.png)")]), tmp_path / "mine.ipynb")
    assert f"missing: {tmp_path / 'plot.png'}" in capsys.readouterr().err


def test_homework_is_printed_without_the_code_that_sets_it_up(tmp_path):
    problem_set = ProblemSet(FOLDER / "homework-01.py")
    notebook = problem_set.copy(problem_set.draw("a seed", "ada")).notebook()
    text = printing.chapter(notebook, tmp_path / "mine.ipynb").text
    assert "homework-01 for ada" in text and "_faults" not in text and "ready_to_submit()" in text
