"""Build X and y from a formula with formulaic, guarding the places where it would go wrong in silence."""

import builtins
import re
import warnings
from collections import ChainMap
from collections.abc import Mapping
from copy import copy, deepcopy
from types import FrameType
from typing import Any

import numpy as np
import pandas as pd
from formulaic.errors import FormulaicError
from formulaic.materializers import PandasMaterializer
from formulaic.transforms import TRANSFORMS

from helpers.errors import DataError
from helpers.regression import inputs
from helpers.regression.design import DROP_ADVICE, Design
from helpers.regression.precise import Array
from helpers.regression.terms import alias, parse, restore
from helpers.wording import listing

MAX_LEVELS = 2000
COPY_ON_WRITE = not pd.__version__.startswith("2.")
NUMBER = re.compile(r"\s*[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?\s*")
# formulaic's own exp10 is x**10.
FUNCTIONS = TRANSFORMS | {"sqrt": np.sqrt, "abs": np.abs, "exp10": lambda x: 10.0**x}
# Functions whose value in one row needs no other row, or that remember what they needed.
ROW_BY_ROW = {"I", "C", "center", "scale", "standardize", "poly", "bs", "cr", "cs", "cc"}
ROW_BY_ROW |= {"contr", "Treatment", "Sum", "Helmert", "Diff", "Poly"}

Columns = dict[str, pd.Series]


class Copies(dict[str, Any]):
    """Hands out copies, so that a function which edits its argument cannot change another term."""

    def __getitem__(self, name: str) -> Any:
        value = super().__getitem__(name)
        return copy(value) if isinstance(value, pd.Series | pd.DataFrame | np.ndarray) else value


