"""What a column's cells mean: numbers as people write them, dates, times or the levels of a category."""

import re
import sys
from collections import Counter
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from types import SimpleNamespace
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from helpers.data.cells import CURRENCIES, DATE, GAPS, MISSING, NUMBER, TIME, as_text, bare_digits, is_value
from helpers.data.refusals import ReadError, require_memory
from helpers.data.rows import SAMPLE, Rows
from helpers.errors import Fixes

_UNIT = r"\s?(?:[mck]m|[mk]g|m[lLs]|lbs?|oz|ft|min|°[CF])|\s(?:[mglLsh]|in|days|years)"
_AMOUNT = {mark: re.compile(f"(?:{number.pattern})(?:{_UNIT})?") for mark, number in NUMBER.items()}
_SYMBOL = re.compile(f"[{CURRENCIES}%]|(?:{_UNIT})$")
_NEARLY_A_NUMBER = re.compile(r"[<>≤≥~≈] ?-?[\d.,]+|-?[\d.,]+ ?[-*†]+")
_NINES = bytes.maketrans(b"0123456789\xff", b"99999999990")
# The day and the month in either order, or the day and the month's name; then the year and the time.
_YEAR_LAST = re.compile(r"(\d\d?)[-/. ]?((?<=\D)\d\d?(?=\D)|[A-Za-z]+)[-/. ]?(\d{4}|\d\d)(?!\d)(.*)")
_NO_SUCH_MONTH = re.compile(r"\d{4}\D(1[3-9]|[2-9]\d)")  # pandas would take it as the day
_REGIONS = {"EU", "EMEA", "APAC", "LATAM", "ASIA", "EUROPE"}  # beside these, NA is North America
# Words whose case can be ignored. It matters in short codes such as Co, and in genotypes such as AaBb.
_WORD = re.compile(r"(?!(?:(\w)/?\1)+$)[^\W\d]{3}.*|no|[mfyn]")


