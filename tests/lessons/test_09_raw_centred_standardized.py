"""Lesson 09 against statsmodels."""

import pytest
import statsmodels.formula.api as smf

MODEL = "fertility ~ education + catholic + agriculture"


def test_every_route_reaches_the_raw_fit(variables):
    peer = smf.ols(MODEL, variables["swiss"]).fit()
    for route in ("slopes", "from_partials"):
        assert variables[route] == pytest.approx(peer.params.to_numpy()[1:])
    assert variables["cov_slopes"] == pytest.approx(peer.cov_params().to_numpy()[1:, 1:])
    t = peer.tvalues.to_numpy()[1:]
    assert variables["rho"] == pytest.approx(t / (t**2 + peer.df_resid) ** 0.5)


@pytest.mark.parametrize(
    ("name", "model"), [("b_star", MODEL), ("proper", "fertility ~ education * catholic")]
)
def test_the_beta_weights_are_slopes_of_standard_scores(variables, name, model):
    swiss = variables["swiss"]
    peer = smf.ols(model, (swiss - swiss.mean()) / swiss.std()).fit()
    assert variables[name] == pytest.approx(peer.params.to_numpy()[1:])
