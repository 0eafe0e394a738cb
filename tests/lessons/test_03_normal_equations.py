"""Lesson 03's solutions against statsmodels, and the claims that it makes about the residuals."""

import pytest
import statsmodels.formula.api as smf


@pytest.mark.parametrize(
    ("name", "terms", "table"), [("b", "diameter", "six"), ("b_all", "diameter + height", "trees")]
)
def test_the_normal_equations_give_the_coefficients_of_statsmodels(variables, name, terms, table):
    expected = smf.ols(f"volume ~ {terms}", variables[table]).fit().params
    assert variables[name] == pytest.approx(expected.to_numpy())


def test_the_plane_is_too_low_at_both_ends_and_too_high_between(variables):
    diameter = variables["trees"].diameter
    too_low = variables["timber"].residuals > 0
    thin, thick = diameter.rank() <= 3, diameter > 17
    assert too_low[thin].all()
    assert too_low[thick].mean() > 0.5 > too_low[~thin & ~thick].mean()
