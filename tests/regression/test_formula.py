import numpy as np
import pandas as pd
import pytest

from helpers import DataError, ols
from tests.regression.exact import ExactFit
from tests.regression.examples import LINE, X, close, table, x, y


@pytest.mark.parametrize(
    "text", ["y ~ x", "y ~ center(x)", "y ~ scale(x)", "y ~ poly(x, 1)", "y ~ I(x.astype(float))"]
)
@pytest.mark.parametrize("new", [{"x": [7, 8]}, pd.DataFrame({"g": "z", "x": [7, 8]}, index=[0, 0])])
def test_predict_remembers_the_fit(text, new):
    close(ols(text, table()).predict(new), [151 / 15, 172 / 15])


@pytest.mark.parametrize(
    "term",
    [
        "I(x - x.mean())",
        "I(x / np.max(x))",
        "I(x > x.median())",
        "x.rank()",
        "I(x - x.iloc[0])",
        "np.cumsum(x)",
    ],
)
def test_predict_refuses_a_term_that_depends_on_other_rows(term):
    fit = ols(f"y ~ {term}", table())
    with pytest.raises(DataError, match=r"center\(x\)"):
        fit.predict({"x": [7, 8]})


@pytest.mark.parametrize("dtype", [object, "string", "str", "category", pd.CategoricalDtype(list("zab"))])
@pytest.mark.parametrize("term", ["g", "C(g)"])
def test_categories_of_any_type_and_unused_levels(dtype, term):
    fit = ols(f"y ~ {term}", table().astype({"g": dtype}))
    close(fit.coef, [10 / 3, 11 / 3])
    close(fit.predict({"g": pd.Categorical(["b", "a"], ["q", "b", "a"])}), [7, 10 / 3])
    with pytest.raises(DataError, match="level c"):
        fit.predict({"g": ["a", "c"]})
    with pytest.raises(DataError, match="g is missing"):
        fit.predict({"g": ["a", None]})


def test_numbers_as_categories():
    data = table(k=[1, 1, 1, 2, 2, 2])
    assert ols("y ~ C(k)", data).names == ["Intercept", "C(k)[T.2]"]
    for fit in (ols("y ~ C(k)", data), ols("y ~ k", data.astype({"k": "category"}))):
        close([*fit.predict({"k": 2}), *fit.predict({"k": 2.0})], [7, 7])
        with pytest.raises(DataError, match="level 3"):
            fit.predict({"k": 3})


def test_rows_are_dropped_before_levels_and_means_are_found():
    data = pd.concat([table(), pd.DataFrame({"x": [50], "g": "c", "y": np.nan})])
    with pytest.raises(DataError, match=r'y is missing.*missing="drop"'):
        ols("y ~ x", data)
    close(ols("y ~ center(x)", data, missing="drop").coef, [31 / 6, 1.4])
    for term in ("g", "C(g, contr.treatment('a'))"):
        close(ols(f"y ~ {term}", data, missing="drop").coef, [10 / 3, 11 / 3])
    close(ols("y ~ x", table(unused=np.nan)).coef, LINE)


def test_a_lag_does_not_jump_over_a_gap():
    fit = ols("y ~ lag(x)", table(y=[2, 3, np.nan, 4, 8, 9]), missing="drop")
    assert (fit.X[:, 1].tolist(), list(fit.rows)) == ([1, 3, 4, 5], [1, 3, 4, 5])


def test_integers_do_not_overflow():
    fit = ols("y ~ I(u**2)", table(u=(20000 * x).astype("int32")))
    close(fit.coef, [2.1694915, 4.9403986e-10], 7)
    close(fit.predict({"u": np.array([120000], "int32")}), fit.fitted[-1:])
    u = (40 * x).astype("uint8")
    close(ols("y ~ u:v", table(v=u)).X[:, 1], 1600 * x**2)


