"""Build X and y from a formula and a table, and rows of X for new data. formulaic codes the categories."""

import math
import re
from collections import ChainMap
from copy import deepcopy
from types import FrameType
from typing import Any

import formulaic
import numpy as np
import pandas as pd
from formulaic.errors import FormulaicError
from formulaic.materializers import PandasMaterializer
from formulaic.parser import types
from formulaic.transforms import C

from helpers.errors import DataError
from helpers.regression import inputs
from helpers.regression.expressions import FUNCTIONS, Categories, Evaluation, as_floats, names_in
from helpers.regression.notation import Term, alias, as_typed, expand, label
from helpers.regression.precise import Array
from helpers.wording import listing

ONE = types.Factor("1.000000", eval_method="literal")  # formulaic would confuse "1" with a column called 1.
COPY_ON_WRITE = not pd.__version__.startswith("2.")
QUANTITY = re.compile(
    r"[-+−$€£]*[.,]?\d[\d.,]*(e[-+]?\d+)?\s*[%€]?"  # a number, a price or a percentage
    r"|\d\d?:\d\d(:[\d.]+)?\s*([ap]m)?"  # a time
    r"|\d{1,4}[-/]\d\d?[-/]\d{1,4}([ t]\d.*)?",  # a date
    re.IGNORECASE,
)
TAKES_GAPS = re.compile(r"(?<![\w.])\w+\.(fillna|isna|notna|mean|median)\(")  # these deal with NaN themselves
ARRAYS = list | tuple | np.ndarray | pd.Series | pd.DataFrame | pd.Categorical

Columns = dict[str, pd.Series]  # under their names in the code


