"""From text to rows of cells."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from unicodedata import normalize

from helpers.data.cells import SAMPLE, Rows, is_value
from helpers.data.refusals import MAX_CELLS, MAX_LINES, ReadError, refuse_past

ONE_COLUMN = "\0"  # as a separator, it splits nothing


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
        for row in map(tuple, reader):  # The garbage collector would keep revisiting lists.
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
