"""New rows are coded as the fitted rows were, each on its own."""

import math
import random

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import special  # noqa: F401  (the formulas use it)

from helpers import DataError, ols
from tests.regression.examples import LINE, X, close, table, x


def hinge(values, knot=3):
    return np.where(values > knot, values - knot, 0)


def floored(values):
    values[values < 2] = 2
    values *= 3
    return np.column_stack([values, np.select([values > 20, values > 10], [2, values])])


def demeaned(values):
    return values - np.mean(values)


def capped(values):
    return np.minimum(values, max(values))


ROW_BY_ROW = [
    *("floored(x)", "k.astype(str)"),
    *("x", "g", "C(k)", "C(g, contr.sum)", "C(g, Treatment('b'))", "flag", "factor(flag)", "C(x > 4)"),
    *("log(z, 2)", "I(x**2 / z)", "center(x)", "scale(log(z))", "I(center(z) * center(z))", "poly(z, 2)"),
    *("bs(x, df=4)", "cr(z, df=3, constraints='center')", "hinge(x, 5)", "special.expit(z)", "x.clip(2, 7)"),
    *("z.map(math.log)", "I(g == 'a')", "g.isin(['a', 'c'])", "g.map({'a': 1, 'b': 5, 'c': 2})"),
    *("pd.cut(x, [0, 3, 6, 9])", "ifelse(z > 5, 'hi', 'lo')", "I(flag & (x > 3))", "g.str.upper()"),
    *("day.dt.month", "I((day - pd.Timestamp('2020')).dt.days)", "I(size > 'small')", "round(z)"),
]
NEEDS_OTHER_ROWS = [
    *("I(x - x.mean())", "I(x / np.max(x))", "I(x > x.median())", "x.rank()", "I(x - x.iloc[0])"),
    *(
        "np.cumsum(x)",
        "np.maximum.accumulate(x)",
        "demeaned(x)",
        "capped(x)",
        "I(x / len(x))",
        "pd.cut(x, 2)",
    ),
    *("pd.qcut(x, 2)", "x.apply('cumsum')", "x.groupby(g).transform('mean')", "x[::-1].values"),
    *("g.astype('category').cat.codes", "I(x * np.arange(6))", "np.arange(6)", "x.clip(upper=x.max())"),
    *("scale(x, center=x.min())", "x.where(x > 2, lambda v: v.max())", "np.sort(x)", "x.diff().fillna(0)"),
]


def random_table(rng, n=150):
    sizes = pd.Categorical.from_codes(rng.integers(3, size=n), ["small", "medium", "large"], ordered=True)
    return pd.DataFrame(
        {
            **{name: rng.uniform(1, 9, n) for name in "xyz"},
            "g": rng.choice(list("abc"), n),
            "k": rng.integers(3, size=n),
            "flag": rng.random(n) < 0.5,
            "size": sizes,
            "day": pd.Timestamp("2020") + pd.to_timedelta(rng.integers(365, size=n), "D"),
        }
    )


@pytest.mark.parametrize("seed", range(len(ROW_BY_ROW)))
def test_a_prediction_is_the_fitted_value_whatever_other_rows_come_with_it(seed):
    rng, pick = np.random.default_rng(seed), random.Random(seed)
    data = random_table(rng)
    data.loc[:3, "y"] = np.nan
    for _ in range(20):
        text = f"y ~ {ROW_BY_ROW[seed]} {pick.choice('+:*')} {pick.choice(ROW_BY_ROW)}"
        try:
            fit = ols(text, data, missing="drop")
            break
        except DataError as error:
            assert any(words in str(error) for words in ("told apart", "is 0 in every", "misread")), text
    for size in (1, 2, 40):
        chosen = rng.integers(fit.n, size=size)
        new = data.loc[fit.rows[chosen]].drop(columns="y").iloc[:, ::-1]
        for given in (new, new.to_dict("list")):
            np.testing.assert_allclose(fit.predict(given), fit.fitted[chosen], 1e-8, err_msg=text)


