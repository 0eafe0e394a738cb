import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import ols
from helpers.regression import influence
from tests.regression.exact import ExactFit, root
from tests.regression.examples import NINE_ROWS, X, close, table, x, y


def by_leaving_out(X, y, i):
    """Row i of the influence table, from its definitions."""
    full, rest = ExactFit(X, y), ExactFit(np.delete(X, i, axis=0), np.delete(y, i))
    shift, h, e = full.coef - rest.coef, full.leverage[i], full.residuals[i]
    return [
        h,
        e / root(full.sigma2 * (1 - h)),
        e / root(rest.sigma2 * (1 - h)),
        sum((full.X @ shift) ** 2) / (X.shape[1] * full.sigma2),
        full.X[i] @ shift / root(rest.sigma2 * h),
        *(shift / root(rest.sigma2 * full.xtx_inv.diagonal())),
    ]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from([0, 1e8]), st.sampled_from([0, 1e10]))
def test_closed_forms_match_leaving_the_row_out(seed, offset, outlier):
    rng = np.random.default_rng(seed)
    X, y = np.column_stack([np.ones(8), rng.normal(offset, size=(8, 2))]), rng.normal(size=8)
    y[0] += outlier
    close(ols(X, y).influence().iloc[0], by_leaving_out(X, y, 0), 9)


def test_weighted_influence_agrees_with_r():
    # hatvalues, rstandard, rstudent, cooks.distance, dffits and dfbetas of m, second row
    measures = [0.41016686069, -1.65230871234, -2.19341156874, 0.47462847919, -1.82909317580]
    dfbetas = [-0.49155455832, 0.79164583445, -1.47345130632, -0.40933450177]
    close(ols("y ~ x + g", NINE_ROWS, weights="w").influence().iloc[1], measures + dfbetas, 9)


def test_the_table_is_labelled():
    found = ols("y ~ x", table().set_axis(list("uvwxyz"))).influence()
    assert list(found.index) == list("uvwxyz")
    assert " ".join(found) == "leverage standardized studentized cooks dffits dfbetas_Intercept dfbetas_x"


def test_a_row_that_fits_itself_has_no_measures():
    found = ols(np.column_stack([X, x == 6]), y).influence().drop(columns="leverage")
    assert found.isna().all(axis=1).tolist() == found.isna().any(axis=1).tolist() == [False] * 5 + [True]


def test_one_point_off_a_perfect_line_has_no_studentized_residual():
    t = influence.studentized_residuals(ols(X, 0.1 * x + (x == 2)))
    assert np.isnan(t).tolist() == list(x == 2)


@pytest.mark.parametrize(
    "name", ["standardized_residuals", "studentized_residuals", "cooks_distance", "dffits", "dfbetas"]
)
def test_several_responses(name):
    measure, Y = getattr(influence, name), np.column_stack([y, np.cos(x) + 1e9 * (x == 2)])
    for j in range(2):
        close(measure(ols(X, Y))[..., j], measure(ols(X, Y[:, j])), 9)
