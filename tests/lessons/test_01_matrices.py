"""Lesson 01's matrices against closed forms and scikit-learn."""

import numpy as np
import pytest
from sklearn.decomposition import PCA


def test_the_typed_means_are_those_of_the_four_birds(variables):
    four = variables["four"]
    assert variables["X"] == pytest.approx((four - four.mean()).to_numpy())


def test_the_eigenvalues_solve_the_characteristic_quadratic(variables):
    expected = np.sort(np.roots([1, -(486 + 98), 486 * 98 - 173**2]))
    assert variables["eigenvalues"] == pytest.approx(expected)


def test_the_turning_line_peaks_and_dips_where_the_prose_says(variables):
    angles, spreads = variables["angles"], variables["spreads"]
    assert (angles[spreads.argmax()], angles[spreads.argmin()]) == (21, 111)


def test_the_spreads_of_all_the_birds_are_their_principal_components(variables):
    everyone = variables["everyone"]
    expected = PCA().fit(everyone).explained_variance_ * (len(everyone) - 1)
    assert [variables["along"], variables["across"]] == pytest.approx(expected)
