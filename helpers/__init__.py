"""Fits, figures, proofs and exercises for the matrix-ols lessons."""

# ruff: noqa: F401
import sys
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.data import load, read_table
    from helpers.exercises import check, hint, progress, solution
    from helpers.figures import controls, plots
    from helpers.figures.explore import explore
    from helpers.regression import DataError, Fit, compare, ols

# Each name is imported on first use, so a script that only fits never loads the widgets.
_HOMES = {
    "data": ["load", "read_table"],
    "exercises": ["check", "hint", "progress", "solution"],
    "figures.explore": ["explore"],
    "regression": ["DataError", "Fit", "compare", "ols"],
}
__all__ = ["controls", "plots", *(name for names in _HOMES.values() for name in names)]

if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    import_module("helpers.cell_magics").register(_shell)


def __getattr__(name: str) -> Any:
    if name in ("controls", "plots"):
        return import_module(f"helpers.figures.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"helpers.{home}"), name)
    raise AttributeError(f"module 'helpers' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
