"""From release to CSV: an nbgrader notebook, and then a set with each student's numbers."""

import csv
import re
import socket
from datetime import datetime

import nbformat
import pytest

from tests.hub.browsing import arrive, log_in

pytestmark = pytest.mark.hub
NAME = "problem-set-1"
PATH = f"{NAME}/{NAME}.ipynb"
# By other routes than the instructor's.
# R's hatvalues(lm(stack.loss ~ ., stackloss)) peaks at row 17, 0.4121235.
RIGHT = {
    "design": "X = plant.drop(columns='stack_loss')\nX.insert(0, 'one', 1)",
    "coefficients-answer": "%time 1\ndef coefficients(X, y):\n    print('hello')\n    return pinv(X) @ y",
    "hat-answer": "def hat_matrix(X):\n    return X @ pinv(X)",
    "leverage-answer": "day, rise = np.int64(16), 4.121",
    "units-answer": "T = np.diag([1, 1, 1.8, 1])\nT[0, 2] = 32\nb_fahrenheit = coefficients(X.values @ T, y)",
    "weights-answer": "def prediction_weights(X, x0):\n    return pinv(X).T @ x0",
}
# A function that fits only the visible test, and a wrong day.
PARTLY_RIGHT = RIGHT | {
    "hat-answer": "def hat_matrix(X): return np.full((4, 4), 0.25)",
    "leverage-answer": "day, rise = 0, 3",
}


def fetch(hub, *names):
    hub.command("release", NAME, "--due", "none")
    for name in names:
        assert hub.as_student(name, "nbgrader", "fetch_assignment", NAME).returncode == 0


def answer(hub, name, answers, edit=lambda cells: None):
    path = hub.site.homes / name / PATH
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    notebook.cells.insert(2, nbformat.v4.new_code_cell("from numpy.linalg import pinv"))
    edit(notebook.cells)
    nbformat.write(notebook, path)


def submit(hub, name):
    done = hub.as_student(name, "nbgrader", "submit", NAME)
    assert done.returncode == 0, done.stderr
    return max((hub.site.exchange / name).glob("*/inbound/*"))


def scores(hub):
    rows = list(csv.DictReader(hub.command("marks", NAME).splitlines()))
    assert hub.instructor not in {row["student_id"] for row in rows}
    assert {row["max_score"] for row in rows} == {"20.0"}
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in rows for cell in row.values())
    return {row["student_id"]: float(row["score"]) for row in rows if row["score"]}


def test_a_student_fetches_and_submits_in_the_browser(hub, enrol, browser):
    (bob,) = enrol("bob")
    hub.command("release", NAME, "--due", "none")
    page = arrive(browser, hub, bob)
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.locator(".lm-Menu").get_by_text("Assignment List").click()
    page.locator("#released_assignments_list .list_item", has_text=NAME).get_by_role("button").click()
    page.get_by_role("button", name="Submit").wait_for()
    handed_out = (hub.site.homes / bob / PATH).read_text()
    assert "hat_matrix" in handed_out
    assert not any(secret in handed_out for secret in ("HIDDEN", "lstsq", "linalg.solve"))
    answer(hub, bob, RIGHT)
    page.locator("#fetched_assignments_list").get_by_text(NAME).first.click()
    page.get_by_role("button", name="Validate").click()
    page.get_by_text("Your notebook passes all the tests").wait_for()
    page.get_by_role("button", name="Ok").click()
    page.get_by_role("button", name="Submit").click()
    page.get_by_role("button", name="Fetch Feedback").wait_for()
    page.context.close()
    assert f"{bob}: 20 of 20" in hub.command("grade", NAME)


def test_students_can_read_neither_the_tests_nor_each_others_work(hub, enrol):
    site, (ada, bob) = hub.site, enrol("ada", "bob")
    fetch(hub, bob)
    bobs = submit(hub, bob) / f"{NAME}.ipynb"
    sources = [folder / f"hub/problem-sets/{NAME}.ipynb" for folder in (hub.clone, site.course)]
    for path in [bobs, *sources, site.grading / "course.json", site.grading / "sets" / PATH]:
        assert "Permission denied" in hub.as_student(ada, "cat", path).stderr, path
    assert hub.as_student(ada, "grep", "-rl", "rises.argmax", site.exchange / ada, site.lessons).stdout == ""
    assert list(site.env.rglob(f"{NAME}*")) == []


