"""Which lines are the table, judged from the file's head and foot. Where a line could be a row, we ask."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise, takewhile, zip_longest
from types import SimpleNamespace
from unicodedata import normalize

import numpy as np

from helpers.data.cells import DATE, GAPS, Row, as_text, cells_at, filled, is_value, is_word
from helpers.data.refusals import ReadError
from helpers.data.rows import SAMPLE, Rows
from helpers.errors import Fixes

Sample = dict[int, Row]  # some rows, by line
NOTE = re.compile(r"#+(\s|$)|[#*†]+ ?[^\W\d]|```|(notes?|sources?|quelle)\s*:", re.IGNORECASE)
_YEAR = re.compile(r"(18|19|20)\d\d")
_UNIT_OR_RULE = re.compile(r"|\(\D.*\)|\[\D.*\]|[-=:]+")
FOOT = 20  # the most lines that a block of statistics below a table is taken to have


class Layout:
    """The `names`, their line as `header` (0 if there is none), the `lines` of data and a `sample`."""

    def __init__(self, rows: Rows, options: SimpleNamespace) -> None:
        self.rows, self.keep = rows, set(options.keep)
        self.lines = rows.lines[~np.isin(rows.lines, options.skip)] if options.skip else rows.lines
        if not len(self.lines):
            raise ReadError("The file is empty.")
        self._read_names(options.header)
        self._drop_units()
        self._drop_notes()
        if not len(self.lines):
            raise ReadError("The file has no rows of data below its column names.")
        if rows.separator in (" ", "\t") and self._has_row_labels():
            self.names.insert(0, "")
        if self.header and self.header + 1 not in options.skip and continues_the_names(self.names, self.head):
            self._ask_if_names(min(self.head))
        self._ask_about_blocks()
        self._ask_about_widths()
        size = min(rows.sample_size, len(self.lines))
        some = np.random.default_rng(0).choice(self.lines, size, replace=False)
        self.sample = rows.at(np.union1d(self.lines[0], some))

    def ask(self, lines: list[int], sign: str, other_ways: Fixes | None = None) -> None:
        """Raise the question of whether these lines are rows, unless `keep` has answered it."""
        if lines := [line for line in lines if line not in self.keep]:
            them = f"these {len(lines):,} lines" if lines[1:] else "it"
            fixes = (other_ways or {}) | {f"leave {them} out": {"skip": lines}}
            fixes[f"take {them} as data"] = {"keep": lines}
            start = ", ".join(filled(self.rows[lines[0]])[:4])[:100]
            raise ReadError(f"Line {lines[0]} ({start}) {sign}.", fixes, lines[0])

    def _ask_if_names(self, line: int) -> None:
        lines = [line, *takewhile(self._is_heading, (n for n in self.head if n > line))]
        self.ask(lines, "could be a second line of names", {"take it as the names": {"header": line}})

    def _read_names(self, header: int | bool | None) -> None:
        if header is True:
            header = int(self.lines[0])
        if header is not None and header is not False and header not in self.lines:
            raise ReadError(f"header={header!r} is not a line with text on it. Lines count from 1.")
        start = self.lines.searchsorted(header or 0, "right")
        head = self.rows.at(self.lines[start : start + self.rows.sample_size])
        self.numeric = value_columns(head)
        self.header = find_header(head, self.numeric) if header is None else int(header)
        self.lines = self.lines[self.lines.searchsorted(self.header, "right") :]
        self.head = {n: row for n, row in head.items() if n > self.header}
        cells = self.rows[self.header] if self.header else [""] * usual_width(head)
        self.names = [normalize("NFC", " ".join(as_text(cell).split())) for cell in cells]

    def _drop_units(self) -> None:
        for line, row in list(self.head.items())[:2]:
            cells = cells_at(row, self.numeric)
            if line in self.keep or any(map(is_value, cells)):
                return
            if all(map(_UNIT_OR_RULE.fullmatch, row)) and (any(cells) or all(row)):
                self.lines = self.lines[self.lines != line]
                del self.head[line]
            elif sum(map(is_word, cells)) > 1:
                self._ask_if_names(line)

    def _drop_notes(self) -> None:
        """Leave out the notes at the foot, with the lines onto which they run."""
        labels = [filled(row)[0] for row in self.head.values() if self._could_be_data(row) and any(row)]
        end, blocks = len(self.lines), self.rows.blocks
        for k in range(end - 1, max(end - self.rows.sample_size, 0), -1):
            line, row = self.lines[k], self.rows[self.lines[k]]
            if line not in self.keep and self._is_note(row, labels, blocks[line] > blocks[self.lines[k - 1]]):
                end = k
            elif line in self.keep or self._could_be_data(row) or not self.numeric:
                break
        self.lines = self.lines[:end]

    def _could_be_data(self, row: Row) -> bool:
        full = len(filled(row)) >= (len(filled(self.names)) or len(self.names))
        return full or any(map(is_value, cells_at(row, self.numeric)))

    def _is_note(self, row: Row, labels: Row, apart: bool) -> bool:
        """A note is marked, or is two of these: set apart, wordier than the labels, where numbers belong."""
        cells, short = filled(row), len(row) < len(self.names)
        if not cells or (self._could_be_data(row) and not short):
            return False
        if NOTE.match(cells[0]):
            return short or not any(map(NOTE.match, labels))
        wordy = " ".join(cells).count(" ") > 1 + max((label.count(" ") for label in labels), default=0)
        misplaced = any(map(is_word, cells_at(row, self.numeric)))
        return (short or not cells[1:]) and not any(map(is_value, row)) and sum([apart, wordy, misplaced]) > 1

    def _has_row_labels(self) -> bool:
        """R's write.table gives its row labels no name."""
        rows = list(self.rows.at(self.lines[: self.rows.sample_size]).values())
        if not all(len(row) == len(self.names) + 1 and row[-1] for row in rows):
            return False
        labels = [row[0] for row in rows]
        if self.rows.separator == " " and any(DATE.fullmatch(f"{a} {b}") for a, b in pairwise(rows[0])):
            return self.rows.quotes(labels[0])  # The extra cell may be the time of a date.
        counted = any(labels == [str(first + k) for k in range(len(rows))] for first in (0, 1))
        # Between spaces, two words could be one name, such as Ann Lee.
        whole = (self.rows.separator == "\t" or 1 in self.numeric) and not any(map(is_value, labels))
        return counted or (len(set(labels)) == len(rows) and (whole or self.rows.quotes(labels[0])))

    def _ask_about_blocks(self) -> None:
        """Below an empty line there may be a second table, or a few rows of statistics."""
        starts = np.flatnonzero(np.diff(self.rows.blocks[self.lines])) + 1
        for start in starts[:SAMPLE]:
            below = self.lines[start : start + FOOT].tolist()
            if headings := list(takewhile(self._is_heading, below)):
                ways: Fixes = {"read only the table above": {"skip": self.lines[start:].tolist()}}
                ways["read only the table below"] = {"header": headings[-1]}
                self.ask(headings, "could start a second table or a note", ways if headings != below else {})
        sizes = np.diff(starts, prepend=0, append=len(self.lines))
        last_long = np.flatnonzero((2 * sizes > sizes.max()) | (sizes.max() < 3))[-1]
        foot = starts[last_long:][starts[last_long:] >= len(self.lines) - FOOT]
        if len(foot):
            before, *lines = self.lines[foot[0] - 1 :].tolist()
            last, first = self.rows[before][0], self.rows[lines[0]]
            counts_on = last.isdecimal() and first[0] == str(int(last) + 1)
            if not counts_on and not any(map(DATE.fullmatch, first[:2])):
                self.ask(lines, "is set apart below the table, so it could be a note or a summary")

    def _is_heading(self, line: int) -> bool:
        row = self.rows[line]
        cells = cells_at(row, self.numeric)
        title = len(filled(row)) == 1 < len(filled(self.names)) and not any(map(is_value, row))
        worded = sum(map(is_word, cells)) > sum(map(is_value, cells))
        return line not in self.keep and (title or worded or row[0] == self.names[0] != "")

    def _ask_about_widths(self) -> None:
        widths, room = self.rows.widths[self.lines], len(self.names)
        needed = max((k + 1 for k, name in enumerate(self.names) if name), default=room)
        short = [n for n in self.lines[widths < needed].tolist() if n not in self.keep]
        lines = short or [n for n in self.lines[widths > room].tolist() if any(self.rows[n][room:])]
        if not lines:
            return
        width, fixes = int(self.rows.widths[lines[0]]), Fixes()
        if len(lines) < len(self.lines):
            fixes["leave out such lines"] = {"skip": lines}
        if self.rows.separator == "\t" and width in (len(" ".join(self.names).split()), 1):
            fixes["split at spaces as well as tabs"] = {"separator": " "}
        if len(lines) == len(self.lines) and self.header:
            fixes["number the columns instead"] = {"header": False, "skip": list(range(1, self.header + 1))}
        if short:
            fixes["take their last cells as missing"] = {"keep": short}
        cause = f"Line {lines[0]} has {width} cell{'s' * (width > 1)} where the table has {room} columns."
        advice = "Look there for a lost or extra separator, or a decimal comma without quotes."
        raise ReadError(f"{cause} {advice}", fixes, lines[0])


