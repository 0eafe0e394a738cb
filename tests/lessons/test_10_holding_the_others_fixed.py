import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.outliers_influence import variance_inflation_factor


def test_partialling_out_gives_the_long_slope_of_statsmodels(variables):
    expected = smf.ols("bill_depth_mm ~ bill_length_mm + species", variables["penguins"]).fit()
    assert variables["slope"] == pytest.approx(expected.params["bill_length_mm"])
    left_over = variables["depth_left"] - variables["slope"] * variables["length_left"]
    assert left_over == pytest.approx(expected.resid.to_numpy())


def test_the_inflation_and_the_swap_are_those_of_statsmodels(variables):
    expected = smf.ols("heat ~ x1 + x2 + x3 + x4", variables["cement"]).fit()
    assert variables["inflation"] == pytest.approx(variance_inflation_factor(expected.model.exog, 2))
    swap = expected.t_test("x2 - x4")
    assert [variables["swap"], variables["swap_se"]] == pytest.approx([swap.effect.item(), swap.sd.item()])
