"""What a student sees after a slip."""

import subprocess
import sys

import pytest

from helpers import DataError, ols, plots
from helpers import symbolic as sym

FIT = ols([[1, 1], [1, 2], [1, 4]], [1, 3, 2])


@pytest.mark.parametrize(
    ("owner", "name", "words"),
    [
        (FIT, "coefs", "Did you mean 'coef'"),
        (FIT, "params", "called 'coef'"),
        (FIT, "summary", "print it"),
        (FIT, "zzz", "press Tab"),
        (plots, "lines", "Did you mean 'line'"),
        (sym, "h", r"Did you mean 'H'\?"),
    ],
)
def test_a_mistyped_attribute_offers_the_right_one(owner, name, words):
    with pytest.raises(AttributeError, match=words):
        getattr(owner, name)


def test_a_formula_without_its_table_is_told_so():
    with pytest.raises(DataError, match="a formula and a table"):
        ols("y ~ x")


def test_a_notebook_shows_the_students_lines_and_the_message_alone():
    cell = "from helpers import load\ndef get(name):\n    return load(name)\nget('tree')"
    code = f"from IPython import InteractiveShell\nInteractiveShell.instance().run_cell({cell!r}, True)"
    *where, message = subprocess.check_output([sys.executable, "-c", code], text=True).strip().splitlines()
    assert where == ["line 4: get('tree')", "line 3: return load(name)"]
    assert "Did you mean 'trees'?" in message