class Column:
    """`cells` holds each different cell, and `codes` says which of them each row has."""

    def __init__(self, name: str, cells: Any, lines: np.ndarray, options: SimpleNamespace) -> None:
        self.name, self.lines, self.options = name, lines, options
        require_memory(60 * len(cells))
        repeats = len(set(cells[:1000].tolist())) < 1000
        codes, cells = pd.factorize(cells) if repeats else (np.arange(len(cells)), cells)
        self.codes: np.ndarray = codes
        self.cells = list(map(str.strip, cells.tolist()))
        self.joined = "\0".join(self.cells)  # In one string, all cells can be changed by a single call.
        if not self.joined.isascii() or as_text(self.joined) != self.joined:
            self.joined = normalize("NFC", self.joined).replace("\N{NO-BREAK SPACE}", " ")
            self.cells = as_text(self.joined).split("\0")
        self.gaps = self.among(GAPS | options.gaps)
        self.filled = self.codes[~self.gaps[self.codes]]

    def values(self, mark: str | None, numbers_use_na: bool, rows: Rows) -> Any:
        """The column as whatever fills at least half of it. `mark` is the file's decimal mark."""
        if self.name in self.options.text:
            return self._text({""})
        codes = np.random.default_rng(0).choice(self.filled, min(len(self.filled), SAMPLE), replace=False)
        sample = [self.cells[code] for code in codes.tolist()]

        def share(*forms: re.Pattern[str]) -> float:
            return sum(any(form.fullmatch(cell) for form in forms) for cell in sample) / max(len(sample), 1)

        if share(DATE) >= 0.5 or share(TIME) >= 0.5:
            return self._dates() if share(DATE) >= 0.5 else self._times()
        # Numbers can be outnumbered by a word such as "absent", or by cells such as <0.5.
        different, numbers = set(self.cells[:: len(self.cells) // SAMPLE + 1]), share(*_AMOUNT.values())
        many = sum(map(is_value, different)) > max(10, len(different) - 4)
        if not sample or numbers >= 0.5 or many or (numbers and numbers + share(_NEARLY_A_NUMBER) > 0.9):
            shapes = np.array(list(map(sys.intern, shapes_of(self.joined))), object)
            counts = Counter(shapes[self.filled].tolist())
            if not self._are_codes(counts):
                mark = self.options.decimal or decimal_mark(counts, rows) or mark
                return self._numbers(shapes, counts, mark)
        return self._levels(set(sample), numbers_use_na, rows)

    def _are_codes(self, counts: Counter[str]) -> bool:
        """Labels made of digits: 007, (1), a postcode, or more digits than a float can keep."""
        numbers = _readable(counts, ".") | _readable(counts, ",")
        if not numbers or not all(map(str.isdigit, numbers)):
            return bool(numbers) and all(shape.startswith("(") for shape in numbers)
        shortest = min(map(len, numbers))
        if long := [cell for cell in self.cells if len(cell) > 15 and cell.isdecimal()]:
            return shortest > 15 or any(Decimal(cell) != float(cell) for cell in long)
        padded = [shape for shape in counts.elements() if shape in numbers and shape.startswith("099")]
        lone_slip = len(padded) == 1 and len(self.codes) > 10 and shortest < 5
        return bool(padded) and shortest >= min(map(len, padded)) and not lone_slip

    def _numbers(self, shapes: np.ndarray, counts: Counter[str], mark: str | None) -> np.ndarray:
        if mark is None and (unclear := {each for each in _readable(counts, ".") if {".", ","} & set(each)}):
            fixes = {f"read {sign!r} as the decimal mark": {"decimal": sign} for sign in NUMBER}
            word = self.cells[next(k for k, shape in enumerate(shapes) if shape in unclear)]
            raise self._error([word], "which could be a decimal or thousands.", fixes)
        mark = mark or "."
        found = {shape: _SYMBOL.findall(shape) for shape in _readable(counts, mark)}
        symbols = {shape: "".join(signs).strip() for shape, signs in found.items() if len(signs) < 2}
        uses = Counter(symbols[shape] for shape in counts.elements() if shape in symbols)
        # Accounts give the currency in some rows only, but a unit or a percentage must always have its sign.
        usual = max(uses, key=lambda symbol: (symbol in set(CURRENCIES), uses[symbol]), default="")
        allowed = {usual, ""} if usual in CURRENCIES else {usual}
        strays = np.array([symbols.get(shape) not in allowed for shape in shapes])
        self._refuse_strays(strays, f"a number like the others (with {mark!r} as decimal mark)")
        cells: Any = np.array(bare_digits(self.joined.replace(usual, ""), mark).split("\0"), object)
        cells[self.gaps] = "nan"
        if usual == "%":  # so that 8.2% is exactly the 0.082 that a workbook stores
            cells = (Decimal(cell) / 100 for cell in cells)
        return np.fromiter(map(float, cells), float)[self.codes]

    def _dates(self) -> Any:
        cells = [
            cell if DATE.fullmatch(cell) else "" for cell in np.where(self.gaps, "", self.cells).tolist()
        ]
        parts = {cell: found.groups() for cell in cells if (found := _YEAR_LAST.match(cell))}
        dayfirst, start = self._day_is_first(parts), self._first_year(parts)
        for k, cell in enumerate(cells):
            if cell in parts:
                day, month, year, time = parts[cell]
                day, month = (month, day) if month.isdigit() and not dayfirst else (day, month)
                full_year = year if len(year) == 4 else start + (int(year) - start) % 100
                cell = f"{full_year}-{month:0>2}-{day:0>2}{time}"
            cells[k] = "" if _NO_SUCH_MONTH.match(cell) else cell
        found = pd.to_datetime(cells, format="mixed", errors="coerce", utc=True).tz_localize(None)
        self._refuse_strays(found.isna(), "a date like the others")
        return found.as_unit("us").take(self.codes)

    def _day_is_first(self, parts: dict[str, tuple[str, ...]]) -> bool:
        if self.options.dayfirst is not None:
            return self.options.dayfirst
        pairs = {cell: (int(a), int(b)) for cell, (a, b, _, _) in parts.items() if b.isdigit()}
        if any(max(pair) > 12 for pair in pairs.values()):
            return any(first > 12 for first, _ in pairs.values())
        if unclear := [cell for cell, (a, b) in pairs.items() if a != b and "." not in cell[:3]]:
            fixes = {"read the day first": {"dayfirst": True}, "read the month first": {"dayfirst": False}}
            raise self._error(unclear, "which could be either of two dates.", fixes)
        return True

    def _first_year(self, parts: dict[str, tuple[str, ...]]) -> int:
        """Two digits mean a year from 1969 until now. The others could be births or forecasts."""
        now = date.today().year
        unclear = [cell for cell, (_, _, year, _) in parts.items() if now % 100 < int(year) < 69]
        if unclear and not self.options.first_year:
            fixes = {f"read years as {y} to {y + 99}": {"first_year": y} for y in (1900, now - 99, 2000)}
            raise self._error(unclear, "whose year could be in either century.", fixes)
        return self.options.first_year or 1969

    def _times(self) -> Any:
        """Times of day as the time since midnight, and durations."""
        found = [TIME.fullmatch(cell) for cell in np.where(self.gaps, "", self.cells).tolist()]
        seconds = np.array([_seconds(*each.groups()) if each else np.nan for each in found])
        self._refuse_strays(np.isnan(seconds), "a time like the others")
        short = {each[0]: each[1] for each in found if each and not any(each.groups()[2:])}
        if short and (max(map(int, short.values())) > 24 or max(map(len, short.values())) == 1):
            trouble = "which could be hours, minutes or a ratio. Write times as h:mm:ss in the file."
            raise self._error(short, trouble, {"read the column as text": {"text": [self.name]}})
        return pd.to_timedelta(np.round(seconds * 1e6), unit="us").as_unit("us").take(self.codes)

    def _levels(self, words: set[str], numbers_use_na: bool, rows: Rows) -> Any:
        """Text, in which a spelling of "missing" is a level if it belongs with the other levels."""
        if all(cell.lower() in ("true", "false") for cell in self.cells) and not self.gaps.any():
            return np.array([cell.lower() == "true" for cell in self.cells])[self.codes]
        gaps = MISSING - ({"-", "–"} if any(not word.strip("+") for word in words) else set())
        # NA is also Namibia and North America. R quotes every word but a missing one.
        codes = all(map(str.isupper, words)) and any(len(word) == 2 or word in _REGIONS for word in words)
        doubtful = codes and "YES" not in words and "NA" in self.cells and "NA" not in self.options.gaps
        if doubtful and (rows.quotes("NA") or not rows.quotes(min(words))):
            if numbers_use_na or _REGIONS.isdisjoint(words):
                fixes = {"treat it as missing": {"missing": ["NA"]}, "keep it": {"text": [self.name]}}
                raise self._error(["NA"], "which could be a code or a missing value.", fixes)
            gaps -= {"NA"}
        if len(self.cells) < 1000:
            self._join_spellings()
        return self._text(gaps)

    def _join_spellings(self) -> None:
        """Male, male and MALE. would each get a dummy, so all become the commonest of them."""
        keys = [" ".join(normalize("NFKC", cell).casefold().rstrip(".").split()) for cell in self.cells]
        if len(set(keys)) < min(len(keys), 0.7 * len(self.codes)):
            usual: dict[str, str] = {}
            for k in np.argsort(-np.bincount(self.codes), kind="stable"):
                if _WORD.fullmatch(keys[k]) and not self.gaps[k]:
                    self.cells[k] = usual.setdefault(keys[k], self.cells[k])

    def _text(self, gaps: set[str]) -> Any:
        cells = np.array(self.cells, object)
        cells[self.among(gaps | self.options.gaps)] = None
        return pd.Series(cells).array.take(self.codes)

    def among(self, words: Collection[str]) -> np.ndarray:
        """Which of `cells` are one of these words."""
        if not (present := set(words).intersection(self.cells)):
            return np.zeros(len(self.cells), bool)
        return np.fromiter(map(present.__contains__, self.cells), bool, len(self.cells))

    def lines_with(self, words: Collection[str]) -> list[int]:
        return self.lines[self.among(words)[self.codes]].tolist()

    def _refuse_strays(self, strays: np.ndarray, kind: str) -> None:
        if words := list(dict.fromkeys(self.cells[k] for k in np.flatnonzero(strays & ~self.gaps))):
            lines = self.lines_with(words)
            fixes: Fixes = {"treat it as missing": {"missing": words}}
            fixes["read the column as text"] = {"text": [self.name]}
            if lines == [self.lines[0]] and len(self.lines) > 1:
                fixes["take that line as the names"] = {"header": lines[0]}
            if len(lines) == 1 < len(self.lines):
                fixes["leave the line out"] = {"skip": lines}
            more = f" The column has {len(lines):,} such cells." if lines[1:] else ""
            raise self._error(words, f"which is not {kind}.{more}", fixes)

    def _error(self, words: Collection[str], trouble: str, fixes: Fixes) -> ReadError:
        """The error for the first row that has one of these words."""
        row = self.among(words)[self.codes].argmax()
        line, word = int(self.lines[row]), self.cells[self.codes[row]]
        error = ReadError(f"Column {self.name!r} has {word[:100]!r} on line {line}, {trouble}", fixes, line)
        error.column, error.word = self.name, word
        return error


def shapes_of(joined: str) -> list[str]:
    """12.50 has the shape 99.99, and 007 the shape 099. A long column has few shapes to examine."""
    # Leading zeros are marked with a byte that UTF-8 never uses, so that they do not become nines.
    return re.sub(rb"0(?<![\d.,\x01]0)", b"\xff", joined.encode()).translate(_NINES).decode().split("\0")


def _readable(shapes: Counter[str], mark: str) -> set[str]:
    return set(filter(_AMOUNT[mark].fullmatch, shapes))


def decimal_mark(shapes: Counter[str], rows: Rows) -> str | None:
    """The decimal mark that a column's own numbers point to, if they do."""
    point, comma = (_readable(shapes, mark) - _readable(shapes, other) for mark, other in (".,", ",."))
    if comma and rows.separator == ",":  # one slip such as "2,5" must not turn 1.234 into thousands
        point |= {shape for shape in _readable(shapes, ".") if "." in shape}
    return "," if sum(shapes[s] for s in comma) > sum(shapes[s] for s in point) else "." if point else None


def _seconds(first: str, second: str, third: str | None, fraction: str | None, half: str | None) -> float:
    if fraction and not third:  # 1:23.45 is a race's minutes and seconds
        first, second, third = "0", first, second
    if half and int(first) > 12 and (half.upper() == "AM" or int(first) > 23):
        return np.nan
    hours = int(first) % 12 + 12 * (half.upper() == "PM") if half else int(first)
    if (int(second) > 59 and (hours or not fraction)) or int(third or 0) > 59:
        return np.nan
    return 3600 * hours + 60 * int(second) + float(f"{third or 0}{fraction or ''}".replace(",", "."))
