"""The meat of a sandwich, kept as S'S with S triangular. Multiplied out, it would lose half its digits."""

import numpy as np

from helpers.regression.factorization import triangle
from helpers.regression.precise import Array, ratio, sum_of_squares

BLOCK_ROWS = 2000


class Meat:
    def __init__(self, scores: Array, scale: float, rss: Array) -> None:
        """scale × Σ sᵢsᵢ', for the rows sᵢ of `scores`. With k responses there are k such matrices."""
        starts = range(0, len(scores), BLOCK_ROWS)
        self._S = triangle(scores[i : i + BLOCK_ROWS].swapaxes(0, -2) for i in starts) * np.sqrt(scale)
        self._noise = 1e-12 * np.sqrt(rss)[..., None]  # A standard error this small is only rounding.

    def between(self, Z: Array) -> Array:
        """Z meat Z'."""
        root = self._root(Z)
        return root.mT @ root

    def diagonal_between(self, Z: Array) -> Array:
        """The diagonal of Z meat Z'."""
        return (self._root(Z) ** 2).sum(axis=-2).T

    def wald(self, Z: Array, u: Array) -> Array:
        """u' (Z meat Z')⁻¹ u, or NaN if there is no such inverse."""
        root = self._root(Z)
        _, sizes, axes = np.linalg.svd(np.where(np.isnan(root), 0, root), full_matrices=False)
        sizes *= (sizes > self._noise) & (sizes.shape[-1] == len(u))
        return sum_of_squares(ratio(np.vecdot(axes, u.T[..., None, :]), sizes).T)

    def _root(self, Z: Array) -> Array:
        """SZ', with 0 for any column that is only rounding."""
        root = self._S @ Z.T
        return root * (np.vecdot(root.mT, root.mT) > self._noise**2 * np.vecdot(Z, Z))[..., None, :]


def cluster_totals(scores: Array, clusters: Array) -> Array:
    """The sum of the rows in each cluster."""
    from scipy.sparse import csc_array

    dummies = csc_array((np.ones(len(scores)), clusters, np.arange(len(scores) + 1)))
    return (dummies @ scores.reshape(len(scores), -1)).reshape(-1, *scores.shape[1:])
