"""What one cell can hold."""

import re
from collections.abc import Sequence
from typing import Any

Cell = str | float  # only a workbook holds floats
Row = Sequence[Any]
Rows = dict[int, Row]  # each row's cells, by the line on which it starts
SAMPLE = 200  # rows that are enough to tell how a file is laid out

# Case matters, so that sodium (Na) and a treatment called None stay levels.
MISSING = {"", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NULL", "null", "missing", ".", "?", "-", "–", "—"}
MISSING |= {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"}
_NO_NUMBER = {word.lower() for word in MISSING} | {"n.a.", "..", "...", "--", "---", "#nv", r"\n"}

CURRENCIES = "$€£¥₹"
GROUPING = " \N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}'’"
MINUSES = "-−–"


def _number(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{thousands}]\d\d)*[{thousands}]\d{{3}})"
    grouped += rf"|[1-9]\d{{0,2}}(?:[{thousands}{GROUPING}]\d{{3}})+"
    digits = rf"(?:(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][{MINUSES}+]?\d+)?"
    sign, money = f"[{MINUSES}+]", rf"[{CURRENCIES}]\s?"
    amount = rf"(?:{money})?{digits}(?:\s?[{CURRENCIES}%])?"
    return re.compile(rf"{sign}?{amount}|{money}{sign}{digits}|(?:{money})?\({amount}\)", re.ASCII)


NUMBER = {".": _number(".", ","), ",": _number(",", ".")}  # by decimal mark

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATE = re.compile(
    rf"(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2\d{{4}}|\d\d?/\d\d?/\d\d"
    rf"|\d\d?[- ]{_MONTH}[- ]\d{{4}}|{_MONTH} \d\d?,? \d{{4}})"
    r"(?:[ T]\d\d?:\d\d[\d:.]*(?: ?[AP]M|Z|[-+][\d:]+)?)?",
    re.IGNORECASE,
)


def is_gap(cell: Cell) -> bool:
    """Whether this is one of the usual ways to write that a number is missing."""
    return isinstance(cell, str) and (cell.strip().lower() in _NO_NUMBER or cell.strip() == "None")


def is_value(cell: Cell) -> bool:
    """Whether this is a number or a date."""
    return not isinstance(cell, str) or any(form.fullmatch(cell.strip()) for form in (*NUMBER.values(), DATE))


def is_word(cell: Cell) -> bool:
    return not is_gap(cell) and not is_value(cell)


def as_text(cell: Cell) -> str:
    return cell.strip() if isinstance(cell, str) else f"{cell:.15g}"
