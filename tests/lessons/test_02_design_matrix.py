"""Lesson 02's hand-built designs against the formulas of statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf


@pytest.mark.parametrize(
    ("name", "terms"),
    [
        ("mean_only", "1"),
        ("line", "flipper"),
        ("by_species", "0 + species"),
        ("against_adelie", "species"),
        ("parabola", "I(flipper - 200) + I((flipper - 200) ** 2)"),
    ],
)
def test_the_coefficients_are_those_of_statsmodels(variables, name, terms):
    expected = smf.ols(f"mass ~ {terms}", variables["penguins"]).fit().params
    assert variables[name].coef == pytest.approx(expected.to_numpy())


def test_the_interaction_model_is_a_separate_line_for_each_species(variables):
    b = variables["three_lines"].coef
    lines = {"Adelie": b[:2], "Chinstrap": b[:2] + b[[2, 4]], "Gentoo": b[:2] + b[[3, 5]]}
    for name, birds in variables["penguins"].groupby("species"):
        assert lines[name] == pytest.approx(np.polyfit(birds.flipper - 200, birds.mass, 1)[::-1])


def test_deeper_bills_go_with_heavier_birds_within_each_species_only(variables):
    penguins = variables["penguins"]
    assert penguins.mass.corr(penguins.depth) < 0
    assert all(birds.mass.corr(birds.depth) > 0 for _, birds in penguins.groupby("species"))
