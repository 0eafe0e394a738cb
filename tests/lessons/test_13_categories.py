"""Lesson 13 against R and emmeans 1.8.4. The commands below follow these:

library(emmeans)
d <- transform(ToothGrowth, dose = factor(dose))
f <- lm(len ~ supp * dose, d)
"""

import numpy as np
import pytest
from pytest import approx


# coef(lm(len ~ dose, d, contrasts = list(dose = contr.sum))), and likewise
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("treatment", [10.605, 9.13, 15.495]),
        ("sum", [18.8133333333, -8.2083333333, 0.9216666667]),
        ("Helmert", [18.813333333, 4.565, 3.643333333]),
        ("polynomial", [18.813333333, 10.956619574, -1.128806523]),
    ],
)
def test_the_codings_are_those_of_r(variables, name, expected):
    assert np.linalg.solve(variables["codings"][name], variables["m"]) == approx(expected)


def test_patient_dummies_give_the_paired_t(variables):
    # t.test(sleep$extra[11:20], sleep$extra[1:10], paired = TRUE)
    assert variables["paired"].t_values[1] == approx(4.062127683)


def test_marginal_means_of_unbalanced_cells(variables):
    # u <- emmeans(lm(len ~ supp * dose, d[-c(1:8, 51:58), ]), ~ supp); u; pairs(u)
    assert list(variables["lopsided"].estimate) == approx([20.71, 16.33666667, 4.373333333])
    assert list(variables["lopsided"].se) == approx([1.110826835, 1.110826835, 1.570946375])


def test_tukey_intervals(variables):
    # confint(pairs(emmeans(f, ~ dose * supp), reverse = TRUE))[1, ]
    first = variables["pairs"].loc["OJ 1 - OJ 0.5"]
    assert first.estimate + variables["tukey"] * first.se == approx(14.26812377)
    assert variables["max_t"] == approx(variables["tukey"], abs=0.04)


def test_means_share_a_letter_when_tukey_cannot_part_them(variables):
    letters = np.array(variables["letters"])
    shared = letters[variables["first"]] == letters[variables["second"]]
    # which(summary(pairs(emmeans(f, ~ dose * supp), reverse = TRUE))$p.value > 0.05)
    alike = {"OJ 2 - OJ 1", "VC 1 - OJ 0.5", "VC 2 - OJ 1", "VC 2 - OJ 2"}
    assert set(variables["pairs"].index[shared]) == alike


def test_adjusted_consecutive_contrasts(variables):
    # set.seed(1); summary(contrast(emmeans(f, ~ dose | supp), "consec"), by = NULL, adjust = "mvt")
    assert list(variables["steps"].t) == approx([5.831, 2.069, 5.413, 5.770], abs=5e-4)
    assert list(variables["steps"]["adjusted p"]) == approx([0, 0.1499, 0, 0], abs=0.005)


def test_effect_sizes(variables):
    # eff_size(emmeans(f, ~ supp | dose), sigma(f), 54)
    assert list(variables["gaps"].d) == approx([1.4457189073, 1.6329739276, -0.0220300024])


def test_equivalence_and_noninferiority(variables):
    # test(pairs(emmeans(f, ~ supp | dose)), delta = 3, side = "equivalence"), and side = "nonsuperiority"
    assert variables["p_equivalent"] == approx(0.0389, abs=5e-5)
    assert variables["p_noninferior"] == approx(0.0316, abs=5e-5)