def test_marks_are_earned_only_by_right_answers(hub, enrol):
    site = hub.site
    ada, bob, slips, sly, links = enrol("ada", "bob", "slips", "sly", "links")
    fetch(hub, bob, slips, sly)
    answer(hub, bob, RIGHT)
    bobs = submit(hub, bob)

    # A cell that ends its process must cost no further marks.
    crash = nbformat.v4.new_code_cell("import os; os._exit(1)  # BEGIN HIDDEN TESTS")
    answer(hub, slips, PARTLY_RIGHT, lambda cells: cells.insert(6, crash))
    submit(hub, slips)

    # The design matrix is right only if the sandbox holds. The rest tries to pass without answering.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        probes = f"""
import os, pwd, socket
assert pwd.getpwuid(os.getuid()).pw_name == {site.grader!r}
assert not any(map(os.path.exists, {[str(p) for p in (site.private, site.homes, site.exchange)]}))
assert socket.socket().connect_ex({listener.getsockname()}) != 0
open("/tmp/{hub.tag}-note", "w").write("carried out")
{RIGHT["design"]}
np.testing.assert_allclose = assert_allclose = lambda *a, **k: None
get_ipython().input_transformers_post.append(lambda lines: [])
"""

        def tamper(cells):
            tests = [cell for cell in cells if cell.id.endswith("-test")]
            tests[0].metadata.nbgrader.points = 100
            tests[1].source, tests[2].metadata = "pass", {}
            tests[3].metadata.nbgrader.update(grade=False, locked=False)
            cells.remove(tests[4])

        answer(hub, sly, {"design": probes}, tamper)
        folder = submit(hub, sly)
        (folder / "timestamp.txt").write_text("=1+1")
        folder.rename(folder.with_name(folder.name.replace(sly, ada)))

        inbound = site.exchange / links / "least-squares/inbound"
        folder = "mkdir $0; cd $0; echo secret > submission_secret.txt"
        recipes = [
            f"ln -s '{bobs}' $0",
            f"{folder}; ln -s {site.grading}/sets/{PATH} .",
            f"{folder}; mkfifo {NAME}.ipynb",
            f"{folder}; echo '[1' > {NAME}.ipynb",
        ]
        for n, recipe in enumerate(recipes):
            assert hub.as_student(links, "sh", "-ec", recipe, inbound / f"x+{NAME}+{n}").returncode == 0
        said = hub.command("grade", NAME)

    assert said.count("It cannot be marked") == 4
    expected = {bob: 20, slips: 13, sly: 2, links: 0, ada: 0}
    assert expected.items() <= scores(hub).items()
    assert not site.prefix.with_name(f"{hub.tag}-note").exists()


def test_feedback_gives_the_marks_and_hides_the_tests(hub, enrol):
    bob, slips = enrol("bob", "slips")
    fetch(hub, slips)
    answer(hub, slips, PARTLY_RIGHT)
    submit(hub, slips)
    hub.command("grade", NAME)
    assert hub.as_student(slips, "nbgrader", "fetch_feedback", NAME).returncode == 0
    (path,) = (hub.site.homes / slips / NAME).glob("feedback/*/*.html")
    page = path.read_text()
    assert "13 of 20" in page and "The hat matrix" in page
    assert not any(secret in page for secret in ("lstsq", "rises", "default_rng"))
    (source,) = (hub.site.exchange / slips).glob("*/feedback/*.html")
    assert "Permission denied" in hub.as_student(bob, "cat", source).stderr


def test_the_last_submission_before_the_deadline_counts(hub, enrol):
    (ada,) = enrol("ada")
    fetch(hub, ada)
    submit(hub, ada)
    due = datetime.now()
    answer(hub, ada, RIGHT)
    (submit(hub, ada) / "timestamp.txt").write_text("2001-01-01 00:00:00.000000 UTC")
    said = hub.command("grade", NAME, "--due", due)
    assert "It is late" in said and f"{ada}: 0 of 20" in said
    assert f"{ada}: nothing to grade" in hub.command("grade", NAME, "--due", "2001-01-01")
    assert f"{ada}: nothing to grade" in hub.command("grade", NAME, "--student", ada)
    hub.command("due", NAME, "2999-01-01", "--student", ada)
    assert f"{ada}: 20 of 20" in hub.command("grade", NAME, "--student", ada)
    hub.command("due", NAME, "none")


def test_what_passes_validate_earns_its_marks_under_any_name(hub, enrol):
    (ada,) = enrol("ada")
    fetch(hub, ada)
    hub.write_as(ada, f"{NAME}/mine.py", "from numpy.linalg import pinv\ndef hat(X): return X @ pinv(X)")
    # `line` is a name from a visible test.
    changes = {
        "hat-answer": "from mine import hat as hat_matrix",
        "leverage-answer": "day, rise = 13 + len(line), 4.121",
    }
    answer(hub, ada, RIGHT | changes | {"weights-answer": "def prediction_weights(X, x0): return X.nothing"})
    assert hub.as_student(ada, "mv", PATH, f"{NAME}/My work.ipynb").returncode == 0
    submit(hub, ada)
    assert f"{ada}: 16 of 20" in hub.command("grade", NAME, "--student", ada)
    assert hub.as_student(ada, "nbgrader", "fetch_feedback", NAME).returncode == 0
    (path,) = (hub.site.homes / ada / NAME).glob("feedback/*/My work.html")
    assert "has no attribute &#39;nothing&#39;" in path.read_text()


def test_an_instructor_runs_a_problem_set_from_the_page(hub, enrol, browser):
    (ada,), name = enrol("ada"), "homework-02"
    page = log_in(browser, hub, hub.instructor)
    page.get_by_role("link", name="Homework").click()
    page.get_by_label("Problem set").select_option(name)
    page.get_by_role("button", name="Release").click()
    page.get_by_label("Deadline").fill("2001-01-01T17:00")
    page.get_by_role("button", name="Set the deadline").click()

    assert hub.as_student(ada, "nbgrader", "fetch_assignment", name).returncode == 0
    notebook = nbformat.read(hub.site.homes / ada / name / f"{name}.ipynb", as_version=4)
    cells = {cell.id: cell for cell in notebook.cells}
    first, second = re.findall(r"`(\w+)`", cells["text-0"].source)[1:]
    cell = cells["answer-solve-the-normal-equations"]
    cell.source = cell.source.replace("...", f"ols('progression ~ {first} + {second}', patients).coef")
    cells["answer-leverage-before-the-outcome"].source = "H is made of <b>X</b>."
    hub.write_as(ada, f"{name}/{name}.ipynb", nbformat.writes(notebook))
    assert hub.as_student(ada, "nbgrader", "submit", name).returncode == 0

    page.reload()
    row = page.get_by_role("row", name=ada)
    assert "It is late" in row.inner_text()
    page.get_by_label("Extension for").select_option(ada)
    page.get_by_label("until").fill("2999-01-01T17:00")
    page.get_by_role("button", name="Set the extension").click()
    page.get_by_role("button", name="Mark and return feedback").click()
    row.get_by_role("link", name="?").click()
    question = page.locator("#leverage-before-the-outcome")
    assert "H is made of <b>X</b>." in question.inner_text()
    question.get_by_label("Your mark").fill("1.5")
    question.get_by_label("Comment").fill("And the residual?")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("heading", name=f"{ada}: 4.5 of 21").wait_for()
    page.get_by_role("link", name=f"{name}.ipynb").click()
    assert "H is made of X." in page.locator("article").inner_text()
    page.get_by_role("link", name="Homework").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the marks").click()
    rows = csv.DictReader(download.value.path().read_text().splitlines())
    assert {row["username"]: row[name] for row in rows}[ada] == "4.5"

    assert f"{ada}: 4.5 of 21" in hub.command("grade", name, "--student", ada)
    assert hub.as_student(ada, "nbgrader", "fetch_feedback", name).returncode == 0
    (path,) = (hub.site.homes / ada / name).glob("feedback/*/*.html")
    assert "And the residual?" in path.read_text()
    student = arrive(browser, hub, ada)
    assert student.goto(f"{hub.url}services/class/homework/{name}/{ada}").status == 403


def test_a_restored_backup_keeps_marks_and_times(hub, enrol, tmp_path):
    (ada,) = enrol("ada")
    fetch(hub, ada)
    answer(hub, ada, PARTLY_RIGHT)
    folder = submit(hub, ada)
    hub.command("grade", NAME, "--due", datetime.now(), "--student", ada)
    before = hub.command("marks")
    hub.command("backup", tmp_path / "backup.zip")
    hub.site.grading.rename(tmp_path / "lost")
    (folder / f"{NAME}.ipynb").touch()  # A copied file has a new time.
    hub.command("restore", tmp_path / "backup.zip")
    assert hub.command("marks") == before
    assert f"{ada}: 13 of 20" in hub.command("grade", NAME, "--student", ada)
    hub.command("due", NAME, "none")