@pytest.mark.parametrize("dtype", [bool, "boolean", "Int64", "Float64", object])
def test_booleans_and_nullable_numbers(dtype):
    data = table(b=pd.Series(x > 3).astype(dtype), c=x > 5)
    close(ols("y ~ b", data).coef, [10 / 3, 11 / 3])
    close(ols("y ~ I(b + c)", data).X[3:, 1], [1, 1, 2])
    close(ols("y ~ I(~c & (b > 0))", data).X[3:5, 1], [1, 1])


@pytest.mark.parametrize(
    "name",
    [
        "body mass",
        "a + b",
        "<b>x</b>",
        "Sepal.Length",
        "yield",
        "mother's age",
        "2019",
        "log(x)",
        'µ "g"',
        "a:b",
    ],
)
def test_any_name_works_in_backticks(name):
    data = pd.DataFrame({name: x, "body_mass": y})
    for text in (f"body_mass ~ `{name}`", "body_mass ~ ."):
        assert ols(text, data).names == ["Intercept", name]
    fit = ols(f"body_mass ~ center(`{name}`)", data)
    assert fit.names[1] == f"center(`{name}`)"
    close(fit.predict({name: 7}), [151 / 15])
    assert ols(f"`{name}` ~ .", data).names == ["Intercept", "body_mass"]


def test_the_callers_variables_are_seen_and_kept_as_they_were():
    shift, C, I = np.array([1.0]), np.eye(2), np.eye(2)  # noqa: F841
    z = pd.Series(x.copy())[::-1]
    fit = ols("y ~ I(z - shift[0])", table())
    shift[0], z[:] = 100, 0
    close(fit.predict({"z": 7}), [151 / 15])
    assert "not from the table: z" in repr(fit)
    close(ols("y ~ C(g)", table()).coef, [10 / 3, 11 / 3])
    power = 2  # noqa: F841
    close([ols("y ~ I(k * x**power)", table()).X[-1, 1] for k in (1, 2)], [36, 72])


def test_the_callers_functions():
    def halve(v):
        return v / 2

    close(ols("y ~ halve(x)", table()).predict({"x": 7}), [151 / 15])
    close(ols("log(y) ~ np.sqrt(x) + exp10(x)", table()).X[3], [1, 2, 1e4])


def test_a_function_that_edits_its_argument_changes_nothing_else():
    def doubled(values):
        values *= 2
        return values

    data, new = pd.DataFrame({"x": 1.0 * x, "y": 1.0 * y}), pd.DataFrame({"x": [7.0]})
    assert ols("doubled(x) ~ x", data).coef == pytest.approx([0, 2])
    close(ols("y ~ doubled(x)", data).predict(new), [151 / 15])
    assert data.x.tolist() == [1, 2, 3, 4, 5, 6] and new.x.tolist() == [7]


def test_later_edits_to_the_table_do_not_reach_the_fit():
    data = table(firm=list("aabbcc"))
    fit = ols("y ~ I(x.abs())", data)
    data.loc[:, ["x", "y"]], data.loc[:, "firm"] = 0.0, "a"
    close([*fit.predict({"x": 7}), *fit.y, *fit.X[:, 1]], [151 / 15, *y, *x])
    assert fit.robust("cluster", groups="firm").df_test == 2


def test_several_responses_and_weights_by_name():
    fit = ols("y + z ~ x", table(z=x**2, w=x), weights="w")
    assert fit.responses == ["y", "z"]
    close(fit.coef.T, [ExactFit(X, v, x).coef for v in (y, x**2)])


other = table()[::-1]
short = [1, 2, 3]


