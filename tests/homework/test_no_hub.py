"""An instructor with no hub: the commands, a website's zip, the real sandbox, and the CSV."""

import csv
import json
import shutil
import socket
import zipfile
from datetime import UTC, datetime

import nbformat
import pytest

from hub.homework import uploads
from hub.homework.__main__ import main
from hub.homework.marks_csv import as_csv
from hub.homework.sandbox import Sandbox, sandbox_command
from hub.homework.sheets import Sheet
from hub.homework.storage import Course, Submission, stamp
from hub.homework.submissions import receive
from hub.installation import CLONE
from hub.system import HubError

QUIZ = '''"""A quiz"""
from hub.homework.questions import function, number, written

def data(rng):
    return {"x": rng.normal(size=5)}

@number("total", points=3, vary={"k": range(2, 99)}, ask="k is << k >>.", wrong=[(lambda x: x[0], "No k.")])
def total(x, k):
    """The secret explanation."""
    return k * x.sum()

@function("doubled", points=2, ask="Double y.", wrong=[(lambda y: y, "Not doubled.")])
def doubled(y):
    """The secret explanation."""
    return y + y

written("in-words", points=1, ask="Why?", why="The secret explanation.")
'''
CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Current Score
Points Possible,,,,,
"Lovelace, Ada",11,007,ada,A,50
"=1+1, Bob",12,008,bob,A,60
"Ñandú, Cy",13,009,cy,B,70
"Idle, Di",14,010,di,B,80
"""
MOODLE = """Identifier,Full name,Email address
Participant 21,Ada Lovelace,ada@example.org
Participant 22,Bob Jones,bob@example.org
Participant 23,Bob Jones,bob2@example.org
"""


class Instructor:
    def __init__(self, scratch, capsys, roster=CANVAS):
        self.scratch, self.folder, self.capsys = scratch, scratch / "course", capsys
        (scratch / "roster.csv").write_text(roster, encoding="utf-8")
        (scratch / "quiz.py").write_text(QUIZ, encoding="utf-8")
        self.run("release", scratch / "quiz.py", "--roster", scratch / "roster.csv")

    def run(self, *words):
        main([*map(str, words), "--folder", str(self.folder)])
        return self.capsys.readouterr().out

    @property
    def quiz(self):
        return Course(self.folder).released("quiz")

    def notebook(self, student, **answers):
        notebook = nbformat.read(self.folder / f"copies/quiz/quiz-{student}.ipynb", as_version=4)
        k = next(cell for cell in notebook.cells if cell.id == "ask-total").source.split()[-1]
        for cell in notebook.cells:
            name = cell.id.removeprefix("answer-").replace("-", "_")
            if name in answers:
                record = f'\nrecord("{name}", {name})' * (cell.cell_type == "code")
                cell.source = answers[name].replace("<k>", k) + record
        return nbformat.writes(notebook)

    def upload(self, files):
        with zipfile.ZipFile(self.scratch / "upload.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return self.scratch / "upload.zip"

    def marks(self):
        return {
            row["SIS Login ID"]: row for row in csv.DictReader(self.run("marks", "--website").splitlines())
        }


@pytest.fixture
def teacher(tmp_path, capsys):
    return Instructor(tmp_path, capsys)


def test_from_a_canvas_zip_to_marks_that_survive_regrading_and_a_backup(teacher):
    right = {"total": "total = <k> * x.sum()", "doubled": "from mine import twice as doubled"}
    adas = teacher.notebook("ada", **right, in_words="Because <script>alert(1)</script>")
    files = {
        "lovelaceada_11_901_my answers (1).ipynb": adas,
        "lovelaceada_11_902_mine-1.py": "def twice(v): return 2 * v",
        "bob_LATE_12_903_quiz-bob.ipynb": adas,
        "nanducy_13_904_quiz-cy.pdf": "%PDF",
        "stranger_99_905_notes.ipynb": "{}",
    }
    with pytest.raises(SystemExit, match="Put each of those"):
        teacher.run("grade", "quiz", teacher.upload(files))
    said = teacher.capsys.readouterr().out
    assert "ada: 5 of 6, and 1 to mark by hand" in said and "bob: 0 of 6" in said
    assert "made for ada" in said and "Canvas says that it was late" in said
    assert "only quiz-cy.pdf" in said and "stranger_99: neither" in said
    assert "No module named &#39;mine&#39;" in (teacher.folder / "feedback/quiz/quiz-bob.html").read_text()
    assert teacher.marks()["ada"]["quiz"] == ""

    teacher.run("change", "quiz", "ada", "in-words", 0.5, "--comment", "Say <b>more</b>.")
    teacher.run("change", "quiz", "bob", "in-words", 0)
    teacher.run("grade", "quiz", "--student", "ada")
    page = (teacher.folder / "feedback/quiz/quiz-ada.html").read_text()
    assert "5.5 of 6" in page and "In words" in page and "Say &lt;b&gt;more" in page
    assert "<script" not in page and "secret" not in page
    before = teacher.marks()
    assert [before[name]["quiz"] for name in ("ada", "bob", "cy", "di")] == ["5.5", "0", "0", "0"]
    assert (before["bob"]["Student"], before["bob"]["SIS User ID"]) == ("'=1+1, Bob", "008")
    assert "Current Score" not in before["ada"]

    teacher.run("backup", teacher.scratch / "backup.zip")
    with pytest.raises(SystemExit, match="nothing is overwritten"):
        teacher.run("restore", teacher.scratch / "backup.zip")
    blank = teacher.notebook("ada")
    shutil.rmtree(teacher.folder)
    teacher.run("restore", teacher.scratch / "backup.zip")
    assert teacher.marks() == before and teacher.notebook("ada") == blank

    (teacher.scratch / "quiz.py").write_text(QUIZ[: QUIZ.index("written(")].replace("size=5", "size=7"))
    teacher.run("release", teacher.scratch / "quiz.py")
    assert "ada: 5 of 5" in teacher.run("grade", "quiz", "--student", "ada")


def test_a_copy_has_neither_the_seed_nor_a_solution(teacher, tmp_path_factory, capsys):
    text = teacher.notebook("ada")
    assert not any(
        secret in text for secret in (Course(teacher.folder).stored["seed"], "secret", "y + y", "No k")
    )
    other_course = Instructor(tmp_path_factory.mktemp("other"), capsys)
    data = [
        each.quiz.work(name).read("version")["data"]["x"]
        for each in (teacher, other_course)
        for name in ("ada", "bob")
    ]
    assert len(set(data)) == 4


def test_the_sandbox_hides_the_course_and_the_network_and_survives_a_bad_cell(teacher, monkeypatch):
    monkeypatch.setattr("hub.homework.sandbox.MAX_SECONDS", 1)
    sandbox = Sandbox(sandbox_command(teacher.folder))
    hidden = [str(teacher.folder), str(CLONE / "hub/problem-sets"), "/course/hub"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        sandbox.run(f"import os, socket\nseen = list(filter(os.path.exists, {hidden}))")
        sandbox.run(f"reached = socket.socket().connect_ex({listener.getsockname()}) == 0")
        assert "ran for over" in sandbox.run("while True: pass")[0]
        assert "MemoryError" in sandbox.run("b'x' * 3 * 10**9")[0]
        assert (sandbox.ask("get", "seen"), sandbox.ask("get", "reached")) == ([], False)
    sandbox.close()


def test_a_sandbox_that_cannot_start_gives_no_marks():
    with pytest.raises(HubError, match="nothing was marked"):
        Sandbox(["/bin/false"]).run("1")


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("Ada Lovelace_21_assignsubmission_file_/x.ipynb", "ada"),
        ("Course-Quiz/Bob Jones_23_assignsubmission_file/x.ipynb", "bob2"),
        ("Bob Jones_22_assignsubmission_file_x.ipynb", "bob"),
        ("Ada Lovelace_77_assignsubmission_file_/x.ipynb", "ada"),
        ("week 1/bob/work/x.ipynb", "bob"),
        ("bob/hw_3_2030_final.ipynb", "bob"),
        ("bob/Ada Lovelace_21_assignsubmission_file_x.ipynb", "bob"),
        ("Ada Lovelace_21_assignsubmission_file_/bob/x.ipynb", "ada"),
        ("Bob.ipynb", "bob"),
        ("../../renamed.ipynb.txt", "bob2"),
    ],
)
def test_the_sender_is_the_websites_and_otherwise_the_notebooks(tmp_path, capsys, path, student):
    teacher = Instructor(tmp_path, capsys, MOODLE)
    upload = teacher.upload({path: teacher.notebook("bob2"), "__MACOSX/._x.ipynb": "junk"})
    assert uploads.take_in(teacher.quiz, upload) == []
    assert [work.student for work in teacher.quiz.everyone() if work.counting()] == [student]


@pytest.mark.parametrize("folder", ["{}", "from {}"])
def test_files_of_one_name_in_different_folders_are_all_kept(teacher, folder):
    files = {
        f"{folder.format(name)}/hw_3_2030_final.ipynb": teacher.notebook(name) for name in ("ada", "bob")
    }
    assert uploads.take_in(teacher.quiz, teacher.upload(files)) == []
    for name in ("ada", "bob"):
        work = teacher.quiz.work(name)
        assert list(work.files(work.counting().id).values()) == [teacher.notebook(name).encode()]


def test_a_file_that_would_hide_another_is_reported(teacher):
    ada = teacher.notebook("ada")
    upload = teacher.upload({"a/ada/x.ipynb": ada, "b/ada/x.ipynb": ada})
    assert len(uploads.take_in(teacher.quiz, upload)) == 2
    uploads.take_in(teacher.quiz, teacher.upload({"ada_11_1_x.ipynb": ada, "ada_11_2_x.ipynb": ada}))
    assert "Two files are called x.ipynb" in " ".join(Sheet(teacher.quiz.work("ada")).notes())


def test_a_comment_keeps_the_mark_and_a_mark_keeps_the_comment(teacher):
    def after(*words):
        teacher.run("change", "quiz", "ada", "total", *words)
        change = Sheet(teacher.quiz.work("ada")).lines[0].change
        return change.get("points"), change.get("comment")

    assert after(3) == (3, "")
    assert after("--comment", "Good.") == (3, "Good.")
    assert after(0) == (0, "Good.")
    assert after("--comment", "") == (0, "")
    assert after() == (None, None)


def test_nobody_has_a_0_before_the_set_is_marked(teacher):
    assert [row["score"] for row in csv.DictReader(teacher.run("marks").splitlines())] == [""] * 4


def test_two_unknown_senders_of_one_copy_are_both_reported(teacher):
    upload = teacher.upload(dict.fromkeys(["one.ipynb", "two.ipynb"], teacher.notebook("ada")))
    assert len(uploads.take_in(teacher.quiz, upload)) == 2
    assert teacher.quiz.work("ada").submissions() == []


def test_the_notebook_with_answers_is_taken_and_the_rest_are_named(teacher):
    done, blank = teacher.notebook("ada", total="total = 1"), teacher.notebook("ada")
    files = {"quiz.ipynb": blank, "quiz-Copy1.ipynb": done, "cut.ipynb": done[:500]}
    receive(
        work := teacher.quiz.work("ada"), Submission(stamp(), "x"), {k: v.encode() for k, v in files.items()}
    )
    assert work.counting().notebook == "quiz-Copy1.ipynb"
    assert "cut.ipynb is damaged" in " ".join(Sheet(work).notes())


def test_deadlines_and_extensions_are_remembered(teacher):
    def day(number):
        return datetime(2030, 3, number, tzinfo=UTC)

    files = {"quiz.ipynb": teacher.notebook("ada").encode()}
    for number in (1, 3, 5):
        receive(teacher.quiz.work("ada"), Submission(stamp(day(number)), f"day {number}"), files)
    receive(
        teacher.quiz.work("ada"), Submission(stamp(day(9)), "day 1"), files
    )  # as after copying the exchange
    teacher.quiz.set_due(day(2))
    assert teacher.quiz.work("ada").counting().origin == "day 1"
    assert " ".join(Sheet(teacher.quiz.work("ada")).notes()).count("It is late") == 2
    teacher.quiz.set_due(day(4), "ada")
    assert teacher.quiz.work("ada").counting().origin == "day 3"
    with pytest.raises(HubError, match="after the deadline"):
        teacher.quiz.set_due(day(1), "bob")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["change", "quiz", "ada", "total", "4"], "from 0 to 3"),
        (["change", "quiz", "ada", "total", "nan"], "from 0 to 3"),
        (["change", "quiz", "ada", "totl", "1"], "It has total"),
        (["change", "quiz", "../ada", "total", "1"], "no student"),
        (["grade", "exam"], "not been released"),
        (["grade", "quiz", "nowhere.zip"], "not a folder"),
        (["release", "homework-99"], "homework-01"),
    ],
)
def test_a_wrong_command_names_its_cause(teacher, words, message):
    with pytest.raises(SystemExit, match=message):
        teacher.run(*words)


def test_a_set_that_fails_for_one_student_changes_nothing(teacher):
    before = teacher.notebook("ada")
    (teacher.scratch / "quiz.py").write_text(QUIZ.replace("k * x.sum()", "x[9]").replace("k is", "Now"))
    with pytest.raises(SystemExit, match=r"line 10, fails in total for ada\. IndexError"):
        teacher.run("release", teacher.scratch / "quiz.py")
    assert teacher.notebook("ada") == before and teacher.quiz.source.read_text() == QUIZ


def test_a_file_from_a_later_release_is_refused(teacher):
    (teacher.folder / "course.json").write_text(json.dumps({"version": 2}))
    with pytest.raises(SystemExit, match="later release"):
        teacher.run("marks")


def test_text_stays_text_in_a_csv():
    (row,) = csv.reader(as_csv([["=A1", "+1", " -2", "@x", 'a,"b"', "007", -1.5]]).splitlines())
    assert row == ["'=A1", "'+1", "' -2", "'@x", 'a,"b"', "007", "-1.5"]
