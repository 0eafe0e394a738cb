"""What each column holds: numbers, dates or text."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from helpers.data.cells import CURRENCIES, DATE, GROUPING, MINUSES, MISSING, NUMBER, as_text, is_gap, is_value
from helpers.data.refusals import ReadError

_NINES = str.maketrans("0123456789\1", "99999999990")
_UNIT = re.compile(r"(.*\d)\s?([mck]m|[mk]g|m[lLs]|lbs?|oz|ft|min|°[CF]|(?<=\s)(?:[mglLsh]|in|days|years))")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b(.*)")


class Column:
    """A column's cells and their shapes: 12.50 has the shape 99.99, and 007 the shape 099.

    A long column has few shapes, so each is examined once, however many rows there are.
    """

    def __init__(
        self, name: str, cells: Sequence[Any], lines: list[int], missing: Collection[str], from_workbook: bool
    ) -> None:
        self.name, self.lines, self.original = name, lines, cells
        self.sentinels = [float(word) for word in missing if re.fullmatch(r"-?\d+(\.\d+)?", word)]
        # A workbook's own numbers need no parsing. A 9 holds their place.
        self.stored = None
        if from_workbook and float in set(map(type, cells)):
            self.stored = np.array([cell if type(cell) is float else np.nan for cell in cells])
            cells = ["9" if type(cell) is float else cell for cell in cells]
        if missing:
            pairs = zip(cells, self.original, strict=True)
            cells = ["" if as_text(original) in missing else cell for cell, original in pairs]
        self._examine(cells)
        if any(shape != shape.strip() for shape in (*self.counts, *self.gaps)):
            self._examine(list(map(str.strip, cells)))
        self.unit = self._common_unit()
        if self.unit:
            self._examine([cell.removesuffix(self.unit).rstrip() or cell for cell in self.cells])
        self.fits = {mark: set(filter(form.fullmatch, self.counts)) for mark, form in NUMBER.items()}
        numbers = self.fits["."] | self.fits[","]
        self.pointed = {shape for shape in self.fits["."] if "." in shape}
        self.numeric = self._holds_numbers(numbers) and not self._holds_codes(numbers)

    @property
    def shapes(self) -> list[str]:
        return self._shapes.split("\0")

    def _examine(self, cells: Sequence[str]) -> None:
        # Joined into one string, a whole column is translated in a single call.
        self.cells = cells
        self._shapes = re.sub(r"0(?<![\d.,]0)", "\1", "\0".join(cells)).translate(_NINES)
        counts = Counter(self.shapes)
        self.gaps = {shape for shape in counts if is_gap(shape)}
        self.counts = {shape: count for shape, count in counts.items() if shape not in self.gaps}

    def _common_unit(self) -> str:
        """The kg of 12 kg, if most cells end in it. Any other unit is then left to be reported."""
        units = Counter[str]()
        for shape, count in self.counts.items():
            if (found := _UNIT.fullmatch(shape)) and is_value(found[1]):
                units[found[2]] += count
        return next((unit for unit, n in units.most_common(1) if 2 * n >= self._count(self.counts)), "")

    def _count(self, shapes: Collection[str]) -> int:
        return sum(self.counts[shape] for shape in shapes)

    def _mostly(self, shapes: Collection[str]) -> bool:
        return 2 * self._count(shapes) >= self._count(self.counts)

    def _holds_numbers(self, numbers: set[str]) -> bool:
        """Numbers fill half the column, or many different ones stand beside a word such as "absent"."""
        if self._mostly(numbers):
            return True
        few_words = bool(numbers) and len(self.counts) - len(numbers) <= 3
        return few_words and sum(map(is_value, set(self.cells))) > max(10, len(set(self.cells)) - 4)

    def _holds_codes(self, numbers: set[str]) -> bool:
        """Labels made of digits: 007, (1), a postcode, or more digits than a float can keep."""
        if numbers and all(shape.startswith("(") for shape in numbers):
            return True
        if not numbers or not all(map(str.isdigit, numbers)):
            return False
        padded = [shape for shape in numbers if shape.startswith("099")]
        shortest = min(map(len, numbers))
        if not padded:
            return shortest == max(map(len, numbers)) > 15
        lone_slip = self._count(padded) == 1 and len(self.cells) > 10 and shortest < 5
        return shortest >= min(map(len, padded)) and not lone_slip

    def decimal_mark(self, separator: str | None) -> str | None:
        """The decimal mark that this column's own numbers point to, if they do."""
        point, comma = (self.fits[mark] - self.fits[other] for mark, other in (".,", ",."))
        if comma and separator == ",":  # one slip such as "2,5" must not turn 1.234 into thousands
            point |= self.pointed
        return ("." if self._count(point) >= self._count(comma) else ",") if point or comma else None

    def numbers(self, mark: str | None) -> np.ndarray:
        if mark is None:
            if unclear := [shape for shape in self.fits["."] if "." in shape or "," in shape]:
                fixes = {f"read {sign!r} as the decimal mark": {"decimal": sign} for sign in NUMBER}
                raise self._error(self._rows(unclear)[0], "which could be a decimal or thousands.", fixes)
            mark = "."
        other = "," if mark == "." else "."
        fitting = self.fits[mark]
        percent = {shape for shape in fitting if "%" in shape}
        if percent and self._mostly(percent):
            fitting = percent
        else:
            signs = sorted(CURRENCIES, key=lambda sign: self._count([s for s in fitting if sign in s]))
            foreign = {"%", *signs[:-1]}  # all but the column's commonest currency
            fitting, percent = {shape for shape in fitting if foreign.isdisjoint(shape)}, set()
        if strays := self.counts.keys() - fitting:
            raise self._stray(self._rows(strays), f"a number like the others (with {mark!r} as decimal mark)")
        cells = self.cells
        if self.gaps:
            cells = list(map(dict.fromkeys(self.gaps, "nan").get, cells, cells))
        plain = {
            mark: ".",
            **dict.fromkeys(MINUSES + "(", "-"),
            **dict.fromkeys(f"{other}{GROUPING}{CURRENCIES}%)"),
        }
        if any(re.search(rf"[^-+\deE{'.' * (mark == '.')}]", shape) for shape in fitting):
            cells = "\0".join(cells).translate(str.maketrans(plain)).split("\0")
        # A percentage goes through its digits, so that 8.2% is exactly the 0.082 that a workbook stores.
        exact = (Decimal(cell) / 100 for cell in cells) if percent else cells
        values = np.fromiter(map(float, exact), float, len(cells))
        if self.stored is not None:
            values = np.where(np.isnan(self.stored) | np.isnan(values), values, self.stored)
        values[np.isin(values, self.sentinels)] = np.nan  # missing=[-999] also means -999.0
        whole = np.all((values == np.floor(values)) & (np.abs(values) < 2**53))
        return values.astype(np.int64) if whole else values

    def holds_dates(self) -> bool:
        return self._mostly(list(filter(DATE.fullmatch, self.counts)))

    def dates(self, dayfirst: bool | None) -> Any:
        import pandas as pd

        parts = {cell: found for cell in dict.fromkeys(self.cells) if (found := _DAY_AND_MONTH.match(cell))}
        if dayfirst is None:
            dayfirst = any(int(found[1]) > 12 or found[2] == "." for found in parts.values())
            unclear = [cell for cell, found in parts.items() if int(found[1]) != int(found[3])]
            if unclear and not dayfirst and all(int(found[3]) <= 12 for found in parts.values()):
                fixes = {
                    "read the day first": {"dayfirst": True},
                    "read the month first": {"dayfirst": False},
                }
                raise self._error(self.cells.index(unclear[0]), "which could be either of two dates.", fixes)
        iso = {}
        for cell, found in parts.items():
            first, _, second, year, time = found.groups()
            day, month = (first, second) if dayfirst else (second, first)
            century = "" if len(year) == 4 else "20" if year < "69" else "19"
            iso[cell] = f"{century}{year}-{month:0>2}-{day:0>2}{time}" if int(month) <= 12 else ""
        dated, shapes = set(filter(DATE.fullmatch, self.counts)), self.shapes
        cells = [iso.get(c, c) if shape in dated else "" for c, shape in zip(self.cells, shapes, strict=True)]
        dates = pd.to_datetime(cells, format="mixed", errors="coerce", utc=True).tz_localize(None)
        if strays := [int(k) for k in np.flatnonzero(dates.isna()) if shapes[k] not in self.gaps]:
            raise self._stray(strays, "a date like the others")
        return dates.as_unit("us")

    def text(self, gaps: Collection[str] = ("",)) -> list[str | None]:
        cells = self.cells
        if self.unit or self.stored is not None:
            cells = [cell and as_text(original) for cell, original in zip(cells, self.original, strict=True)]
        return list(map(dict.fromkeys(gaps).get, cells, cells))

    def levels(self, na_means_missing: bool) -> Any:
        """Text, in which a spelling of "missing" is a level if it belongs with the other levels."""
        if not self.gaps and {shape.lower() for shape in self.counts} <= {"true", "false"}:
            return [cell.lower() == "true" for cell in self.cells]
        gaps = MISSING - ({"-", "–"} if "+" in self.counts else set())
        codes = all(map(str.isupper, self.counts)) and any(len(shape) == 2 for shape in self.counts)
        if "NA" in self.gaps and codes:  # Namibia, or North America
            if na_means_missing:
                fixes = {
                    "treat it as missing": {"missing": ["NA"]},
                    "keep it as a level": {"text": [self.name]},
                }
                raise self._error(self.cells.index("NA"), "which could be a code or a missing value.", fixes)
            gaps -= {"NA"}
        return self.text(gaps)

    def _rows(self, shapes: Collection[str]) -> list[int]:
        return [k for k, shape in enumerate(self.shapes) if shape in shapes]

    def _stray(self, rows: list[int], kind: str) -> ReadError:
        words = list(dict.fromkeys(as_text(self.original[k]) for k in rows))
        more = f" The column has {len(rows) - 1:,} more such cell{'s' * (len(rows) > 2)}." if rows[1:] else ""
        fixes: dict[str, Any] = {"treat it as missing": {"missing": words}}
        fixes["read the column as text"] = {"text": [self.name]}
        if rows == [0]:
            fixes["take that line as the names"] = {"header": self.lines[0]}
        if len(rows) == 1:
            fixes["leave the line out"] = {"skip": [self.lines[rows[0]]]}
        return self._error(rows[0], f"which is not {kind}.{more}", fixes)

    def _error(self, row: int, trouble: str, fixes: dict[str, Any]) -> ReadError:
        word, line = as_text(self.original[row]), self.lines[row]
        cause = f"Column {self.name!r} has {word!r} on line {line} (data row {row + 1}), {trouble}"
        return ReadError(cause, fixes, line, self.name, word)
