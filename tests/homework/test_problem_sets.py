"""Every problem set in the folder: a right notebook gets full marks, an empty one none, a copied one none."""

import inspect
from functools import cache
from math import prod

import nbformat
import pytest

from hub.homework.faults import find_faults
from hub.homework.literals import literal
from hub.homework.model_answers import model_answer
from hub.homework.problem_set import FOLDER, ProblemSet
from hub.homework.questions import Choice, Function, Number, Proof, Question, call_with

SEED = "a seed for the tests"
pytestmark = pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.py")))


@cache
def copy_of(name, student="ada"):
    problem_set = ProblemSet(FOLDER / f"{name}.py") if student == "ada" else copy_of(name).set
    return problem_set.copy(problem_set.draw(SEED, student))


def varied(problem_set, question):
    """The options of each value that is only in the question's words, and on which the answer depends."""
    options = problem_set.module.get("vary", {}) | dict(question.vary)
    if isinstance(question, Proof):
        return {name: each for name, each in options.items() if name in question.vary}
    return {
        name: each
        for name, each in options.items()
        if name in inspect.signature(question.solution).parameters
    }


def classmate(name, question):
    """The first one who was asked something else. That most of them were is tested apart."""
    ada = copy_of(name)
    for number in range(40):
        other = copy_of(name, f"classmate{number}")
        mine, theirs = ada.values(question), other.values(question)
        if isinstance(question, Choice):
            if question.right_label(mine) != question.right_label(theirs):
                return other
        elif any(mine[each] != theirs[each] for each in varied(ada.set, question)):
            return other
    raise AssertionError(f"Every student is asked the same in {question.name}.")


def self_marking(copy):
    return [question for question in copy.set.questions if type(question) is not Question]


def typed(copy, question):
    """The right answer as bare numbers."""
    return f"{question.variable} = {literal(call_with(question.solution, copy.values(question)))}"


def points(marked):
    return {name: mark.points for name, mark in marked.marks.items()}


def test_a_right_notebook_gets_full_marks(name, mark):
    copy = copy_of(name)
    marked = mark(copy, copy.notebook({q.name: model_answer(copy, q) for q in copy.set.questions}))
    by_hand = dict.fromkeys(question.name for question in copy.set.questions)
    assert points(marked) == by_hand | {q.name: q.points for q in self_marking(copy)}, marked
    assert marked.errors == []


def test_an_empty_notebook_runs_and_gets_none(name, mark):
    copy = copy_of(name)
    nbformat.validate(notebook := copy.notebook())
    marked = mark(copy, notebook)
    assert {(each.points, each.message) for each in marked.marks.values()} == {(0, "Not answered.")}, marked
    assert marked.errors == []


def test_another_students_numbers_get_none(name, mark):
    copy = copy_of(name)
    numbers = [question for question in copy.set.questions if isinstance(question, Number)]
    marked = mark(copy, copy.notebook({q.name: typed(classmate(name, q), q) for q in numbers}))
    assert set(points(marked).values()) == {0}, marked


def test_another_students_code_proofs_and_letters_get_none(name, mark):
    copy, answers = copy_of(name), {}
    for question in self_marking(copy):
        other = classmate(name, question)
        answers[question.name] = model_answer(other, question)
        if isinstance(question, Proof):  # their steps, under one's own claim
            theirs, mine = (each.forms[question.name]["terms"] for each in (other, copy))
            answers[question.name] = answers[question.name].replace(theirs, mine)
    marked = mark(copy, copy.notebook(answers))
    assert set(points(marked).values()) == {0}, points(marked)


def test_each_question_has_at_least_eight_versions(name):
    problem_set = copy_of(name).set
    for question in problem_set.questions:
        if isinstance(question, Number | Function | Proof):
            assert prod(map(len, varied(problem_set, question).values())) >= 8, question.name


def test_the_set_has_no_faults(name):
    assert list(find_faults([copy_of(name)])) == []
