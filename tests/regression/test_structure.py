"""The statistics stay short enough for a student to read, and apart from the numerics."""

import ast
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import pytest

import helpers
from helpers import ols
from helpers.regression import Fit
from helpers.regression.least_squares import Solution

PACKAGE = Path(helpers.__file__).parent
FILES = {path.stem: path.read_text(encoding="utf-8") for path in (PACKAGE / "regression").glob("*.py")}
STATISTICS = ["statistics", "inference", "influence", "sandwich"]
NUMERICS = {"least_squares", "factorization", "precise", "meat"}


def imports(name):
    """The files of this folder that one imports anywhere, even only for annotations."""
    nodes = [node for node in ast.walk(ast.parse(FILES[name])) if isinstance(node, ast.ImportFrom)]
    dotted = [f"{node.module}.{each.name}".split(".") for node in nodes for each in node.names]
    return {parts[2] for parts in dotted if parts[:2] == ["helpers", "regression"]} & FILES.keys()


def test_the_statistics_take_at_most_400_lines():
    assert sum(len(FILES[name].splitlines()) for name in STATISTICS) <= 400


@pytest.mark.parametrize("shape", [(40, 3), (100_000, 3)])
def test_a_standard_error_passes_through_at_most_15_functions(shape):
    rng, called = np.random.default_rng(0), set()
    X = np.column_stack([np.ones(shape[0]), rng.normal(size=shape)])
    y = X.sum(axis=1) + rng.normal(size=len(X))
    before = sys.getprofile()
    sys.setprofile(lambda frame, event, _: called.add(frame.f_code))
    try:
        _ = ols(X, y).se
    finally:
        sys.setprofile(before)
    ours = [code.co_name for code in called if Path(code.co_filename).is_relative_to(PACKAGE)]
    assert {"least_squares", "xtx_inv", "cov", "se"} <= set(ours)
    assert len(ours) <= 15, ours


def test_imports_run_one_way_annotations_included():
    needs = {name: imports(name) for name in FILES}
    assert "formula" in needs["design"]
    assert set(TopologicalSorter(needs).static_order()) == FILES.keys()  # A cycle raises, and names itself.
    assert all(needs[name] <= NUMERICS for name in NUMERICS)


def test_nothing_reaches_into_the_private_fields_of_a_fit_or_its_solution():
    fit = ols(np.ones(3), [1, 2, 4]).robust()
    repr(fit)
    assert not [name for name in vars(fit) if name.startswith("_")]
    private = {name for name in [*dir(Fit), *Solution.__annotations__] if name[0] == "_" != name[-1]}
    assert "_qr" in private
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Attribute) and node.attr in private:
                assert ast.unparse(node.value) == "self", f"{path.name}, line {node.lineno}"
