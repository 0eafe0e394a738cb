"""Lesson 07 against statsmodels and a numerical search."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import optimize, stats


def test_the_rival_joins_the_two_group_means(variables):
    cars = variables["cars"]
    slow, fast = cars.groupby(cars.speed > cars.speed.mean()).mean().itertuples()
    intercept, slope = variables["A"] @ variables["y"]
    for mark in (slow, fast):
        assert intercept + slope * mark.speed == pytest.approx(mark.distance)


def test_a_numerical_search_finds_the_same_summit(variables):
    X, y = variables["X"], variables["y"]
    found = optimize.minimize(
        lambda t: -stats.norm.logpdf(y, X @ t[:2], np.exp(t[2])).sum(), [0, 3, 3], method="BFGS"
    )
    assert variables["v_hat"] == pytest.approx(np.exp(2 * found.x[2]), rel=1e-4)


def test_the_information_and_criteria_are_those_of_statsmodels(variables):
    line = sm.OLS(variables["y"], variables["X"]).fit()
    assert np.linalg.inv(variables["information"]) == pytest.approx(line.cov_params())
    quartic = sm.OLS(variables["y"], np.vander(variables["speed"], 5)).fit()
    assert variables["aic"] == pytest.approx(quartic.info_criteria("aic", dk_params=1))
    assert variables["bic"] == pytest.approx(quartic.info_criteria("bic", dk_params=1))
