"""Robust covariances (lesson 15), held as Var(z) for the coefficients z = Rb of the orthonormal Q."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.errors import DataError
from helpers.regression import inputs
from helpers.regression.factor import triangle
from helpers.regression.precise import Array, ratio
from helpers.wording import listing

if TYPE_CHECKING:
    from helpers.regression.fit import Fit


@dataclass(frozen=True)
class Covariance:
    name: str
    spread: Array  # Var(z) = spread' spread, with a first axis for the responses if there are several
    df: int


def sandwich(fit: Fit, kind: str, groups: Any) -> Covariance:
    """Var(z) = Σ sᵢsᵢ', where sᵢ = qᵢeᵢ is the score of a row, or the sum of the scores of a cluster."""
    if kind not in ("HC0", "HC1", "HC2", "HC3", "cluster"):
        raise DataError(f'The covariance must be "HC0", "HC1", "HC2", "HC3" or "cluster", not {kind!r}.')
    if (kind == "cluster") != (groups is not None):
        raise DataError('"cluster" and groups go together: fit.robust("cluster", groups=g).')
    e, df = fit._factor.weigh(fit.residuals).T, fit.df_resid
    n, per_df = df + fit.p, 1 / (df or np.nan)
    if kind in ("HC2", "HC3"):
        e = ratio(e, fit._one_minus_leverage ** (0.5 if kind == "HC2" else 1))
    scores = ((rows, Q * e[..., rows, None]) for rows, Q in fit._factor.q_blocks())
    if kind != "cluster":
        scale = n * per_df if kind == "HC1" or not df else 1
        return Covariance(kind, triangle(block for _, block in scores) * np.sqrt(scale), df)

    codes = _cluster_codes(fit, groups)
    count = np.count_nonzero(np.bincount(codes, fit.weights))
    if count < 2:
        raise DataError("All the rows are in one cluster, and a variance needs at least two (lesson 15).")
    sums = np.zeros((codes.max() + 1, *e.shape[:-1], fit.p))
    for rows, block in scores:
        # On flat arrays, add.at is much quicker.
        places = np.add.outer(codes[rows] * sums[0].size, np.arange(sums[0].size))
        np.add.at(sums.reshape(-1), places.ravel(), block.swapaxes(0, -2).ravel())
    scale = count / (count - 1) * (n - 1) * per_df
    return Covariance("cluster", triangle([sums.swapaxes(0, -2)]) * np.sqrt(scale), int(count) - 1)


def _cluster_codes(fit: Fit, groups: Any) -> Array:
    """Number the clusters from 0."""
    import pandas as pd

    design = fit._design
    if isinstance(groups, str) and design.formula is not None:
        groups = inputs.pick(design.formula.table, groups)
    if isinstance(groups, list):
        groups = np.array(groups, dtype=object)  # or a NaN among words would become a word
    groups = design.rows_used(groups, "groups")
    codes = pd.factorize(pd.Series(groups) if np.ma.isMaskedArray(groups) else groups)[0]
    if (codes < 0).any():
        raise DataError(f"groups is missing in {listing(fit.rows[codes < 0], 'row')}.")
    return codes
