import numpy as np
import pandas as pd
import polars as pl
import pytest

from helpers import DataError, ols
from helpers.regression.notation import quoted
from tests.regression.exact import ExactFit
from tests.regression.examples import LINE, X, close, table, x, y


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
        "lambda",
        "mass_\u00b5g",
        "C",
    ],
)
def test_any_name_works_in_backticks(name):
    data = pd.DataFrame({name: x, "body_mass": y})
    for text in (f"body_mass ~ `{name}`", "body_mass ~ ."):
        assert ols(text, data).names == ["Intercept", name]
    fit = ols(f"body_mass ~ center(`{name}`)", data)
    assert fit.names[1] in (f"center(`{name}`)", f"center({name})")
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
        ("y ~ offset(x)", {}, "from the response"),
        ("y ~ relevel(k, 2)", {"k": [2, 2, 2, 3, 3, 3]}, "a level or its position"),
        ("y ~ factor(g, c('b', 'a'))", {}, "or levels="),
        ("y ~ C(g, sum)", {}, "such as contr.sum"),
        ("y ~ u * v", {"u": list("aaaabb"), "v": list("ccddcc")}, "remove the term u:v"),
        ("y ~ body mass", {}, "backticks"),
        ("y ~ log(x", {}, "cannot be read"),
        ("y + x", {}, "needs a response"),
        ("~ x", {}, "needs a response"),
        ("y ~ 0", {}, "needs a response"),
        ("y ~ x | g", {}, "joined by"),
        ("y ~ x + (1 | g)", {}, "joined by"),
        ("y ~ C(g) == 'a'", {}, "for arithmetic write"),
        ("y ~ x, g", {}, "joined by"),
        ("y ~ x # + g", {}, "cannot be read"),
        ("y ~ x + y", {}, "y is on both sides"),
        ("log(y) + x ~ g * log(y)", {}, r"log\(y\) is on both sides"),
        ("y ~ x ~ g", {}, "needs a response"),
        (". ~ x", {}, "needs a response"),
        ("y ~ I(x > 1 & x < 4)", {}, "brackets"),
        ("y ~ I((x > 1) ^ (x > 4))", {}, "use !="),
        ("y ~ I(x > 1 and x < 4)", {}, r"\(x > 1\) & \(z < 2\)"),
        ("y ~ I(2 * k)", {"k": list("112233")}, r"looks like numbers.*C\(I\(2 \* k\)\)"),
        ("y ~ k.astype(int)", {"k": [1, 2, 3, 4, 5, np.nan]}, "k is missing in row 5"),
        ("y ~ np.log(x, x)", {}, "takes 1 argument"),
        ("y ~ np.maximum(x, 2, x)", {}, "takes 2 arguments"),
        ("y ~ x + I(x.mean())", {}, "one value for each"),
        ("y ~ C(x):C(y)", {}, "more combinations of levels than rows"),
        ("y ~ k", {"k": ["9:00", "9:00", "10:30", "10:30", "1:15 PM", "1:15 PM"]}, "looks like numbers"),
        ("y ~ k", {"k": ["$5", "$5", "$7", "$7", "$1,000", "$1,000"]}, "looks like numbers"),
        ("y ~ k", {"k": ["2020-01-05", "2020-01-05", "3/4/21", "3/4/21", "5%", "5%"]}, "looks like numbers"),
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


@pytest.mark.parametrize(
    "name", ["yield", "class", "lambda", "in", "C", "I", "log", "scale", "np", "factor", "m²"]
)
def test_a_column_may_share_its_name_with_a_keyword_or_a_function(name):
    data = table(**{name: x**2})
    fit = ols(f"y ~ {name} + I(np.sqrt({name})) + log({name}) + C(g) + scale({name}, scale=False):x", data)
    close(fit.X.T[1:], [x**2, x, 2 * np.log(x), x > 3, x * (x**2 - 91 / 6)])
    close(ols(f"{name} ~ 0 + I(x^2)", data).coef, [1])


@pytest.mark.parametrize("name", ["", "a`b", 'it\'s "so"', "back\\slash`", "~", ".", "two\nlines", "_dot_"])
def test_quoted_writes_any_name_so_that_a_formula_reads_it(name):
    close(ols(f"y ~ I({quoted(name)} + 0)", {name: x, "y": y}).coef, LINE)


@pytest.mark.parametrize(
    ("term", "column"),
    [
        ("log(x, 10)", np.log10(x)),
        ("log(x, base=2)", np.log2(x)),
        ("I(2*x^2 + 1)", 2 * x**2 + 1),
        ("{x**2}", x**2),
        ("factor(x > 3)", x > 3),
        ("as.factor(g)", x > 3),
        ("relevel(factor(g), ref='b')", x < 4),
        ("factor(g, levels=c('b', 'a'))", x < 4),
        ("ifelse(x > 3, x, 0)", [0, 0, 0, 4, 5, 6]),
        ("ifelse(x > 3, 'hi', 'lo')", x < 4),
        ("pmax(x - 3, 0)", [0, 0, 0, 1, 2, 3]),
        ("poly(x, 1, raw=TRUE)", x),
        ("I(((x > 1) & (x < 9)) + (x > 4))", [0, 1, 1, 1, 2, 2]),
        ("I((x > 4) - (x < 2))", [-1, 0, 0, 0, 1, 1]),
        ("I(g.isin(['b']) + np.isin(x, [5, 6]))", [0, 0, 0, 1, 2, 2]),
        ("I(~dummy)", x < 4),
        ("np.add(x > 1, x > 4)", [0, 1, 1, 1, 2, 2]),
        ("exp(x > 3)", np.exp(1.0 * (x > 3))),
        ("I(x - mean(x))", x - 3.5),
        ("C(factor(g, levels=['b', 'a']), contr.sum)", [-1, -1, -1, 1, 1, 1]),
        ("x.apply(lambda v: v**2)", x**2),
        ("x.diff().fillna(0)", x > 1),
    ],
)
def test_what_people_who_know_r_or_pandas_type(term, column):
    close(ols(f"y ~ {term}", table(dummy=1 * (x > 3))).X[:, 1], column)


