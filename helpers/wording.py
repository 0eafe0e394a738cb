"""Lists, numbers and suggestions, as every message and table writes them."""

import math
from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import Any


def listing(items: Iterable[Any], noun: str = "", most: int = 5) -> str:
    """Such as "rows 2, 5 and 7"."""
    items = list(items)
    words = [str(item) for item in items[:most]] + [f"{len(items) - most:,} more"] * (len(items) > most)
    text = " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) or "none"
    return f"{noun}{'s' * (len(items) > 1)} {text}" if noun else text


def significant(value: float, digits: int = 5) -> str:
    """A number to so many significant digits, or whole where that would take an exponent."""
    if math.isnan(value):
        return "undefined"
    whole = 10**digits <= abs(value) + 0.5 < 1e12
    return f"{value:,.0f}" if whole else f"{value:z.{digits}g}"


def did_you_mean(typed: str, known: Collection[str]) -> str:
    """A question that offers the names which hold or resemble the one typed, or "" if none does."""
    same = [name for name in known if name.lower() == typed.lower()]
    near = same or [name for name in known if typed and typed in name][:3] or get_close_matches(typed, known)
    return f"Did you mean {' or '.join(map(repr, near))}?" if near else ""


def capitalized(words: str) -> str:
    """Unlike str.capitalize, this keeps the capitals of a name."""
    return words[:1].upper() + words[1:]
