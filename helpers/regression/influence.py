"""What leaving out each row would do, in closed form. See lesson 11.

Each function gives one value a row (n x k for k responses), and NaN where leaving the row out leaves
nothing to compare with. All use s², whichever covariance the fit reports.
"""

import numpy as np

from helpers.regression.precise import Array, ratio, weigh
from helpers.regression.statistics import Statistics


def standardized_residuals(fit: Statistics) -> Array:
    """Each residual over its standard error: rᵢ = eᵢ / (s √(1 - hᵢ))."""
    return ratio(_rescaled_residuals(fit), fit.sigma)


def studentized_residuals(fit: Statistics) -> Array:
    """The same with s from the other rows: tᵢ = eᵢ / (s₍ᵢ₎ √(1 - hᵢ))."""
    return ratio(_rescaled_residuals(fit), sigma_without_each_row(fit))


def cooks_distance(fit: Statistics) -> Array:
    """How far b moves when each row is left out: rᵢ² hᵢ / (p (1 - hᵢ))."""
    r, h = standardized_residuals(fit), fit.leverage
    return ratio(r.T**2 * h, fit.p * fit.solution.one_minus_leverage).T


def dffits(fit: Statistics) -> Array:
    """How far ŷᵢ moves, in standard errors, when row i is left out: tᵢ √(hᵢ / (1 - hᵢ))."""
    t, h = studentized_residuals(fit), fit.leverage
    return (t.T * np.sqrt(ratio(h, fit.solution.one_minus_leverage))).T


def dfbetas(fit: Statistics) -> Array:
    """b - b₍ᵢ₎ = (X'X)⁻¹xᵢ eᵢ / (1 - hᵢ), in standard errors from s₍ᵢ₎. It is n x p, or n x p x k."""
    t, one_minus_h = studentized_residuals(fit), fit.solution.one_minus_leverage
    multiple = ratio(t.T, np.sqrt(one_minus_h)).T  # eᵢ / ((1 - hᵢ) s₍ᵢ₎)
    shift = fit.solution.q(times=multiple) @ fit.solution.r_inv.T  # (X'X)⁻¹xᵢ = R⁻¹qᵢ
    return (shift / np.sqrt(fit.xtx_inv.diagonal())).swapaxes(1, -1)


def sigma_without_each_row(fit: Statistics) -> Array:
    """s₍ᵢ₎, from RSS₍ᵢ₎ = RSS - eᵢ² / (1 - hᵢ)."""
    if fit.df_resid < 2:
        return np.full(fit.y.shape, np.nan)
    shares = _rescaled_residuals(fit) ** 2  # eᵢ² / (1 - hᵢ)
    return np.sqrt(fit.solution.rss_without_each_row(shares) / (fit.df_resid - 1))


def _rescaled_residuals(fit: Statistics) -> Array:
    """√wᵢ eᵢ / √(1 - hᵢ), which has variance σ² in every row."""
    return ratio(weigh(fit.residuals, fit.weights).T, np.sqrt(fit.solution.one_minus_leverage)).T
