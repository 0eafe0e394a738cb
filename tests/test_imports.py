"""Imports run one way, and the heavy libraries wait until they are needed."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "helpers"
SHARED = {"errors", "pages", "wording"}
MAY_IMPORT = {
    "regression": set(),
    "symbolic": set(),
    "data": set(),
    "course": set(),
    "figures": {"regression"},
    "exercises": {"regression", "symbolic", "data"},
    "workbench": {"regression", "data", "figures"},
}


@pytest.mark.parametrize("part", sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py")))
def test_imports_run_one_way(part):
    source = "\n".join(path.read_text(encoding="utf-8") for path in (PACKAGE / part).glob("*.py"))
    used = set(re.findall(r"^\s*(?:from|import) helpers\.(\w+)", source, re.MULTILINE))
    assert used - {part, *SHARED} <= MAY_IMPORT[part]


def test_fitting_and_plotting_arrays_loads_no_heavy_library():
    code = """
import sys
from helpers import check, explore, load, ols, plots, read_table
plots.line(ols([[1, 1], [1, 2], [1, 4]], [1, 3, 2]))
print(*{"sympy", "pandas", "formulaic", "matplotlib", "scipy.stats"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