def columns_of(rows: Iterable[Row]) -> list[Row]:
    return list(map(list, zip_longest(*rows, fillvalue="")))


def usual_width(rows: Sample) -> int:
    return Counter(map(len, reversed(rows.values()))).most_common(1)[0][0]


def value_columns(rows: Sample) -> list[int]:
    """The columns of numbers or dates, judged on the last rows so that a long preamble has no say."""
    found = []
    for k, cells in enumerate(columns_of(rows.values())):
        kinds = [is_value(cell) for cell in [cell for cell in cells if cell not in GAPS][-20:]]
        if any(kinds) and 2 * sum(kinds) > len(kinds) - kinds.index(True) and 4 * sum(kinds) >= len(kinds):
            found.append(k)
    return found


def find_header(rows: Sample, numeric: list[int]) -> int:
    """The line of the names, or 0 if there is none."""
    valued = {n: row for n, row in rows.items() if any(map(is_value, row))} or rows
    used = [k for k, cells in enumerate(columns_of(valued.values())) if 2 * cells.count("") < len(cells)]
    width = usual_width(valued)
    scores: dict[int, int] = {}  # how many names each line above the data could supply
    stray_values: list[int] = []  # the line of each number or date in a title
    for n, row in rows.items():
        cells, numbers = filled(row) or [""], cells_at(row, numeric)
        detail = len(cells) == 2 and cells[0].endswith(":") and not cells[1].endswith(":")  # Rows:,30
        if detail or (NOTE.match(cells[0]) and (len(row) != width or len(cells) < len(used))):
            continue
        wide = 2 * len(filled(cells_at(row, used))) > len(used) or all(cells_at(row, used[1:] or [0]))
        if wide and not numeric:
            return n
        if any(map(is_value, numbers)) and not any(map(is_word, numbers)) and (wide or scores):
            break
        if wide or len(cells) == width - 1 == len(row) or (len(cells) == len(row) > 1 and n + 1 in rows):
            scores[n] = sum(map(is_word, row[:width])) - len(filled(row[width:]))
        stray_values += [n] * sum(map(is_value, row)) * (len(cells) > 1)
    header = _best_line(rows, numeric, scores) if scores else 0
    if len(above := [line for line in stray_values if line < header]) > 2:
        top = above[0] - 1 if above[0] - 1 in rows else above[0]
        raise _either(top, header)
    _refuse_doubtful_first_row(rows, header or n, named=bool(header))
    return header