class Formula:
    """What a fit remembers of its formula, so that it can build rows of X for new data."""

    spec: Any  # formulaic's record of the levels, means and knots
    terms: list[str]  # the term behind each column of X
    columns: Columns  # from which X was built
    index: pd.Index
    predictors: list[str]

    def __init__(self, text: str, table: pd.DataFrame) -> None:
        self.text = text
        self.table = table.copy(deep=not COPY_ON_WRITE)
        self.left, self.right = parse(text, tuple(table.columns) if "." in text else ())
        self.context: dict[str, Any] = {}
        self.borrowed: list[str] = []
        self.row_by_row = True

    def gather(self, variables: Mapping[str, Any]) -> Columns:
        """Find every name: in the table, or else among the caller's variables, of which copies are kept."""
        columns, table = {}, self.table
        for call in self.left.calls | self.right.calls:
            name = call.partition(".")[0]
            function = getattr(np, call[3:], None) if name == "np" else FUNCTIONS.get(name)
            # The caller's own functions come first, but a C or an I of theirs is likely to be a matrix.
            if name not in ("C", "I") and callable(variables.get(name)):
                function = self.context[name] = variables[name]
            self.row_by_row &= isinstance(function, np.ufunc) or name in ROW_BY_ROW - set(self.context)
        for name in self.left.uses | self.right.uses:
            uses = self.uses(name)
            value: Any = variables.get(name)
            is_array = isinstance(
                value, list | tuple | np.ndarray | pd.Series | pd.DataFrame | pd.Categorical
            )
            if name in table.columns:
                columns[name] = inputs.pick(table, name)
            elif is_array and uses != {"option"} and np.shape(value) == (len(table),):
                columns[name] = pd.Series(inputs.align(value, table.index, name), table.index, copy=True)
                self.borrowed.append(name)
            elif "term" in uses and not (is_array and len(value) == len(table)):
                inputs.pick(table, name)  # refuses, listing the columns
            elif value is not None and value is not np:
                self.context[name] = deepcopy(value) if is_array or isinstance(value, dict) else value
                self.row_by_row &= not is_array or uses == {"option"}
            elif name not in FUNCTIONS and not hasattr(builtins, name):
                inputs.pick(table, name)
        return columns

    def uses(self, name: str) -> set[str]:
        return self.left.uses.get(name, set()) | self.right.uses.get(name, set())

    def evaluate(self, spec: Any, columns: Columns, index: pd.Index) -> tuple[Array, Any]:
        """The matrix for one side, with NaN in any row that has no category, and formulaic's record of it."""
        # formulaic looks each name up many times, which is far quicker in a dict than in a table.
        context = FUNCTIONS | self.context | {alias(name): column for name, column in columns.items()}
        context = context if self.row_by_row else Copies(context)  # The row-by-row functions edit nothing.
        materializer = PandasMaterializer(pd.DataFrame(np.empty((len(index), 0)), index), context=context)
        try:
            with warnings.catch_warnings(action="ignore"):  # What it warns of is refused below.
                matrix = materializer.get_model_matrix(spec, output="numpy", na_action="ignore")
        except (FormulaicError, ValueError, TypeError) as error:
            hint = " A power is written **, not ^." if "^" in self.text else ""
            raise DataError(
                f"The formula {self.text!r} cannot be worked out: {restore(str(error))}{hint}"
            ) from None
        A, spec = matrix.__wrapped__, matrix.model_spec
        A = A if A.dtype == float else inputs.numbers(A, f"A term of {self.text!r}")
        if len(A) != len(index):
            raise DataError(f"A term of {self.text!r} has {len(A)} rows, but the table has {len(index)}.")
        for code, factor in materializer.factor_cache.items():
            name, values = restore(code), factor.values.__wrapped__
            if inputs.is_labelled(values) and not values.index.equals(index):
                raise DataError(f"The rows of {name} are not those of the table. Make it a column first.")
            if (levels := _levels(spec, code)) is not None:
                codes, found = pd.factorize(pd.Series(values))
                if unknown := sorted(set(found) - set(levels), key=str):
                    raise DataError(f"{name} has {listing(unknown, 'level')}, not one of {listing(levels)}.")
                A[codes < 0] = np.nan
        return A, spec

    def new_rows(self, table: pd.DataFrame, design: Design) -> Array:
        """The rows of X for a new table."""
        columns = {name: inputs.pick(table, name) for name in self.predictors}
        _require_complete(columns, "A prediction needs every predictor.")
        for name, column in columns.items():
            # A column is read as it was in the fit, whatever type it has now.
            kind = self.columns[name].dtype.kind
            if kind == "f":
                columns[name] = _as_floats(column, name)
            elif kind == "O":
                columns[name] = column.astype(object)
        A, _ = self.evaluate(self.spec, columns, table.index)
        if not self.row_by_row:
            # If each row depends on itself alone, putting the old and new rows together changes neither.
            joined = {
                name: pd.concat([self.columns[name], c], ignore_index=True) for name, c in columns.items()
            }
            both, _ = self.evaluate(self.spec, joined, pd.RangeIndex(len(self.index) + len(table)))
            old, new = np.split(both, [len(self.index)])
            old = old if len(old) == len(design.X) else old[design.kept]
            tolerance = 1e-12 * abs(design.X).max(axis=0)
            changed = ~np.isclose(np.vstack([old, new]), np.vstack([design.X, A]), 1e-12, tolerance, True)
            if changed.any():
                raise DataError(
                    f"{self.terms[changed.any(axis=0).argmax()]} depends on the other rows, so it would mean "
                    "something else for new data. Use center(x) or scale(x), or make it a column first."
                )
        return A


def from_formula(text: str, table: Any, weights: Any, drop: bool, caller: FrameType) -> Design:
    table = inputs.as_table(table)
    formula = Formula(text, table)
    columns = formula.gather(_variables(caller))
    if weights is not None:
        weights = inputs.pick(table, weights) if isinstance(weights, str) else weights
        weights = inputs.read_weights(inputs.align(weights, table.index, "weights"), len(table))

    complete = np.ones(len(table), dtype=bool) if weights is None or not drop else ~np.isnan(weights)
    if drop:
        for column in columns.values():
            complete &= column.notna().to_numpy()
    else:
        _require_complete(columns, DROP_ADVICE)
    if not complete.any():
        raise DataError("There is nothing to fit: the table has no complete rows.")
    # A term such as lag(x) must see the gaps, so then the rows are dropped afterwards.
    early = formula.row_by_row and not complete.all()
    columns = {
        name: _tidy(c[complete] if early else c, name, formula.uses(name)) for name, c in columns.items()
    }
    formula.columns, formula.index = columns, table.index[complete] if early else table.index

    y, responses = formula.evaluate(formula.left.terms, columns, formula.index)
    X, spec = formula.evaluate(formula.right.terms, columns, formula.index)
    _require_usable_categories(responses, spec)
    formula.spec, formula.predictors = spec, [name for name in formula.right.uses if name in columns]
    formula.terms = [restore(str(part.term)) for part in spec.structure for _ in part.columns]
    if not early and not complete.all():
        X, y = X[complete], y[complete]
    names, responses = ([restore(name) for name in side.column_names] for side in (spec, responses))
    design = Design(X, y, weights, names, responses, table.index, formula=formula)
    if not complete.all():
        design.kept, design.weights = complete, None if weights is None else weights[complete]
    if formula.row_by_row:
        advice = "The data there are complete, so look for the log or root of a negative number, or 0/0."
        inputs.require_finite(y, design.responses, design.rows, advice)
        inputs.require_finite(X, design.names, design.rows, advice)
    return design


