"""Notebooks as students really leave them."""

import re

import nbformat
import pytest
import statsmodels.formula.api as smf
from nbformat.v4 import new_code_cell, new_markdown_cell

from hub.homework.problem_set import FOLDER, ProblemSet
from hub.homework.submissions import cells_of

B, RISES, PROOF = "solve-the-normal-equations", "a-slip-in-one-record", "stretching-two-ways"
FUNCTION, WORDS = "rows-with-a-say", "leverage-before-the-outcome"


@pytest.fixture(scope="module")
def copy():
    problem_set = ProblemSet(FOLDER / "homework-02.py")
    return problem_set.copy(problem_set.draw("seed", "ada"))


@pytest.fixture(scope="module")
def values(copy):
    return copy.shared | {k: v for each in copy.version["questions"].values() for k, v in each.items()}


@pytest.fixture(scope="module")
def formula(values):
    return f"progression ~ {values['first']} + {values['second']}"


def test_statsmodels_numbers_typed_to_four_digits_earn_the_marks_without_any_metadata(
    copy, values, formula, mark
):
    patients = values["patients"]
    fit, slipped = smf.ols(formula, patients).fit(), patients.copy()
    slipped.loc[values["row"], "progression"] += values["slip"]
    rises = (smf.ols(formula, slipped).fit().fittedvalues - fit.fittedvalues)[
        [values["row"], values["other"]]
    ]
    typed = [f"[{', '.join(f'{each:.4g}' for each in numbers)}]" for numbers in (fit.params, rises)]
    notebook = copy.notebook({B: f"b = {typed[0]}", RISES: f"rises = {typed[1]}", WORDS: "My words."})
    for number, cell in enumerate(notebook.cells):
        cell.id, cell.metadata = f"new-{number}", {}
    notebook.cells = cells_of(nbformat.writes(notebook).encode())
    marks = mark(copy, notebook).marks
    assert (marks[B].points, marks[RISES].points) == (3, 3)
    assert (marks[WORDS].points, marks[WORDS].answer) == (None, "My words.")


def test_an_answer_is_what_was_recorded_whatever_happens_later(copy, formula, mark):
    notebook = copy.notebook({B: f"%matplotlib inline\nb = ols({formula!r}, patients).coef"})
    notebook.cells += [
        new_code_cell("b[:] = 0"),
        new_code_cell(f'record("{B}", ...)'),
        new_code_cell("1 / 0"),
    ]
    marked = mark(copy, notebook)
    assert marked.marks[B].points == 3
    assert "ZeroDivisionError" in marked.errors[-1]


def test_a_deleted_set_up_and_a_deleted_record_cost_nothing(copy, formula, mark):
    notebook = copy.notebook()
    notebook.cells = [new_code_cell(f"b = ols({formula!r}, patients).coef"), new_markdown_cell("Some words")]
    marks = mark(copy, notebook).marks
    assert marks[B].points == 3
    assert marks[WORDS].points is None and all(marks[name].look for name in (RISES, PROOF, WORDS))


def test_the_students_own_error_is_shown_with_its_line(copy, mark):
    answers = {B: "b = patients.weight", FUNCTION: "def excess_leverage(X):\n    return X @ X"}
    marks = mark(copy, copy.notebook(answers)).marks
    assert re.match(r"line 1: b = patients.weight\nAttributeError", marks[B].error)
    assert re.match(r"line 2: return X @ X\nValueError", marks[FUNCTION].error)


@pytest.mark.parametrize(
    "answer", ["'text'", "{1: 2}", "[[1], [2, 3]]", "np.nan", "print", "ols", "patients", "1j"]
)
def test_an_odd_answer_gets_0_and_a_reason(copy, mark, answer):
    marks = mark(
        copy, copy.notebook({B: f"b = {answer}", FUNCTION: f"excess_leverage = lambda X: {answer}"})
    ).marks
    assert all(marks[name].points == 0 and marks[name].message for name in (B, FUNCTION))


def test_part_of_a_proof_earns_what_the_notebook_says(copy, mark, processes):
    question = next(each for each in copy.set.questions if each.name == PROOF)
    *start, last = question.solved(copy.values(question)).splitlines()
    earned = []
    for ending in (last, "= H", "= ((", ""):
        text = "\n".join([*start, ending])
        earned.append(mark(copy, copy.notebook({PROOF: text})).marks[PROOF].points)
        processes[0].run(f"shown = get_ipython().run_cell_magic('proof', {PROOF!r}, {text!r}).data")
        assert f"earns {earned[-1]:g} of 4" in processes[0].ask("get", "shown")
    assert earned[0] == 4 and 0 < earned[1] == earned[2] == earned[3] < 4


def test_a_proof_cannot_assume_its_claim(copy, mark):
    terms = copy.forms[PROOF]["terms"]
    claim = terms.rpartition("claim ")[2]
    for text in (f"{terms}\n{claim}", f"{terms}\ngiven {claim}\n{claim}", f"using {claim}\n{terms}\n{claim}"):
        assert mark(copy, copy.notebook({PROOF: text})).marks[PROOF].points == 0
