"""Factor X once, as X = QR with Q'Q = I. With weights, X stands for √W X. See lesson 12."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np
from scipy.linalg import lapack

from helpers.regression import precise
from helpers.regression.precise import EPSILON, Array, Pair

# Limits on the condition number, taken here as the largest ratio of a column's length to its distance
# from the other columns. It does not depend on the units of the columns.
EASY = 20.0  # X'X in floats keeps 13 digits
MODERATE = 500.0  # X R⁻¹ in floats keeps 13 digits
CHOLESKY_FAILS = 3e5
SEVERE = 1e9  # X R⁻¹ needs 30 digits, not 23
DEPENDENT = 1e13

BLOCK_ENTRIES = 2**14
SMALL_ENTRIES = 2**17
THREADED_COLUMNS = 64  # From here SciPy's LAPACK starts threads, which fight NumPy's for the cores.


class DependentColumns(Exception):
    """A column is a combination of earlier ones. The arguments: its position, and {position: multiple}."""


def factorize(X: Array, weights: Array | None = None) -> "Factor":
    return made_accurate(Factor(X, weights))


def made_accurate(factor: "Factor") -> "Factor":
    """Take Cholesky's factor to 13 digits by the quickest route."""
    X, weights = factor.X, factor.weights
    if factor.condition <= EASY:
        return factor
    # Often the only trouble is a column far from 0, such as a year, and centring cures it (lesson 09).
    if factor.has_ones and factor.has_room:
        means = factor.gram[0] / factor.gram[0, 0]
        means[0] = 0
        centred = Factor(X - means, weights, has_ones=True)
        if centred.condition < MODERATE:
            centred.improve()
            factor.take_from(centred, means)
            if factor.condition < SEVERE:
                return factor
            factor = Factor(X, weights, has_ones=True)
        del centred
    factor.improve()
    return factor


