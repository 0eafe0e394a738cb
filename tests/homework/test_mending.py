"""A set that is released again, while students hold the copies that they were first given."""

import json
import shutil

import pytest

from hub.homework.sheets import Sheet
from tests.homework.test_no_hub import QUIZ, Instructor

PROOF = '''
from hub.homework.questions import proof
proof("square", """
    using HH = H
    let A = I + H
    claim AA = I + 3H
    AA = (I + H)(I + H) = I + 2H + HH = I + 3H
    """, points=4, ask="Show it.")
'''
STEPS = "AA = (I + H)(I + H) = I + 2H + HH = I + 3H"
FROM_A_FILE = (
    QUIZ.replace("import function,", "import beside, function,").replace(
        "rng.normal(size=5)", 'read_table(beside("data/sizes.csv"))["size"].to_numpy()'
    )
    + "from helpers import read_table\n"
)


@pytest.fixture
def teacher(tmp_path, capsys):
    return Instructor(tmp_path, capsys)


def release(teacher, text, *options):
    (teacher.scratch / "quiz.py").write_text(text, encoding="utf-8")
    return teacher.run("release", teacher.scratch / "quiz.py", *options)


def points(teacher, files):
    teacher.run("grade", "quiz", teacher.upload({f"{name}.ipynb": text for name, text in files.items()}))
    return {name: [line.points for line in Sheet(teacher.quiz.work(name)).lines] for name in files}


def test_each_student_is_marked_on_the_copy_that_they_hold(teacher):
    release(teacher, QUIZ + PROOF)
    first = teacher.notebook("ada", total="total = <k> * x.sum()", doubled="def doubled(y): return 3 * y")
    first = first.replace('"..."', json.dumps(STEPS))
    blank = teacher.notebook("cy")
    mended = PROOF.replace("using HH = H", "using H² = H").replace("claim AA = I + 3H", "claim AA - I = 3H")
    mended = mended.replace("= I + 3H\n", "= I + 3H\n    AA - I = 3H\n")
    reworded = QUIZ.replace("k * x.sum()", "k * x.mean()").replace("k is", "Now average. k is")
    release(teacher, reworded.replace("Why?", "Why not?").replace("points=2", "points=5") + mended)
    second = teacher.notebook("bob", total="total = <k> * x.sum()")
    second = second.replace('"..."', json.dumps(f"{STEPS}\nAA - I = 3H"))
    marks = points(teacher, {"ada": first, "bob": second, "cy": blank})
    assert marks["ada"] == [None, 0, 0, 4] and marks["cy"] == [0, 0, 0, 0]
    assert marks["bob"] == [0, 0, 0, 4]
    sheet = Sheet(teacher.quiz.work("ada"))
    assert "before your change" in " ".join(sheet.notes()) and sheet.lines[0].mark["asked"].startswith("k is")


@pytest.mark.parametrize(
    ("changes", "options", "expected"),
    [
        ({"A quiz": "A quiz\n\nFirst add 1 to x.", "k * x.sum()": "k * (x + 1).sum()"}, [], [None, 2, 0]),
        ({"def doubled(y)": "def doubled(X, y)"}, [], [3, None, 0]),
        ({"size=5": "size=6"}, ["--afresh"], [None, 2, 0]),
        ({"k * x.sum()": "k * x.mean()", "points=3": "points=4"}, [], [0, 2, 0]),
    ],
)
def test_an_answer_gets_0_only_if_its_question_is_unchanged(teacher, changes, options, expected):
    ada = teacher.notebook("ada", total="total = <k> * x.sum()", doubled="def doubled(y): return 2 * y")
    text = QUIZ
    for old, new in changes.items():
        text = text.replace(old, new)
    release(teacher, text, *options)
    bob = teacher.notebook("bob", total="total = 1e9")
    assert points(teacher, {"ada": ada, "bob": bob}) == {"ada": expected, "bob": [0, 0, 0]}


def test_the_instructor_hears_of_data_that_are_kept_and_of_a_mark_that_is_overtaken(teacher):
    assert points(teacher, {"ada": teacher.notebook("ada", total="total = <k> * x.mean()")})["ada"][0] == 0
    teacher.run("change", "quiz", "ada", "total", 1)
    assert "--afresh" not in release(teacher, QUIZ.replace("k * x.sum()", "k * x.mean()"))
    assert "total: your mark stands, but the mended set would give 3" in teacher.run("grade", "quiz")
    assert "students keep the ones" in release(teacher, QUIZ.replace("size=5", "size=6"))


def test_a_mark_by_hand_keeps_its_share_when_the_points_change(teacher):
    def after(text):
        release(teacher, text)
        return Sheet(teacher.quiz.work("ada")).total

    teacher.run("change", "quiz", "ada", "total", 2)
    assert after(QUIZ.replace("points=3", "points=1.5")) == 1
    assert after(QUIZ.replace('"total"', '"another"')) == 0
    assert after(QUIZ.replace("points=3", "points=6")) == 4


def test_work_that_has_only_marks_by_hand_shows_them(teacher):
    teacher.run("grade", "quiz", teacher.upload({"ada/answers.pdf": "%PDF"}))
    teacher.run("change", "quiz", "ada", "total", 2, "--comment", "From your PDF.")
    page = (teacher.folder / "feedback/quiz/quiz-ada.html").read_text()
    assert "2 of 6" in page and "From your PDF." in page and "has no marks" not in page


def test_a_sets_own_file_is_kept_with_it_and_in_its_backup(teacher):
    (teacher.scratch / "data").mkdir()
    (teacher.scratch / "data/sizes.csv").write_text("size\n1.5\n2\n4\n")
    (teacher.scratch / "quiz.py").write_text(FROM_A_FILE)
    teacher.run("release", teacher.scratch / "quiz.py", "--afresh")
    teacher.run("backup", teacher.scratch / "backup.zip")
    for folder in (teacher.scratch / "data", teacher.folder):
        shutil.rmtree(folder)
    teacher.run("restore", teacher.scratch / "backup.zip")
    assert points(teacher, {"ada": teacher.notebook("ada", total="total = <k> * 7.5")})["ada"][0] == 3


@pytest.mark.parametrize("path", ['"data/sizes.csv"', '__file__ + ".csv"', 'beside("sizes.csv")'])
def test_a_file_that_could_not_be_found_later_is_refused_now(teacher, monkeypatch, path):
    (teacher.scratch / "data").mkdir()
    (teacher.scratch / "data/sizes.csv").write_text("size\n1\n2\n")
    monkeypatch.chdir(teacher.scratch)
    with pytest.raises(SystemExit, match=r"line 5.*\n.*beside\("):
        release(teacher, FROM_A_FILE.replace('beside("data/sizes.csv")', path))


def test_a_set_whose_source_was_stored_beside_its_marks_can_be_marked_and_mended(teacher):
    folder, ada = teacher.quiz.folder, teacher.notebook("ada", total="total = <k> * x.sum()")
    (folder / "source/quiz.py").rename(folder / "quiz.py")
    (folder / "set.json").write_text((folder / "set.json").read_text().replace("source/quiz.py", "quiz.py"))
    assert points(teacher, {"ada": ada})["ada"] == [3, 0, 0]
    release(teacher, QUIZ.replace("Why?", "Why not?"))
    assert points(teacher, {"ada": ada})["ada"] == [3, 0, 0]
