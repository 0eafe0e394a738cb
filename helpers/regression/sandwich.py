"""Robust covariances: Var(b) = (X'X)⁻¹ [Σ eᵢ² xᵢxᵢ'] (X'X)⁻¹, or bread, meat, bread. See lesson 15.

With X = QR this is R⁻¹ [Σ eᵢ² qᵢqᵢ'] R⁻¹', which rounds far less. So here the bread is R⁻¹.
"""

from typing import NamedTuple

import numpy as np

from helpers.regression.least_squares import Solution
from helpers.regression.meat import Meat, cluster_totals
from helpers.regression.precise import Array, ratio, weigh


class Sandwich(NamedTuple):
    kind: str
    meat: Meat
    df: int  # for t and F


def unequal_variances(solution: Solution, w: Array | None, n: int, kind: str) -> Sandwich:
    """HC0 takes eᵢ² for each row's variance. The others make up for residuals being smaller than errors."""
    e, p = weigh(solution.residuals, w), len(solution.coef)
    if kind == "HC2":  # eᵢ² / (1 - hᵢ)
        e = ratio(e.T, np.sqrt(solution.one_minus_leverage)).T
    if kind == "HC3":  # eᵢ² / (1 - hᵢ)²
        e = ratio(e.T, solution.one_minus_leverage).T
    scale = 1 if n > p else np.nan
    if kind == "HC1":  # eᵢ² n / (n - p)
        scale = ratio(n, float(n - p))
    scores = solution.q(times=e)  # qᵢeᵢ
    return Sandwich(kind, Meat(scores, scale, solution.rss), n - p)


def clustered(solution: Solution, w: Array | None, n: int, clusters: Array) -> Sandwich:
    """The scores qᵢeᵢ are first added up within each of the G clusters that have any weight."""
    e, p = weigh(solution.residuals, w), len(solution.coef)
    G = int(np.count_nonzero(np.bincount(clusters, w)))
    scale = G / (G - 1) * ratio(n - 1, float(n - p))
    scores = cluster_totals(solution.q(times=e), clusters)
    return Sandwich("cluster", Meat(scores, scale, solution.rss), G - 1)
