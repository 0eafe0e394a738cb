"""What holds for every exercise of the course. `-k 04` picks one lesson."""

import pytest

from helpers.exercises.auditing import faults
from helpers.exercises.catalogue import course, exercises_of, find


@pytest.fixture(params=course(), ids=lambda name: f"{course()[name][-2:]}-{name}")
def exercise(request):
    return find(request.param)


def test_the_solution_passes_and_each_wrong_answer_gets_its_diagnosis(exercise):
    assert list(faults(exercise)) == []
    verdict = exercise.judge(exercise.as_answer(exercise.solution), 0)
    assert verdict.passed
    assert "**tested**" not in verdict.message, "The course's own derivations must be proved."


def test_it_is_ready_for_a_student(exercise):
    assert exercise.judge(...).title == "not attempted yet"
    assert exercise.hints, "Give at least one hint."
    for neighbour in exercises_of(exercise.module):
        assert neighbour.name in course(), f"Define {neighbour.name} at the margin, with its name first."
