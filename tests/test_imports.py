"""Imports run one way, and the heavy libraries wait until they are needed."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "helpers"
SHARED = {"errors", "pages", "running_cell", "stepping", "wording"}
MAY_IMPORT = {
    "regression": set(),
    "symbolic": set(),
    "data": set(),
    "course": set(),
    "figures": {"regression"},
    "exercises": {"regression", "symbolic", "data", "course"},
    "workbench": {"regression", "data", "figures"},
}


@pytest.mark.parametrize("part", sorted(path.parent.name for path in PACKAGE.glob("*/__init__.py")))
def test_imports_run_one_way(part):
    source = "\n".join(path.read_text(encoding="utf-8") for path in (PACKAGE / part).glob("*.py"))
    used = set(re.findall(r"^\s*(?:from|import) helpers\.(\w+)", source, re.MULTILINE))
    assert used - {part, *SHARED} <= MAY_IMPORT[part]


def imported(node):
    """The dotted names that code imports, even inside a function, but not those that only annotate it."""
    if isinstance(node, ast.ImportFrom):
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
        yield node.module
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from imported(child)


def test_no_module_needs_one_that_needs_it():
    paths = {".".join(p.relative_to(PACKAGE.parent).with_suffix("").parts): p for p in PACKAGE.rglob("*.py")}
    needs = {name: set(imported(ast.parse(path.read_bytes()))) & paths.keys() for name, path in paths.items()}
    assert "helpers.figures.widget" in needs["helpers.figures.composition"]
    assert set(TopologicalSorter(needs).static_order()) == paths.keys()  # A cycle raises, and names itself.


def test_fitting_and_plotting_arrays_loads_no_heavy_library():
    code = """
import sys
from helpers import check, explore, load, ols, plots, read_table
plots.line(ols([[1, 1], [1, 2], [1, 4]], [1, 3, 2]))
print(*{"sympy", "pandas", "formulaic", "matplotlib", "scipy.stats"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
