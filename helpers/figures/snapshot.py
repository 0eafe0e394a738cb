"""A figure belongs to the data as it was when its cell ran, however late its frames are computed."""

import builtins
import copy
import functools
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from types import CellType, CodeType, FunctionType, MethodType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np
from ipywidgets import Widget

from helpers.regression.inputs import is_labelled

SHARED = (str, int, float, type(None), type, ModuleType, Widget)


class Snapshot:
    """A function with its own copy of the notebook variables that it uses, directly or through other code."""

    def __init__(self, function: Callable[..., Any], fixed: dict[str, Any]) -> None:
        inner = function
        while hasattr(inner, "__wrapped__") or isinstance(inner, functools.partial):
            inner = inner.func if isinstance(inner, functools.partial) else inner.__wrapped__
        self._notebook = getattr(inner, "__globals__", {})
        self._variables = {"__name__": self._notebook.get("__name__"), "__builtins__": builtins}
        self._copies: dict[int, Any] = {}
        self._function = functools.partial(self._copy(function), **self._copy(fixed))
        self._restores = list(filter(None, map(_restorer, [self._variables, *self._copies.values()])))
        del self._notebook, self._copies

    def __call__(self, **values: Any) -> Any:
        for restore in self._restores:  # They undo the last call's edits and random draws.
            restore()
        return self._function(**values)

    def _copy(self, value: Any) -> Any:
        if id(value) in self._copies:
            return self._copies[id(value)]
        if isinstance(value, FunctionType):
            return self._copy_function(value)
        if isinstance(value, type) and value.__module__ == self._variables["__name__"]:
            return self._copy_class(value)
        if isinstance(value, SHARED):
            return value
        if isinstance(value, MethodType):
            return MethodType(self._copy(value.__func__), self._copy(value.__self__))
        if isinstance(value, property):
            return property(self._copy(value.fget), self._copy(value.fset))
        if isinstance(value, functools.partial):
            function, arguments, keywords = self._copy((value.func, value.args, value.keywords))
            return functools.partial(function, *arguments, **keywords)
        if hasattr(type(value), "cache_clear"):
            return functools.lru_cache(self._copy(value.__wrapped__))
        if type(value) is tuple:
            return tuple(map(self._copy, value))
        if type(value) in (list, dict):
            twin = self._copies[id(value)] = copy.copy(value)
            for key in value if isinstance(value, dict) else range(len(value)):
                twin[key] = self._copy(value[key])
            return twin
        return self._copy_object(value)

    def _copy_function(self, function: FunctionType) -> FunctionType:
        own = function.__globals__ is self._notebook
        if not (own or hasattr(function, "__wrapped__")):
            return function
        cells = tuple(CellType() for _ in function.__closure__ or ())
        variables = self._variables if own else function.__globals__
        twin = self._copies[id(function)] = FunctionType(function.__code__, variables, closure=cells)
        twin.__defaults__ = self._copy(function.__defaults__)
        twin.__kwdefaults__ = self._copy(function.__kwdefaults__)
        for cell, original in zip(cells, function.__closure__ or (), strict=True):
            with suppress(ValueError):  # A variable that is not yet assigned.
                cell.cell_contents = self._copy(original.cell_contents)
        for name in set(_names(function.__code__)) & self._notebook.keys() if own else ():
            # IPython's history would keep every earlier figure alive.
            if not re.fullmatch(r"In|Out|_+|_i*\d*|_[iod]h", name):
                self._variables[name] = self._copy(self._notebook[name])
        return twin

    def _copy_class(self, original: type) -> type:
        """A subclass whose methods see the copied variables."""
        self._copies[id(original)] = original
        own = [base for base in reversed(original.__mro__) if base.__module__ == original.__module__]
        members = {name: member for base in own for name, member in vars(base).items()}
        methods = {name: each for name, each in members.items() if isinstance(each, FunctionType | property)}
        if type(original) is type:
            self._copies[id(original)] = type(original.__name__, (original,), self._copy(methods))
        self._copies[id(methods)] = methods  # Kept alive, so that its id is not reused.
        return self._copies[id(original)]

    def _copy_object(self, value: Any) -> Any:
        own = type(value).__module__ == self._variables["__name__"]
        may_hold_functions = own or isinstance(value, np.vectorize | SimpleNamespace)
        try:
            if may_hold_functions and hasattr(value, "__dict__"):
                twin = self._copies[id(value)] = copy.copy(value)
                vars(twin).update({name: self._copy(item) for name, item in vars(value).items()})
                self._copies[id(vars(value))] = vars(twin)
                if own:
                    object.__setattr__(twin, "__class__", self._copy(type(value)))
            else:
                twin = self._copies[id(value)] = copy.deepcopy(value)
        except TypeError:  # An open file or a connection can only be shared.
            return value
        return twin


def _restorer(value: Any) -> Callable[[], Any] | None:
    """A function that puts a value back as it is now, or None for a kind that does not change."""
    if isinstance(value, np.random.Generator):
        return functools.partial(setattr, value.bit_generator, "state", value.bit_generator.state)
    if isinstance(value, np.random.RandomState):
        return functools.partial(value.set_state, value.get_state())
    if not (isinstance(value, np.ndarray | list | dict | set) or is_labelled(value)):
        return None
    saved: Any = copy.copy(value)
    if isinstance(value, np.ndarray):
        return lambda: np.copyto(value, saved)
    if is_labelled(value):
        return lambda: value.__setstate__(copy.copy(saved).__getstate__())
    refill = value.extend if isinstance(value, list) else value.update
    return lambda: (value.clear(), refill(saved))


def _names(code: CodeType) -> Iterator[str]:
    """The global names that code may read, those inside a formula's text included."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
        elif isinstance(constant, str) and "~" in constant:
            yield from re.findall(r"\w+", constant)
