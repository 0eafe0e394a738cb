"""The choices that make a model, written out as Python. Running that Python is the only way it is fitted."""

import re
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from helpers.errors import ArgumentError, DataError, FixableError, Fixes
from helpers.regression import Fit, ols
from helpers.regression.inputs import pick, require_complete
from helpers.regression.notation import quoted
from helpers.wording import listing

FORMS = {
    "as it is": "{0}",
    "centred": "center({0})",
    "log": "log({0})",
    "with its square": "{0} + I({0}**2)",
    "categories": "C({0})",
}
MAX_COLUMNS, MAX_CELLS = 300, 20_000_000


@dataclass(frozen=True)
class Model:
    response: str | None = None
    log_response: bool = False
    predictors: dict[str, str] = field(default_factory=dict)  # each with one of FORMS
    interactions: tuple[tuple[str, str], ...] = ()
    drop_missing: bool = False
    leave_out: tuple[Any, ...] = ()  # row labels
    robust: bool = False
    clusters: str | None = None

    def changed(self, choices: dict[str, Any], table: pd.DataFrame | None) -> "Model":
        """The model with these choices, which are checked against the table once that has been read."""
        if unknown := choices.keys() - vars(self).keys():
            raise ArgumentError(f"There is no choice {min(unknown)!r}. There are: {', '.join(vars(self))}.")
        model = replace(self, **choices)
        if isinstance(model.predictors, str):
            model = replace(model, predictors={model.predictors: "as it is"})
        if not isinstance(model.predictors, dict):
            model = replace(model, predictors=dict.fromkeys(model.predictors, "as it is"))
        if unknown := set(model.predictors.values()) - FORMS.keys():
            raise DataError(f"A predictor's form is one of {list(FORMS)}, not {unknown.pop()!r}.")
        if strays := set().union(*choices.get("interactions", ())) - model.predictors.keys():
            raise DataError(f"{min(strays)} is in an interaction, so it must be a predictor too.")
        if table is None:
            return model
        for name in {model.response, model.clusters, *model.predictors} - {None}:
            pick(table, str(name))  # refuses a name that is not a column
        return model.within(table.columns)

    def within(self, columns: Any) -> "Model":
        """The choices that still make sense among these columns."""
        response, clusters = (name if name in columns else None for name in (self.response, self.clusters))
        kept = {name: form for name, form in self.predictors.items() if name in columns and name != response}
        pairs = tuple((a, b) for a, b in self.interactions if a in kept and b in kept)
        return replace(self, response=response, predictors=kept, interactions=pairs, clusters=clusters)

    def with_form(self, name: str, form: str = "as it is") -> dict[str, Any]:
        return {"predictors": self.predictors | {name: form}}

    def with_pair(self, pair: tuple[str, str]) -> dict[str, Any]:
        return {"interactions": (*self.interactions, pair)}

    def without(self, term: Any) -> dict[str, Any]:
        if isinstance(term, tuple):
            return {"interactions": tuple(pair for pair in self.interactions if pair != term)}
        return {"predictors": {name: form for name, form in self.predictors.items() if name != term}}

    def categories(self, table: pd.DataFrame) -> list[str]:
        """The predictors that become dummies."""
        forms = self.predictors.items()
        return [name for name, form in forms if form == "categories" or table[name].dtype.kind == "O"]

    def code(self, table: pd.DataFrame) -> str:
        """The lines that take `table` to `fit`. Names reach them only through repr, and so only as text."""
        terms = {name: FORMS[form].format(quoted(name)) for name, form in self._forms.items()}
        factors = {name: f"({term})" if term.endswith("**2)") else term for name, term in terms.items()}
        # Numbers come first, since the line and the plane are drawn against the first columns of X.
        right = [terms[name] for name in sorted(self.predictors, key=self.categories(table).__contains__)]
        right += [f"{factors[a]}:{factors[b]}" for a, b in self.interactions]
        formula = f"{terms[str(self.response)]} ~ {' + '.join(right) or 1}"

        steps = f".drop(index={_labels_as_code(self.leave_out, table)})" if self.leave_out else ""
        if self.drop_missing and self.clusters is not None and table[self.clusters].hasnans:
            steps += f".dropna(subset={[self.clusters]!r})"  # ols drops only for the formula's columns
        used, missing = "used" if steps else "table", ", missing='drop'" if self.drop_missing else ""
        lines = [f"used = table{steps}"] if steps else []
        lines.append(f"fit = ols({formula!r}, {used}{missing})")
        if self.clusters is not None:
            lines.append(f"fit = fit.robust('cluster', groups={used}[{self.clusters!r}])")
        elif self.robust:
            lines.append("fit = fit.robust('HC3')")
        return "\n".join(lines)

    def fit(self, table: pd.DataFrame) -> Fit:
        if unknown := [row for row in self.leave_out if row not in table.index]:
            fixes = {"use all rows": {"leave_out": ()}}
            raise FixableError(f"The table has no {listing(unknown, 'row')}.", fixes)
        rows = table.drop(index=list(self.leave_out))
        namespace: dict[str, Any] = {"table": table, "ols": ols}
        try:
            self._check_columns(rows)
            self._check_size(rows)
            exec(self.code(table), namespace)
        except DataError as error:
            raise FixableError(str(error), self._fixes(str(error))) from None
        return namespace["fit"]

    @property
    def _forms(self) -> dict[str, str]:
        return self.predictors | {str(self.response): "log" if self.log_response else "as it is"}

    def _fixes(self, message: str) -> Fixes:
        """What one click can do about the columns that a message names."""
        if " is missing in " in message and not self.drop_missing:
            return {"drop incomplete rows": {"drop_missing": True}}
        fixes = {}
        for name, form in self._forms.items():
            if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", message):
                if form != "as it is":
                    plain = self.with_form(name) if name in self.predictors else {"log_response": False}
                    fixes[f"use {name} as it is"] = plain
                if name in self.predictors:
                    fixes[f"remove {name}"] = self.without(name)
        return fixes

    def _check_columns(self, table: pd.DataFrame) -> None:
        """Faults that `ols` would allow, or would describe in terms of the formula."""
        for name, form in self._forms.items():
            column, levels = table[name], table[name].nunique()
            if form not in ("as it is", "categories") and column.dtype.kind not in "fiub":
                raise DataError(f"{name} does not hold numbers, so it has no log, square or mean.")
            if form == "log" and len(rows := table.index[(column <= 0).fillna(False)]):
                raise DataError(f"{name} has no log in {listing(rows, 'row')}, where it is 0 or less.")
            if name in self.predictors and levels < 2:
                state = f"{column.dropna().iloc[0]} in every row" if levels else "empty"
                raise DataError(f"{name} is {state}, so it cannot explain why the response differs.")
            if name in self.categories(table) and levels > max(0.9 * column.count(), 2):
                raise DataError(
                    f"{name} has {levels:,} different values in {column.count():,} rows, so it looks like "
                    "an ID. A dummy for each row would fit perfectly and explain nothing (lesson 06)."
                )
        if not self.drop_missing:
            gaps = table[[name for name in table if name in (*self._forms, self.clusters)]].isna()
            count = f"That touches {gaps.any(axis=1).sum():,} of the {len(table):,} rows."
            require_complete(gaps, table.index, count)

    def _check_size(self, table: pd.DataFrame) -> None:
        widths = {name: 1 + (form == "with its square") for name, form in self.predictors.items()}
        widths |= {name: table[name].nunique() - 1 for name in self.categories(table)}
        p = 1 + sum(widths.values()) + sum(widths[a] * widths[b] for a, b in self.interactions)
        if widths and (p > MAX_COLUMNS or p * len(table) > MAX_CELLS):
            raise DataError(
                f"With {max(widths, key=widths.__getitem__)}, X would be {len(table):,} × {p:,}. The "
                f"workbench stops at {MAX_COLUMNS} columns or {MAX_CELLS:,} cells, so run the code in a cell."
            )


def _labels_as_code(rows: tuple[Any, ...], table: pd.DataFrame) -> str:
    """A label such as a date goes by its position, since its repr is not code that would run."""
    labels = pd.Index(rows).tolist()
    if all(type(label) in (int, str) for label in labels):
        return repr(labels)
    return f"table.index[{table.index.isin(labels).nonzero()[0].tolist()}]"
