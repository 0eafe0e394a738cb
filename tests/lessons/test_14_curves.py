"""Lesson 14 against statsmodels, closed forms and simulation."""

import numpy as np
import statsmodels.api as sm
from pytest import approx
from scipy import stats


def test_the_back_transformed_ratio_compares_geometric_means(variables):
    means = variables["world"].groupby("continent").gdp_per_cap.agg(stats.gmean)
    assert variables["ratio"] == approx(means["Europe"] / means["Africa"])


def test_the_log_link_for_incomes_is_a_gamma_model(variables):
    family = sm.families.Gamma(sm.families.links.Log())
    model = sm.GLM(variables["world"].gdp_per_cap.to_numpy(), variables["logged"].X, family)
    expected = model.fit(tol=1e-12)
    assert variables["linked"].coef == approx(expected.params)
    assert variables["linked"].se == approx(expected.bse)


def test_the_offset_model_is_quasi_poisson(variables):
    design, months = variables["design"], variables["ships"].service.to_numpy()
    expected = sm.GLM(design.y, design.X, sm.families.Poisson(), exposure=months).fit(scale="X2", tol=1e-12)
    assert variables["damage"].coef == approx(expected.params)
    assert variables["damage"].se == approx(expected.bse)


def test_the_delta_method_agrees_with_simulation_when_the_noise_is_small(variables):
    expected = sm.OLS(variables["life"], variables["income"][:, None] ** [0, 1, 2]).fit()
    noise = np.random.default_rng(0).multivariate_normal(np.zeros(3), expected.cov_params(), 200_000)
    _, b1, b2 = (expected.params + noise / 100).T
    assert variables["peak"] == approx(np.mean(-b1 / (2 * b2)), rel=1e-4)
    assert variables["peak_se"] == approx(100 * np.std(b1 / (2 * b2)), rel=0.01)


def test_the_helmert_transformation_is_a_complex_slope(variables):
    true, old = (points @ [1, 1j] for points in (variables["true"], variables["drawn"]["Coronelli 1688"]))
    true, old = true - true.mean(), old - old.mean()
    slope = np.vdot(true, old) / np.vdot(true, true)
    s2 = np.sum(abs(old - slope * true) ** 2) / (2 * 39 - 4)
    assert (variables["k"], variables["theta"]) == approx((abs(slope), np.angle(slope)))
    assert variables["k_se"] == approx(np.sqrt(s2) / np.linalg.norm(true))
