"""Lesson 15 against statsmodels, and its bootstraps against the closed forms that they estimate."""

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx


@pytest.fixture
def ordinary(variables):
    return sm.OLS(variables["y"], variables["X"]).fit()


@pytest.mark.parametrize("kind", ["HC0", "HC1", "HC2", "HC3"])
def test_the_sandwiches(variables, ordinary, kind):
    assert variables["robust_se"][kind] == approx(getattr(ordinary, f"{kind}_se")[1])


def test_the_simulation_uses_the_same_standard_errors(variables, ordinary):
    expected = [ordinary.bse, ordinary.HC0_se, ordinary.HC1_se, ordinary.HC2_se, ordinary.HC3_se]
    assert np.sqrt(variables["recipes"] @ ordinary.resid**2) == approx(np.array(expected)[:, 1])


@pytest.mark.parametrize("name", ["rescaled", "weighted"])
def test_weighted_least_squares(variables, name):
    expected = sm.WLS(variables["y"], variables["X"], variables["income"] ** -2).fit()
    assert variables[name].coef == approx(expected.params)
    assert variables[name].se == approx(expected.bse)


def test_the_cluster_covariance(variables):
    table = variables["grunfeld"]
    model = sm.OLS(table.invest, sm.add_constant(table[["value", "capital"]]))
    expected = model.fit(cov_type="cluster", cov_kwds={"groups": table.firm.factorize()[0]})
    assert variables["cluster_cov"] == approx(expected.cov_params().to_numpy())


def test_the_bootstraps(variables, ordinary):
    assert variables["by_residuals"].std() == approx(ordinary.bse[1] * np.sqrt(233 / 235), rel=0.05)
    assert variables["by_rows"].std() == approx(ordinary.HC0_se[1], rel=0.1)


def test_the_local_slopes(variables):
    income, food = variables["income"], variables["y"]
    roots = [np.exp(-((np.log(income / x0) / 0.3) ** 2) / 4) for x0 in (600, 1000, 2000)]
    slopes = [fit.coef[1] for fit in variables["local_fits"].values()]
    assert slopes == approx([np.polyfit(income, food, 1, w=root)[0] for root in roots])


def test_the_geographically_weighted_fit(variables):
    quakes = variables["quakes"]
    squared_distance = (0.94 * (quakes.long - 170)) ** 2 + (quakes.lat + 20) ** 2
    expected = sm.WLS(quakes.stations, sm.add_constant(quakes.mag - 4.6), np.exp(-squared_distance / 18))
    assert variables["west"].coef == approx(expected.fit().params.to_numpy())
