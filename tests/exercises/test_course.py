"""What holds for every exercise of the course. `-k 04` picks one lesson."""

import numpy as np
import pytest

from helpers.exercises.catalogue import course, exercises_of, find
from helpers.exercises.numeric import Function, Numeric

SEEDS = range(5)


@pytest.fixture(params=course(), ids=lambda name: f"{course()[name][-2:]}-{name}")
def exercise(request):
    return find(request.param)


def test_the_solution_passes(exercise):
    for seed in SEEDS:
        feedback = exercise.judge(exercise.as_answer(exercise.solution), seed)
        assert feedback.passed, feedback
        assert "**tested**" not in feedback.message, "The course's own derivations must be proved."


def test_the_blank_is_not_attempted(exercise):
    assert exercise.judge(...).title == "not attempted yet"


def test_each_wrong_answer_fails_with_its_own_diagnosis(exercise):
    for mistake, diagnosis in exercise.wrong:
        for seed in SEEDS:
            feedback = exercise.judge(exercise.as_answer(mistake), seed)
            assert feedback.title == "not yet", f"This wrong answer is not refused: {diagnosis}"
            assert feedback.message.startswith(diagnosis), f"Expected: {diagnosis}\nBut got: {feedback}"


def test_it_is_ready_for_a_student(exercise):
    assert exercise.hints, "Give at least one hint."
    compile(exercise.source, exercise.name, "exec")
    for neighbour in exercises_of(exercise.module):
        assert neighbour.name in course(), f"Define {neighbour.name} at the margin, with its name first."
    if isinstance(exercise, Numeric) and exercise.atol is None:
        values = (
            exercise.inputs(np.random.default_rng(0)) if isinstance(exercise, Function) else exercise.values
        )
        expected = exercise.expected(values)
        for part in expected if isinstance(expected, tuple) else [expected]:
            size = abs(np.asarray(part, dtype=float)).max()
            assert not 0 < size < 1e-8, "Tiny answer: set atol=1e-8 if it is a zero, or atol=0 if it is not."
