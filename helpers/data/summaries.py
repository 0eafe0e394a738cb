"""Rows of totals, means and the like, which would pass for very influential observations."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from helpers.data.cells import is_word
from helpers.data.columns import Column
from helpers.data.layout import Layout
from helpers.data.rows import SAMPLE

_TOTAL = r"(?:grand |sub-? ?)?total[se]?|sums?|summe|(?:ins)?gesamt|totaal|summa"
_MEAN = r"means?|averages?|avg|mittel(?:wert)?|durchschnitt|moyenne|promedio|média|gemiddelde"
_STATISTIC = re.compile(
    rf"(?:\w+ )?(?:{_TOTAL}|{_MEAN}|medians?|s\.?d|st(?:d|andard)?\.? ?(?:dev\w*|err\w*)|std|variance"
    r"|minimum|maximum|slope|intercept|correlation|overall)(?: \w+| ?[^\w ].*| (?:of|for|all) .*)?"
    r"|all(?: \w+)?|n ?= ?\d+|(?:notes?|sources?) ?:.*|# [a-z].*",
    re.IGNORECASE,
)
# These could be a name or a code, so they count only in pairs.
_SHORT_STATISTIC = re.compile(r"(min|max|n|count|se|sem|r|r\^?[2²]|r[- ]squared?)[.:]?", re.IGNORECASE)
_SUBTOTAL = re.compile(rf"\W*\b(?:({_TOTAL})|{_MEAN})\b(?: for| of)?\W*", re.IGNORECASE)
SUMMARY = "looks like a summary and not an observation"
FOOTER_ROWS = 6


def ask_about_foot(layout: Layout) -> None:
    """One of the last rows is labelled as a statistic, and no other row has that label."""
    last = layout.rows.at(layout.lines[1:][-FOOTER_ROWS:])
    uses = Counter(cell for row in (layout.sample | last).values() for cell in set(row))
    labels = {}
    for line, row in last.items():
        label, *others = list(filter(is_word, row)) or [""]
        if line not in layout.keep and (not label or uses[label] == 1) and (label == row[0] or not others):
            labels[line] = label
    short = [line for line, label in labels.items() if _SHORT_STATISTIC.fullmatch(label)]
    paired = short if len(short) > 1 else []
    if lines := [line for line, label in labels.items() if _STATISTIC.fullmatch(label) or line in paired]:
        total = re.search(_TOTAL, labels[lines[0]], re.IGNORECASE)  # Data may follow a total, but not a mean.
        layout.ask(lines if total else [line for line in labels if line >= lines[0]], SUMMARY)


def ask_about_labels(column: Column, layout: Layout) -> None:
    """Anywhere in the table: the names again, a total, or a group's own summary such as "North Total"."""
    if again := [line for line in column.lines_with({column.name}) if layout.rows[line] == layout.names]:
        above = {"read only the table above": {"skip": layout.lines[layout.lines >= again[0]].tolist()}}
        layout.ask(again, "repeats the column names", above)
    if any(map(column.joined.lower().__contains__, ("tot", "sum", "gesamt", "mean", "average"))):
        sizes, totals = dict(zip(column.cells, np.bincount(column.codes), strict=True)), set()
        for found in filter(None, map(_SUBTOTAL.search, column.cells)):
            group, total = found.string.replace(found[0], ""), (found[1] or "").lower()
            if (sizes.get(group, 0) > 1 or total.startswith("sub")) if group else total:
                totals.add(found.string)
        layout.ask(column.lines_with(totals), SUMMARY)


@np.errstate(all="ignore")
def ask_about_numbers(table: pd.DataFrame, layout: Layout) -> None:
    """One of the last rows holds the sums or the means of those above it."""
    compared, n = [cells for _, cells in table.iloc[:, :30].items()], len(table)
    columns = [cells.to_numpy() for cells in compared if cells.dtype.kind in "if"]
    labels = next((cells for cells in compared if cells.dtype.kind == "O"), None)
    totals = np.array([np.nansum(column[:-SAMPLE], dtype=float) for column in columns])
    counts = np.array([np.count_nonzero(np.isfinite(column[:-SAMPLE])) for column in columns])
    tail = np.array([column[-SAMPLE:] for column in columns], float).T
    for back in range(min(FOOTER_ROWS, n - 3) if columns else 0, 0, -1):
        above, row = tail[:-back], tail[-back]
        total, count = totals + np.nansum(above, 0), counts + np.isfinite(above).sum(0)
        least, greatest, shown = np.fmin.reduce(above), np.fmax.reduce(above), np.isfinite(row) & (count > 2)
        # Positive rows may have been rounded after adding. Small numbers of both signs add up by chance.
        sums = abs(row - total) <= np.where(least >= 0, 1e-3, 1e-9) * abs(row)
        sums &= (abs(row) > np.fmax(-least, greatest)) & (np.sum(abs(above) > 0, 0) > 2)
        last_digit = np.array([0.1 ** len(f"{value:.9f}".partition(".")[2].rstrip("0")) for value in row])
        miss = abs(row - total / count)
        all_match = shown.any() and (sums | (miss <= 0.501 * last_digit))[shown].all()
        one_sum = labels is not None and (sums & (least >= 0) & (count > 3)).any()
        if not (all_match or one_sum) or (labels is not None and (labels == labels.iloc[-back]).sum() > 1):
            continue
        # Roughly how often an ordinary row agrees with each mean as well as this one does.
        chances = np.fmin(1, 2 * last_digit / (greatest - least) / np.where(miss < 1e-9, count, 1))
        odd_label = labels is not None and (labels.isna().iloc[-back] or 2 * labels.nunique() < n)
        unlikely = chances[shown].prod() < (0.2 if odd_label else 1e-3 if back == 1 else 1e-3 / FOOTER_ROWS)
        if sums.any():
            layout.ask([int(layout.lines[-back])], f"holds the sums of the rows above it, so it {SUMMARY}")
        elif unlikely and (labels is not None or shown.sum() > 1):
            lines = layout.lines[-back:].tolist()
            layout.ask(lines, f"holds the means of the rows above it, so it {SUMMARY}")
