from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from helpers import DataError, ols
from tests.regression.exact import ExactFit
from tests.regression.examples import LINE, X, close, table, x, y

WITHOUT_THIRD_ROW = [4 / 43, 61 / 43]
SHUFFLE = [3, 0, 5, 1, 4, 2]
frame = pd.DataFrame({"one": 1, "x": x}, index=list("abcdef"))
series = pd.Series(y, frame.index, name="height")


@pytest.mark.parametrize(
    "design",
    [
        X.tolist(),
        X.astype("uint8"),
        X.astype("float32"),
        np.asfortranarray(X),
        np.ma.masked_invalid(X),
        X.view(np.matrix),
        [[Fraction(1), Decimal(int(value))] for value in x],
        frame.astype({"one": bool, "x": "Int64"}),
        frame.astype({"one": "boolean", "x": object}),
        {"one": np.ones(6), "x": x},
    ],
)
def test_any_container_of_numbers(design):
    close(ols(design, y.tolist()).coef, LINE)


@pytest.mark.parametrize(
    "response",
    [
        np.where(x == 3, np.nan, y),
        [2, 3, None, 4, 8, 9],
        [2, 3, pd.NA, 4, 8, 9],
        np.ma.masked_array(y, x == 3),
        pd.Series([2, 3, None, 4, 8, 9], dtype="Int64"),
    ],
)
def test_a_missing_value_is_refused_or_dropped_in_plain_sight(response):
    with pytest.raises(DataError, match=r'y is missing in row 2.*missing="drop"'):
        ols(X, response)
    fit = ols(X, response, missing="drop")
    close(fit.coef, WITHOUT_THIRD_ROW)
    assert list(fit.rows) == [0, 1, 3, 4, 5]
    assert "1 of 6 rows dropped" in repr(fit)


def test_a_missing_weight():
    weights = [1, 1, np.nan, 1, 1, 1]
    with pytest.raises(DataError, match="weight is missing in row 2"):
        ols(X, y, weights=weights)
    close(ols(X, y, weights=weights, missing="drop").coef, WITHOUT_THIRD_ROW)
    close(ols("y ~ x", table(), weights=weights, missing="drop").coef, WITHOUT_THIRD_ROW)


@pytest.mark.parametrize(
    ("design", "response", "options", "message"),
    [
        (X, np.where(x == 3, np.inf, y), {"missing": "drop"}, "y is infinite in row 2"),
        (X * [1, -np.inf], y, {}, "x1 is infinite"),
        (X, y + 1j, {}, "complex"),
        (X, pd.Series(y + 1j), {}, "complex"),
        (X, np.array([np.complex64(1j)] * 6, dtype=object), {}, "not a real number"),
        (X, y.astype(str), {}, "text"),
        (table()[["x", "g"]], y, {}, "g holds 'a'"),
        (X, pd.Series(y).astype("category"), {}, "categories"),
        (X, pd.Categorical(y), {}, "categories"),
        (x.astype("datetime64[D]"), y, {}, "dates"),
        (frame.assign(day=pd.date_range("2020", periods=6)), y, {}, "day holds dates"),
        (frame.assign(day=pd.date_range("2020", periods=6, tz="UTC")), y, {}, "day holds"),
        (x.astype("timedelta64[D]"), y, {}, "durations"),
        ([[1, 2], [1]], [1, 2], {}, "same length"),
        (X[:5], y, {}, "5 rows but y has 6"),
        (X[None], y, {}, "vector or a matrix"),
        (X, 3, {}, "vector or a matrix"),
        (X[:0], y[:0], {}, "nothing to fit"),
        (X[:, :0], y, {}, "nothing to fit"),
        (X, y * np.nan, {"missing": "drop"}, "0 usable rows"),
        (X.T, y[:2], {}, "6 coefficients cannot be found from 2"),
        (X, y, {"weights": x == 1}, "from 1 usable"),
        (X, y, {"weights": -x}, "negative"),
        (X, y, {"weights": np.eye(6)}, "one number for each"),
        (X, y, {"weights": x * np.inf}, "weight is infinite"),
        (X, y, {"missing": "omit"}, "raise"),
        (X, y, {"names": ["a"]}, "2 columns, but 1 names"),
        (frame.set_axis(["x", "x"], axis=1), y, {}, "More than one column is called x"),
        (frame, series.reset_index(drop=True), {}, "row labels of y"),
        (frame[:5], series[1:], {}, "rows a and f"),
        (frame.set_axis(list("aabbcc")), series.set_axis(list("abcabc")), {}, "repeated"),
        (frame, series, {"weights": pd.Series(x)}, "row labels of weights"),
    ],
)
def test_bad_input_is_refused_by_name(design, response, options, message):
    with pytest.raises(DataError, match=message):
        ols(design, response, **options)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"a": x < 4, "b": x > 3}, "b = one - a, so the coefficients of one, a and b"),
        ({"x": x, "z": y, "total": x + y}, "total = x + z, so"),
        ({"C": x / 7, "y": y, "F": 1.8 * x / 7 + 32}, "F = 32 × one + 1.8 × C, so"),
        ({"x": x, "copy": x, "again": x}, "copy = x, so"),
        ({"t": 1.7e9 + x, "x": x}, "x = - 1.7e+09 × one + t"),
        ({"x": x, "none": 0}, "none is 0 in every row"),
    ],
)
def test_dependent_columns_are_named(columns, message):
    with pytest.raises(DataError) as error:
        ols(pd.DataFrame({"one": 1, **columns}), y)
    assert message in str(error.value)


