"""From a table's lines to its columns. pandas reads the plain ones, and the rest are read cell by cell."""

import re
from collections import Counter
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd

from helpers.data import summaries
from helpers.data.cells import GAPS, NUMBER, SHEET_POINT, Row, cells_at
from helpers.data.columns import Column, decimal_mark, shapes_of
from helpers.data.layout import Layout, columns_of
from helpers.data.refusals import ReadError
from helpers.data.rows import ONE_COLUMN

_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,3})?)?)?")
# Once pandas is given a thousands mark, it gets the last digit of such a number wrong.
_HARD_NUMBER = re.compile(r"\d(?:[.,]?\d){15}|\d[eE][-+]?\d")
BATCHES = 8  # Numbers take far more memory as text, so the columns that need examining take turns.


def make_table(layout: Layout, options: SimpleNamespace) -> pd.DataFrame:
    samples = columns_of(cells_at(row, range(len(layout.names))) for row in layout.sample.values())
    used = [k for k, cells in enumerate(samples) if layout.names[k] or any(cells)]
    names = _unique_names(layout.names, used)
    if unknown := [name for name in options.text if name not in names.values()]:
        raise ReadError(f"text= names {unknown[0]!r}, but the columns are {list(names.values())}.")
    numeric = [samples[k] for k in layout.numeric if k < len(samples)]
    mark, numbers_use_na = options.decimal or _usual_mark(layout, numeric), any("NA" in c for c in numeric)
    labels = min(names.keys() - layout.numeric, default=len(samples))  # the first column of words
    summaries.ask_about_foot(layout)
    found, text = {}, {k for k in names if names[k] in options.text}
    for k, values in _read(layout, samples, text, mark, options.gaps):
        if values.dtype.kind == "O":
            column = Column(names.get(k, f"column_{k + 1}"), values, layout.lines, options)
            if k <= labels:
                summaries.ask_about_labels(column, layout)
            values = column.values(mark, numbers_use_na, layout.rows)
        if k in names or not pd.isna(values).all():
            found[k] = _finished(values, options.missing_numbers)
    # pandas is slow to change a table of many separate columns, and joining them takes a copy.
    columns = {name: found[k] for k, name in _unique_names(layout.names, found).items()}
    table = pd.DataFrame(columns, copy=len(columns) > 50)
    summaries.ask_about_numbers(table, layout)
    return table


def _usual_mark(layout: Layout, numeric: list[Row]) -> str | None:
    """A column that does not show its own decimal mark follows the others, if they agree."""
    separator, line = layout.rows.separator, int(layout.lines[0])
    if separator == ONE_COLUMN and numeric and all(re.fullmatch(r"-?\d+,\d+", cell) for cell in numeric[0]):
        two = {"separator": ",", "header": False, "skip": list(range(1, line))}
        cause = f"Line {line} ({numeric[0][0]}) could be one number or two."
        raise ReadError(cause, {"read one column": {"decimal": ","}, "read two columns": two}, line)
    shown = {decimal_mark(Counter(shapes_of("\0".join(cells))), layout.rows) for cells in numeric} - {None}
    pointed = any("." in cell and NUMBER["."].fullmatch(cell) for cells in numeric for cell in cells)
    if not shown and pointed and separator in (",", " ", ONE_COLUMN):
        return "."  # Those who write 1.234 for thousands use semicolons or tabs.
    return shown.pop() if len(shown) == 1 else None


def _read(layout: Layout, samples: list[Row], text: set[int], mark: str | None, gaps: set[str]) -> Any:
    """Each column's position, with its numbers or dates if pandas can be trusted, and else its text."""
    point = mark if mark and mark != layout.rows.separator else SHEET_POINT
    other = "." if mark == "," else ","
    seen = "\0".join(map("\0".join, samples))
    grouped = mark and other in seen and not _HARD_NUMBER.search(seen)
    thousands = other if grouped and layout.rows.groups_thousands(other, layout.lines[0]) else None
    plain = re.compile(rf"[-+]?[\d{thousands or ''}]*([{point}]\d*)?([eE][-+]?\d+)?")
    kinds, missing = {}, {}
    for k, sample in enumerate(samples):
        cells = set(sample) - GAPS - gaps
        if k not in text and all(map(plain.fullmatch, cells)):
            kinds[k] = "numbers"
        elif k not in text and all(map(_ISO_DATE.fullmatch, [sample[0], *cells])):
            kinds[k] = "dates"
        elif not all(NUMBER[mark or "."].fullmatch(cell) for cell in cells):
            kinds[k] = "category" if 4 * len(cells) < len(sample) else "object"
        if kinds.get(k) in ("numbers", "dates"):
            missing[str(k)] = {"", *gaps, *GAPS.intersection(sample)}
    found = layout.rows.columns(layout.lines, kinds, decimal=point, thousands=thousands, na_values=missing)
    found = {k: values for k, values in found.items() if _is_intact(values, k, samples[k], layout)}
    waiting = [k for k in range(len(samples)) if k not in found]
    yield from ((k, found.pop(k)) for k in list(found))
    size = len(samples) // BATCHES + 1
    for start in range(0, len(waiting), size):
        batch = dict.fromkeys(waiting[start : start + size], "object")
        yield from layout.rows.columns(layout.lines, batch).items()


def _is_intact(values: np.ndarray, k: int, sample: Row, layout: Layout) -> bool:
    """Whether pandas has changed nothing, such as the last digits of a long code or the zeros of 007."""
    if values.dtype.kind not in "if":  # pandas reads the word "today" as this very moment.
        return values.dtype.kind == "O" or np.array_equal(values, values.astype("M8[ms]"), equal_nan=True)
    least, greatest = np.fmin.reduce(values), np.fmax.reduce(values)
    shortest = min((len(cell) for cell in sample if cell.isdigit()), default=0)
    shrunk = shortest > 2 and len(f"{least:.0f}") < shortest
    if shrunk and layout.rows[layout.lines[np.argmax(values == least)]][k].startswith("0"):
        return False
    return not max(-float(least), greatest) >= 1e15


def _finished(values: Any, missing: list[float]) -> Any:
    """Numbers lose codes such as -999, and become integers if every one is whole."""
    if values.dtype.kind not in "if":
        return values.astype("M8[us]", copy=False) if values.dtype.kind == "M" else values
    if missing and (gaps := np.isin(values, missing)).any():
        return np.where(gaps, np.nan, values)
    whole = all(np.all((part == np.floor(part)) & (np.abs(part) < 2**53)) for part in (values[:20], values))
    return values.astype(np.int64, copy=False) if whole else values


def _unique_names(names: Row, used: Iterable[int]) -> dict[int, str]:
    """The used columns' names by position. One with no name becomes column_3, and a second x becomes x_2."""
    found: dict[str, int] = {}
    given, copies = set(names), Counter[str]()
    for k in sorted(used):
        stem = unique = names[k] or f"column_{len(found) + 1}"
        while unique in found or (unique != names[k] and unique in given):
            copies[stem] += 1
            unique = f"{stem}_{copies[stem] + 1}"
        found[unique] = k
    return {k: name for name, k in found.items()}
