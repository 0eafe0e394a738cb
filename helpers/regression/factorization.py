"""Factor X as QR with Q'Q = I, keeping only R⁻¹. With weights, X stands for √W X. See lesson 12."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.linalg import lapack

from helpers.regression import precise
from helpers.regression.precise import EPSILON, Array, weigh

# Limits on the condition number, taken here as the largest ratio of a column's length to its distance
# from the other columns. It does not depend on the units of the columns.
EASY = 20.0  # X'X in floats keeps 13 digits
MODERATE = 500.0  # X R⁻¹ in floats keeps 13 digits
CHOLESKY_FAILS = 3e5
SEVERE = 1e9  # X R⁻¹ needs 30 digits, not 23
DEPENDENT = 1e13

BLOCK_ENTRIES = 2**15  # A block of rows this size stays in the processor's cache.
THREADED_COLUMNS = 64  # From here SciPy's LAPACK starts threads, which fight NumPy's for the cores.


class DependentColumns(Exception):
    """A column is a combination of earlier ones. The arguments: its position, and {position: multiple}."""


@dataclass(slots=True)
class Factorization:
    X: Array
    weights: Array | None
    blocks: list[slice]
    starts_with_ones: bool
    sums: Array  # the first row of X'X
    xty: Array
    lengths: Array  # of the columns
    r_inv: Array
    unit_se: Array  # the standard errors if σ were 1
    condition: float
    means: Array | None = None  # If these are given, it is X - means that was factored.
    stages: tuple[Array, Array] | None = None  # two matrices whose exact product is R⁻¹

    def replace_inverse(self, r_inv: Array) -> None:
        self.r_inv, self.unit_se = r_inv, np.sqrt(np.vecdot(r_inv, r_inv))
        self.condition = max((self.unit_se * self.lengths).tolist())

    def centre(self, A: Array) -> Array:
        return A if self.means is None else A - A[:, :1] * self.means

    def q(self, times: Array | None = None) -> Array:
        """Q. With `times`, row i is multiplied by times[i], or by each entry of it."""
        times = weigh(np.ones(len(self.X)) if times is None else times, self.weights)
        Q = np.empty((*times.shape, self.X.shape[1]))
        for rows in self.blocks:
            np.einsum("ij,i...->i...j", self.coordinates(self.X[rows]), times[rows], out=Q[rows])
        return Q

    def coordinates(self, A: Array) -> Array:
        """A R⁻¹, for rows like those of X."""
        first, second = self.stages or (self.r_inv, None)
        if self.condition < MODERATE:
            Z = self.centre(A).dot(first)
        else:
            Z = np.add(*precise.product(A, first, self.lengths, 1 if self.condition < SEVERE else 2))
        return Z if second is None else Z.dot(second)


def cholesky(X: Array, y: Array, weights: Array | None, change: Callable | None = None) -> Factorization:
    """Factor X'X in one pass over X, or over change(X). Where that fails, the condition number is NaN."""
    n, p = X.shape
    step = max(BLOCK_ENTRIES // p, 4 * p)
    blocks = list(map(slice, range(0, n, step), range(step, n + step, step)))
    xtx, xty, ones = np.zeros((p, p)), np.zeros((p, *y.shape[1:])), True
    for rows in blocks:
        block = X[rows] if change is None else change(X[rows])
        transposed = block.T if weights is None else block.T * weights[rows]
        xtx += transposed.dot(block)
        xty += transposed.dot(y[rows])
        ones = ones and not np.count_nonzero(block[:, 0] != 1)
    if p < THREADED_COLUMNS:  # Here np.linalg is five times as slow.
        R, failed = lapack.dpotrf(xtx)
        r_inv = xtx * np.nan if failed else lapack.dtrtri(R)[0]
    else:
        try:
            r_inv = np.linalg.inv(np.linalg.cholesky(xtx, upper=True))
        except np.linalg.LinAlgError:
            r_inv = xtx * np.nan
    lengths, unit_se = np.sqrt(xtx.diagonal()), np.sqrt(np.vecdot(r_inv, r_inv))
    condition = max((unit_se * lengths).tolist())
    return Factorization(X, weights, blocks, ones, xtx[0], xty, lengths, r_inv, unit_se, condition)


def improve(qr: Factorization, y: Array) -> Factorization:
    """Win back the digits that X'X lost. Gives `qr`, or a centred factorization to work with instead."""
    # Often the only trouble is a column far from 0, such as a year, and centring cures it (lesson 09).
    if qr.starts_with_ones:
        means = qr.sums / qr.sums[0]
        means[0] = 0
        centred = cholesky(qr.X, y, qr.weights, lambda rows: rows - means)
        if centred.condition < MODERATE:
            centred.means = means
            r_inv = _factor_again(centred).r_inv.copy()
            r_inv[0] -= means.dot(r_inv)  # Centring changes only the intercept's row.
            qr.replace_inverse(r_inv)
            if qr.condition < SEVERE:
                return centred
    if not qr.condition < CHOLESKY_FAILS:
        qr.replace_inverse(_householder(qr))
    return _factor_again(qr)


def triangle(blocks: Iterable[Array]) -> Array:
    """The R in the QR factorization of the blocks, stacked one above another."""
    R: Any = None
    for block in blocks:
        R = np.linalg.qr(block if R is None else np.concatenate([R, block], axis=-2), mode="r")
    return R


def _factor_again(qr: Factorization) -> Factorization:
    """The first Q is only nearly orthonormal, but that makes it easy to factor accurately."""
    if qr.condition > EASY:
        second = cholesky(qr.X, qr.X[:, 0], qr.weights, qr.coordinates).r_inv
        qr.r_inv, qr.stages = qr.r_inv.dot(second), (qr.r_inv, second)
    return qr


def _householder(qr: Factorization) -> Array:
    """R⁻¹ without forming X'X, and a check of the rank."""
    X, w, lengths = qr.X, qr.weights, qr.lengths
    R = triangle(weigh(X[rows], None if w is None else w[rows]) for rows in qr.blocks)
    R = np.pad(R, [(0, len(lengths) - len(R)), (0, 0)])  # X may have fewer rows than columns.
    floor = np.where(lengths > 0, EPSILON * lengths / 100, 1)
    np.fill_diagonal(R, np.where(abs(R.diagonal()) > floor, R.diagonal(), floor))
    r_inv = lapack.dtrtri(R)[0]
    # Column j of R⁻¹ combines the first j columns of X into a vector of length 1.
    # It takes huge multiples only if those columns all but cancel.
    shares = abs(r_inv) * lengths[:, None]
    if len(dependent := np.flatnonzero(~(shares.max(axis=0) < DEPENDENT) | (lengths == 0))):
        j = dependent[0]
        involved = np.flatnonzero(shares[:j, j] > 1e-11 * shares[:, j].max())
        raise DependentColumns(j, {i: -r_inv[i, j] / r_inv[j, j] for i in involved})
    return r_inv