@pytest.mark.parametrize("n", [7, 1000, 300_000])
def test_dependence_is_found_at_any_size(n):
    celsius = np.resize([20.1, 20.7, 19.3], n)
    with pytest.raises(DataError, match="cannot be told apart"):
        ols(np.column_stack([np.ones(n), celsius, 1.8 * celsius + 32]), np.arange(n))


def test_labelled_rows_are_paired_by_label():
    weights = pd.Series(x, frame.index)
    fit = ols(frame, series.iloc[SHUFFLE], weights=weights[::-1])
    close(fit.coef, ExactFit(X, y, x).coef)
    assert (fit.names, fit.response, list(fit.rows)) == (["one", "x"], "height", list("abcdef"))
    close(ols(X, series, weights=weights[::-1]).coef, fit.coef)
    close(ols("y ~ x", table(), weights=pd.Series(x)[::-1]).coef, fit.coef)


def test_repeated_labels_in_the_same_order_are_fine():
    close(ols(frame.set_axis([0, 1] * 3), series.set_axis([0, 1] * 3)).coef, LINE)


def test_plain_arrays_can_be_named():
    fit = ols(X, y, names=["a", "b"], response="mass")
    assert (fit.names, fit.response) == (["a", "b"], "mass")
    assert ols(np.column_stack([x, np.ones(6), x**2]), y).names == ["x1", "Intercept", "x2"]


@pytest.mark.parametrize(
    "new",
    [
        [1, 7],
        [[1, 7]],
        {"x": 7, "one": 1},
        pd.DataFrame({"x": [7], "one": 1}),
        pd.Series({"x": 7, "one": 1}, name="r"),
    ],
)
def test_predict_one_row_matching_columns_by_name(new):
    close(ols(frame, series).predict(new), [151 / 15])


def test_predict_from_a_single_column():
    fit = ols(x, 2 * x)
    close(
        [*fit.predict(7), *fit.predict([7, 8]), *fit.predict(pd.Series([7, 8], name="x"))],
        [14, 14, 16, 14, 16],
    )


@pytest.mark.parametrize(
    ("new", "message"),
    [
        ([7], "holding one and x"),
        ([7, 8], "holding one and x"),
        ([1, np.nan], "x is missing"),
        (pd.DataFrame({"one": [1], "z": 7}), "no column x"),
    ],
)
def test_predict_refuses_rows_that_do_not_fit(new, message):
    with pytest.raises(DataError, match=message):
        ols(frame, series).predict(new)
