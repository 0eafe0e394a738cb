"""Lesson 05's standard errors against statsmodels, and its simulation against the theory."""

import numpy as np
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from helpers import load


def test_the_covariance_matrix_is_that_of_statsmodels(variables):
    daughters = variables["daughters"]
    reference = smf.ols("height ~ father + mother", daughters).fit()
    assert daughters.family.is_unique
    assert_allclose(variables["s2"], reference.scale)
    assert_allclose(variables["cov"], reference.cov_params())


def test_the_simulated_fits_vary_as_the_formula_says(variables):
    theory = variables["sigma"] ** 2 * variables["xtx_inv"]
    sd = np.sqrt(np.diag(theory))
    assert_allclose((np.cov(variables["many"].coef) - theory) / np.outer(sd, sd), 0, atol=0.1)


def test_equal_slopes_give_as_wide_a_gap_about_half_the_time(variables):
    w = variables["w"]
    assert 0.45 < np.mean(abs(w @ variables["many"].coef) >= abs(w @ variables["fit"].coef)) < 0.55


def test_weight_and_horsepower_and_their_slopes_are_both_positively_correlated():
    cars = load("mtcars")
    assert cars.wt.corr(cars.hp) > 0
    assert smf.ols("mpg ~ wt + hp + disp", cars).fit().cov_params().loc["wt", "hp"] > 0
