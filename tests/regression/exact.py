"""Least squares in exact rational arithmetic, as an oracle for the same float64 inputs."""

from fractions import Fraction

import numpy as np

rational = np.vectorize(lambda value: Fraction(float(value)), otypes=[object])


def inverse(A):
    size = len(A)
    work = np.hstack([A, rational(np.eye(size))])
    for j in range(size):  # A is positive definite, so no pivot is 0
        work[j] = work[j] / work[j, j]
        for i in set(range(size)) - {j}:
            work[i] = work[i] - work[i, j] * work[j]
    return work[:, size:]


class ExactFit:
    def __init__(self, X, y, weights=None):
        self.X, self.y = rational(X), rational(y)
        self.w = rational(np.ones(len(y)) if weights is None else weights)
        self.xtx_inv = inverse(self.X.T * self.w @ self.X)
        self.coef = self.xtx_inv @ (self.X.T @ (self.w * self.y))
        self.residuals = self.y - self.X @ self.coef
        self.rss = self.w @ self.residuals**2
        self.sigma2 = self.rss / (int(np.count_nonzero(self.w)) - self.X.shape[1])
        self.se = root(self.sigma2 * self.xtx_inv.diagonal())
        self.tss = self.w @ (self.y - self.w @ self.y / self.w.sum()) ** 2

    @property
    def leverage(self):
        return self.w * (self.X @ self.xtx_inv * self.X).sum(axis=1)

    def hc3(self):
        half = (self.xtx_inv @ self.X.T) * (self.w * self.residuals / (1 - self.leverage))
        return half @ half.T

    def f_value(self, C, cov=None):
        C, cov = rational(C), self.sigma2 * self.xtx_inv if cov is None else cov
        return C @ self.coef @ inverse(C @ cov @ C.T) @ (C @ self.coef) / len(C)


def root(values):
    return np.sqrt(np.asarray(values, dtype=float))


def digits(found, right):
    """The fewest correct digits, as NIST counts: absolute where the right value is 0, and at most 15."""
    found, right = np.asarray(found, dtype=float), np.asarray(right, dtype=float)
    return -np.log10(np.max(abs(found - right) / np.where(right == 0, 1, abs(right))).clip(1e-15))


def awkward_problem(seed):
    """X with a constant, y and weights: any mix of bad scaling, offsets, near dependence and odd noise."""
    rng = np.random.default_rng(seed)
    p = rng.integers(2, 7)
    n = p + rng.choice([1, 3, 10, 40])
    X = rng.normal(size=(n, p))
    match rng.integers(5):
        case 0:
            X += 10 ** rng.uniform(0, 10, p)
        case 1:
            X[:, -1] = X[:, 1:-1].sum(axis=1) + 1 + X[:, -1] * 10 ** rng.uniform(-11, 0)
        case 2:
            X = np.vander(X[:, 0] + 10 ** rng.uniform(-1, 7 / p), p, increasing=True)
        case 3:
            X = X * 10 ** rng.uniform(-2, 2, (n, 1)) + rng.uniform(0, 10)
    X[:, 0] = 1
    signal = X @ (rng.normal(size=p) / X.std(axis=0).clip(1)) * rng.integers(2)
    y = signal + rng.normal(size=n) * 10 ** rng.uniform(-9, 2) * max(abs(signal).max(), 1)
    y += rng.integers(2) * y.std() * 10 ** rng.uniform(0, 3)
    if rng.random() < 0.2:
        y = rng.normal(size=n) + 10 ** rng.uniform(3, 12)
    weights = 10 ** rng.uniform(-2, 2, n) if rng.random() < 0.4 else None
    units, y_unit = 10 ** rng.uniform(-20, 20, p), 10 ** rng.uniform(-20, 20)
    units[0] = 1 if seed % 4 < 2 else units[0]  # A column of plain ones opens the route by centring.
    return X * units, y * y_unit, weights
