"""`least_squares`, behind which lies every concern about rounding. The statistics use only its `Solution`.

The bare factors in the estimates of error are margins of safety. The tests hold them to exact arithmetic.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from helpers.regression import precise
from helpers.regression.factorization import BLOCK_ENTRIES, EASY, MODERATE, Factorization, cholesky, improve
from helpers.regression.precise import EPSILON, Array, Pair, sum_of_squares, weigh

SHORTEST, LONGEST = 1e-60, 1e60  # Between these lengths no variance can overflow or underflow.
TOLERABLE_LOSS = 1e3  # three of a float's sixteen digits
SECOND_ORDER = 1e6 * EPSILON  # After one correction, the error in Xb is at most this share of its size.
CANCELLED = 1e-3  # A difference this small has lost too many digits, so it is found another way.
PRECISE_EPSILON = 1e-28
MAX_STEPS = 10


class OutOfRange(Exception):
    """A column of [X y] cannot safely be squared. The arguments: its position, and its length."""


@dataclass(frozen=True)
class Solution:
    """b, e and X = QR. With weights it is √W X that equals QR, and RSS is e'We."""

    y: Array
    coef: Array
    residuals: Array
    rss: Array
    r_inv: Array
    _lengths: Array  # of the columns of X
    _qr: Factorization
    _working_coef: Array  # b for the centred X, if the factorization is of that
    _coef_low: Array | None = None  # further digits of b, where Xb needs them

    def times_coef(self, A: Array) -> Array:
        """Ab, for rows like those of X."""
        if self._coef_low is None:
            return self._qr.centre(A) @ self._working_coef
        B, parts = self.coef.reshape(len(self.coef), -1), np.array_split(A, 1 + A.size // BLOCK_ENTRIES)
        product = np.concatenate([np.add(*precise.product(part, B, self._lengths)) for part in parts])
        return product.reshape(len(A), *self.y.shape[1:]) + A @ self._coef_low

    def coordinates(self, A: Array) -> Array:
        """Z = A R⁻¹, for rows like those of X, so that ZZ' = A(X'X)⁻¹A'."""
        return self._qr.coordinates(A)

    def q(self, times: Array | None = None) -> Array:
        """Q, or its rows qᵢ each multiplied by times[i]."""
        return self._qr.q(times)

    @cached_property
    def one_minus_leverage(self) -> Array:
        """1 - hᵢ. Near 0 it is found as the RSS from regressing on X a column that is 1 in row i alone."""
        X, w, gap = self._qr.X, self._qr.weights, 1 - sum_of_squares(self.q().T)
        if len(close := np.flatnonzero(gap < CANCELLED)):
            alone = np.equal.outer(np.arange(len(X)), close) / (1 if w is None else np.sqrt(w[close]))
            gap[close] = least_squares(X, alone, w).rss
        return gap

    def rss_without_each_row(self, shares: Array) -> Array:
        """RSS less each row's share. If a row holds nearly all of RSS, the fit is repeated without it."""
        X, w, rss = self._qr.X, self._qr.weights, self.rss - shares
        for i, *response in np.argwhere(rss < CANCELLED * self.rss):
            others = (np.arange(len(X)) != i) * (1.0 if w is None else w)
            rss[i, *response] = least_squares(X, self.y[:, *response], others).rss
        return rss

    def constant_column(self) -> int | None:
        """The column of X that brings a constant into the column space, if one does."""
        if self._qr.starts_with_ones:
            return 0
        X = self._qr.X
        for j, (first, last) in enumerate(zip(X[0].tolist(), X[-1].tolist(), strict=True)):
            if first == last and not np.count_nonzero(X[:, j] != first):
                return j
        ones = least_squares(X, np.ones(len(X)), self._qr.weights)
        shares = abs(ones.coef) * self._lengths
        return int(np.flatnonzero(shares > 1e-8 * shares.max())[-1]) if ones.rss == 0 else None

    def explained(self, has_constant: bool) -> Array:
        """ŷ - ȳ, or ŷ without a constant. It is exactly 0 where it would be only rounding."""
        w = self._qr.weights
        if has_constant:  # Taking the mean from y first keeps the digits of a y that is far from 0.
            part = self.y - precise.mean(self.y, w)
            part -= self.residuals
            part -= precise.mean(part, w)
        else:
            part = self.times_coef(self._qr.X)
        if self._coef_low is not None or len(self.coef) == has_constant:  # Only then can ŷ be flat.
            noise = EPSILON**2 * (4 * self.rss + (self.rss == 0) * sum_of_squares(self.y, w))
            part *= (sum_of_squares(part, w) > noise) & (len(self.coef) > has_constant)
        return part


def least_squares(X: Array, y: Array, weights: Array | None = None) -> Solution:
    """b = (X'WX)⁻¹X'Wy to about 13 digits, for a vector y or for each column of a matrix."""
    whole = qr = cholesky(X, y, weights)  # `qr` may become that of the centred X.
    y_lengths = sum_of_squares(y, weights) ** 0.5
    lengths = qr.lengths.tolist() + (y_lengths.tolist() if y.ndim > 1 else [y_lengths])
    if not (sum(lengths) < LONGEST and min(lengths) > SHORTEST):  # A NaN anywhere shows here too.
        _require_range(X, y, weights)
    if not qr.condition <= EASY:
        qr = improve(whole, y)
    working_b, e, rss, size = _normal_equations(qr, y)
    b = working_b.copy()
    if qr.means is not None:
        b[0] -= qr.means.dot(b)

    # Rounding adds noise in proportion to the terms of y - Xb. Is it small beside e, and beside each bⱼ?
    length, whole_size = rss**0.5, whole.lengths.dot(abs(b))
    effects = abs(b.T) / whole.unit_se  # the least change in y that would make bⱼ zero
    margin = np.minimum(length, np.minimum.reduce(effects, axis=-1) * len(y) ** 0.5)
    noise = size + qr.condition * length + SECOND_ORDER * whole_size
    easy = noise < margin * (TOLERABLE_LOSS if qr.condition < MODERATE else 0)
    if qr.means is not None:  # The intercept is a difference, in which digits can cancel.
        easy &= whole_size < TOLERABLE_LOSS * whole.lengths[0] * abs(b[0])
    low = None
    if not (easy.all() if y.ndim > 1 else easy):
        low, hard = np.zeros(b.shape), np.flatnonzero(~easy) if y.ndim > 1 else slice(None)
        Y, B, B_low, E = (A.reshape(len(A), -1) for A in (y, b, low, e))  # views with a column per response
        if qr.means is not None:  # what the easy responses' intercepts lost by rounding
            high, rest = precise.product(np.r_[1, qr.means[1:]][None], B, whole.lengths)
            B_low[0] = working_b[0] - high[0] - rest[0]
        severe = np.count_nonzero(whole_size + whole.condition**2 * length >= 1e8 * margin)
        B[:, hard], B_low[:, hard], E[:, hard] = _refine(whole, Y[:, hard], B[:, hard], 2 if severe else 1)
        rss = sum_of_squares(e, weights)
    return Solution(y, b, e, rss, whole.r_inv, whole.lengths, qr, working_b, low)


def orthonormal(A: Array, weights: Array | None = None) -> tuple[Array, Array]:
    """Q and R⁻¹, where √W A = QR."""
    with np.errstate(all="ignore"):
        qr = improve(whole := cholesky(A, A[:, 0], weights), A[:, 0])
    return qr.q(), whole.r_inv


def _normal_equations(qr: Factorization, y: Array) -> tuple[Array, Array, Array, Array]:
    """b, e, RSS, and the size of the terms that cancelled in e."""
    X, w, r_inv, means = qr.X, qr.weights, qr.r_inv, qr.means
    b, level = r_inv.dot(r_inv.T.dot(qr.xty)), 0
    if qr.starts_with_ones:  # With the intercept taken out first, a y far from 0 loses no digits.
        level, b[0] = b[0].copy(), 0
    e = y - level
    xte: Any = 0
    for rows in qr.blocks:
        block, part = X[rows] if means is None else X[rows] - means, e[rows]
        part -= block.dot(b)
        xte = xte + block.T.dot(part if w is None else (part.T * w[rows]).T)
    # The residuals hold what rounding took from that first answer.
    move = r_inv.T.dot(xte)
    step = r_inv.dot(move)
    b += step
    size = qr.lengths.dot(abs(b))
    b[0] += level
    # On a long X, spare the last pass if it could change only the last two digits of e and of Xb.
    if len(qr.blocks) == 1 or np.any(abs(move) > 1e-14 * np.minimum(size, sum_of_squares(e, w) ** 0.5)):
        for rows in qr.blocks:
            e[rows] -= (X[rows] if means is None else X[rows] - means).dot(step)
    return b, e, sum_of_squares(e, w), size


def _refine(qr: Factorization, Y: Array, B: Array, slices: int) -> tuple[Array, Array, Array]:
    """Repeat b ← b + (X'WX)⁻¹X'We until a float of b cannot improve. Gives b, its further digits, and e."""
    low, E = np.zeros(B.shape), np.empty(Y.shape)
    for _ in range(MAX_STEPS):
        move = qr.r_inv.T.dot(_gradient(qr, Y, (B, low), slices, out=E))
        step = qr.r_inv.dot(move)
        B, low = precise.add(B, low + step)
        E -= qr.X.dot(step)
        length, effects = np.sqrt(sum_of_squares(E, qr.weights)), abs(B) / qr.unit_se[:, None]
        size = qr.lengths.dot(abs(B))
        floor = PRECISE_EPSILON * (size + length)
        error_left = 20 * EPSILON * qr.condition * np.sqrt(sum_of_squares(move))
        if all(error_left <= 10 * EPSILON * np.minimum(length, np.minimum.reduce(effects)) + floor):
            break
    is_zero = effects <= floor
    B[is_zero] = low[is_zero] = 0
    if any(length <= 3 * EPSILON * size):
        counted = np.ones(len(Y), dtype=bool) if qr.weights is None else qr.weights > 0
        E[np.outer(counted, _is_perfect(qr, Y, B, length))] = 0
    return B, low, E


def _gradient(qr: Factorization, Y: Array, B: Pair, slices: int, out: Array) -> Array:
    """X'We, where e = y - Xb. The residuals are left in `out`."""
    total = total_low = np.zeros(B[0].shape)
    for rows in qr.blocks:
        X, row_sizes = qr.X[rows], None
        fitted, fitted_low = precise.product(X, B[0], qr.lengths, slices)
        e, lost = precise.add(Y[rows], -fitted)
        e, e_low = precise.add(e, lost - fitted_low - X.dot(B[1]))
        out[rows] = e
        if qr.weights is not None:
            w = qr.weights[rows, None]
            e, lost = precise.multiply(w, e)
            e_low, row_sizes = lost + w * e_low, (w[:, 0] + 1e-300) ** -0.5
        part, part_low = precise.product(X.T, e, row_sizes, slices)
        total, lost = precise.add(total, part) if rows.start else (part, total_low)
        total_low = total_low + lost + part_low + X.T.dot(e_low)
    return total + total_low


def _is_perfect(qr: Factorization, y: Array, b: Array, length: Array) -> Array:
    """Whether residuals of this length are no more than the rounding in y itself."""
    X, w = qr.X, qr.weights
    y_length = np.sqrt(sum_of_squares(y, w))
    spread = np.sqrt(sum_of_squares(y - y[0 if w is None else w.argmax()], w))
    rounding = np.minimum(qr.lengths.dot(abs(b)) + y_length, 4 * y_length + 1e3 * spread)
    if (len(X) if w is None else np.count_nonzero(w)) > len(b):
        # A row's rounding reaches the residuals in proportion to 1 - h, so a very heavy row's hardly does.
        reach = (1 - sum_of_squares(qr.q().T)).clip(EPSILON) * (1 if w is None else w)
        rounding = np.minimum(rounding, 30 * np.sqrt(sum_of_squares(abs(X).dot(abs(b)), reach)))
    return length <= EPSILON * rounding


def _require_range(X: Array, y: Array, weights: Array | None) -> None:
    for j, column in enumerate([*X.T, *y.reshape(len(y), -1).T]):
        length = np.hypot.reduce(abs(weigh(column, weights)))
        if length and not SHORTEST < length < LONGEST:
            raise OutOfRange(j, length)