def test_the_formula_and_the_table_can_be_named_arguments():
    for fit in (ols("y ~ x", data=table()), ols(formula="y ~ x", data=table())):
        close(fit.coef, LINE)
    for call in (lambda: ols(table(), "y ~ x"), lambda: ols(X, y, data=table()), lambda: ols("y ~ x")):
        with pytest.raises(DataError, match="a formula and a table"):
            call()
    with pytest.raises(DataError, match=r"read_table\('trees.csv'\)"):
        ols("y ~ x", "trees.csv")
    with pytest.raises(DataError, match="X first"):
        ols(y, X)


def test_polars_tables():
    data = pl.DataFrame({"x": [1, 2, 3, 4, 5, 6, None], "y": [*y, 0.0], "g": [*"aaabbb", None]})
    for frame in (data, data.lazy()):
        fit = ols("y ~ x", frame, missing="drop")
        close([*fit.coef, *fit.predict(pl.DataFrame({"g": "q", "x": [7]}))], [*LINE, 151 / 15])
    ordered = ols("y ~ g", data.cast({"g": pl.Enum(["b", "a"])}), missing="drop")
    close(ordered.coef["g[T.a]"], -11 / 3)
    fit = ols(data[:6].select("x", one=1), data["y"][:6])
    assert (fit.names, fit.response) == (["x", "one"], "y")
    close(fit.predict(pl.DataFrame({"one": [1], "x": [7]})), [151 / 15])


@pytest.mark.parametrize(
    "terms",
    [
        "log(k) + I(x - x.mean())",
        "log(k) + lag(x)",
        "lag(log(k))",
        "log(lag(k))",
        "np.sqrt(k).diff()",
        "own(k)",
    ],
)
def test_dropping_does_not_hide_the_log_of_a_negative_number(terms):
    own = np.vectorize(np.log)  # noqa: F841
    with pytest.raises(DataError, match="negative number"):
        ols(f"y ~ {terms}", table(k=[1, 2, -3, 4, 5, 7]), missing="drop")


@pytest.mark.parametrize("term", ["x.shift()", "center(lag(x))", "x.rolling(2).mean()", "I(lag(x) > 2)"])
def test_the_gap_that_a_lag_leaves_is_a_missing_value(term):
    with pytest.raises(DataError, match=r'row 0.*missing="drop"'):
        ols(f"y ~ {term}", table())
    assert list(ols(f"y ~ {term}", table(), missing="drop").rows) == [1, 2, 3, 4, 5]


def test_knots_and_polynomials_come_from_the_rows_used():
    data = pd.concat([table(), pd.DataFrame({"x": [50, np.nan], "y": [np.nan, 1]})])
    for text in ("y ~ poly(x, 2)", "y ~ bs(x, df=3)"):
        close(ols(text, data, missing="drop").X, ols(text, table()).X)


def test_a_function_that_fails_on_a_missing_value_works_or_is_given_the_way_out():
    data = pd.concat([table(), pd.DataFrame({"x": [np.nan], "y": 1})])
    close(ols("y ~ x.astype(int)", data, missing="drop").coef, LINE)
    close(ols("y ~ g.map(str.upper)", data, missing="drop").coef, [10 / 3, 11 / 3])
    with pytest.raises(DataError, match=r"table\.dropna\(\)"):
        ols("y ~ I((x - x.mean()).astype(int))", data, missing="drop")


@pytest.mark.parametrize("missing", ["raise", "drop"])
def test_a_gap_that_the_formula_fills_is_no_gap(missing):
    data = table(k=[1, 2, np.nan, 4, 5, 9])
    close(ols("y ~ k.fillna(k.mean())", data, missing=missing).X[:, 1], [1, 2, 4.2, 4, 5, 9])
    close(ols("y ~ k.fillna(0) + k.isna()", data, missing=missing).X[2], [1, 0, 1])
    assert ols("y ~ I(k.fillna(0) * (k > 2))", data, missing="drop").n == 5


@pytest.mark.parametrize("term", ["relevel(factor(k), ref='8')", "relevel(k, '8')"])
def test_a_reference_level_that_is_a_number(term):
    close(ols(f"y ~ {term}", table(k=[4, 4, 4, 8, 8, 8])).coef, [7, -11 / 3])


def test_responses_joined_as_in_r():
    close(ols("cbind(y, x) ~ x", table()).coef.T, [LINE, [0, 1]])


def test_a_long_formula():
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(700, 601))).add_prefix("v")
    assert ols(f"v0 ~ {' + '.join(data.columns[1:])}", data).names[1:] == list(data.columns[1:])
    with pytest.raises(DataError, match="products of terms"):
        ols("v0 ~ .^3", data)
