"""What leaving out each row would do, in closed form. See lesson 11.

Each function gives one value a row (n x k for k responses), and NaN where leaving the row out leaves
nothing to compare with. All use s², whichever covariance the fit reports.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from helpers.regression.factor import factorize
from helpers.regression.precise import Array, ratio
from helpers.regression.solve import solve

if TYPE_CHECKING:
    from helpers.regression.fit import Fit

CANCELLED = 1e-3  # a difference this small has lost too many digits, so it is found another way


def standardized_residuals(fit: Fit) -> Array:
    """Each residual over its standard error: rᵢ = eᵢ / (s √(1 - hᵢ))."""
    return ratio(_rescaled_residuals(fit), fit.sigma)


def studentized_residuals(fit: Fit) -> Array:
    """The same with s from the other rows: tᵢ = eᵢ / (s₍ᵢ₎ √(1 - hᵢ))."""
    return ratio(_rescaled_residuals(fit), sigma_without_each_row(fit))


def cooks_distance(fit: Fit) -> Array:
    """How far b moves when each row is left out: rᵢ² hᵢ / (p (1 - hᵢ))."""
    r, h = standardized_residuals(fit), fit.leverage
    return ratio(r.T**2 * h, fit.p * fit._one_minus_leverage).T


def dffits(fit: Fit) -> Array:
    """How far ŷᵢ moves, in standard errors, when row i is left out: tᵢ √(hᵢ / (1 - hᵢ))."""
    return (studentized_residuals(fit).T * np.sqrt(ratio(fit.leverage, fit._one_minus_leverage))).T


def dfbetas(fit: Fit) -> Array:
    """b - b₍ᵢ₎ = (X'X)⁻¹xᵢ eᵢ / (1 - hᵢ), in standard errors from s₍ᵢ₎. It is n x p, or n x p x k."""
    factor = fit._factor
    pull = np.concatenate([Q @ (factor.root.T / factor.unit_se) for _, Q in factor.q_blocks()])
    push = ratio(studentized_residuals(fit).T, np.sqrt(fit._one_minus_leverage))
    return (push[..., None, :] * pull.T).T


def sigma_without_each_row(fit: Fit) -> Array:
    """s₍ᵢ₎, from RSS₍ᵢ₎ = RSS - eᵢ² / (1 - hᵢ)."""
    if fit.df_resid < 2:
        return np.full(fit.y.shape, np.nan)
    rss = fit.rss - _rescaled_residuals(fit) ** 2
    for i, *response in np.argwhere(rss < CANCELLED * fit.rss):  # One wild value holds nearly all of RSS.
        weights = np.ones(fit.n) if fit.weights is None else fit.weights.copy()
        weights[i] = 0
        rss[i, *response] = solve(factorize(fit.X, weights), fit.y[:, *response]).rss
    return np.sqrt(rss / (fit.df_resid - 1))


def one_minus_leverage(fit: Fit) -> Array:
    """1 - hᵢ. Near 0 it is found as the RSS from regressing on X a column that is 1 in row i alone."""
    gap = 1 - fit.leverage
    close = np.flatnonzero(gap < CANCELLED)
    if len(close):
        rss = solve(fit._factor, 1.0 * np.equal.outer(np.arange(fit.n), close)).rss
        gap[close] = rss if fit.weights is None else rss / fit.weights[close]
    return gap


def _rescaled_residuals(fit: Fit) -> Array:
    """√wᵢ eᵢ / √(1 - hᵢ), which has variance σ² in every row."""
    return ratio(fit._factor.weigh(fit.residuals).T, np.sqrt(fit._one_minus_leverage)).T
