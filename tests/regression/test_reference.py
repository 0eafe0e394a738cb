"""Agreement with NIST's certified values, with R, and with figures printed in textbooks."""

import json

import numpy as np
import pandas as pd
import pytest

from helpers import ols
from tests.regression import nist
from tests.regression.exact import digits

pytestmark = pytest.mark.reference


def textbook(name):
    return pd.read_csv(nist.REFERENCE / "textbook" / f"{name}.csv")


@pytest.mark.parametrize("name", nist.SETS)
def test_nist(name):
    X, y, coef, se = nist.read(name)
    fit = ols(X, y)
    assert min(digits(fit.coef, coef), digits(fit.se, se)) >= (7 if name == "Filip" else 13)


def as_r_spells(name):
    for ours, theirs in {"Intercept": "(Intercept)", "C(": "factor(", "[T.": "", "]": "", " ": ""}.items():
        name = name.replace(ours, theirs)
    return name


def test_every_model_and_statistic_from_r():
    models = json.loads((nist.REFERENCE / "expected.json").read_text(encoding="utf-8"))
    assert models
    for model in models:
        data = textbook(model["data"])
        fit = ols(model["formula"], data, weights=model["weights"] or None)
        order = [list(map(as_r_spells, fit.names)).index(term) for term in model["terms"]]
        found = {
            **{key: getattr(fit, key)[order] for key in ("coef", "se", "p_values")},
            **{key: getattr(fit, key) for key in ("df_resid", "rss", "r2", "adj_r2", "f_value", "loglik")},
            **{key: fit.influence()[key][:5] for key in ("leverage", "studentized", "cooks")},
            **{key: fit.predict(data[:3], key) for key in ("confidence", "prediction")},
            "se_hc3": fit.robust("HC3").se[order],
        }
        expected = model | model["first_rows"]
        assert set(expected) - set(found) == {"data", "formula", "weights", "terms", "first_rows"}
        for key, value in found.items():
            np.testing.assert_allclose(value, expected[key], 1e-8, err_msg=f"{key} of {model['formula']}")


def partial_r2(fit):
    squares = fit.anova()["sum_sq"]
    return squares.iloc[1] / (squares.iloc[1] + squares["Residual"])


def source_means(fit):
    grid = {"percent": [9, 12, 15, 18]}
    return [fit.predict(grid | {"source": source}).mean() for source in ("fish", "soy", "skim")]


@pytest.mark.parametrize(
    ("data", "formula", "read", "printed"),
    [
        ("soap_suds", "suds ~ soap", lambda f: [*f.coef, *f.xtx_inv[1]], "-2.68 9.50 -0.78571 0.14286"),
        ("pastry", "Rating ~ Moisture", lambda f: f.coef[1:], "4.425"),
        ("pastry", "Rating ~ Moisture + Sweetness", lambda f: f.coef[1:2], "4.425"),
        ("bodyfat_20", "Bodyfat ~ Triceps + Thigh + Midarm", lambda f: [f.xtx_inv[1, 2]], "-1.2648"),
        ("hospital_infection", "InfctRsk ~ Stay + Age + Xray", lambda f: f.coef[2:], "-0.0230 0.01966"),
        ("stat_females", "Height ~ momheight + dadheight", lambda f: [f.r2], "0.4335"),
        ("iq_size", "PIQ ~ Brain + Height + Weight", lambda f: f.coef, "111.4 2.060 -2.732 0.00056"),
        ("physical", "Height ~ LeftFoot + LeftArm", lambda f: [partial_r2(f)], "0.3085"),
        (
            "chevy_mechanics",
            "job_perf ~ mech_apt + consc",
            lambda f: [f.sigma2, f.se[1], f.rss],
            "0.58 0.031 9.79",
        ),
        ("five_points", "y ~ x", lambda f: f.coef, "0.7850 0.4250"),
        ("bodyfat_men", "Bodyfat ~ Abdomen", lambda f: f.coef, "-39.28 0.63"),
        ("boston", "medv ~ lstat", lambda f: f.coef[1:], "-0.95"),
        ("pigs", "log(conc) ~ source + C(percent)", source_means, "3.39 3.67 3.80"),
        ("pearson_lee", "dheight ~ mheight", lambda f: f.coef, "29.917 0.5417"),
    ],
)
def test_published_figures(data, formula, read, printed):
    for value, text in zip(read(ols(formula, textbook(data))), printed.split(), strict=True):
        assert f"{value:.{len(text.partition('.')[2])}f}" == text
