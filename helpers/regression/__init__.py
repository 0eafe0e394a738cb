"""Least squares: `ols` turns arrays or a formula into a `Fit`."""

from helpers.errors import DataError
from helpers.regression.fit import Fit, ols

__all__ = ["DataError", "Fit", "ols"]
