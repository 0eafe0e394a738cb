"""Lesson 04's matrices against statsmodels, and the claims that it makes about its figures."""

import numpy as np
import statsmodels.api as sm
from numpy.testing import assert_allclose


def leverage(*predictors):
    X = sm.add_constant(np.column_stack(predictors))
    return sm.OLS(np.arange(len(X)), X).fit().get_influence().hat_matrix_diag


def test_each_column_of_h_and_m_is_the_fit_of_a_unit_vector(variables):
    fits = [sm.OLS(unit, variables["X"]).fit() for unit in np.eye(6)]
    assert_allclose(variables["H"], [fit.fittedvalues for fit in fits], atol=1e-12)
    assert_allclose(variables["M"], [fit.resid for fit in fits], atol=1e-12)


def test_a_pig_as_heavy_as_the_giraffe_takes_half_its_leverage(variables):
    body = variables["six"].body.copy()
    body["Pig"] = body["Giraffe"]
    assert all(0.45 < h < 0.5 for h in leverage(body)[-2:])


def test_three_occupations_have_twice_the_average_leverage(variables):
    duncan = variables["duncan"]
    h = leverage(duncan.income, duncan.education)
    assert_allclose(variables["jobs"].leverage, h)
    assert set(duncan.index[h > 2 * h.mean()]) == {"minister", "conductor", "RR.engineer"}
