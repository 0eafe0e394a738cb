"""The fitted model and its statistics."""

import sys
from typing import Any

import numpy as np
from scipy import special

from helpers.errors import DataError


class Fit:
    """The least-squares fit of y on X."""

    def __init__(self, X: Any, y: Any, names: list[str], response: str, rows: Any, spec: Any = None) -> None:
        self.X, self.y, self.names, self.response, self.rows, self._spec = X, y, names, response, rows, spec
        self.weights = None
        self.n, self.p = n, p = X.shape
        if np.linalg.matrix_rank(X / np.abs(X).max(0).clip(1e-300)) < p:
            raise DataError("The columns of X are linearly dependent. Remove one of them (lesson 10).")
        Q, R = np.linalg.qr(X)
        root = np.linalg.inv(R)
        self.xtx_inv, self.coef = root @ root.T, root @ (Q.T @ y)
        self.fitted = X @ self.coef
        self.residuals = y - self.fitted
        self.leverage, self._Q = (Q**2).sum(1), Q
        self.has_constant = bool(np.allclose(Q @ Q.sum(0), 1))
        self.df_resid = n - p
        df, df_model = (n - p) or np.nan, (p - self.has_constant) or np.nan
        with np.errstate(all="ignore"):
            self.rss = (self.residuals**2).sum(0)
            self.tss = ((y - self.has_constant * y.mean(0)) ** 2).sum(0)
            self.ess, self.sigma2, self.r2 = self.tss - self.rss, self.rss / df, 1 - self.rss / self.tss
            self.sigma, self.adj_r2 = np.sqrt(self.sigma2), 1 - (1 - self.r2) * (n - self.has_constant) / df
            self.cov = np.multiply.outer(self.sigma2, self.xtx_inv)
            self.se = np.sqrt(np.multiply.outer(self.xtx_inv.diagonal(), self.sigma2))
            self.t_values = self.coef / self.se
            self.p_values = 2 * special.stdtr(df, -abs(self.t_values))
            self.f_value = self.ess / df_model / self.sigma2
            self.f_p_value = special.fdtrc(df_model, df, self.f_value)
            self.loglik = -n / 2 * (np.log(2 * np.pi * self.rss / n) + 1)
            self.aic, self.bic = 2 * (p + 1) - 2 * self.loglik, np.log(n) * (p + 1) - 2 * self.loglik

    @property
    def hat(self) -> Any:
        return self._Q @ self._Q.T

    def conf_int(self, level: float = 0.95) -> Any:
        half = special.stdtrit(self.df_resid, (1 + level) / 2) * self.se
        return np.stack([self.coef - half, self.coef + half], axis=1)

    def predict(self, new: Any) -> Any:
        import pandas as pd

        if self._spec is not None:
            new = self._spec.get_model_matrix(pd.DataFrame(new))
        return np.atleast_2d(np.asarray(new, float)) @ self.coef

    def __repr__(self) -> str:
        return "\n".join(f"{a}  {b}  ({s})" for a, b, s in zip(self.names, self.coef, self.se, strict=True))


def ols(X: Any, y: Any, *, names: Any = None, response: str = "y") -> Fit:
    """Fit `ols(X, y)` or `ols("y ~ x", table)` by least squares."""
    spec, rows = None, np.arange(len(y))
    if isinstance(X, str):
        import formulaic
        import pandas as pd

        context = {**sys._getframe(1).f_globals, **sys._getframe(1).f_locals}
        y, X = formulaic.model_matrix(X, pd.DataFrame(y), context=context, na_action="raise")
        names, response, rows, spec = list(X.columns), y.columns[0], X.index, X.model_spec
    X, y = np.array(X, float), np.array(y, float)
    X = X.reshape(len(X), -1)
    y = y[:, 0] if y.shape[1:] == (1,) else y
    if names is None:
        numbers = iter(range(1, X.shape[1] + 1))
        names = ["Intercept" if (x == 1).all() else f"x{next(numbers)}" for x in X.T]
    return Fit(X, y, list(names), response, rows, spec)
