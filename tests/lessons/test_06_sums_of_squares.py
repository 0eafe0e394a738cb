"""Lesson 06's sums of squares against statsmodels, and its claims about noise and the constant."""

import numpy as np
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose


def test_the_quadratic_forms_and_traces_are_the_anova_table(variables):
    reference, y = smf.ols("mpg ~ wt + hp", variables["cars"]).fit(), variables["y"]
    sums = [reference.centered_tss, reference.ess, reference.ssr]
    projections = variables["projections"].values()
    assert_allclose([variables[name] for name in ("tss", "ess", "rss")], sums)
    assert_allclose([y @ P @ y for P in projections], sums)
    assert_allclose([np.trace(P) for P in projections], [31, reference.df_model, reference.df_resid])


def test_eight_columns_of_noise_beat_the_second_analyst_on_average(variables):
    X, y, rng = variables["X"], variables["y"], np.random.default_rng(0)
    r2 = [sm.OLS(y, np.c_[X, rng.normal(size=(32, 8))]).fit().rsquared for _ in range(1000)]
    assert_allclose(np.mean(r2), 1 - variables["rss"] * 21 / 29 / variables["tss"], atol=0.002)
    assert np.mean(r2) > variables["everything"].r2


def test_a_shift_raises_both_the_uncentred_r2_and_the_rss(variables):
    cars = variables["cars"]
    low, plain, high = (sm.OLS(cars.mpg + shift, cars.qsec).fit() for shift in (-20, 0, 40))
    assert low.rsquared < 0.01 and high.rsquared > 0.98 > plain.rsquared
    assert high.ssr > plain.ssr
