"""The arithmetic under a fit. A Pair keeps about 30 digits, as the sum of two floats: (high, low)."""

from typing import Any

import numpy as np

Array = np.ndarray
Pair = tuple[Array, Array]

EPSILON = float(np.finfo(float).eps)


def add(a: Array, b: Array) -> Pair:
    """a + b as the rounded sum and the part that rounding lost."""
    total = a + b
    share = total - a
    return total, (a - (total - share)) + (b - share)


def multiply(a: Array, b: Array) -> Pair:
    """a * b, entry by entry."""
    (a1, a2), (b1, b2) = _split(a, abs(a)), _split(b, abs(b))
    return add(a1 * b1, a1 * b2 + a2 * b)


def product(A: Array, B: Array, balance: Array, slices: int = 2) -> Pair:
    """A @ B, where `balance` holds powers of two that bring the columns of A to a like size.

    Each matrix is cut into slices with so few digits that their products are free of rounding.
    One slice gives about 23 digits, and two about 30.
    """
    At, B = np.multiply(A.T, balance[:, None], order="C"), B / balance[:, None]
    (A1, A_rest), (B1, B_rest) = _slice(At), _slice(B)
    if slices == 1:
        return A1.T.dot(B1), A1.T.dot(B_rest) + A_rest.T.dot(B)
    (A2, A3), (B2, B3) = _slice(A_rest), _slice(B_rest)
    middle, lost = add(A1.T.dot(B2), A2.T.dot(B1))
    high, low = add(A1.T.dot(B1), middle)
    return high, low + lost + (A1.T.dot(B3) + A3.T.dot(B1) + A_rest.T.dot(B_rest))


def power_of_two(size: Array) -> Array:
    """A power of two near `size`. Scaling by one loses no digits."""
    return np.ldexp(1.0, np.frexp(size)[1])


def sum_of_squares(A: Array) -> Array:
    """a'a for a vector, or for each column of a matrix."""
    if A.ndim == 1:
        return A.dot(A)
    return np.vecdot(A.T, A.T).T if A.size < 2000 else np.einsum("i...,i...->...", A, A)  # each where quicker


def ratio(top: Any, bottom: Any) -> Any:
    """top / bottom, or NaN where bottom is 0."""
    if isinstance(bottom, float):  # ten times as quick for a single number
        return top / (bottom if bottom > 0 else np.nan)
    return top / np.where(bottom > 0, bottom, np.nan)


def _slice(A: Array) -> Pair:
    return _split(A, np.sqrt(sum_of_squares(A)))


def _split(a: Array, size: Array) -> Pair:
    """The first 26 bits of a, counting down from `size`, and the rest."""
    anchor = size * 2.0**27
    top = a + anchor
    top -= anchor
    return top, a - top
