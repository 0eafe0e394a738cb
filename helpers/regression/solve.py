"""Solve the normal equations: in floats when that keeps 13 digits, and with 30 digits when not."""

from typing import NamedTuple

import numpy as np

from helpers.regression import precise
from helpers.regression.factor import MODERATE, Factor, row_blocks
from helpers.regression.precise import EPSILON, Array, Pair, sum_of_squares

TOLERABLE_LOSS = 1e3  # three of a float's sixteen digits
PRECISE_EPSILON = 1e-28
MOST_STEPS = 10


class Solution(NamedTuple):
    coef: Array
    residuals: Array
    rss: Array
    coef_low: Array | None = None  # the digits of b beyond a float's, where they were needed


def solve(factor: Factor, y: Array) -> Solution:
    """b = (X'WX)⁻¹X'Wy, for a vector y or for each column of a matrix."""
    X, root, w = factor.X, factor.root, factor.weights

    def regress(v: Array) -> Array:
        return root @ (root.T @ (X.T @ (v if w is None else (v.T * w).T)))

    b = regress(y)
    b += regress(y - X @ b)  # The residuals hold what rounding took from the first answer.
    e = y - X @ b
    rss = sum_of_squares(factor.weigh(e))

    # Rounding adds noise in proportion to the terms of y - Xb. Is it small beside e, and beside each bⱼ?
    length = np.sqrt(rss)
    noise = _size(factor, b) + factor.condition * length
    hard = noise >= TOLERABLE_LOSS * np.minimum(length, _least_effect(factor, b) * len(X) ** 0.5)
    if factor.condition < MODERATE and not (hard.any() if y.ndim == 2 else hard):
        return Solution(b, e, rss)

    low = np.zeros_like(b)
    chosen = hard if y.ndim == 2 and factor.condition < MODERATE else slice(None)
    Y, B, B_low, E = (A.reshape(len(A), -1) for A in (y, b, low, e))  # views with a column per response
    B[:, chosen], B_low[:, chosen], E[:, chosen] = _refine(factor, Y[:, chosen], B[:, chosen], E[:, chosen])
    return Solution(b, e, sum_of_squares(factor.weigh(e)), low)


def _refine(factor: Factor, Y: Array, B: Array, E: Array) -> tuple[Array, Array, Array]:
    """Repeat b ← b + (X'WX)⁻¹X'We with 30 digits in b, e and X'We, until a float of b cannot improve."""
    low = np.zeros_like(B)
    for _ in range(MOST_STEPS):
        move = factor.root.T @ _gradient(factor, Y, (B, low), out=E)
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
    perfect = length <= EPSILON * np.minimum(size + y_length, TOLERABLE_LOSS * y_length)
    if perfect.any():
        E[:, perfect] *= 0 if factor.weights is None else factor.weights[:, None] == 0
        E += 0.0  # turns -0.0 into 0.0
    zero = abs(B) <= factor.unit_se[:, None] * floor
    return np.where(zero, 0.0, B), np.where(zero, 0.0, low), E


def _gradient(factor: Factor, Y: Array, B: Pair, out: Array) -> Array:
    """X'We, where e = y - Xb. The residuals are left in `out`."""
    balance, total, total_low = factor.balance(), np.zeros_like(B[0]), np.zeros_like(B[0])
    for rows in row_blocks(factor.X):
        X = factor.X[rows]
        fitted, fitted_low = precise.product(X, B[0], balance)
        e, lost = precise.add(Y[rows], -fitted)
        e, e_low = precise.add(e, lost - fitted_low - X @ B[1])
        out[rows] = e
        if factor.weights is None:
            row_balance = np.ones(len(X))
        else:
            w = factor.weights[rows, None]
            e, lost = precise.multiply(w, e)
            e_low, row_balance = lost + w * e_low, precise.power_of_two(np.sqrt(w[:, 0] + 1e-300))
        part, part_low = precise.product(X.T, e, row_balance)
        total, lost = precise.add(total, part)
        total_low += lost + part_low + X.T @ e_low
    return total + total_low


def _size(factor: Factor, b: Array) -> Array:
    """The length of Xb if none of its terms cancelled."""
    return factor.lengths @ abs(b)


def _least_effect(factor: Factor, b: Array) -> Array:
    """The smallest change in y that could bring a coefficient to zero."""
    return (abs(b.T) / factor.unit_se).min(axis=-1)
