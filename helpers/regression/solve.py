"""Solve the normal equations: in floats when that keeps 13 digits, and with 30 digits when not."""

from typing import NamedTuple

import numpy as np

from helpers.regression import precise
from helpers.regression.factor import MODERATE, Factor, row_blocks
from helpers.regression.precise import EPSILON, Array, Pair, sum_of_squares

TOLERABLE_LOSS = 1e3  # three of a float's sixteen digits
PRECISE_EPSILON = 1e-28
MAX_STEPS = 10


class Solution(NamedTuple):
    coef: Array
    residuals: Array
    rss: Array
    coef_low: Array | None = None  # further digits of b, where Xb would need them
    rounding: Array | float = 0.0  # the sum of squares that was put down to rounding, in a perfect fit


def solve(factor: Factor, y: Array) -> Solution:
    """b = (X'WX)⁻¹X'Wy, for a vector y or for each column of a matrix."""
    X, root, w = factor.X, factor.root, factor.weights

    def weighted(v: Array) -> Array:
        return v if w is None else (v.T * w).T

    if factor.basis is None or factor.condition < MODERATE:
        b, low = root.dot(root.T.dot(X.T.dot(weighted(y)))), None
        # The residuals hold what rounding took from that first answer.
        b += root.dot(root.T.dot(X.T.dot(weighted(y - X.dot(b)))))
        e, size, condition = y - X.dot(b), _size(factor, b), factor.condition
    else:  # Regress on the orthonormal columns, where nothing cancels.
        z = factor.basis.T @ weighted(y)
        z += factor.basis.T @ weighted(y - factor.basis @ z)
        b, low = (part.reshape(z.shape) for part in factor.coefficients(z.reshape(len(z), -1)))
        e, size, condition = y - factor.basis @ z, 2 * abs(z).sum(axis=0), 2
    rss = sum_of_squares(factor.weigh(e))

    # Rounding adds noise in proportion to the terms of y - Xb. Is it small beside e, and beside each bⱼ?
    length = rss**0.5
    noise, margin = size + condition * length, np.minimum(length, _least_effect(factor, b) * len(X) ** 0.5)
    easy = noise < margin * (TOLERABLE_LOSS if condition < MODERATE else 0)
    if easy.all() if y.ndim == 2 else easy:
        return Solution(b, e, rss, low)

    low = np.zeros_like(b) if low is None else low
    hard = np.flatnonzero(~easy) if easy.any() else slice(None)
    slices = 1 if (noise * factor.condition < 1e9 * margin).all() else 2
    Y, B, B_low, E = (A.reshape(len(A), -1) for A in (y, b, low, e))  # views with a column per response
    B[:, hard], B_low[:, hard], E[:, hard] = _refine(factor, Y[:, hard], B[:, hard], E[:, hard], slices)
    rss = sum_of_squares(factor.weigh(e))
    return Solution(b, e, rss, low, (rss == 0) * EPSILON**2 * sum_of_squares(factor.weigh(y)))


def _refine(factor: Factor, Y: Array, B: Array, E: Array, slices: int) -> tuple[Array, Array, Array]:
    """Repeat b ← b + (X'WX)⁻¹X'We with extra digits in b, e and X'We, until a float of b cannot improve."""
    low = np.zeros_like(B)
    for _ in range(MAX_STEPS):
        move = factor.root.T @ _gradient(factor, Y, (B, low), slices, out=E)
        step = factor.root @ move
        B, low = precise.add(B, low + step)
        E -= factor.X @ step
        length, size = np.sqrt(sum_of_squares(factor.weigh(E))), _size(factor, B)
        error_left = 20 * EPSILON * factor.condition * np.sqrt(sum_of_squares(move))
        floor = PRECISE_EPSILON * (size + length)
        if (error_left <= 10 * EPSILON * np.minimum(length, _least_effect(factor, B)) + floor).all():
            break

    # Residuals no larger than the rounding in y itself mean a perfect fit, and 1e-30 means 0.
    y_length = np.sqrt(sum_of_squares(factor.weigh(Y)))
    spread = np.sqrt(
        sum_of_squares(factor.weigh(Y - Y[0 if factor.weights is None else factor.weights.argmax()]))
    )
    perfect = length <= EPSILON * np.minimum(size + y_length, 4 * y_length + TOLERABLE_LOSS * spread)
    if perfect.any():
        E[:, perfect] *= 0 if factor.weights is None else factor.weights[:, None] == 0
        E += 0.0  # turns -0.0 into 0.0
    zero = abs(B) <= factor.unit_se[:, None] * floor
    return np.where(zero, 0.0, B), np.where(zero, 0.0, low), E


def _gradient(factor: Factor, Y: Array, B: Pair, slices: int, out: Array) -> Array:
    """X'We, where e = y - Xb. The residuals are left in `out`."""
    balance, total, total_low = factor.balance(), np.zeros_like(B[0]), np.zeros_like(B[0])
    for rows in row_blocks(factor.X):
        X = factor.X[rows]
        fitted, fitted_low = precise.product(X, B[0], balance, slices)
        e, lost = precise.add(Y[rows], -fitted)
        e, e_low = precise.add(e, lost - fitted_low - X @ B[1])
        out[rows] = e
        if factor.weights is None:
            row_balance = np.ones(len(X))
        else:
            w = factor.weights[rows, None]
            e, lost = precise.multiply(w, e)
            e_low, row_balance = lost + w * e_low, precise.power_of_two(np.sqrt(w[:, 0] + 1e-300))
        part, part_low = precise.product(X.T, e, row_balance, slices)
        total, lost = precise.add(total, part)
        total_low += lost + part_low + X.T @ e_low
    return total + total_low


def _size(factor: Factor, b: Array) -> Array:
    """The length of Xb if none of its terms cancelled."""
    return factor.lengths.dot(abs(b))


def _least_effect(factor: Factor, b: Array) -> Array:
    """The smallest change in y that could bring a coefficient to zero."""
    return np.minimum.reduce(abs(b.T) / factor.unit_se, axis=-1)
