"""read_table: a student's own file as a table, or a message that says what stands in the way."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.data.cells import Row, Rows, as_text
from helpers.data.columns import Column
from helpers.data.layout import find_table
from helpers.data.refusals import MAX_MB, ReadError, refuse_past
from helpers.data.splitting import ONE_COLUMN, split_text
from helpers.data.workbooks import split_workbook

if TYPE_CHECKING:
    import pandas as pd

_TOTAL = re.compile(r"((grand |sub-? ?)?totals?|sum|summe|gesamt):?", re.IGNORECASE)
_STATISTIC = re.compile(
    r"(mean|average|avg|median|sd|st(d|andard)?\.? ?dev(iation)?|std|variance|minimum|maximum"
    r"|slope|intercept|correlation):?",
    re.IGNORECASE,
)
# These could be a name or a code, so they count only below a table's one empty line.
_SHORT_STATISTIC = re.compile(r"(min|max|n|count|se|r|r\^?[2²]|r[- ]squared?):?", re.IGNORECASE)
FOOTER_ROWS = 6


def read_table(
    source: Any,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    header: int | bool | None = None,
    skip: Iterable[int] = (),
    keep: Iterable[int] = (),
    decimal: str | None = None,
    dayfirst: bool | None = None,
    missing: Iterable[str | float] = (),
    text: Iterable[str] = (),
) -> pd.DataFrame:
    """Read CSV, TSV, space-aligned text or xlsx from a path, bytes, an open file or a FileUpload.

    Most files need no options. One that can be read in two ways raises a ReadError, which names
    the line and the option that settles it. Lines count from 1, as in an editor or in Excel.

    sheet      a sheet's name, or its position from 0
    separator  the character between cells; " " for any run of spaces
    header     the line that holds the column names, or False if none does
    skip       lines to leave out
    keep       lines that are data, though they are short or look like totals or notes
    decimal    "." or ","
    dayfirst   whether 01/02/2024 is 1 February
    missing    more spellings of a missing value, such as ["absent", -999]
    text       columns to keep as they are written
    """
    import pandas as pd

    if decimal not in (None, ".", ","):
        raise ReadError(f"decimal is '.' or ',', not {decimal!r}.")
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise ReadError(f"separator is one character, such as ';', not {separator!r}.")
    settled = separator or decimal
    rows, separator = split_file(_content(source), sheet, separator)
    for line in _listed(skip):
        rows.pop(line, None)
    keep, text = set(_listed(keep)), _listed(text)
    cells, lines = find_table(rows, header, keep, separator)
    del rows
    if unknown := [name for name in text if name not in cells]:
        raise ReadError(f"text= names {unknown[0]!r}, but the columns are {list(cells)}.")

    if separator == ONE_COLUMN and not settled:
        _refuse_pairs(next(iter(cells.values())), lines)

    gaps = set(map(as_text, _listed(missing)))
    columns = [Column(name, column, lines, gaps, separator is None) for name, column in cells.items()]
    _refuse_labelled_totals(columns, keep)
    numeric = [column for column in columns if column.numeric and column.name not in text]
    marks = {column.name: decimal or column.decimal_mark(separator) for column in numeric}
    # A column that does not show its own decimal mark follows the others, if they agree.
    shown = set(marks.values()) - {None}
    if not shown and separator in (",", " ", ONE_COLUMN) and any(column.pointed for column in numeric):
        shown = {"."}  # those who write 1.234 for thousands use semicolons or tabs
    usual = shown.pop() if len(shown) == 1 else None
    na_means_missing = any("NA" in column.gaps for column in numeric)

    def convert(column: Column) -> Any:
        if column.name in text:
            return column.text()
        if column.numeric:
            return column.numbers(marks[column.name] or usual)
        return column.dates(dayfirst) if column.holds_dates() else column.levels(na_means_missing)

    table = pd.DataFrame({column.name: convert(column) for column in columns})
    if lines[-1] not in keep and _ends_in_sums(table, list(marks)):
        raise _totals_error(lines[-1:], "the sums of the rows above it")
    return table


def split_file(raw: bytes | str, sheet: str | int | None, separator: str | None) -> tuple[Rows, str | None]:
    """The rows of a workbook or of text, and the separator if it is text."""
    from bs4 import UnicodeDammit

    if not raw:
        raise ReadError("The file is empty.")
    if isinstance(raw, str):
        return split_text(raw.removeprefix("\ufeff"), separator)
    if raw.startswith(b"PK\3\4"):
        return split_workbook(raw, sheet), None
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise ReadError(
            "This is an old .xls workbook, or one with a password. Save it as plain .xlsx or CSV."
        )
    return split_text(UnicodeDammit(raw, user_encodings=["utf-8", "cp1252"]).unicode_markup or "", separator)


def _listed(option: Any) -> list[Any]:
    return [option] if isinstance(option, str | int | float) else list(option)


def _content(source: Any) -> bytes | str:
    limit = MAX_MB * 10**6
    source = getattr(source, "value", source)  # a FileUpload holds a tuple of entries
    if isinstance(source, tuple | list):
        if len(source) != 1:
            raise ReadError(f"Upload one file first. The upload holds {len(source)}.")
        source = source[0]
    if isinstance(source, Mapping) and "content" in source:
        source = source["content"]
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).expanduser().open("rb") as file:
                refuse_past(os.fstat(file.fileno()).st_size / 1e6, MAX_MB, "MB")
                return _content(file)
        except OSError as error:
            raise ReadError(
                f"Cannot open {str(source)[:200]!r}: {error.strerror}. Paths start from {Path.cwd()}."
            ) from error
    if hasattr(source, "read"):
        source = source.read(limit + 1)
    if not isinstance(source, bytes | bytearray | memoryview | str):
        raise ReadError(f"read_table takes a path, bytes, a file or an upload, not {type(source).__name__}.")
    refuse_past(len(source) / 1e6, MAX_MB, "MB")
    return source if isinstance(source, str) else bytes(source)


def _refuse_pairs(cells: Row, lines: list[int]) -> None:
    """One line of words above lines such as 1,2 is a name and decimals, or a title and two columns."""
    if all(re.fullmatch(r"\s*-?\d+,\d+\s*", cell) for cell in cells):
        two = {"separator": ",", "header": False, "skip": list(range(1, lines[0]))}
        cause = f"Line {lines[0]} ({cells[0].strip()}) could be one number or two."
        raise ReadError(cause, {"read one column": {"decimal": ","}, "read two columns": two}, lines[0])


def _refuse_labelled_totals(columns: list[Column], keep: set[int]) -> None:
    """A row of totals would pass for an observation, and a very influential one."""
    label = next((column for column in columns if not column.numeric), columns[0])
    lines = label.lines
    gaps = np.flatnonzero(np.diff(lines) > 1)
    set_apart = gaps[0] + 1 if len(gaps) == 1 else len(lines)
    for column in dict.fromkeys([columns[0], label]):
        words = set(filter(_TOTAL.fullmatch, column.counts))
        for k in range(len(lines))[-FOOTER_ROWS:]:
            word = column.cells[k]
            if _STATISTIC.fullmatch(word) or (k >= set_apart and _SHORT_STATISTIC.fullmatch(word)):
                words |= {word} if column.cells.count(word) == 1 else set()
        rows = zip(lines, column.cells, strict=True) if words else ()
        if found := {n: cell for n, cell in rows if cell in words and n not in keep}:
            raise _totals_error(list(found), repr(found[min(found)]))


def _ends_in_sums(table: pd.DataFrame, numeric: list[str]) -> bool:
    values = table[numeric].to_numpy(dtype=float)
    shown = np.isfinite(values[-1]) & (np.count_nonzero(np.nan_to_num(values[:-1]), axis=0) > 2)
    with np.errstate(all="ignore"):
        sums = np.isclose(values[-1, shown], np.nansum(values[:-1, shown], axis=0), rtol=1e-9, atol=0)
    # Small whole numbers of both signs can add up to the last one by chance, but seldom to the largest.
    largest = np.abs(values[-1, shown]) > np.abs(np.nan_to_num(values[:-1, shown])).max(axis=0, initial=0)
    return bool(sums.all() and largest.any())


def _totals_error(lines: list[int], sign: str) -> ReadError:
    fixes = {"leave it out": {"skip": lines}, "take it as data": {"keep": lines}}
    return ReadError(
        f"Line {lines[0]} holds {sign}, so it looks like a summary and not an observation.", fixes, lines[0]
    )
