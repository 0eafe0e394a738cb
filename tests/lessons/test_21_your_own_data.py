"""The fit that lesson 21 reports, against statsmodels."""

import numpy as np
import statsmodels.formula.api as smf
from pytest import approx


def test_the_reported_interval(variables):
    table = variables["gapminder"].assign(doublings=lambda rows: np.log2(rows.gdp_per_cap))
    model = smf.ols("life_exp ~ doublings + year + continent", table)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": table.country.factorize()[0]}, use_t=True)
    expected = [fit.params["doublings"], *fit.conf_int().loc["doublings"]]
    assert [variables[name] for name in ("estimate", "lower", "upper")] == approx(expected)
