"""Several fits side by side."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.errors import DataError
from helpers.pages import Page, as_html, as_text
from helpers.regression.fit import Fit
from helpers.regression.precise import Array
from helpers.regression.summary import caveats, r2_label
from helpers.regression.tables import require_one_response
from helpers.wording import significant

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Comparison:
    """What `compare` returns. `table` holds the numbers, with NaN where a fit lacks a term."""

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
    if not models or not all(isinstance(fit, Fit) for fit in models.values()):
        raise DataError("compare takes fits made by ols, one after another: compare(fit1, fit2).")
    columns: dict[str, dict[tuple[str, str], float]] = {}
    notes: dict[str, list[str]] = {}
    for label, fit in models.items():
        require_one_response(fit, "compare")
        cells = columns[label] = {}
        for name, b, se in zip(fit.names, fit.coef, fit.se, strict=True):
            cells[name, "coef"], cells[name, "se"] = b, se
        r2 = r2_label(fit)
        totals = {"n": fit.n, "s": fit.sigma, r2: fit.r2, f"adjusted {r2}": fit.adj_r2}
        cells.update({(name, ""): value for name, value in totals.items()})
        for note in caveats(fit):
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
        shown = (
            shape.format(significant(c[name, part])) if (name, part) in c else "" for c in columns.values()
        )
        grid.append(["" if part == "se" else name, *shown])
    subject = f" for {min(responses)}" if len(responses) == 1 else ""
    page: Page = [f"Estimates{subject}, with standard errors in brackets", grid]
    page += [f"{', '.join(labels)}: {note}" for note, labels in notes.items()]
    if len({frozenset(fit.rows) for fit in models.values()}) > 1:
        page.append("The fits use different rows, so their s and R² cannot be compared.")
    values = [[cells.get(key, np.nan) for cells in columns.values()] for key in keys]
    return Comparison(pd.DataFrame(values, pd.MultiIndex.from_tuples(keys), list(columns)), page)