@pytest.mark.parametrize("term", NEEDS_OTHER_ROWS)
@pytest.mark.parametrize("new", [table(), table()[4:5]], ids=["all", "one"])
def test_a_term_that_is_not_known_to_work_row_by_row_is_refused(term, new):
    fit = ols(f"y ~ {term}", table())
    with pytest.raises(DataError, match=r"Make it a column.*center\(x\).*x\.map\(f\)"):
        fit.predict(new)
    close(fit.predict(), fit.fitted)


@pytest.mark.parametrize("term", ["x", "center(x)", "scale(x)", "poly(x, 1)", "I(x.astype(float))"])
@pytest.mark.parametrize("new", [{"x": [7, 8]}, pd.DataFrame({"g": "z", "x": [7, 8]}, index=[0, 0])])
def test_predict_remembers_the_fit(term, new):
    close(ols(f"y ~ {term}", table()).predict(new), [151 / 15, 172 / 15])


def test_the_way_out_for_a_function_of_single_values():
    def steps(value):
        return math.floor(value)

    close(ols("y ~ x.map(steps)", table()).predict({"x": 7.5}), [151 / 15])
    close(ols("y ~ special.logit(special.expit(x))", table()).predict({"x": 2}), [X[1] @ LINE])


@pytest.mark.parametrize("fitted", [bool, "boolean", int, float, object, "category"])
@pytest.mark.parametrize("given", [True, 1, 1.0, np.int8(1)])
@pytest.mark.parametrize("term", ["k", "C(k)"])
def test_true_and_one_are_the_same_level(fitted, given, term):
    close(ols(f"y ~ {term}", table(k=pd.Series(x > 3).astype(fitted))).predict({"k": [given]}), [7])


@pytest.mark.parametrize(
    ("term", "column", "given", "message"),
    [
        ("C(k)", list("111222"), 2, "now holds"),
        ("I(k == '2')", list("111222"), 2, "now holds"),
        ("C(k)", [1, 1, 1, 2, 2, 2], "2", "k holds '2'"),
        ("k", pd.Categorical([1, 1, 1, 2, 2, 2]), "2", "level '2'"),
        ("k", list("aaabbb"), "B", "level B"),
        ("C(k > 1)", x > 0, 5, "level True"),
        ("pd.cut(k, [0, 3, 6])", x, 7, "missing in row 0"),
        ("log(k)", x, -1, "negative"),
        ("bs(k, df=3)", x, 7, "beyond"),
    ],
)
def test_a_value_that_the_fit_cannot_code_is_refused(term, column, given, message):
    with pytest.raises(DataError, match=message):
        ols(f"y ~ 0 + {term}", table(k=column)).predict({"k": [given]})


def test_a_function_whose_variable_has_changed_is_refused():
    knot = 3

    def bend(values):
        return np.maximum(values, knot)

    fit = ols("y ~ bend(x)", table())
    knot = 4
    with pytest.raises(DataError, match=r"bend\(x\) no longer gives"):
        fit.predict({"x": 7})


def test_one_row_of_a_table():
    data = table(day=pd.Timestamp("2020"))
    close(ols("y ~ x", data).predict(data.iloc[2]), [X[2] @ LINE])


def test_no_new_rows_give_no_predictions():
    assert ols("y ~ x + g", table()).predict(table()[:0]).shape == (0,)


def test_the_fitted_rows_keep_their_weights_in_a_prediction_interval():
    y, w = np.array([2.0, 3, 5, 4, 8, 9]), np.array([1, 4, 9, 16, 25, 36]) / 1000
    peer = sm.WLS(y, X, w).fit().get_prediction(X, weights=w).summary_frame()
    close(ols(X, y, weights=w).predict(interval="prediction")["upper"], peer["obs_ci_upper"])


def test_a_gap_that_the_formula_fills_can_be_predicted():
    fit = ols("y ~ x.fillna(0) + x.isna()", {"x": [1, 2, 3, None], "y": [3, 5, 7, 20]})
    close(fit.predict({"x": [None, 4]}), [20, 9])
    close(fit.predict({"x": [None]}), [20])
    with pytest.raises(DataError, match="x is missing"):
        ols("y ~ x.fillna(0) + I(x > 2)", {"x": [1, 2, 3, 4], "y": [3, 5, 7, 8]}).predict({"x": [None, 4]})