def _best_line(rows: Sample, numeric: list[int], scores: dict[int, int]) -> int:
    best = [line for line, score in scores.items() if score == max(scores.values())]
    # Of lines that serve equally well, one set apart by an empty line is a title.
    apart = [line for line in best[1:] if line - 1 not in rows]
    if apart and len(set(filter(is_word, cells_at(rows[apart[-1]], numeric)))) < max(2, len(numeric)):
        raise _either(best[0], apart[-1])
    header = apart[-1] if apart else best[0]
    above = rows[header - 1] if header - 1 in scores else []
    if len(above) == len(rows[header]) and all(map(is_word, cells_at(above, numeric))):
        return header - 1  # that line names every number column, so the next may be data with a stray word
    return header


def _either(first: int, second: int) -> ReadError:
    fixes = {f"read the table under line {line}": {"header": line} for line in (first, second)}
    return ReadError(f"Line {first} or line {second} could hold the column names.", fixes, first)


def _refuse_doubtful_first_row(rows: Sample, line: int, named: bool) -> None:
    """Names can be numbers, such as years or doses, and a row of data can hold a stray word."""
    row, above = rows[line], [n for n in rows if n < line]
    words, values = set(filter(is_word, row)), list(filter(is_value, row))
    years = len(set(filter(_YEAR.fullmatch, values)))
    if named:
        doubtful = len(values) >= len(words) > 0 and is_value(row[0]) and years < len(values)
    else:
        counted = filled(row) == [str(k) for k in range(len(filled(row)))]
        new_words = bool(words) and all(words.isdisjoint(rows[n]) for n in rows if n > line)
        doubtful = counted or years > 1 or not row[0] or bool(above) or new_words
    if doubtful:
        fixes: Fixes = {"take it as the names": {"header": line}}
        fixes["take it as data"] = {"header": False} | ({"skip": above} if above else {})
        raise ReadError(f"Line {line} ({', '.join(row[:4])}) could be column names or data.", fixes, line)


def continues_the_names(names: Row, rows: Sample) -> bool:
    """Whether the first row has years or doses unlike the numbers below, as under a merged heading."""
    label, *others = filter(any, columns_of([names, *rows.values()]))
    others = [column for column in others if is_value(column[1])]
    if len(rows) < 3 or len(others) < 1 + bool(label[1]) or not all(each[1].isdecimal() for each in others):
        return False
    above, first, *below = columns_of(others)
    merged = "" in above or len(set(above)) < len(above)
    numbers = [[float(n[0]) for cell in column[1:] if (n := re.match(r"-?\d+", cell))] for column in others]
    outside = all(not rest or not min(rest) <= number <= max(rest) for number, *rest in numbers)
    if all(map(_YEAR.fullmatch, first)):
        more_years = [bool(_YEAR.fullmatch(cell)) for row in below for cell in row if cell]
        return 2 * sum(more_years) <= len(more_years) and (merged or outside)
    return merged and (outside or not all(label[:2]) or first == [str(k + 1) for k in range(len(first))])