class Factor:
    """Holds `root` = R⁻¹, so that (X'X)⁻¹ = root root' and Q = X root. It starts as Cholesky's."""

    basis: Array | None = None  # X root, kept for some badly conditioned X
    centred: "Factor | None" = None  # the factor of X - means, if that does the work
    _correction: Array | None = None

    def __init__(self, X: Array, weights: Array | None, has_ones: bool = False) -> None:
        self.X, self.weights = X, weights
        self.has_ones = has_ones or (X[0, 0] == 1 and not np.count_nonzero(X[:, 0] != 1))  # as first column
        self.root_weights = None if weights is None else np.sqrt(weights)
        self.gram = X.T.dot(X) if weights is None else _gram(self._weighted_blocks())
        self.lengths = np.sqrt(self.gram.diagonal())
        self._first_root = _cholesky_root(self.gram)
        self._set_root(self._first_root)

    @property
    def has_room(self) -> bool:
        """A second matrix like X saves time, but for a long, narrow X the memory would pass three times X."""
        return self.X.size <= SMALL_ENTRIES or self.X.shape[1] >= (4 if self.weights is None else 8)

    def improve(self) -> None:
        """Win back the digits that forming X'X lost."""
        if self.condition <= EASY:
            return
        if not self.condition < CHOLESKY_FAILS:
            self._set_root(self._householder_root())
        self._first_root, self._slices = self.root, 1 if self.condition < SEVERE else 2
        if self.X.size <= SMALL_ENTRIES or (self.has_room and self.condition >= MODERATE):
            self.basis = self.coordinates(self.X)
        # Q is only nearly orthonormal, but that makes it easy to factor again.
        self._correction = _cholesky_root(_gram(Q for _, Q in self.q_blocks()))
        self._set_root(self.root @ self._correction)
        if self.basis is not None:
            for rows in row_blocks(self.X):
                self.basis[rows] = self.basis[rows] @ self._correction

    def take_from(self, centred: "Factor", means: Array) -> None:
        """X and X - means have the same Q, and their R⁻¹ differ only in the intercept's row."""
        self.centred, self.means = centred, means
        root = centred.root.copy()
        root[0] -= means.dot(root)
        self._set_root(root)

    def centre(self, A: Array) -> Array:
        """Rows like those of X, as rows like those of X - means."""
        return A - A[:, :1] * self.means

    def weigh(self, A: Array, rows: slice = slice(None)) -> Array:
        """√W A."""
        return A if self.root_weights is None else (A.T * self.root_weights[rows]).T

    def coordinates(self, A: Array) -> Array:
        """A R⁻¹, for rows like those of X. The squared length of a row of it is a'(X'X)⁻¹a."""
        if self.centred:
            return self.centred.coordinates(self.centre(A))
        if self.condition < MODERATE:
            Z = A @ self._first_root
        else:
            Z = self.times(A, self._first_root, self._slices)
        return Z if self._correction is None else Z @ self._correction

    def times(self, A: Array, B: Array, slices: int = 2) -> Array:
        """A @ B for rows like those of X, right to the last digit however much cancels."""
        result, balance = np.empty((len(A), B.shape[1])), self.balance()
        for rows in row_blocks(A):
            np.add(*precise.product(A[rows], B, balance, slices), out=result[rows])
        return result

    def coefficients(self, Z: Array) -> Pair:
        """b = R⁻¹z for each column z, with enough digits to give back Xb = Qz."""
        assert self._correction is not None
        return precise.add(
            *precise.product(self._first_root, self._correction @ Z, np.ones(len(Z)), self._slices)
        )

    def balance(self) -> Array:
        """Powers of two that scale the columns of X to a length near 1."""
        return precise.power_of_two(1 / self.lengths)

    def q_blocks(self) -> Iterator[tuple[slice, Array]]:
        """Q, a few rows at a time."""
        if self.centred:
            yield from self.centred.q_blocks()
            return
        for rows in row_blocks(self.X):
            Z = self.coordinates(self.X[rows]) if self.basis is None else self.basis[rows]
            yield rows, self.weigh(Z, rows)

    def _weighted_blocks(self) -> Iterator[Array]:
        for rows in row_blocks(self.X):
            yield self.weigh(self.X[rows], rows)

    def _set_root(self, root: Array) -> None:
        self.root, self.unit_se = root, np.sqrt(np.vecdot(root, root))
        inflation = self.unit_se * self.lengths
        self.condition = inflation[inflation.argmax()]  # On a small X, max() would take longer than Cholesky.

    def _householder_root(self) -> Array:
        R = triangle(self._weighted_blocks())
        floor = np.where(self.lengths > 0, EPSILON * self.lengths / 100, 1)
        np.fill_diagonal(R, np.where(abs(R.diagonal()) > floor, R.diagonal(), floor))
        root = lapack.dtrtri(R)[0]
        # Column j of root combines the first j columns of X into a vector of length 1.
        # It takes huge multiples only if those columns all but cancel.
        shares = abs(root) * self.lengths[:, None]
        for j in np.flatnonzero(~(shares.max(axis=0) < DEPENDENT) | (self.lengths == 0))[:1]:
            involved = np.flatnonzero(shares[:j, j] > 1e-11 * shares[:, j].max())
            raise DependentColumns(j, {i: -root[i, j] / root[j, j] for i in involved})
        return root


def row_blocks(A: Array) -> list[slice]:
    """Runs of rows that fit in the processor's cache, so that no step needs a second copy of X."""
    n, p = A.shape
    step = max(BLOCK_ENTRIES // p, 4 * p)
    return [slice(start, start + step) for start in range(0, n, step)]


def triangle(blocks: Iterable[Array]) -> Array:
    """The R in the QR factorization of the blocks, stacked one above another."""
    R = None
    for block in blocks:
        R = np.linalg.qr(block if R is None else np.concatenate([R, block], axis=-2), mode="r")
    return np.asarray(R)


def _gram(blocks: Iterable[Array]) -> Array:
    return reduce(np.add, (block.T.dot(block) for block in blocks))


def _cholesky_root(gram: Array) -> Array:
    """R⁻¹, where R'R = gram, or NaN if there is no such R."""
    if len(gram) < THREADED_COLUMNS:  # Here np.linalg is five times as slow.
        R, failed = lapack.dpotrf(gram)
        return gram * np.nan if failed else lapack.dtrtri(R)[0]
    try:
        return np.linalg.inv(np.linalg.cholesky(gram, upper=True))
    except np.linalg.LinAlgError:
        return gram * np.nan