@pytest.mark.parametrize(
    ("text", "more", "message"),
    [
        ("y ~ wieght", {}, "no column wieght"),
        ("y ~ log(wieght)", {}, "no column wieght"),
        ("y ~ nosuch(x)", {}, "nosuch"),
        ("y ~ body mass", {}, "backticks"),
        ("y ~ log(x", {}, "cannot be read"),
        ("y + x", {}, "needs a response"),
        ("~ x", {}, "needs a response"),
        ("y ~ 0", {}, "needs a response"),
        ("y ~ x | g", {}, "needs a response"),
        ("y ~ x + x**2", {}, r"I\(x\*\*2\)"),
        ("y ~ x^2", {}, r"I\(x\*\*2\)"),
        ("y ~ log(x)**2", {}, r"I\(log\(x\)\*\*2\)"),
        ("y ~ x + x*x", {}, r"I\(x\*x\)"),
        ("y - x ~ g", {}, r"I\(y-x\)"),
        ("y / x ~ g", {}, r"I\(y/x\)"),
        ("y ~ x - k", {"k": y}, r"I\(x-k\)"),
        ("y ~ . - gg", {}, "no column gg"),
        ("y ~ I((x > 1) + (x > 4))", {}, "To count"),
        ("y ~ I(x^2)", {}, r"\*\*"),
        ("y ~ I(k^2)", {"k": [1, 2, 3, 4, 5, 6]}, r"\*\*"),
        ("g ~ x", {}, "response g holds categories"),
        ("y ~ log(x - 1)", {}, "infinite in row 0"),
        ("y ~ log(x - 1.5)", {}, "negative"),
        ("y ~ x + k", {"k": "same"}, "only one level"),
        (
            "y ~ k",
            {"k": ["1.5", "2", "n/a?", "4", "5", "6"]},
            r"k looks like numbers, but holds 'n/a\?' in row 2",
        ),
        ("y ~ k", {"k": [1.5, 2, "oops", 4, 5, 6]}, "'oops' in row 2"),
        ("y ~ k", {"k": list("123456")}, "as text"),
        ("y ~ k", {"k": pd.date_range("2020", periods=6)}, "k holds dates"),
        ("y ~ k", {"k": pd.date_range("2020", periods=6).date}, "k holds dates"),
        ("y ~ k", {"k": pd.period_range("2020", periods=6)}, "k holds dates"),
        ("y ~ I(k - k.min())", {"k": pd.date_range("2020", periods=6)}, "cannot be worked out|durations"),
        ("y ~ k", {"k": x + 1j}, "complex"),
        ("y ~ C(g, levels=['a', 'z'])", {}, "level b"),
        ("y ~ pd.cut(x, [1, 3, 6])", {}, "missing in row 0"),
        ("y ~ I(other.x)", {}, "not those of the table"),
        ("y ~ short", {}, "no column short"),
        ("y ~ x + close", {}, "no column close"),
        ("y ~ Intercept", {"Intercept": x}, "More than one column"),
    ],
)
def test_bad_formulas_are_refused_by_name(text, more, message):
    with pytest.raises(DataError, match=message):
        ols(text, table(**more))


@pytest.mark.parametrize("text", ["y ~ . - g", "y ~ x * g - x:g - g", "y ~ (x + g)**2 - g - x:g", "y~-1+1+x"])
def test_terms_can_be_removed(text):
    close(ols(text, table()).coef, LINE)


def test_a_repeated_column_name_matters_only_if_used():
    data = table(z=x).set_axis(["x", "y", "z", "z"], axis=1)
    close(ols("y ~ x", data).coef, LINE)
    with pytest.raises(DataError, match="More than one column is called z"):
        ols("y ~ z", data)


def test_an_identifier_is_not_turned_into_thousands_of_dummies():
    with pytest.raises(DataError, match="3,000 levels"):
        ols("y ~ name", {"y": np.arange(3000), "name": [f"n{i}" for i in range(3000)]})


def test_names_with_dots_need_no_backticks():
    data = {"Solar.R": np.exp([1, 2, 3, 4, 5, 6]), "y.2.": [2, 3, 5, 4, 8, 9]}
    assert ols("y.2. ~ np.log(Solar.R)", data).coef == pytest.approx([4 / 15, 7 / 5])
    assert ols("Solar.R ~ y.2.", data).names == ["Intercept", "y.2."]
