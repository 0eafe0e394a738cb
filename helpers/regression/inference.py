"""Intervals and F tests. See lesson 08."""

import numpy as np
from scipy import special

from helpers.errors import DataError
from helpers.regression.least_squares import orthonormal
from helpers.regression.precise import Array, ratio, sum_of_squares, weigh
from helpers.regression.statistics import Statistics


def interval(fit: Statistics, estimate: Array, se: Array, level: float) -> tuple[Array, Array]:
    """The estimate ± t se."""
    if not 0 < level < 1:
        raise DataError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    t = -special.stdtrit(fit.df_test, (1 - level) / 2)
    return estimate - t * se, estimate + t * se


def prediction_se(fit: Statistics, A: Array, w: Array | None) -> Array:
    """√(x' Var(b) x) for each row x of A. For one new y of weight w, s²/w is added under the root."""
    Z = fit.solution.coordinates(A)  # A row's squared length is x'(X'X)⁻¹x.
    if fit.sandwich:
        variance = fit.sandwich.meat.diagonal_between(Z)
    else:
        variance = np.multiply.outer(sum_of_squares(Z.T), fit.sigma2)
    return np.sqrt(variance if w is None else variance + np.multiply.outer(ratio(1, w), fit.sigma2))


def f_test(fit: Statistics, directions: Array, u: Array) -> tuple[Array, Array]:
    """F and its p-value, for q effects u whose squares add up to the extra sum of squares: (u'u / q) / s²."""
    q = len(u)
    if fit.sandwich:  # u' Var(u)⁻¹ u / q
        F = fit.sandwich.meat.wald(directions, u) / q
    else:
        F = ratio(sum_of_squares(u) / q, fit.sigma2)
    return F, special.fdtrc(q, fit.df_test, F)


def restriction_effects(fit: Statistics, C: Array, d: Array) -> tuple[Array, Array]:
    """Effects for the test of Cβ = d, with u'u = (Cb - d)' [C(X'X)⁻¹C']⁻¹ (Cb - d)."""
    directions, root = orthonormal(fit.solution.coordinates(C).T)  # root root' is the inverse in the middle.
    return directions.T, root.T @ (fit.solution.times_coef(C) - d)


def added_effects(small: Statistics, large: Statistics, full: Statistics) -> tuple[Array, Array]:
    """Effects for what `large` adds to `small`, with u'u the fall in RSS. Both lie within `full`."""
    Q_small, Q_large, Q = small.solution.q(), large.solution.q(), full.solution.q()
    added = Q_large @ np.linalg.svd(Q_small.T @ Q_large).Vh[small.p :].T  # at right angles to the small fit
    return added.T @ Q, added.T @ weigh(small.residuals, small.weights)
