import pickle
import re

import pytest

from tests.lessons.lesson import LESSONS


def pytest_generate_tests(metafunc):
    """A test that asks for `lesson` gets each in turn or, in a file named test_NN_*.py, lesson NN."""
    if "lesson" in metafunc.fixturenames:
        own = re.match(r"test_(\d\d)_", metafunc.definition.path.name)
        chosen = [lesson for lesson in LESSONS if not own or lesson.number == own[1]]
        assert chosen or not own, f"There is no notebook for {metafunc.definition.path.name}."
        # One group a lesson keeps its tests in one process, where its two runs are remembered.
        cases = [
            pytest.param(each, id=each.number, marks=pytest.mark.xdist_group(each.path.stem))
            for each in chosen
        ]
        metafunc.parametrize("lesson", cases)


class Variables:
    def __init__(self, pickles):
        self.pickles = pickles

    def __getitem__(self, name):
        assert name in self.pickles, f"{name} is not among the notebook's values: {sorted(self.pickles)}"
        return pickle.loads(self.pickles[name])


@pytest.fixture
def variables(lesson):
    """The notebook's values at the end of the unsolved run, as in variables["b"]."""
    return Variables(lesson.unsolved.pickles)
