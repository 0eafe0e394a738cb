"""Show a fit, or several side by side, as plain text or HTML, with everything that was assumed."""

from __future__ import annotations

from dataclasses import dataclass
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.errors import DataError
from helpers.wording import listing, significant
from helpers.regression.precise import Array
from helpers.regression.tables import require_one_response

if TYPE_CHECKING:
    from pandas import DataFrame

    from helpers.regression.fit import Fit

RESPONSES_SHOWN = 3

Grid = list[list[str]]  # a table whose first row and first column are headings
Page = list[str | Grid]  # a title, then tables and lines of text


def describe(fit: Fit) -> Page:
    method = "Least squares" if fit.weights is None else "Weighted least squares"
    model = fit._design.formula.text if fit._design.formula else f"{fit.response} on X"
    page: Page = [f"{method}: {model} (n = {fit.n:,}, p = {fit.p})"]
    columns = np.array([fit.coef, fit.se, fit.t_values, fit.p_values, *fit.conf_int().swapaxes(0, 1)])
    totals = np.array([fit.sigma, fit.r2, fit.adj_r2, fit.f_value, fit.f_p_value]).reshape(5, -1)
    for j, response in enumerate(fit.responses[:RESPONSES_SHOWN]):
        grid = [[response, "estimate", "std. error", "t", "p-value", "95% lower", "95% upper"]]
        for name, (b, se, t, p, *limits) in zip(fit.names, columns.reshape(6, fit.p, -1).T[j], strict=True):
            grid.append([name, significant(b), significant(se), significant(t, 4), _p_value(p), *map(significant, limits)])
        s, r2, adjusted, f, p = totals[:, j]
        page += [
            grid,
            f"s = {significant(s)} on {fit.df_resid:,} df; {_r2_label(fit)} = {significant(r2, 4)}, "
            f"adjusted {significant(adjusted, 4)}; F({fit.df_model}, {fit.df_test}) = {significant(f)}, "
            f"p-value {_p_value(p)}",
        ]
    if totals.shape[1] > RESPONSES_SHOWN:
        page.append(f"The first {RESPONSES_SHOWN} of {totals.shape[1]:,} responses are shown.")
    return [*page, *_assumptions(fit), *_gaps(fit)]


def _assumptions(fit: Fit) -> list[str]:
    design, robust, notes = fit._design, fit._robust, []
    if robust is None:
        variance = "constant variance" if fit.weights is None else "variance σ²/weight"
        notes.append(f"Classical standard errors, for uncorrelated errors of {variance}.")
    elif robust.name == "cluster":
        notes.append(f"Cluster-robust standard errors and F, from {robust.df + 1:,} clusters.")
    else:
        notes.append(f"{robust.name} standard errors and F, which allow unequal variances.")
    if design.kept is not None and (dropped := len(design.kept) - fit.n):
        notes.append(f"{dropped:,} of {len(design.kept):,} rows dropped for missing values.")
    if weightless := fit.n - fit.p - fit.df_resid:
        notes.append(f"Weight 0 in {weightless:,} of the rows, which add no degrees of freedom.")
    if not fit.has_constant:
        notes.append("The model has no constant, so R² is uncentred: it and F compare the fit with ŷ = 0.")
    if design.formula and design.formula.borrowed:
        notes.append(f"Taken from your variables, not from the table: {listing(design.formula.borrowed)}.")
    return notes


def _gaps(fit: Fit) -> list[str]:
    """Why some statistics are undefined."""
    if not fit.df_resid:
        return ["With as many coefficients as rows the fit is exact, and nothing is left to estimate σ²."]
    notes, responses = [], np.array(fit.responses)
    if flat := responses[np.ravel(fit.tss == 0)].tolist():
        notes.append(f"There is no variation in {listing(flat)}, so R², t and F are undefined.")
    if perfect := responses[np.ravel((fit.rss == 0) & (fit.tss > 0))].tolist():
        notes.append(f"The fit of {listing(perfect)} is perfect up to rounding, so t and F are undefined.")
    if not fit.df_model:
        notes.append("The model is only a constant, so F has nothing to test.")
    if fit._robust is not None:
        if alone := list(fit.rows[fit._one_minus_leverage == 0]):
            notes.append(
                f"Leverage is 1 in {listing(alone, 'row')}, so the residual there is 0 whatever the error. "
                "HC2 and HC3 are undefined, and other robust errors leave that variance out."
            )
        elif not notes and (np.isnan(fit.f_value).any() or (fit.se == 0).any()):
            notes.append(
                "Too few clusters or non-zero residuals to estimate every variance that t and F need."
            )
    return notes


