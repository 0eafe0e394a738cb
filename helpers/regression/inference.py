"""Intervals and F tests. See lesson 08."""

import numpy as np
from scipy import special

from helpers.regression.inputs import require_level
from helpers.regression.least_squares import orthonormal
from helpers.regression.precise import Array, ratio, sum_of_squares, weigh
from helpers.regression.statistics import Statistics


def interval(fit: Statistics, estimate: Array, se: Array, level: float) -> tuple[Array, Array]:
    """The estimate ± t se."""
    require_level(level)
    t = -special.stdtrit(fit.df_test, (1 - level) / 2)
    return estimate - t * se, estimate + t * se


def prediction_se(fit: Statistics, X0: Array, w: Array | None) -> Array:
    """For each row x₀: s√h₀ for the mean, where w is None, or s√(1/w + h₀) for one new y of weight w."""
    Z = fit.solution.coordinates(X0)  # X₀R⁻¹
    h0 = sum_of_squares(Z.T)  # x₀'(X'X)⁻¹x₀
    variance = fit.sandwich.meat.diagonal_between(Z) if fit.sandwich else np.multiply.outer(h0, fit.sigma2)
    return np.sqrt(variance if w is None else variance + np.multiply.outer(ratio(1, w), fit.sigma2))


def f_test(fit: Statistics, directions: Array, z: Array) -> tuple[Array, Array]:
    """F = (z'z / q) / s² and its p-value, for q effects z whose squares add up to the fall in RSS."""
    q = len(z)
    if fit.sandwich:  # z' Var(z)⁻¹ z / q
        F = fit.sandwich.meat.wald(directions, z) / q
    else:
        F = ratio(sum_of_squares(z) / q, fit.sigma2)
    return F, special.fdtrc(q, fit.df_test, F)


def restriction_effects(fit: Statistics, C: Array, d: Array) -> tuple[Array, Array]:
    """Effects z for the test of Cβ = d, such that z'z = u'W⁻¹u, where u = Cb - d and W = C(X'X)⁻¹C'."""
    u = fit.solution.times_coef(C) - d
    directions, root = orthonormal(fit.solution.coordinates(C).T)  # root root' = W⁻¹
    return directions.T, root.T @ u


def added_effects(small: Statistics, large: Statistics, full: Statistics) -> tuple[Array, Array]:
    """Effects z such that z'z is the small fit's RSS less the large one's. Both lie within `full`."""
    Q_small, Q_large, Q = small.solution.q(), large.solution.q(), full.solution.q()
    # The columns of `added` span what the large fit has beyond the small one.
    added = Q_large @ np.linalg.svd(Q_small.T @ Q_large).Vh[small.p :].T
    return added.T @ Q, added.T @ weigh(small.residuals, small.weights)
