"""The design: X, y and the weights as checked arrays, with the names of their rows and columns."""

from collections.abc import Mapping
from itertools import count
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.errors import DataError
from helpers.regression import inputs
from helpers.regression.inputs import is_labelled, numbers
from helpers.regression.least_squares import LONGEST, SHORTEST
from helpers.regression.precise import Array
from helpers.wording import listing

if TYPE_CHECKING:
    from helpers.regression.formula import Formula


class Design:
    index: Any = None  # the pandas labels of all the rows given, if they had any
    kept: Array | None = None  # which of the rows given are used, if some may have been dropped
    columns: list[str] | None = None  # the labels of X, if it came as a table
    formula: "Formula | None" = None

    def __init__(self, X: Any, y: Any, weights: Any, names: Any, response: Any, drop: bool) -> None:
        if not (type(X) is type(y) is np.ndarray and weights is None):
            X = inputs.as_table(X) if isinstance(X, Mapping) else X
            self.index = next((values.index for values in (X, y, weights) if is_labelled(values)), None)
            y = inputs.align(y, self.index, "y")
            self.columns, response = inputs.column_names(X), response or inputs.column_names(y)
        X, y = numbers(X, "X"), numbers(y, "y")
        if X.ndim < y.ndim and y.shape[1] > 1 and (y == 1).all(axis=0).any() and (X != 1).any():
            raise DataError("y has a column of ones and X is a vector. The order is ols(X, y), with X first.")
        X, y = X[:, None] if X.ndim == 1 else X, y[:, 0] if y.shape[1:] == (1,) else y
        if len(X) != len(y):
            raise DataError(f"X has {len(X)} rows but y has {len(y)}. Each needs one row per observation.")
        if not (X.size and y.size):
            raise DataError(f"There is nothing to fit: X has shape {X.shape} and y {y.shape}.")
        p = X.shape[1]
        self.given_names = self.columns if names is None else list(map(str, names))
        self.given_responses: list[str] | str = response or "y"
        if self.given_names is not None:
            if len(self.given_names) != p:
                raise DataError(f"X has {p} columns, but {len(self.given_names)} names.")
            inputs.require_distinct(self.given_names)
        w = None if weights is None else inputs.read_weights(weights, self.index, len(X))
        if drop:
            gaps = [np.isnan(A).reshape(len(A), -1).any(axis=1) for A in (X, y, w) if A is not None]
            self.kept = kept = ~np.any(gaps, axis=0)
            X, y, w = X[kept], y[kept], None if w is None else w[kept]
        if (n := len(X) if w is None else np.count_nonzero(w)) < p:
            raise DataError(
                f"{p} coefficients cannot be found from {n} usable rows: many values of b fit equally well. "
                "Use fewer columns or more rows (lesson 12)."
            )
        self.X, self.y, self.weights = X, y, w
        for A in (X, y) if w is None else (X, y, w):
            A.setflags(write=False)

    @property
    def names(self) -> list[str]:
        if self.given_names is not None:
            return list(self.given_names)
        ones, number = (self.X == 1).all(axis=0).tolist(), count(1)
        first = ones.index(True) if True in ones else None
        return ["Intercept" if j == first else f"x{next(number)}" for j in range(len(ones))]

    @property
    def responses(self) -> list[str]:
        given = self.given_responses
        if not isinstance(given, str):
            return list(given)
        return [given] if self.y.ndim == 1 else [f"{given}{j + 1}" for j in range(self.y.shape[1])]

    @property
    def rows(self) -> Any:
        if self.index is None:
            return np.arange(len(self.X)) if self.kept is None else np.flatnonzero(self.kept)
        return self.index if self.kept is None else self.index[self.kept]

    def positions(self, name: str, or_term: bool = False) -> list[int]:
        """The column with this name, or else all the columns of this term. I(x^2) finds I(x ** 2)."""
        names, wanted = self.names, name.replace(" ", "").replace("^", "**")
        if name in names:
            return [names.index(name)]
        for labels in (names, self.formula.terms if self.formula and or_term else []):
            if found := [j for j, label in enumerate(labels) if label.replace(" ", "") == wanted]:
                return found
        raise DataError(f"The fit has no coefficient {name}. It has {listing(names, most=20)}.")

    def rows_used(self, values: Any, what: str) -> Any:
        """A column's entries in the order of X. It may cover all the rows given, or only those used."""
        values = values if is_labelled(values) else np.asanyarray(values)
        n, given = len(self.X), len(self.X if self.kept is None else self.kept)
        if values.shape not in ((n,), (given,)):
            raise DataError(f"{what} needs one entry for each of the {n} rows, but has shape {values.shape}.")
        if self.index is not None:
            values = inputs.align(values, self.index if len(values) == given else self.rows, what)
        return values if len(values) == n else values[self.kept]

    def clusters(self, groups: Any) -> Array:
        """Number each row's cluster, from 0."""
        import pandas as pd

        if isinstance(groups, str) and self.formula is not None:
            groups = inputs.pick(self.formula.table, groups)
        if isinstance(groups, list):
            groups = np.array(groups, dtype=object)  # or a NaN among words would become a word
        groups = self.rows_used(groups, "groups")
        codes = pd.factorize(pd.Series(groups) if np.ma.isMaskedArray(groups) else groups)[0]
        inputs.require_complete({"groups": codes < 0}, self.rows, "Give every row a cluster.")
        if np.count_nonzero(np.bincount(codes, self.weights)) < 2:
            raise DataError("All the rows are in one cluster, and a variance needs at least two (lesson 15).")
        return codes

    def out_of_range(self, column: int, length: float) -> DataError:
        """Why a column of [X y] cannot be squared: it has a gap or an infinity, or extreme units."""
        for A, names in (self.X, self.names), (self.y, self.responses), (self.weights, ["The weight"]):
            if A is not None:
                inputs.require_finite(A, names, self.rows, inputs.DROP_ADVICE)
        name = [*self.names, *self.responses][column] + ("" if self.weights is None else ", once weighted,")
        return DataError(
            f"{name} is of size {length:.0e}, and squares are safe only from {SHORTEST:g} to {LONGEST:g}. "
            "Change its units."
        )

    def dependence(self, column: int, multiples: dict[int, float]) -> DataError:
        names = self.names
        if not multiples:
            term = self.formula.terms[column] if self.formula else names[column]
            culprit = "it" if term == names[column] else f"the term {term}, or merge some levels"
            return DataError(f"{names[column]} is 0 in every row used, so remove {culprit} (lesson 10).")
        terms = " ".join(
            f"{'-' if multiple < 0 else '+'} " + f"{abs(multiple):.6g} × {names[j]}".removeprefix("1 × ")
            for j, multiple in multiples.items()
        )
        return DataError(
            f"{names[column]} = {terms.removeprefix('+ ')}, so the coefficients of "
            f"{listing([names[j] for j in [*multiples, column]])} cannot be told apart. Remove one of these "
            "columns, or centre any that varies only in its last digits (lesson 10)."
        )

    def new_rows(self, new: Any) -> tuple[Array, Any]:
        """The rows of X for new data, and their labels. Labelled columns are matched by name."""
        names, p = self.columns or self.names, self.X.shape[1]
        needed = self.formula.predictors if self.formula else names
        if is_labelled(new) and new.ndim == 1 and set(needed) & set(new.index):
            new = new.to_dict()  # one row of a table
        index = None
        if isinstance(new, Mapping) or is_labelled(new) or hasattr(type(new), "columns"):
            table = inputs.as_table(new)
            index, by_name = table.index, isinstance(new, Mapping) or self.given_names
            if self.formula is not None:
                new = self.formula.new_rows(table, self.X)
            elif by_name or set(names) & set(table.columns) - {"Intercept"}:
                if "Intercept" in names and "Intercept" not in table.columns:
                    table = table.assign(Intercept=1.0)
                new = np.column_stack([numbers(inputs.pick(table, name), name) for name in names])
        A = numbers([new] if np.isscalar(new) else new, "The new data")
        if A.ndim == 1 and self.formula is None:
            # [7, 8] is probably two values of x, and not one row with 7 in the column of ones.
            is_row = len(A) == p > 1 and np.isin(A[(self.X == 1).all(axis=0)], (0, 1)).all()
            A = A[None, :] if is_row else A[:, None]
        if A.shape[1:] != (p,):
            wanted = "a table or dict" if self.formula else f"rows of X, holding {listing(names)}"
            raise DataError(f"The new data, of shape {A.shape}, do not match X. Give {wanted}.")
        index = index if index is not None and len(index) == len(A) else None
        rows = np.arange(len(A)) if index is None else index
        inputs.require_finite(A, names, rows, inputs.PREDICTION_ADVICE)
        return A, index


def from_formula(
    text: str, table: Any, weights: Any, names: Any, response: str | None, drop: bool, caller: FrameType
) -> Design:
    from helpers.regression.formula import Formula

    table = inputs.as_table(table)
    formula, gaps = Formula(text, table, caller), np.zeros(len(table), dtype=bool)
    if weights is not None:
        weights = inputs.pick(table, weights) if isinstance(weights, str) else weights
        weights = inputs.read_weights(weights, table.index, len(table))
        gaps = np.isnan(weights) & drop
    X, y = formula.build(gaps, drop)
    weights = None if weights is None else weights[formula.used]
    names = formula.names if names is None else names
    design = Design(X, y, weights, names, response or formula.responses, drop=False)
    design.index, design.kept, design.formula = table.index, formula.used if drop else None, formula
    return design
