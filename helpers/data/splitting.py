"""From text, or from a workbook, to rows of cells."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from functools import reduce
from itertools import islice
from typing import Any
from unicodedata import normalize

from helpers.data.cells import Cell, ReadError, Rows, is_value, refuse_past

MAX_CELLS = 10_000_000
MAX_LINES = 2_000_000
MAX_UNPACKED_MB = 400
ONE_COLUMN = "\0"  # as a separator, it splits nothing
SAMPLE = 200  # rows that are enough to tell how a file is laid out


def split_text(text: str, separator: str | None) -> tuple[Rows, str]:
    """The rows of CSV, TSV or space-aligned text, and the separator between their cells."""
    if "\0" in text:
        raise ReadError("The file holds binary data (NUL characters). Save it as CSV UTF-8 or as .xlsx.")
    text = normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")
    refuse_past(text.count("\n"), MAX_LINES, "lines")
    if declared := re.match(r'"?sep=(.)"?[,;\t]*$', text, re.IGNORECASE | re.MULTILINE):
        separator, text = separator or declared[1], text[declared.end() :]
    lines = io.StringIO(text).readlines()
    separator = separator or _find_separator(lines)
    if separator == " ":
        return _split_aligned(lines), separator
    return _split(lines, separator), separator


def _split(lines: list[str], separator: str) -> Rows:
    if separator == " ":
        lines = [" ".join(line.split()) + "\n" for line in lines]
    refuse_past("".join(lines).count(separator) + len(lines), MAX_CELLS, "cells")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows: Rows = {}
    done = 0
    try:
        for row in reader:
            if reader.line_num > done + 1:
                # A line break in a cell, unless a stray quote or a ditto mark has swallowed the next rows.
                next(csv.reader(lines[done : reader.line_num], reader.dialect, strict=True))
                if any(cell.startswith(("\n", separator)) and "\n" in cell for cell in row):
                    raise csv.Error
            rows[done + 1], done = row, reader.line_num
    except csv.Error:
        cause = f"Line {done + 1} has a quote that is never closed, or an enormous cell. Mend it in the file."
        raise ReadError(cause, line=done + 1) from None
    return rows


def _find_separator(lines: list[str]) -> str:
    """The separator that gives rows of one width, a row of names, and the most intact numbers."""
    sample = [line.strip(" \n")[:10_000] for line in islice(filter(str.strip, lines), SAMPLE)]
    scores = {}
    for separator in "\t;|, ":
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in sample]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or (all(is_value(line) for line in sample if separator in line) and len(rows[0]) == 1):
            continue  # a single column, perhaps of numbers such as 1,5
        width, count = widths.most_common(1)[0]
        digits = sum(
            char.isdigit() for row in rows[-20:] if row[1:] for c in row if is_value(c) for char in c
        )
        named = digits > 0 and any(len(row) == width and not any(map(is_value, row)) for row in rows)
        if separator != " " or digits:
            scores[separator] = (named and 2 * count > widths.total(), digits, count * (separator != " "))
    if sum(map(is_value, sample)) * 2 >= len(sample) and not any(score[1] for score in scores.values()):
        return ONE_COLUMN
    return max(scores, key=scores.__getitem__, default=ONE_COLUMN)


def _split_aligned(lines: list[str]) -> Rows:
    """Split at spaces or, if cells are blank or hold spaces, at the gutters that run down the page."""
    rows = _split(lines, " ")
    aligned = {n: line for n, line in enumerate(lines, 1) if re.search(r"\S {2,}\S", line)}
    if len({len(rows.get(n, ())) for n in aligned}) < 2:
        return rows
    ink = Counter(at for line in aligned.values() for at, char in enumerate(line) if not char.isspace())
    page = "".join(" .x"[min(ink[at], 2)] for at in range(max(ink) + 1))
    # Where one line alone has ink, a single space is inside a name and not between two columns.
    spans = [found.span() for found in re.finditer(r"(?:\.+ (?=\S))*\S+(?: \.+(?!\S))*", page)]
    for n, line in enumerate(lines, 1):
        cells = [line[start:end].strip() for start, end in spans]
        if " ".join(cells).split() != line.split():
            continue  # a title or a note
        if any(sum(map(is_value, cell.split())) > 1 and not is_value(cell) for cell in cells if " " in cell):
            return _split(lines, " ")  # the columns do not line up after all
        rows[n] = cells
    return rows


def split_workbook(raw: bytes, sheet: str | int | None) -> Rows:
    """The rows of the chosen sheet, or of the only visible sheet that holds a table."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        _check_size(raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        if sheet is None:
            names = [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
        elif sheet in book.sheet_names or sheet in range(len(book.sheet_names)):
            names = [sheet if isinstance(sheet, str) else book.sheet_names[sheet]]
        else:
            raise ReadError(f"There is no sheet {sheet!r}.", _sheet_fixes(book.sheet_names))
        sheets = [book.get_sheet_by_name(name, load_merged_cells=True) for name in names]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise ReadError(
            "The file is a damaged workbook or a zip archive. Save it as .xlsx or CSV."
        ) from error
    sheets = [each for each in sheets if each.height]
    tables = [each for each in sheets if _holds_table(each.to_python(nrows=SAMPLE))] or sheets
    if len(tables) > 1:
        raise ReadError("Several sheets hold a table.", _sheet_fixes([each.name for each in tables]))
    if not tables:
        return {}
    grid = tables[0].to_python(skip_empty_area=False)
    rows = {n: [c if type(c) is float else _plain(c) for c in row] for n, row in enumerate(grid, 1)}
    for (top, left), (bottom, _) in tables[0].merged_cell_ranges:
        if top + 1 in rows and left < len(grid[0]) and any(map(is_value, rows[top + 1])):
            for n in range(top + 2, min(bottom + 1, len(rows)) + 1):
                rows[n][left] = rows[top + 1][left]  # a cell merged downwards belongs to each of its rows
    return rows


def _sheet_fixes(names: list[str]) -> dict[str, dict[str, Any]]:
    return {f"read the sheet {name}": {"sheet": name} for name in names}


def _holds_table(grid: list[list[Any]]) -> bool:
    return sum(any(is_value(_plain(cell)) for cell in row) for row in grid) > 1


def _plain(cell: Any) -> Cell:
    return float(cell) if type(cell) in (int, float) else normalize("NFC", str(cell)).replace("\0", "")


def _check_size(raw: bytes) -> None:
    """A small workbook can unpack to gigabytes, and the reader fills the space up to a far-off cell."""
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        refuse_past(sum(part.file_size for part in archive.infolist()) / 1e6, MAX_UNPACKED_MB, "MB unpacked")
        if "xl/workbook.xml" not in archive.namelist():
            raise zipfile.BadZipFile
        cells = 0
        for part in archive.infolist():
            with archive.open(part) as file:
                xml = file.read(part.file_size)
            if last := re.match(rb'(?s).* r="[A-Z]+(\d+)"[^>/]*>', xml):
                columns = set(re.findall(rb' r="([A-Z]+)\d+"[^>/]*>', xml))
                width = max(reduce(lambda n, letter: 26 * n + letter - 64, name, 0) for name in columns)
                cells += width * int(last[1])
        refuse_past(cells, MAX_CELLS, "cells between A1 and the furthest filled cell")
