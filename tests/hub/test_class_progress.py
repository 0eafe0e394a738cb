"""What the class page makes of students' files, tried without a hub."""

import csv
import json
import os
import sys
from dataclasses import asdict

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.exercises.records import Record

if sys.platform != "linux":
    pytest.skip("The hub runs on Linux.", allow_module_level=True)

import pwd

from hub.class_page import home_files, progress
from hub.class_page.notebook_view import notebook_html
from hub.class_page.progress_csv import exercises_csv, lessons_csv

EARLY, LATE = "2020-03-01T10:00:00+00:00", "2020-03-01T10:05:00+00:00"
LESSONS = [progress.Lesson("04", "Hat", "lessons/04.ipynb", ["easy", "hard"])]
AT_ONCE = Record(solved=True, attempts=1, first_tried_at=EARLY, last_tried_at=EARLY, first_solved_at=EARLY)
AT_LAST = Record(solved=True, attempts=4, first_tried_at=EARLY, last_tried_at=LATE, first_solved_at=LATE)
ONE_WRONG = Record(attempts=1, first_tried_at=EARLY, last_tried_at=EARLY)
THREE_WRONG = Record(attempts=3, first_tried_at=EARLY, last_tried_at=LATE, solution_seen_at=LATE)


def account(home):
    (home / "lessons").mkdir(parents=True)
    return pwd.struct_passwd((home.name, "", os.getuid(), 0, "", str(home), ""))


def student(home, text):
    user = account(home)
    (home / progress.PROGRESS).write_text(text)
    return progress.read_student(user, {})


def progress_file(version=1, **records):
    return json.dumps({"version": version, "exercises": {k: asdict(v) for k, v in records.items()}})


def test_a_small_class_is_counted_as_by_hand(tmp_path):
    students = [
        student(tmp_path / "ada", progress_file(easy=AT_ONCE, hard=AT_LAST)),
        student(tmp_path / "bob", progress_file(easy=ONE_WRONG, hard=THREE_WRONG, **{"=1+1": THREE_WRONG})),
        student(tmp_path / "cy", progress_file(easy=AT_ONCE, hard=Record(hints_seen=1))),
        student(tmp_path / "di", "{"),
    ]
    assert [(who.name, what) for who, _, what in progress.stuck(students, LESSONS)] == [("bob", "hard")]
    found = [(each.exercise, *each[2:]) for each in progress.hardest(students, LESSONS)]
    assert found == [("hard", 2, 2, 1, 1), ("easy", 3, 1, 1, 0)]
    assert list(csv.reader(lessons_csv(students, LESSONS).splitlines()))[1:] == [
        ["ada", "yes", "2020-03-01 10:05:00", "2", "2", ""],
        ["bob", "yes", "2020-03-01 10:05:00", "0", "0", "hard"],
        ["cy", "yes", "2020-03-01 10:00:00", "1", "1", ""],
        ["di", "yes", "", "", "", ""],
    ]
    assert "=" not in exercises_csv(students, LESSONS)


@pytest.mark.parametrize(
    "text",
    [
        "[]",
        "[" * 100_000,
        " " * 10**6 + progress_file(easy=AT_ONCE),
        progress_file(version=2, easy=AT_ONCE),
        progress_file(easy=Record(attempts="<b>")),
        progress_file(easy=Record(last_tried_at="0001-01-01T00:00:00+23:00")),
    ],
    ids=range(6),
)
def test_a_progress_file_that_is_not_one_is_said_to_be_unreadable(tmp_path, text):
    assert student(tmp_path, text).unreadable


def test_only_plain_files_inside_the_home_are_read(tmp_path):
    user, home = account(tmp_path / "ada"), tmp_path / "ada"
    (tmp_path / "other.ipynb").write_text("secret")
    (home / "lessons/own.ipynb").write_text("mine")
    (home / "link.ipynb").symlink_to(tmp_path / "other.ipynb")
    (home / "up").symlink_to(tmp_path)
    os.mkfifo(home / "pipe.ipynb")
    assert list(home_files.notebooks(user)) == ["lessons/own.ipynb"]
    assert home_files.read_file(user, "lessons/own.ipynb", 10) == b"mine"
    outside = ["link.ipynb", "up/other.ipynb", "../other.ipynb", str(tmp_path / "other.ipynb")]
    for path in [*outside, "pipe.ipynb", "lessons", "a\0b"]:
        with pytest.raises(OSError):
            home_files.read_file(user, path, 10)
    with pytest.raises(PermissionError):
        home_files.read_file(
            pwd.struct_passwd((*user[:2], user.pw_uid + 1, *user[3:])), "lessons/own.ipynb", 10
        )


def view(*cells):
    return BeautifulSoup(notebook_html(json.dumps(new_notebook(cells=list(cells))).encode()), "html.parser")


def test_a_notebook_shows_its_text_formulas_code_and_tables():
    table = new_output("display_data", {"text/html": "<table><tr><td>3.5</td></tr></table>"})
    page = view(new_markdown_cell("**Fit** $x^2 < 1$, `$a$`"), new_code_cell("a < b", outputs=[table]))
    assert [page.strong.text, page.msup.text, page.code.text] == ["Fit", "x2", "$a$"]
    assert [page.pre.text, page.td.text] == ["a < b", "3.5"]


PIECES = [
    "<script>",
    "</script>",
    "<img src=x onerror=f()>",
    '"',
    ">",
    "<",
    "$",
    "$$",
    "\\text{",
    "}",
    "\n\n",
]
PIECES += [
    "\\href{javascript:f()}{x}",
    "[x](/user/ada)",
    "<svg onload=f()>",
    "<style>",
    "</pre>",
    "&lt;b id=x",
]
PIECES += ["<form>", "<iframe>", "<math>", "<mtext>", "<table>", "<meta http-equiv=refresh>", 'check("']


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_no_text_becomes_anything_that_runs_loads_or_links(text):
    kinds = ("text/html", "text/markdown", "text/latex", "text/plain", "image/png")
    outputs = [new_output("display_data", {kind: text}) for kind in kinds] + [new_output("stream", text=text)]
    page = view(new_markdown_cell(text), new_code_cell(text, outputs=outputs))
    assert not page.select("script, style, svg, a, form, iframe, meta, [onerror], [onload], [href], [id=x]")
    assert [picture["src"][:15] for picture in page.select("[src]")] == ["data:image/png;"]