@dataclass(frozen=True)
class Comparison:
    """Several fits side by side. `table` holds the numbers, with NaN where a fit lacks a term."""

    table: DataFrame
    page: Page

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self.table.to_numpy(dtype=dtype, copy=True)

    def __repr__(self) -> str:
        return as_text(self.page)

    def _repr_html_(self) -> str:
        return as_html(self.page)


def compare(*fits: Fit, **named: Fit) -> Comparison:
    """Coefficients and standard errors side by side: compare(a, b) or compare(short=a, long=b)."""
    import pandas as pd

    models = {f"({j + 1})": fit for j, fit in enumerate(fits)} | named
    if not models or not all(hasattr(fit, "_design") for fit in models.values()):
        raise DataError("compare takes fits made by ols, one after another: compare(fit1, fit2).")
    columns: dict[str, dict[tuple[str, str], float]] = {}
    notes: dict[str, list[str]] = {}
    for label, fit in models.items():
        require_one_response(fit, "compare")
        cells = columns[label] = {}
        for name, b, se in zip(fit.names, fit.coef, fit.se, strict=True):
            cells[name, "coef"], cells[name, "se"] = b, se
        totals = {
            "n": fit.n,
            "s": fit.sigma,
            _r2_label(fit): fit.r2,
            f"adjusted {_r2_label(fit)}": fit.adj_r2,
        }
        cells.update({(name, ""): value for name, value in totals.items()})
        for note in _assumptions(fit) + _gaps(fit):
            notes.setdefault(note, []).append(label)
    keys = sorted(
        dict.fromkeys(key for cells in columns.values() for key in cells), key=lambda key: not key[1]
    )
    responses = {fit.response for fit in models.values()}
    grid = [
        ["", *(f"{label}: {fit.response}" if len(responses) > 1 else label for label, fit in models.items())]
    ]
    for name, part in keys:
        shape = "({})" if part == "se" else "{}"
        shown = (shape.format(significant(c[name, part])) if (name, part) in c else "" for c in columns.values())
        grid.append(["" if part == "se" else name, *shown])
    subject = f" for {min(responses)}" if len(responses) == 1 else ""
    page: Page = [f"Estimates{subject}, with standard errors in brackets", grid]
    page += [f"{', '.join(labels)}: {note}" for note, labels in notes.items()]
    if len({frozenset(fit.rows) for fit in models.values()}) > 1:
        page.append("The fits use different rows, so their s and R² cannot be compared.")
    values = [[cells.get(key, np.nan) for cells in columns.values()] for key in keys]
    return Comparison(pd.DataFrame(values, pd.MultiIndex.from_tuples(keys), list(columns)), page)


def as_text(page: Page) -> str:
    lines = []
    for part in page:
        if isinstance(part, str):
            lines.append(part)
            continue
        first, *widths = (max(map(len, column)) for column in zip(*part, strict=True))
        rows = ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]).rstrip() for row in part)
        lines += ["", *rows, ""]
    return "\n".join(lines)


def as_html(page: Page) -> str:
    parts = [f"<strong>{escape(str(page[0]))}</strong>"]
    for part in page[1:]:
        if isinstance(part, str):
            parts.append(f"<div>{escape(part)}</div>")
            continue
        head = "".join(_cell(text, "col") for text in part[0])
        body = "".join(f"<tr>{_cell(row[0], 'row')}{''.join(map(_cell, row[1:]))}</tr>" for row in part[1:])
        parts.append(
            f'<table style="margin: 0.5em 0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
        )
    # These classes stop a name with dollar signs from being typeset as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _cell(text: str, scope: str = "") -> str:
    return f'<th scope="{scope}">{escape(text)}</th>' if scope and text else f"<td>{escape(text)}</td>"


def _r2_label(fit: Fit) -> str:
    return "R²" if fit.has_constant else "uncentred R²"


def _p_value(value: float) -> str:
    return "< 1e-300" if value < 1e-300 else significant(value, 3)