def _variables(caller: FrameType) -> Mapping[str, Any]:
    scopes = [caller.f_locals]
    while caller.f_code.co_name in ("<listcomp>", "<dictcomp>", "<genexpr>") and caller.f_back:
        caller = caller.f_back  # A comprehension has its own frame, inside the one that the user sees.
        scopes.append(caller.f_locals)
    return ChainMap(*scopes, caller.f_globals)


def _tidy(column: pd.Series, name: str, uses: set[str]) -> pd.Series:
    """Numbers as floats, which cannot wrap around as integers do, and text in a form that formulaic knows."""
    if column.dtype == object:
        held = pd.api.types.infer_dtype(column)
        if held in ("integer", "floating", "mixed-integer-float", "decimal", "boolean"):
            column = _as_floats(column, name)
        elif held == "date":
            column = pd.to_datetime(column)
    kind = "M" if isinstance(column.dtype, pd.PeriodDtype) else column.dtype.kind
    if "term" in uses and kind in inputs.NOT_NUMBERS:
        raise DataError(f"{name} holds {inputs.NOT_NUMBERS[kind]}.")
    if "category" in uses or ("term" in uses and kind == "O"):
        levels = column.unique()
        if "term" in uses and kind == "O" and column.dtype != "category":
            _require_words(column, name, levels)
        if len(levels) > MAX_LEVELS:
            raise DataError(f"{name} has {len(levels):,} levels, and the limit is {MAX_LEVELS:,}.")
    if column.dtype == "category":
        return column.cat.remove_unused_categories()
    if kind in "fiub" and uses - {"category"} and "logic" not in uses:
        return _as_floats(column, name)
    return column.astype(object) if kind == "O" else column


def _as_floats(column: pd.Series, name: str) -> pd.Series:
    return column if column.dtype == float else pd.Series(inputs.numbers(column, name), column.index)


def _require_words(column: pd.Series, name: str, levels: Any) -> None:
    """Refuse a column of numbers that became text, since it would turn into a dummy for each value."""
    numeric = [level for level in levels if NUMBER.fullmatch(str(level))]
    if numeric and (is_number := column.isin(numeric)).mean() >= 0.5:
        words = column[~is_number]
        cause = f"{words.iloc[0]!r} in {listing(words.index[:1], 'row')}" if len(words) else "them as text"
        raise DataError(
            f"{name} looks like numbers, but holds {cause}. Mend it, or write C({name}) for categories."
        )


def _require_complete(columns: Columns, advice: str) -> None:
    for name, column in columns.items():
        if (gaps := pd.isna(column.array)).any():
            raise DataError(f"{name} is missing in {listing(column.index[gaps], 'row')}. {advice}")


def _require_usable_categories(responses: Any, spec: Any) -> None:
    for name in responses.encoder_state:
        if _levels(responses, name) is not None:
            raise DataError(
                f"The response {restore(name)} holds categories, and least squares needs numbers (lesson 20)."
            )
    for part in spec.structure:
        if not part.columns:
            raise DataError(
                f"{restore(str(part.term))} adds no column to X: it has only one level in the rows used."
            )


def _levels(spec: Any, name: str) -> list[Any] | None:
    return spec.encoder_state.get(name, (None, {}))[1].get("categories")
