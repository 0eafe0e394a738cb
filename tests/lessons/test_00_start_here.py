"""Lesson 00's plane against statsmodels."""

import pytest
import statsmodels.formula.api as smf


def test_the_plane_to_beat_is_that_of_statsmodels(variables):
    expected = smf.ols("volume ~ diameter + height", variables["trees"]).fit()
    assert variables["fit"].coef == pytest.approx(expected.params.to_numpy())
    assert variables["fit"].rss == pytest.approx(expected.ssr)
