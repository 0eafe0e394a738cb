"""Keeps an exercise's cell from changing the rest of its lesson.

The cell works on copies of the lesson's data, and afterwards the lesson's names are put back. The student's
new names stay. A value that took a name already in use is kept under another: X becomes my_X.
"""

import builtins
import re
import symtable
from collections.abc import Hashable, Mapping
from contextlib import suppress
from copy import deepcopy
from types import ModuleType
from typing import Any

import numpy as np

from helpers.exercises.calling import reachable
from helpers.exercises.catalogue import course, find
from helpers.exercises.checking import check
from helpers.exercises.feedback import Note
from helpers.wording import listing

_CHECK = re.compile(r"""\bcheck\(\s*(?:name\s*=\s*)?["']([^"']*)""")
_GENERATORS = (np.random.Generator, np.random.RandomState)
# A formula prefers the notebook's function of such a name to its own.
_FORMULA_FUNCTIONS = {"bs", "center", "exp", "factor", "lag", "log", "log10", "mean", "poly", "scale", "sqrt"}


class Isolation:
    """Listens for the start and the end of each cell in an IPython shell."""

    def __init__(self, shell: Any) -> None:
        self.shell, self.notebook = shell, shell.user_ns
        self.own: dict[str, Any] = {}  # what exercise cells left behind, and may change again
        self.running = ""  # the text of the exercise cell that is running
        shell.events.register("pre_run_cell", self.start)
        shell.events.register("post_run_cell", self.finish)

    def start(self, info: Any) -> None:
        if self.running:  # A magic such as %%capture runs a cell within the cell.
            return
        is_our_check = self.notebook.get("check", check) is check
        if is_our_check and _CHECK.search(info.raw_cell):
            self.set_aside(info.raw_cell)
        elif self.own:
            with suppress(SyntaxError, ValueError):
                code = self.shell.transform_cell(info.raw_cell)
                for symbol in symtable.symtable(code, "", "exec").get_symbols():
                    if symbol.is_local():  # The lesson is taking the name for itself.
                        self.own.pop(symbol.get_name(), None)

    def set_aside(self, cell: str) -> None:
        """Remember the lesson's variables, and put copies in place of those that the cell could alter."""
        words = set(re.findall(r"\w+", cell))
        variables, used = _public(self.notebook), reachable(words, self.notebook)
        modules = [vars(value) for value in used.values() if isinstance(value, ModuleType)]
        self.attributes = [(held, name, held[name]) for held in modules for name in words & held.keys()]
        self.own = {name: value for name, value in self.own.items() if variables.get(name) is value}
        self.protected = {name: value for name, value in variables.items() if name not in self.own}
        for name in course().keys() & _CHECK.findall(cell):
            self.protected |= find(name).for_later_cells()
        self.print_options: Any = np.get_printoptions()
        self.running = cell
        copies: dict[int, Any] = {}  # shared, so that two names for one array still name one array
        for name in used.keys() & self.protected.keys() - self.shell.user_ns_hidden.keys():
            with suppress(Exception):  # What cannot be copied is shared.
                self.notebook[name] = _copy(used[name], copies)

    def finish(self, result: Any) -> None:
        if not self.running or (result is not None and result.info.raw_cell != self.running):
            return
        left, self.running = _public(self.notebook), ""
        self.notebook.update(self.protected)
        for held, name, value in self.attributes:  # as after sym.X = X
            held[name] = value
        np.set_printoptions(**self.print_options)
        taken = {name: value for name, value in left.items() if name in self.protected or _hides(name, value)}
        self.own = {name: value for name, value in left.items() if name not in taken}
        for name in taken.keys() - self.protected.keys():
            del self.notebook[name]
        self.keep_under_other_names(taken)
        self.protected = {}

    def keep_under_other_names(self, taken: dict[str, Any]) -> None:
        from IPython.display import display

        renamed = {}
        for name, value in taken.items():
            old = self.protected.get(name, ...)
            if value is not old and value is not ... and repr(value) != repr(old):
                other = f"my_{name}"
                while other in self.protected:
                    other = f"my_{other}"
                renamed[name] = other
                self.notebook[other] = self.own[other] = value
        if renamed:
            theirs, mine = (listing(f"`{name}`" for name in names) for names in (renamed, renamed.values()))
            display(Note("", f"Other cells keep their own {theirs}. To see yours there, use {mine}."))


def _public(variables: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in variables.items() if not name.startswith("_")}


def _copy(value: Any, copies: dict[int, Any]) -> Any:
    """Copy what can change in a value. Functions, fits, symbols and figures have a hash, and are shared."""
    if id(value) not in copies:
        if type(value) in (list, tuple):
            copies[id(value)] = type(value)(_copy(item, copies) for item in value)
        elif type(value) is dict:
            copies[id(value)] = {key: _copy(item, copies) for key, item in value.items()}
        elif isinstance(value, _GENERATORS) or not isinstance(value, Hashable):
            return deepcopy(value, copies)
    return copies.get(id(value), value)


def _hides(name: str, value: Any) -> bool:
    """Whether a new variable would hide something that later cells use without defining it."""
    return hasattr(builtins, name) or (name in _FORMULA_FUNCTIONS and callable(value))
