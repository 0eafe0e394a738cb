"""The bundled sets match their catalogue, their page and the figures that R gives for them."""

import re
import subprocess
import sys

import numpy as np
import pytest

from helpers import load
from helpers.data import about
from helpers.data.bundled import FOLDER, catalogue
from helpers.errors import DataError
from tests.data.data_page import PAGE, current_page


def test_every_file_is_listed():
    assert list(load().index) == sorted(path.stem for path in (FOLDER / "sets").iterdir())


@pytest.mark.parametrize("name", catalogue())
def test_a_set_matches_its_entry(name):
    table, entry = load(name), catalogue()[name]
    columns = list(entry["columns"])
    if name == "tecator":
        columns[-1:] = [f"a{k}" for k in range(1, 101)]
    assert list(table.columns) == columns
    assert all(re.fullmatch(r"[a-z][a-z0-9_]*", word) for word in [name, *columns])
    assert len(table) == entry["rows"]
    assert table.isna().sum().sum() == (19 if name == "penguins" else 0)
    for fact in ("authors", "year", "terms", "package"):
        assert entry[fact] and entry[fact] in about(name)._repr_markdown_()


# From R 4.2.2: coef(lm(dist ~ speed, cars)), and likewise for trees, stackloss and carData's Duncan.
@pytest.mark.parametrize(
    ("name", "response", "predictors", "coefficients"),
    [
        ("cars", "distance", ["speed"], [-17.579095, 3.932409]),
        ("trees", "volume", ["diameter", "height"], [-57.9876589, 4.7081605, 0.3392512]),
        (
            "stackloss",
            "stack_loss",
            ["air_flow", "water_temp", "acid_conc"],
            [-39.9196744, 0.7156402, 1.2952861, -0.1521225],
        ),
        ("duncan", "prestige", ["income", "education"], [-6.0646629, 0.5987328, 0.5458339]),
    ],
)
def test_renamed_columns_give_the_fit_from_r(name, response, predictors, coefficients):
    table = load(name)
    X = np.column_stack([np.ones(len(table)), table[predictors]])
    assert np.linalg.lstsq(X, table[response])[0] == pytest.approx(coefficients, abs=1e-6)


def test_each_load_is_fresh():
    cars = load("cars")
    cars.loc[0, "speed"] = 99
    assert load("cars").loc[0, "speed"] == 4


@pytest.mark.parametrize(
    ("typed", "meant"), [("Penguin", "penguins"), ("huron", "lake_huron"), ("longly", "longley")]
)
def test_an_unknown_name_suggests_a_near_one(typed, meant):
    with pytest.raises(DataError, match=f"Did you mean '{meant}'"):
        load(typed)


def test_the_page_is_in_step_with_the_catalogue():
    assert PAGE.read_text(encoding="utf-8") == current_page(), "Run python -m tests.data.data_page"


def test_importing_does_not_load_pandas():
    code = "import sys, helpers.data; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
