"""Plotted coordinates against exact values. The fit of y on x is 4/15 + 7/5 x, with RSS 68/15."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from helpers import DataError, ols, plots

x, y = np.arange(1.0, 7), np.array([2.0, 3, 5, 4, 8, 9])
X = np.column_stack([np.ones(6), x])
FIT, FITTED = ols(X, y), 4 / 15 + 7 / 5 * x
seeds = st.integers(0, 10_000)


def marks(plot, kind, color=None):
    return [m for m in plot.marks if m.kind == kind and color in (None, m.style["color"])]


def coords(plot, kind, color=None):
    return marks(plot, kind, color)[0].coords


def problem(seed, n=12, p=3):
    rng = np.random.default_rng(seed)
    return np.column_stack([np.ones(n), rng.normal(5, 2, (n, p - 1))]), rng.normal(9, 3, n)


def test_line_has_its_intercept_and_residuals_reach_it():
    plot = plots.line(FIT)
    assert coords(plot, "points").tolist() == [x.tolist(), y.tolist()]
    assert coords(plot, "path") == pytest.approx(np.array([[1, 6], [5 / 3, 26 / 3]]))
    assert coords(plot, "segments")[1] == pytest.approx(np.c_[y, FITTED].ravel())
    assert plot.describe() == "y against x1. ŷ = 0.2667 + 1.4 x1, with eᵀe = 4.533"


def test_trial_line_is_drawn_with_its_own_cost():
    plot = plots.line(FIT, [1, 1], squares=True)
    assert coords(plot, "path", "guess").tolist() == [[1, 6], [2, 7]]
    assert coords(plot, "squares")[1].tolist() == np.c_[y, 1 + x].ravel().tolist()
    assert plot.describe().endswith("Your guess, 1 + 1 x1, costs 10")


@pytest.mark.parametrize(("design", "ends"), [(X[:, :1], [31 / 6] * 2), (X[:, 1:], [19 / 13, 114 / 13])])
def test_line_of_a_mean_and_through_the_origin(design, ends):
    assert coords(plots.line(ols(design, y)), "path")[1] == pytest.approx(ends)


def test_a_polynomial_is_drawn_as_its_curve_with_the_bands_of_statsmodels():
    plot = plots.line(ols(np.vander(x, 3, increasing=True), y), bands=("confidence", "prediction"), level=0.9)
    grid, curve = coords(plot, "path")
    peer = sm.OLS(y, np.vander(x, 3)).fit().get_prediction(np.vander(grid, 3))
    assert curve == pytest.approx(peer.predicted_mean)
    for band, new in zip(marks(plot, "polygon"), [False, True], strict=True):
        lower, upper = peer.conf_int(obs=new, alpha=0.1).T
        assert band.coords[1] == pytest.approx(np.r_[lower, upper[::-1]])


@given(seeds, st.integers(3, 5))
def test_plane_passes_through_the_feet_of_the_residuals(seed, p):
    X, y = problem(seed, p=p)
    b = np.linalg.lstsq(X, y)[0]
    plot, e = plots.plane(ols(X, y)), y - X @ b
    ends = coords(plot, "segments")
    for u, v, height in coords(plot, "polygon"), ends[:, 1::2]:
        assert height == pytest.approx(b[0] + b[1] * u + b[2] * v + X[:, 3:].mean(axis=0) @ b[3:])
    assert ends[2, 0::2] - ends[2, 1::2] == pytest.approx(e)
    assert marks(plot, "points")[0].extras["hollow"].tolist() == (e < 0).tolist()
    assert ("at their means" in plot.options["zlabel"]) == (p > 3)


@given(seeds)
def test_every_point_of_the_bowl_is_at_its_cost(seed):
    X, y = problem(seed, p=2)
    plot = plots.rss_bowl(ols(X, y), [1, 2])
    for mark in marks(plot, "path") + marks(plot, "points"):
        b0, b1, cost = mark.coords[:, ~np.isnan(mark.coords[0])]
        assert cost == pytest.approx(((y[:, None] - X @ [b0, b1]) ** 2).sum(axis=0))


def test_the_contour_through_a_guess_has_its_cost():
    ring = coords(plots.rss_contours(FIT, [1, 1]), "path", "guess")
    assert ((y[:, None] - X @ ring) ** 2).sum(axis=0) == pytest.approx(10)


@given(st.floats(-0.99, 0.99), st.integers(-8, 8))
def test_ellipse_holds_its_level_in_any_units(r, power):
    sd = np.array([1, 10.0**power])
    u, v = coords(plots.ellipse([0, 0], np.outer(sd, sd) * [[1, r], [r, 1]], 0.9), "path") / sd[:, None]
    assert (u**2 - 2 * r * u * v + v**2) / (1 - r**2) == pytest.approx(stats.chi2.ppf(0.9, 2))


@given(seeds)
def test_observation_space_has_a_right_angle_on_the_column_space(seed):
    X, y = problem(seed, n=3, p=2)
    plot = plots.observation_space(ols(X, y))
    shadow, tip = coords(plot, "segments", "residual").T
    assert tip == pytest.approx(y) and shadow == pytest.approx(X @ np.linalg.lstsq(X, y)[0])
    assert np.cross(*X.T) @ coords(plot, "polygon") == pytest.approx(0, abs=1e-9)
    a, corner, b = coords(plot, "path").T
    assert (a - corner) @ (b - corner) == pytest.approx(0, abs=1e-12)


def test_diagnostics_and_intervals_agree_with_statsmodels():
    X, y = problem(1)
    fit, peer = ols(X, y), sm.OLS(y, X).fit()
    r, h = peer.get_influence().resid_studentized_internal, peer.get_influence().hat_matrix_diag
    quantiles = stats.norm.ppf((stats.rankdata(r) - 0.5) / 12)
    expected = [(peer.fittedvalues, peer.resid), (quantiles, r), (peer.fittedvalues, abs(r) ** 0.5), (h, r)]
    for plot, points in zip(plots.diagnostics(fit), expected, strict=True):
        assert coords(plot, "points") == pytest.approx(np.array(points))
    assert coords(plots.coefficients(fit), "segments")[0] == pytest.approx(peer.conf_int().ravel())
    assert np.polyfit(*coords(plots.added_variable(fit, "x2"), "points"), 1) == pytest.approx(
        [peer.params[2], 0]
    )


def test_hat_holds_the_exact_matrix_and_its_numbers():
    plot = plots.hat(FIT)
    H = 1 / 6 + np.outer(x - 3.5, x - 3.5) / 17.5
    assert marks(plot, "cells")[0].extras["values"] == pytest.approx(H.ravel())
    text = marks(plot, "text")[0]
    assert (text.coords[:, 5].tolist(), text.extras["texts"][5]) == ([5, 0], "−0.19")


def test_a_small_cell_beside_a_huge_one_keeps_its_number():
    texts = marks(plots.matrix([[6, 1.02e10], [1.02e10, 1.734e19]]), "text")[0].extras["texts"]
    assert texts[0] == "6"


def test_histogram_counts_values_beyond_its_bins():
    assert coords(plots.histogram([0.5, 1.5, 1.6, 9], bins=[0, 1, 2]), "polygon")[1].tolist() == [
        0,
        0.25,
        0.25,
        0.5,
        0.5,
        0,
    ]


def test_overlaid_histograms_are_each_described_by_name():
    both = plots.histogram([1, 3], label="ours") + plots.histogram([4, 4, 7], label="theirs") + plots.vline(0)
    assert both.options["caption"].splitlines() == [
        "ours: 2 values with mean 2 and standard deviation 1.41",
        "theirs: 3 values with mean 5 and standard deviation 1.73",
    ]
    assert (both.set(caption="Mine") + plots.histogram([1])).options["caption"] == "Mine"


def test_a_heat_map_without_numbers_gives_its_range():
    assert plots.matrix(np.eye(20) - 0.25).describe() == "20 × 20, with entries from −0.25 to 0.75"


def test_intervals_count_their_coverage():
    plot = plots.intervals([0, 2, -1], [2, 3, 1], truth=1)
    assert coords(plot, "segments", "residual").tolist() == [[2, 2], [2, 3]]
    assert "2 of 3" in plot.describe()


def test_contours_lie_on_their_level():
    grid = np.linspace(-2, 2, 81)
    u, v = coords(plots.contours(grid, 2 * grid, grid**2 + 4 * (2 * grid[:, None]) ** 2, [1.0]), "path")
    assert (u**2 + 4 * v**2)[~np.isnan(u)] == pytest.approx(1, abs=0.02)


def test_scatter_matrix_puts_each_pair_in_its_square():
    dots = marks(plots.scatter_matrix(pd.DataFrame({"a": [0, 1], "b": [5, 3], "c": ["p", "q"]})), "points")
    assert dots[0].coords == pytest.approx(np.array([[1.42, 0.58], [0.42, -0.42]]))


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (lambda: plots.plane(FIT), "Use plots.line"),
        (lambda: plots.line(ols(X, np.c_[y, y])), "one response"),
        (lambda: plots.line(FIT, [1, 2, 3]), "Intercept, x1"),
        (lambda: plots.points([1, 2], [1, 2, 3]), "do not pair up"),
        (lambda: plots.points(["a"], [1]), "Only numbers"),
        (lambda: plots.points(np.zeros(2_000_001), 0), "Plot a sample"),
        (lambda: plots.matrix(np.zeros((1001, 1000))), "1,000,000 cells"),
        (lambda: plots.ellipse([0, 0], [[1, 2], [2, 1]]), "positive semidefinite"),
        (lambda: plots.coefficients(FIT, ["z"]), "no coefficient z"),
    ],
)
def test_bad_input_names_its_cause(draw, words):
    with pytest.raises(DataError, match=words):
        draw()


def test_a_weighted_cost_is_not_called_the_plain_one():
    # The weighted mean of 1, 2 and 5 is 13/4, and eᵀWe = 81/16 + 25/16 + 2 × 49/16.
    plot = plots.observation_space(ols([1, 1, 1], [1, 2, 5], weights=[1, 1, 2]), [3])
    assert plot.describe().endswith("eᵀWe = 12.8. Your Xa misses y by a weighted squared distance of 13")


def test_hat_says_that_it_takes_a_fit():
    with pytest.raises(TypeError, match="result of ols"):
        plots.hat(FIT.hat)


@pytest.mark.parametrize("gaps", [0, 1])
def test_residuals_meet_a_labelled_column_row_by_row(gaps):
    table = pd.DataFrame({"x": [*x, 7], "y": [*y, np.nan]})[: 6 + gaps]
    plot = plots.residuals(ols("y ~ x", table, missing="drop"), against=table.x[::-1])
    assert coords(plot, "points") == pytest.approx(np.array([x, y - FITTED]))
    assert plot.options["xlabel"] == "x"


def test_a_term_is_named_as_it_is_for_a_fit_and_likely_slips_are_refused():
    table = {"x": [0, 1, 2, 3, 4], "y": [0, 1, 4, 9, 16]}
    fit = ols("y ~ x + I(x^2)", table, weights=[1, 2, 3, 4, 5])
    assert plots.coefficients(fit, "I(x^2)").options["caption"] == "b = (1)"
    assert fit.conf_int()["I(x^2)", 0] == pytest.approx(1)
    assert "at weight 1" in plots.line(fit, bands="prediction").marks[0].style["label"]
    with pytest.raises(DataError, match="one number for each"):
        plots.coefficients(fit, ["x"], truth=[0.3])
    with pytest.raises(DataError, match="between 0 and 1"):
        plots.ellipse([0, 0], np.eye(2), level=95)
