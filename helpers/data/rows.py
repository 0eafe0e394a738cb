"""A file's rows, by the number of the line on which each starts. Lines count from 1."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from helpers.data.cells import Row, is_value
from helpers.data.refusals import MAX_CELLS, MAX_COLUMNS, MAX_LINES, ReadError, refuse_past, require_memory

NEWLINE, QUOTE = b'\n"'
SAMPLE = 200  # rows that are enough to tell how a file is laid out
CHUNK_CELLS = 300_000
SPACING = ' \t\n\v\f\N{NO-BREAK SPACE}\N{EM SPACE}"\x1a'  # DOS ends a file with \x1a
ONE_COLUMN = "\x1f"  # a separator that no table holds
LINE_SAMPLE = 2000  # characters that are enough to tell a line's separator
_SENTENCE = re.compile(r"(\b[^\W\d]+[,.]? ){6}.*\D$| \w+ [^\W\d]+[.?!]$")


class Rows:
    """`text` is UTF-8, and each line ends in a newline. The arrays have an unused entry for line 0."""

    def __init__(self, text: bytes, separator: str) -> None:
        self.text, self.separator = text, separator
        # Skipping spaces slows pandas down, so it does so only if they pad the cells or could hide a quote.
        self.padded = f"{separator} ".encode() in text[:10_000] or (QUOTE in text and b" " in text)
        codes = np.frombuffer(text, np.uint8)
        newlines = codes == NEWLINE
        refuse_past(int(np.count_nonzero(newlines)), MAX_LINES, "lines")
        self.ends = np.concatenate([[0], np.flatnonzero(newlines) + 1], dtype=np.int32)
        self.starts = np.insert(self.ends[:-1], 0, 0)
        self.widths = self._count_cells(codes)
        blank = self._blank_lines(codes)
        self.lines = np.flatnonzero((self.widths > 0) & ~blank)
        self.blocks = np.cumsum(blank, dtype=np.int32)  # an empty line starts a new block
        self.widest = int(self.widths[self.lines].max(initial=1))
        self.sample_size = min(SAMPLE, max(10, 50_000 // self.widest))
        refuse_past(self.widest, MAX_COLUMNS, "columns")
        refuse_past(self.widest * len(self.lines), MAX_CELLS, "cells")

    def __getitem__(self, line: int) -> Row:
        return [cell.strip() for cell in self._parse(line)]

    def at(self, lines: np.ndarray) -> dict[int, Row]:
        return {line: self[line] for line in lines.tolist()}

    def quotes(self, word: str) -> bool:
        """Whether the file has this word in quotes."""
        return f'"{word}"'.encode() in self.text

    def groups_thousands(self, sign: str, line: int) -> bool:
        """Whether, from this line on, the sign only ever parts thousands. pandas would read 1.5 as 15."""
        if sign == self.separator:  # Then it can be part of a number only in quotes.
            stray = r'"(?<![^,\s]")(?!-?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")[-+\s\d.eE]*+,[-+\s\d.,eE]*+"'
        else:
            lead = rf"(?<=\D[1-9]\d.)|(?<=\D[1-9].)|(?<=\D[1-9]\d\d.)|(?<=[{sign}]\d\d\d.)"
            stray = rf"[{sign}](?!(?:{lead})\d\d\d\D)"
        return not re.compile(stray.encode()).search(self.text, self.starts[line])

    def columns(self, lines: np.ndarray, kinds: dict[int, str], **options: Any) -> dict[int, Any]:
        """The columns that pandas reads as the given kind: "numbers", "dates", "category" or "object"."""
        dtypes = {str(k): kind for k, kind in kinds.items() if kind in ("category", "object")}
        options["parse_dates"] = [str(k) for k, kind in kinds.items() if kind == "dates"]
        options |= {"usecols": list(kinds), "dtype": dtypes, "keep_default_na": False, "low_memory": False}
        options |= {"sep": self.separator, "skipinitialspace": self.padded, "skip_blank_lines": False}
        if pd.__version__ < "3.1":  # Until then pandas gets the last digit wrong, unless asked not to.
            options["float_precision"] = "round_trip"
        parts: dict[int, list[Any]] = {k: [] for k in kinds}
        for some in np.array_split(lines, len(lines) // max(100, CHUNK_CELLS // self.widest) + 1):
            # pandas takes the form of the dates from the first row, so each chunk starts with the same one.
            file = self._only(np.r_[lines[0], some])
            require_memory(120 * self.widest * len(some) + 4 * len(file))
            for name, cells in pd.read_csv(io.BytesIO(file), **options).items():
                parts[int(name)].append(cells.values[1:])
        fitting = [k for k in kinds if all(_kind_of(part) == kinds[k] for part in parts[k])]
        joins = {"category": pd.api.types.union_categoricals}
        return {k: joins.get(kinds[k], np.concatenate)(parts.pop(k)) for k in fitting}

    def _only(self, lines: np.ndarray) -> bytes:
        """A file of just these lines, under the names 0, 1, 2 and so on."""
        starts, ends, text = self.starts[lines], self.ends[lines], memoryview(self.text)
        breaks = np.flatnonzero(starts[1:] != ends[:-1])
        runs = zip(starts[np.r_[0, breaks + 1]], ends[np.r_[breaks, -1]], strict=True)
        names = self.separator.join(map(str, range(self.widest))) + "\n"
        return b"".join([names.encode(), *(text[start:end] for start, end in runs)])

    def _parse(self, line: int, strict: bool = False) -> Row:
        file = io.BytesIO(self.text)
        file.seek(self.starts[line])
        lines = map(bytes.decode, file)
        try:
            return next(csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict))
        except csv.Error:
            raise _quote_error(line) from None

    def _count_cells(self, codes: np.ndarray) -> np.ndarray:
        """The cells in the row that starts on each line."""
        if QUOTE not in self.text:
            return _widths(self.ends, codes == ord(self.separator))
        others = bytes(set(range(256)) - {NEWLINE, QUOTE, ord(self.separator)})
        outline = np.frombuffer(self.text.translate(None, others), np.uint8)
        ends = np.r_[0, np.flatnonzero(outline == NEWLINE) + 1]
        quoted = np.logical_xor.accumulate(outline == QUOTE)
        separators = outline == ord(self.separator)
        widths = _widths(ends, separators & ~quoted)
        # A line break in a cell, or the quote of 5" pipe, upsets that count. Such lines are parsed in full.
        doubtful = np.r_[False, quoted[ends[1:] - 1]]
        doubtful |= np.roll(doubtful, 1)
        if (separators & quoted).any():
            opening = np.flatnonzero(codes == QUOTE)[::2]
            in_a_cell = ~np.isin(codes[opening - 1], [NEWLINE, QUOTE, ord(self.separator)])
            doubtful[self.ends.searchsorted(opening[in_a_cell], "right")] = True
        for line in np.flatnonzero(doubtful).tolist():
            if widths[line]:
                row = self._parse(line)
                widths[line] = len(row) or 1
                if more := "".join(row).count("\n"):
                    widths[line + 1 : line + more + 1] = 0
                    self._join_lines(line, line + more)
        return widths

    def _join_lines(self, line: int, last: int) -> None:
        """A cell may hold line breaks, but two stray quotes or ditto marks swallow the rows between them."""
        row = self._parse(line, strict=True)
        self.ends[line] = self.ends[last]
        counts = [part.count(self.separator) for part in self._record(line).splitlines()]
        starts_empty = any(cell.startswith(("\n", self.separator)) for cell in row if "\n" in cell)
        if starts_empty or (set(counts) == {len(row) - 1} and sum(counts) > 2):
            raise _quote_error(line)

    def _blank_lines(self, codes: np.ndarray) -> np.ndarray:
        spacing = SPACING + self.separator
        is_spacing = np.isin(np.arange(256), list(spacing.encode()))
        blank = is_spacing.take(codes.take(self.starts)) & (self.widths > 0)
        # The second byte rules out nearly every line that the first has left.
        blank[blank] = is_spacing[codes[np.minimum(self.starts[blank] + 1, self.ends[blank] - 1)]]
        blank[blank] = [not self._record(line).strip(spacing) for line in np.flatnonzero(blank).tolist()]
        return blank

    def _record(self, line: int) -> str:
        return self.text[self.starts[line] : self.ends[line]].decode()


def _widths(ends: np.ndarray, separators: np.ndarray) -> np.ndarray:
    """One more than the separators between each two ends. They are counted as bits, 64 at a time."""
    bits = np.packbits(separators, bitorder="little").tobytes() + bytes(16)
    words = np.frombuffer(bits, "<u8", len(separators) // 64 + 1)
    through_word = np.bitwise_count(words).cumsum(dtype=np.int32).take(ends >> 6)
    past_end = np.bitwise_count(words.take(ends >> 6) >> (ends & 63).astype(np.uint64))
    return np.r_[0, np.diff(through_word - past_end) + 1]


def _kind_of(values: Any) -> str | None:
    if values.dtype == "category":  # pandas converts categories that are all numbers, or all TRUE and FALSE.
        return "category" if values.categories.inferred_type == "string" else None
    return {"i": "numbers", "f": "numbers", "M": "dates", "O": "object"}.get(values.dtype.kind)


def _quote_error(line: int) -> ReadError:
    cause = f"Line {line} has a quote that is not closed on that line, or an enormous cell."
    return ReadError(f"{cause} Mend it in the file.", line=line)


def split_text(text: bytes, separator: str | None) -> Rows:
    """The rows of CSV, TSV or space-aligned text in UTF-8."""
    if b"\r" in text:
        lone = re.search(rb"\r(?!\n)", text)  # Deleting one character is far quicker than replacing two.
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if lone else text.replace(b"\r", b"")
    text += b"" if text.endswith(b"\n") else b"\n"
    if declared := re.match(rb'"?sep=([ -~\t])"?[,;\t]*$', text, re.IGNORECASE | re.MULTILINE):
        separator, text = separator or declared[1].decode(), text[declared.end() :]
    separator = separator or _find_separator(text)
    if len(separator) != 1 or separator in '"\r\n\0':
        raise ReadError(f"separator is one character, such as ';', not {separator!r}.")
    if not separator.isascii():  # pandas' parser takes a single byte
        text, separator = text.replace(separator.encode(), b"\t"), "\t"
    return Rows(_single_spaced(text) if separator == " " else text, separator)


def _lines(text: bytes) -> Iterator[str]:
    return (line.decode().rstrip("\n") for line in io.BytesIO(text))


def _find_separator(text: bytes) -> str:
    """The separator that gives rows of one width, a row of names, and the most intact numbers."""
    sample = [line.strip(" ")[:LINE_SAMPLE] for line in islice(filter(str.strip, _lines(text)), SAMPLE)]
    scores, regular = {}, False
    for separator in filter("".join(sample).__contains__, "\t;|, "):
        split = (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in sample)
        rows = [[cell.strip() for cell in row] for row in split]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths or (all(is_value(line) for line in sample if separator in line) and len(rows[0]) == 1):
            continue  # a single column, perhaps of numbers such as 1,5
        width, count = widths.most_common(1)[0]
        values = [cell for row in rows[-20:] if row[1:] for cell in row if is_value(cell)]
        digits = sum(map(str.isdigit, "".join(values)))
        named = digits > 0 and any(len(row) == width and not any(map(is_value, row)) for row in rows)
        if separator != " " or digits or '" "' in sample[0]:
            scores[separator] = (named and 2 * count > widths.total(), digits, count * (separator != " "))
            regular |= count > 0.7 * len(rows)
    if not regular and 2 * len("".join(filter(_SENTENCE.search, sample))) > len("".join(sample)):
        cause = "This is running text, such as a letter, and not a table with one observation on each line."
        raise ReadError(cause, {"read its lines as one column": {"separator": "\t"}})
    if not any(score[1] for score in scores.values()) and 2 * sum(map(is_value, sample)) >= len(sample):
        return ONE_COLUMN
    return max(scores, key=scores.__getitem__, default=ONE_COLUMN)


def _single_spaced(text: bytes) -> bytes:
    """The text with one space between cells. A cell that is blank or holds a space is put in quotes."""
    spans, file = _aligned_columns(text), io.BytesIO()
    for line in _lines(text):
        cells, words = [line[span].strip() for span in spans], line.split()
        if " ".join(cells).split() == words:  # A title or a note does not line up.
            words = [cell if cell and " " not in cell else '"' + cell.strip('"') + '"' for cell in cells]
        file.write(f"{' '.join(words)}\n".encode())
    return file.getvalue()


def _aligned_columns(text: bytes) -> list[slice]:
    """Where the columns lie on the page, if they line up and splitting at spaces gives uneven rows."""
    sample = islice(_lines(text), 0, None, text.count(b"\n") // 5000 + 1)
    aligned = [line for line in sample if re.search(r"\S {2,}\S", line) and len(line) < LINE_SAMPLE]
    if len({len(re.findall(r'"[^"]*"|\S+', line)) for line in aligned}) < 2:
        return []
    # Each place on the page is used by no line (a space), by one line (a dot) or by several (an x).
    uses = Counter(at for line in aligned for at, char in enumerate(line) if not char.isspace())
    page = "".join(" .x"[min(uses[at], 2)] for at in range(max(uses) + 1))
    # A single space beside a word that only one line has is inside a name, not between two columns.
    spans = [slice(*found.span()) for found in re.finditer(r"(?:\.+ (?=\S))*\S+(?: \.+(?!\S))*", page)]
    cells = (line[span].strip() for line in aligned for span in spans)
    crowded = any(sum(map(is_value, cell.split())) > 1 and not is_value(cell) for cell in cells)
    return [] if crowded else spans
