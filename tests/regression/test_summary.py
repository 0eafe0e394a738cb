import numpy as np
import pytest
from bs4 import BeautifulSoup

from helpers import DataError, compare, ols
from tests.regression.examples import LINE, X, close, table, x, y


def cells(shown):
    page = BeautifulSoup(shown._repr_html_(), "html.parser")
    return [[cell.text for cell in row.find_all(["th", "td"])] for row in page.find_all("tr")]


def test_text_and_html_show_the_same_numbers():
    fit = ols("y ~ x", table())
    row = ["x", "1.4", "0.25448", "5.501", "0.00532", "0.69344", "2.1066"]
    assert row in cells(fit)
    assert row in [line.split() for line in repr(fit).splitlines()]
    for text in (repr(fit), fit._repr_html_()):
        assert "s = 1.0646 on 4 df; R² = 0.8833, adjusted 0.8541; F(1, 4) = 30.265" in text


@pytest.mark.parametrize(
    ("fit", "said"),
    [
        (ols(X, y), "Classical standard errors"),
        (ols(X, y).robust("HC1"), "HC1 standard errors"),
        (ols(X, y).robust("cluster", groups=list("aabbcc")), "3 clusters"),
        (ols(X, y, weights=x), "σ²/weight"),
        (ols(X, y, weights=x - 1), "Weight 0 in 1 "),
        (ols(X, np.random.default_rng(0).normal(size=(6, 10_000))), "first 3 of 10,000 responses"),
    ],
)
def test_the_summary_says_what_was_assumed(fit, said):
    assert said in repr(fit)
    assert len(repr(fit)) < 2000


def test_names_stay_text():
    fit = ols("`<i>y</i>` ~ `<b>x</b>`", {"<b>x</b>": x, "<i>y</i>": np.ones(6)})
    for shown in (fit, compare(fit, **{"<u>": fit})):
        assert not BeautifulSoup(shown._repr_html_(), "html.parser").find_all(["b", "i", "u"])
        assert "<b>x</b>" in [row[0] for row in cells(shown)]


def test_compare_lines_up_terms_by_name():
    both = compare(short=ols("y ~ x", table()), long=ols("y ~ g + x", table()).robust())
    close(both.table.loc[("x", "coef")], [LINE[1], 2])
    assert np.isnan(both.table.loc[("g[T.b]", "coef"), "short"])
    assert ["g[T.b]", "", "-2.3333"] in cells(both)
    assert np.asarray(both).shape == (10, 2)
    assert "long: HC3" in repr(both)
    assert ["", "short", "long"] in cells(both)
    assert ["", "(1): y", "(2): x"] in cells(compare(ols("y ~ x", table()), ols("x ~ y", table())))


def test_compare_keeps_unlike_things_apart():
    text = repr(compare(ols(X, y), ols(x[:5], y[:5])))
    assert "different rows" in text
    assert "\nuncentred R²" in text
    assert "different rows" not in repr(compare(ols(X, y), ols("y ~ x", table())))
    with pytest.raises(DataError, match="compare takes fits"):
        compare([ols(X, y)])
