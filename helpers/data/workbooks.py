"""From an Excel workbook to rows of cells."""

import io
import re
import zipfile
import zlib
from functools import reduce
from typing import Any
from unicodedata import normalize

from helpers.data.cells import SAMPLE, Cell, Rows, is_value
from helpers.data.refusals import MAX_CELLS, MAX_UNPACKED_MB, ReadError, refuse_past
from helpers.errors import Fixes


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
    rows: dict[int, Any] = {
        n: [c if type(c) is float else _as_cell(c) for c in row] for n, row in enumerate(grid, 1)
    }
    for (top, left), (bottom, _) in tables[0].merged_cell_ranges:
        if top + 1 in rows and left < len(grid[0]) and any(map(is_value, rows[top + 1])):
            for n in range(top + 2, min(bottom + 1, len(rows)) + 1):
                rows[n][left] = rows[top + 1][left]  # a cell merged downwards belongs to each of its rows
    return rows


def _sheet_fixes(names: list[str]) -> Fixes:
    return {f"read the sheet {name}": {"sheet": name} for name in names}


def _holds_table(grid: list[list[Any]]) -> bool:
    return sum(any(is_value(_as_cell(cell)) for cell in row) for row in grid) > 1


def _as_cell(cell: Any) -> Cell:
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