class Formula:
    """A formula, with all that it learnt from the table: its levels, means and knots."""

    def __init__(self, text: str, table: pd.DataFrame, caller: FrameType) -> None:
        self.text, self.table = text, table.copy(deep=not COPY_ON_WRITE)
        categories = tuple(name for name, dtype in table.dtypes.items() if dtype.kind == "O")
        self.left, self.right = expand(text, tuple(table.columns), categories)
        self.columns: Columns = {}
        self.variables: dict[str, Any] = {}  # the caller's other values and functions
        self.borrowed: list[str] = []  # the columns that came from the caller
        self.states: dict[Any, dict[str, Any]] = {}
        self.levels: dict[str, pd.Index] = {}
        variables = ChainMap(caller.f_locals, caller.f_globals)
        while caller.f_code.co_name in ("<listcomp>", "<dictcomp>", "<genexpr>") and caller.f_back:
            caller = caller.f_back  # A comprehension has its own frame, inside the one that the user sees.
            variables.maps.insert(-1, caller.f_locals)
        for code in _factors(self.left + self.right):
            for name, is_called in names_in(code).items():
                if name not in self.columns:
                    self._find(name, variables.get(label(name)), is_called, is_term=name == code)
        needed = {name for code in _factors(self.right) for name in names_in(code)}
        self.predictors = {label(name): name for name in self.columns if name in needed}

    def _find(self, code: str, value: Any, is_called: bool, is_term: bool) -> None:
        """Look for a name in the table. Failing that, keep a copy of the value that the caller has for it."""
        name, table = label(code), self.table
        if is_called:
            if callable(value) and name not in ("C", "I"):  # A C or an I of theirs is likely to be a matrix.
                self.variables[code] = value
            elif name == "offset":
                raise DataError("In place of offset(z), take z from the response: I(y - z) ~ x.")
            elif name not in FUNCTIONS:
                raise DataError(f"There is no function {name}. Define it, or use NumPy's, as in np.tanh(x).")
        elif code == alias(name) and name in table.columns:
            self.columns[code] = _tidy(inputs.pick(table, name), name)
        elif isinstance(value, ARRAYS) and np.shape(value) == (len(table),):
            column = pd.Series(inputs.align(value, table.index, name), table.index, copy=True)
            self.columns[code] = _tidy(column, name)
            self.borrowed.append(name)
        elif value is not None and value is not np and (not is_term or np.shape(value)[:1] == (len(table),)):
            self.variables[code] = deepcopy(value) if isinstance(value, ARRAYS | dict) else value
        elif is_term or name not in FUNCTIONS:
            inputs.pick(table, name)  # refuses, listing the columns

    def build(self, gaps: Array, drop: bool) -> tuple[Array, Array]:
        """X and y. `gaps` marks the rows that are already known to be unusable."""
        rows, values = self.table.index, {}
        missing = _gaps(self.columns, self.left + self.right)
        if not drop:
            inputs.require_complete(missing, rows)
        if (gaps := np.any([gaps, *missing.values()], axis=0)).all():
            raise DataError("There is nothing to fit: the table has no complete rows.")
        for code in _factors(self.left + self.right):
            evaluation = Evaluation(code, self.states, gaps)
            values[code] = self._checked(evaluation.run(self.columns, self.variables), code, rows)
            missing[label(code)] = evaluation.gaps
        if not drop:
            inputs.require_complete(missing, rows)
        self.used = ~np.any(list(missing.values()), axis=0)
        for code, value in values.items():
            if isinstance(value, Categories):
                if (code,) in self.left:
                    raise DataError(f"The response {label(code)} holds categories, not numbers (lesson 20).")
                self.levels[code] = value.find_levels(self.used, label(code))
        y, self.responses, _ = self._matrix(self.left, values, rows, self.used)
        X, self.names, self.terms = self._matrix(self.right, values, rows, self.used)
        return X, y

    def new_rows(self, table: pd.DataFrame, X: Array) -> Array:
        """The rows of X for a new table."""
        given = {code: inputs.pick(table, name) for name, code in self.predictors.items()}
        inputs.require_complete(_gaps(given, self.right), table.index, inputs.PREDICTION_ADVICE)
        if not all(np.isscalar(value) for value in self.variables.values()):
            # The user's function may read a variable that has changed since.
            needed, rows = self.predictors.values(), self.table.index[self.used]
            again = self._row_by_row({code: self.columns[code][self.used] for code in needed}, rows)
            same = (abs(again - X) <= 1e-12 * abs(X).max(axis=0)).all(axis=0)
            if not same.all():
                term = self.terms[same.argmin()]
                raise DataError(f"{term} no longer gives the values that were fitted. Fit again.")
        new = {code: _like(self.columns[code], column, label(code)) for code, column in given.items()}
        return self._row_by_row(new, table.index)

    def _row_by_row(self, columns: Columns, rows: pd.Index) -> Array:
        values, used = {}, np.ones(len(rows), dtype=bool)
        for code in _factors(self.right):
            value = Evaluation(code, self.states, ~used).run(columns, self.variables, row_by_row=True)
            values[code] = self._checked(value, code, rows)
        return self._matrix(self.right, values, rows, used)[0]

    def _checked(self, value: Any, code: str, rows: pd.Index) -> Any:
        """A factor as floats or Categories, with one entry for each row."""
        if isinstance(value, formulaic.FactorValues):  # the columns of a polynomial or a spline
            return value
        name, values = label(code), value.values if isinstance(value, Categories) else value
        if inputs.is_labelled(values) and not values.index.equals(rows):
            raise DataError(f"The rows of {name} are not those of the table. Make it a column first.")
        if not hasattr(values, "ndim"):
            values = pd.DataFrame(values) if isinstance(values, dict) else np.asarray(values)
        if np.shape(values)[:1] != (len(rows),):
            raise DataError(f"{name} must have one value for each of the {len(rows)} rows of the table.")
        if isinstance(value, Categories) or values.ndim == 2:
            return value if isinstance(value, Categories) else values.astype(float)
        column = _tidy(pd.Series(values), name) if values.dtype.kind in "OU" else values
        if isinstance(column.dtype, pd.PeriodDtype):
            raise DataError(f"{name} holds {inputs.NOT_NUMBERS['M']}.")
        if column.dtype.kind != "O" and code not in self.levels:
            return np.asarray(column) if column.dtype == float else inputs.numbers(column, name)
        if column.dtype == object and code not in self.levels and ".astype(" not in code:
            _require_words(column.dropna(), code)
        return Categories(column)

    def _matrix(self, terms: list[Term], values: Any, rows: pd.Index, used: Array) -> tuple[Array, Any, Any]:
        """The columns of these terms in the rows used, their names, and the term behind each."""
        context, model = {}, []
        inputs.require_distinct([label(code) for code in _factors(terms)])
        for code in _factors(terms):
            value = context[label(code)] = values[code]
            if isinstance(value, Categories):
                coded = value.coded(self.levels[code], label(code), rows, used)
                context[label(code)] = C(coded, value.contrasts, spans_intercept=value.spans_intercept)
        labels = [":".join(map(label, term)) or "Intercept" for term in terms]
        for term, name in zip(terms, labels, strict=True):
            if math.prod(len(self.levels[code]) - 1 for code in term if code in self.levels) > len(self.used):
                raise DataError(f"{name} has more combinations of levels than rows.")
            factors = [types.Factor(label(code), eval_method="lookup") for code in term]
            model.append(types.Term(factors or [ONE]))
        try:
            materializer = PandasMaterializer(pd.DataFrame(np.empty((len(rows), 0))), context=context)
            matrix: Any = materializer.get_model_matrix(model, output="numpy", na_action="ignore")
        except (FormulaicError, ValueError, TypeError) as error:
            raise DataError(f"The formula {self.text!r} cannot be worked out: {error}") from None
        names, widths = matrix.model_spec.column_names, [*map(len, matrix.model_spec.term_indices.values())]
        if 0 in widths:
            raise DataError(f"{labels[widths.index(0)]} has only one level in the rows used. Remove it.")
        A = np.asarray(matrix, dtype=float)[slice(None) if used.all() else used]
        advice = "The data there are complete, so look for the log or root of a negative number, or 0/0."
        inputs.require_finite(A, names, rows[used], advice)
        return A, list(names), np.repeat(labels, widths).tolist()


