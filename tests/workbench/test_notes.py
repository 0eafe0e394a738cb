"""Each note appears for the fault that was planted, and none for a sound model."""

import numpy as np
import pytest
from statsmodels.stats.outliers_influence import variance_inflation_factor

from helpers import DataError, load, ols
from helpers.workbench import second_look

x, z, noise = np.random.default_rng(1).normal(size=(3, 300))
first = np.arange(300) == 0


def notes(y=x + noise, **columns):
    return second_look(ols("y ~ .", {"y": y, "x": x} | columns))


def test_a_sound_model_has_no_notes():
    assert not notes(z=z) and "look at the plots" in repr(notes())


@pytest.mark.parametrize(
    ("heading", "table"),
    [
        ("A bend", {"y": x + 0.3 * x**2 + noise}),
        ("A fan", {"y": 3 * x + np.exp(x / 2) * noise}),
        ("An outlier", {"y": x + noise + 8 * first}),
        ("An influential row", {"x": x + 30 * first}),
        ("Leverage of 1", {"z": first}),
        ("Neighbours alike", {"y": x + noise + np.roll(noise, 1)}),
        ("Two outcomes", {"y": x + noise > 0}),
        ("A label as a number", {"case": np.arange(300)}),
        ("A label as a number", {"StudentID": z.argsort()}),
    ],
)
def test_a_planted_fault_is_found(heading, table):
    assert heading in notes(**table)


def test_the_numbers_in_the_notes():
    cement = load("cement")
    fit = ols(np.column_stack([np.ones(13), cement.drop(columns="heat")]), cement.heat)
    found = second_look(fit)
    assert "Few rows" in found
    for j in range(1, 5):
        assert f"x{j} ({variance_inflation_factor(fit.X.copy(), j):.0f})" in found["Collinear columns"]


def test_a_weighted_fit_is_refused():
    with pytest.raises(DataError, match="unweighted"):
        second_look(ols("y ~ x", {"x": x, "y": z}, weights=np.exp(x)))
