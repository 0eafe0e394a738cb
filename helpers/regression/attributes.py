"""How a fit keeps its statistics: worked out once, read-only, and open to a name, as in fit.coef["x"]."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from helpers.errors import DataError


class NamedArray(np.ndarray):
    """An array with an entry for each coefficient. Otherwise it is a plain array."""

    design: Any = None

    def __getitem__(self, key: Any) -> Any:
        if type(key) is tuple and key:
            return np.asarray(self)[self._position(key[0]), *key[1:]]
        return np.asarray(self)[self._position(key)]

    def _position(self, key: Any) -> Any:
        if isinstance(key, list):
            return [*map(self._position, key)]
        if isinstance(key, str) and self.design is None:
            raise DataError(f"This copy has no names. Its entry is at fit.names.index({key!r}).")
        return self.design.positions(key)[0] if isinstance(key, str) else key

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return np.asarray(array)[()] if return_scalar else np.asarray(array)

    def __repr__(self) -> str:
        return repr(np.asarray(self))


class _Statistic:
    def __init__(self, compute: Callable[[Any], Any], named: bool = False) -> None:
        self.__wrapped__, self.__doc__, self.named = compute, compute.__doc__, named

    def __get__(self, fit: Any, owner: type) -> Any:
        if fit is None:
            return self
        value = self.__wrapped__(fit)
        if type(value) is np.ndarray:
            value.setflags(write=False)
        if self.named:
            value = value.view(NamedArray)
            value.design = fit.design
        fit.__dict__[self.__wrapped__.__name__] = value
        return value


statistic: Callable[[Callable[[Any], Any]], Any] = _Statistic
named_statistic: Callable[[Callable[[Any], Any]], Any] = partial(_Statistic, named=True)
