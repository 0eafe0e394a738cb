"""Where the table lies among the rows: below titles, under its names, above notes."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import islice, zip_longest

from helpers.data.cells import SAMPLE, Cell, Row, Rows, as_text, is_gap, is_value, is_word
from helpers.data.refusals import MAX_CELLS, MAX_COLUMNS, ReadError, refuse_past
from helpers.errors import Fixes

_NOTE = re.compile(r"[#*]+(\s|$)|```|(notes?|sources?)\s*:", re.IGNORECASE)
_UNIT_OR_RULE = re.compile(r"|\(\D.*\)|\[\D.*\]|[-=:]+")


def find_table(
    rows: Rows, header: int | bool | None, keep: Collection[int], separator: str | None
) -> tuple[dict[str, Row], list[int]]:
    """The cells of each column by its name, and the line that each row came from. It uses up `rows`."""
    for n in [n for n, row in rows.items() if not ((row and str(row[0]).strip()) or any(map(as_text, row)))]:
        del rows[n]
    if not rows:
        raise ReadError("The file is empty.")
    widest = max(map(len, rows.values()))
    refuse_past(widest, MAX_COLUMNS, "columns")
    refuse_past(widest * len(rows), MAX_CELLS, "cells")
    if header is True:
        header = next(iter(rows))
    if header is not None and header is not False and header not in rows:
        raise ReadError(f"header={header!r} is not the number of a line with text on it. Lines count from 1.")
    sample = dict(islice(((n, row) for n, row in rows.items() if n > (header or 0)), SAMPLE))
    numeric = [k for k, cells in enumerate(_columns(sample)) if _mostly_values(cells)]
    first = (header or 0) + 1
    if header is None:
        header, first = _find_header(sample, numeric)
    heading, body = rows.get(header, ()), rows
    for n in range(first):
        body.pop(n, None)
    _trim(body, numeric, keep)
    if not body:
        raise ReadError("The file has no rows of data below its column names.")
    names = [" ".join(as_text(cell).split()) for cell in heading] if header else [""] * _width(body)
    if separator in (" ", "\t") and _has_row_labels(list(body.values()), len(names)):
        names.insert(0, "")  # R's write.table gives its row labels no name
    _check_widths(body, names, keep)
    return _name_columns(names, body), list(body)


def _name_columns(names: list[str], body: Rows) -> dict[str, Row]:
    """A column with no name becomes column_3, or is dropped if empty. A second x becomes x_2."""
    columns: dict[str, Row] = {}
    given, copies = set(names), Counter[str]()
    for name, cells in zip_longest(names, _columns(body), fillvalue=""):
        if name or any(map(as_text, cells)):
            stem = unique = name or f"column_{len(columns) + 1}"
            while unique in columns or (unique != name and unique in given):
                copies[stem] += 1
                unique = f"{stem}_{copies[stem] + 1}"
            columns[unique] = cells or [""] * len(body)
    return columns


def _has_row_labels(rows: list[Row], named: int) -> bool:
    if not all(len(row) == named + 1 and row[-1] for row in rows):
        return False
    labels = [row[0] for row in rows]
    counted = any(labels == [str(first + k) for k in range(len(rows))] for first in (0, 1))
    return counted or (len(set(labels)) == len(rows) and not any(map(is_value, labels)))


def _columns(rows: Rows) -> list[Row]:
    width = max(map(len, rows.values()), default=0)
    cells: list[Cell] = []
    for row in rows.values():
        cells += row if len(row) == width else [*row, *[""] * (width - len(row))]
    return [cells[k::width] for k in range(width)]


def _width(rows: Rows) -> int:
    return Counter(map(len, reversed(rows.values()))).most_common(1)[0][0]


def _mostly_values(cells: Row) -> bool:
    """Judged on the last rows, from their first value down, so that a preamble does not outvote the table."""
    kinds = [is_value(cell) for cell in cells[-40:] if not is_gap(cell)]
    return any(kinds) and 2 * sum(kinds) > len(kinds) - kinds.index(True) and 4 * sum(kinds) >= len(kinds)


def _at(row: Row, columns: list[int]) -> list[Cell]:
    return [row[k] if k < len(row) else "" for k in columns]


def _find_header(rows: Rows, numeric: list[int]) -> tuple[int, int]:
    """The line of the names (0 if there is none), and the line on which the data may start."""
    valued = {n: row for n, row in rows.items() if any(map(is_value, row))} or rows
    used = [k for k, cells in enumerate(_columns(valued)) if 2 * sum(c != "" for c in cells) > len(cells)]
    width = _width(valued)
    scores: dict[int, int] = {}  # how many names each line above the data could supply
    for n, row in rows.items():
        filled = [as_text(cell) for cell in row if as_text(cell)]
        wide = 2 * sum(cell != "" for cell in _at(row, used)) > len(used) or all(_at(row, used[1:] or [0]))
        labelled = len(filled) == 2 and filled[0].endswith(":") and not filled[1].endswith(":")
        words = sum(map(is_word, _at(row, numeric)))
        if labelled or (_NOTE.match(filled[0]) and (len(row) != width or len(filled) < len(used))):
            continue
        if not numeric and wide:
            return n, n + 1
        if not words and any(map(is_value, _at(row, numeric))) and (wide or scores):
            break
        if wide or len(filled) == width - 1 == len(row) or (len(filled) == len(row) > 1 and n + 1 in rows):
            names = sum(bool(as_text(cell)) and not is_value(cell) for cell in row[:width])
            scores[n] = names - sum(map(bool, row[width:]))
    if not scores:
        return _without_header(rows, n)
    best = [line for line, score in scores.items() if score == max(scores.values())]
    # Of lines that serve equally well, those set apart by an empty line are a title.
    apart = [line for line in best[1:] if line - 1 not in rows]
    if apart and len(numeric) < 2:
        fixes = {f"use line {line}": {"header": line} for line in (best[0], apart[-1])}
        raise ReadError(f"Line {best[0]} or line {apart[-1]} could hold the column names.", fixes, best[0])
    header = apart[-1] if apart else best[0]
    above = rows[header - 1] if header - 1 in scores else ()
    if len(above) == len(rows[header]) and all(map(is_word, _at(above, numeric))):
        header -= 1  # that line names every number column, so the next may be data with a stray word
    return header, header + 1


def _without_header(rows: Rows, line: int) -> tuple[int, int]:
    """The first full row has numbers in it. It is data unless they could be names, such as years."""
    row = [as_text(cell) for cell in rows[line]]
    below = {cell for n, cells in rows.items() if n > line for cell in map(as_text, cells)}
    counted = [cell for cell in row if cell] == [str(k) for k in range(sum(map(bool, row)))]
    years = sum(bool(re.fullmatch(r"(18|19|20)\d\d", cell)) for cell in set(row)) > 1
    words = [cell for cell in row if is_word(cell)]
    if counted or years or not row[0] or line > min(rows) or (words and below.isdisjoint(words)):
        above = [n for n in rows if n < line]
        fixes: Fixes = {
            "take it as the names": {"header": line},
            "take it as data": {"header": False} | ({"skip": above} if above else {}),
        }
        raise ReadError(f"Line {line} ({', '.join(row[:4])}) could be column names or data.", fixes, line)
    return 0, line


def _trim(body: Rows, numeric: list[int], keep: Collection[int]) -> None:
    """Remove a row of units from the top, and notes from the bottom."""
    for n, row in list(islice(body.items(), 2)):
        cells = [as_text(cell) for cell in _at(row, numeric)]
        if n in keep or any(map(is_value, cells)):
            break
        if all(_UNIT_OR_RULE.fullmatch(as_text(cell)) and not is_value(cell) for cell in row):
            del body[n]
        elif sum(map(is_word, cells)) > 1:
            fixes: Fixes = {
                "leave it out": {"skip": [n]},
                "take it as the names": {"header": n},
            }
            cause = f"Line {n} ({', '.join(cells[:4])}) has words where the rows below it have numbers."
            raise ReadError(cause, fixes | {"take it as data": {"keep": [n]}}, n)
    tail: list[int] = []
    notes, width = 0, len(next(iter(body.values()), ""))
    for n in reversed(body):
        values = [is_value(cell) for cell in _at(body[n], numeric)]
        marked = _NOTE.match(as_text(body[n][0])) and not (values and all(values))
        if n in keep or (not marked and (any(values) or not numeric)):
            break
        tail.append(n)
        sentence = len(body[n]) == 1 and " " in as_text(body[n][0]) and width > 1
        unlike_data = sum(map(bool, body[n])) == 1 or len(body[n]) != width
        set_apart = n - 1 not in body and width > 1 and unlike_data and any(map(is_word, body[n]))
        if marked or sentence or set_apart:
            notes = len(tail)
    for n in tail[:notes]:
        del body[n]


def _check_widths(body: Rows, names: list[str], keep: Collection[int]) -> None:
    needed = max((k + 1 for k, name in enumerate(names) if name), default=len(names))
    room = len(names)
    ragged = [
        n
        for n, row in body.items()
        if len(row) != room and ((len(row) < needed and n not in keep) or any(map(as_text, row[room:])))
    ]
    if ragged:
        row = body[ragged[0]]
        fixes = {"leave out such lines": {"skip": ragged}}
        if len(row) < needed:
            fixes["take their last cells as missing"] = {"keep": ragged}
        raise ReadError(
            f"Line {ragged[0]} has {len(row)} cells where the table has {needed} columns, so its values "
            "cannot be placed. Look there for a lost or extra separator, or a decimal comma without quotes.",
            fixes,
            ragged[0],
        )
