"""Where a table comes from, and the line of Python that reads it."""

from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

import pandas as pd

from helpers.data import load, read_table
from helpers.data.bundled import catalogue
from helpers.data.refusals import added, as_code
from helpers.regression.inputs import as_table


@dataclass(frozen=True, eq=False)
class Source:
    """`reader` is "load" or "read_table", or empty for a table that the notebook holds under `name`."""

    reader: str
    name: str
    content: Any = None  # the bytes of an upload, or the notebook's table
    options: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, data: Any, variables: dict[str, Any]) -> "Source | None":
        """The source of a bundled set's name, a path, or a table that is among the `variables`."""
        if data is not None and not isinstance(data, str | PathLike):
            names = [name for name, value in variables.items() if value is data and name[0] != "_"]
            return cls("", names[0] if names else "...  # your table", data)
        return None if data is None else cls("load" if data in catalogue() else "read_table", str(data))

    @property
    def code(self) -> str:
        if not self.reader:
            return f"from helpers import ols\n\ntable = {self.name}"
        arguments = ", ".join(filter(None, [repr(self.name), as_code(self.options, most=None)]))
        reminder = "" if self.content is None else "# Put the file in the same folder as the notebook.\n"
        imports = ", ".join(sorted([self.reader, "ols"]))
        return f"from helpers import {imports}\n\n{reminder}table = {self.reader}({arguments})"

    def read(self) -> pd.DataFrame:
        if self.reader == "read_table":
            return read_table(self.name if self.content is None else self.content, **self.options)
        return load(self.name) if self.reader else as_table(self.content).copy()

    def fixed(self, fix: dict[str, Any]) -> "Source":
        """The same file with more options. A list, such as the lines to skip, grows."""
        return replace(self, options=self.options | added(self.options, fix))

    def again(self) -> "Source":
        """A file on disk may have been edited, so what was said of its lines no longer holds."""
        stale = ("skip", "keep", "header") if self.content is None else ()
        return replace(self, options={k: v for k, v in self.options.items() if k not in stale})