def _factors(terms: list[Term]) -> list[str]:
    return list(dict.fromkeys(code for term in terms for code in term))


def _gaps(columns: Columns, terms: list[Term]) -> dict[str, Array]:
    """Where each column is missing, unless the terms deal with its gaps themselves."""
    needs = TAKES_GAPS.sub("", " ".join(_factors(terms)))
    return {label(code): pd.isna(cells.array) for code, cells in columns.items() if code in needs}


def _tidy(column: pd.Series, name: str) -> pd.Series:
    """Give numbers and dates that are held as objects their own type."""
    if column.dtype == object:
        held = pd.api.types.infer_dtype(column)
        if held in ("integer", "floating", "mixed-integer-float", "decimal", "boolean"):
            return as_floats(column, name)
        if held in ("date", "datetime"):
            return pd.to_datetime(column)
    return column.astype(object) if isinstance(column.dtype, pd.StringDtype) else column


def _like(fitted: pd.Series, new: pd.Series, name: str) -> pd.Series:
    """A new column as the same kind of thing that was fitted, whatever type it has now."""
    if fitted.dtype == "category":
        coded = Categories(new).coded(fitted.cat.categories, name, new.index, np.ones(len(new), dtype=bool))
        return pd.Series(coded.set_ordered(fitted.cat.ordered), new.index)
    new = _tidy(new.astype(object) if new.dtype == "category" else new, name)
    if fitted.dtype.kind in "fiub":
        return new if new.dtype.kind in "fiub" else as_floats(new, name)
    if fitted.dtype.kind != new.dtype.kind and len(new) and not new.isin(fitted).all():
        raise DataError(
            f"{name} was like {fitted.dropna().tolist()[0]!r}, and now holds {new.tolist()[0]!r}."
        )
    return new.astype(object) if fitted.dtype == object else new


def _require_words(column: pd.Series, code: str) -> None:
    """Refuse quantities that are held as text, since they would turn into a dummy for each value."""
    quantities = [level for level in column.unique() if QUANTITY.fullmatch(str(level).strip())]
    if quantities and (is_quantity := column.isin(quantities)).mean() >= 0.5:
        words = column[~is_quantity]
        cause = f"{words.iloc[0]!r} in {listing(words.index[:1], 'row')}" if len(words) else "them as text"
        raise DataError(
            f"{label(code)} looks like numbers, but holds {cause}. Turn it into plain numbers, "
            f"or write C({as_typed(code)}) for categories."
        )
