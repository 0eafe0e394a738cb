"""Turn what the caller gave into float arrays whose rows belong together, or say why that cannot be done."""

from collections.abc import Mapping
from contextlib import suppress
from os import PathLike
from typing import Any

import numpy as np

from helpers.errors import DataError
from helpers.regression.precise import Array
from helpers.wording import listing

NOT_NUMBERS = {
    "c": "complex numbers. Use the real and imaginary parts as separate columns",
    "M": "dates. Turn them into numbers first, such as days since the first date",
    "m": "durations. Turn them into numbers first, such as days",
}
CATEGORIES = 'text or categories. For categories use a formula, such as ols("y ~ x + C(g)", table)'
DROP_ADVICE = 'Fill in the gaps, or pass missing="drop" to leave such rows out.'
PREDICTION_ADVICE = "A prediction needs every predictor."


def numbers(values: Any, what: str) -> Array:
    """A new float64 array of one or two dimensions, with NaN for whatever is missing."""
    if type(values) is not np.ndarray:
        if np.ma.isMaskedArray(values):
            return np.where(np.ma.getmaskarray(values), np.nan, numbers(values.data, what))
        if is_labelled(values) and values.ndim == 1:
            return numbers(values.to_numpy() if isinstance(values.dtype, np.dtype) else values.array, what)
        if is_labelled(values):
            if all(dtype.kind in "fiub" for dtype in values.dtypes):
                return values.to_numpy(dtype=float, na_value=np.nan, copy=True)
            return np.column_stack([numbers(column, str(name)) for name, column in values.items()])
        if str(getattr(values, "dtype", "")) == "category":
            raise DataError(f"{what} holds {CATEGORIES}.")
        try:
            values = np.asarray(values)
        except ValueError:
            raise DataError(f"The rows of {what} are not all of the same length.") from None
    if values.ndim not in (1, 2):
        raise DataError(f"{what} must be a vector or a matrix: a list, a NumPy array or a pandas table.")
    if values.dtype.kind in "fiub":
        return values.astype(float)
    if values.dtype.kind == "O":
        return np.array([_number(value, what) for value in values.flat]).reshape(values.shape)
    raise DataError(f"{what} holds {NOT_NUMBERS.get(values.dtype.kind, CATEGORIES)}.")


def _number(value: Any, what: str) -> float:
    if value is None or type(value).__name__ == "NAType":
        return np.nan
    if not isinstance(value, str | bytes | np.complexfloating | np.datetime64 | np.timedelta64):
        with suppress(TypeError, OverflowError):
            return float(value)
    hint = ' For categories use a formula, such as "y ~ x + C(g)".' if isinstance(value, str) else ""
    raise DataError(f"{what} holds {value!r}, which is not a real number.{hint}")


def is_labelled(values: Any) -> bool:
    """Whether this is a pandas Series or DataFrame, found without importing pandas."""
    return hasattr(values, "iloc")


def column_names(values: Any) -> list[str] | None:
    if hasattr(values, "columns"):
        return [str(name) for name in values.columns]
    name = getattr(values, "name", None)
    return None if name in (None, "") else [str(name)]


def align(values: Any, index: Any, what: str) -> Any:
    """Put labelled values in the order of `index`. Values without labels go by position."""
    if index is None or not is_labelled(values) or values.index.equals(index):
        return values
    unmatched = list(index.symmetric_difference(values.index, sort=False))
    if unmatched or not (index.is_unique and values.index.is_unique):
        cause = f"only one of them has {listing(unmatched, 'row')}" if unmatched else "some are repeated"
        raise DataError(
            f"The row labels of {what} differ from those of the other data, and {cause}. "
            "Take both from one table, or pass .to_numpy() to pair them by position."
        )
    return values.reindex(index)


def read_weights(weights: Any, index: Any, n: int) -> Array:
    w = numbers(align(weights, index, "weights"), "weights")
    if w.shape not in ((n,), (n, 1)):
        raise DataError(f"weights must hold one number for each of the {n} rows, but has shape {w.shape}.")
    if (w < 0).any():
        raise DataError(f"A weight cannot be negative, and one of these is {np.nanmin(w):g}.")
    return w.reshape(n)


def as_table(table: Any) -> Any:
    """A DataFrame, from any library's table or a dict of columns. A dict of single values is one row."""
    import narwhals
    import pandas as pd

    if isinstance(table, str | PathLike):
        raise DataError(f"The data must be a table. For a file, pass read_table({str(table)!r}).")
    if not is_labelled(table) and hasattr(type(table), "columns"):  # polars' to_pandas would need pyarrow.
        columns = narwhals.from_native(table).lazy().collect().iter_columns()
        table = {
            column.name: pd.Categorical(column.to_list(), column.dtype.categories, ordered=True)
            if isinstance(column.dtype, narwhals.Enum)
            else column.to_numpy()
            for column in columns
        }
    if isinstance(table, pd.Series):
        table = table.to_frame() if isinstance(table.name, str) else table.to_dict()
    if isinstance(table, Mapping) and all(pd.api.types.is_scalar(value) for value in table.values()):
        table = [table]
    try:
        table = table if isinstance(table, pd.DataFrame) else pd.DataFrame(table)
    except (ValueError, TypeError) as error:
        raise DataError(f"The data must be a table, or a dict of equally long columns: {error}") from None
    return table if all(type(name) is str for name in table.columns) else table.rename(columns=str)


def data_frame(values: Any, rows: Any, columns: Any) -> Any:
    """A DataFrame, in which labels that are tuples have several levels."""
    import pandas as pd

    rows = pd.Index(rows) if isinstance(rows, list) else rows
    return pd.DataFrame(values, rows, pd.Index(columns), copy=False)


def pick(table: Any, name: str) -> Any:
    """The one column of this name."""
    if name not in table.columns:
        raise DataError(f"The table has no column {name}. It has {listing(table.columns, most=20)}.")
    column = table[name]
    if column.ndim > 1:
        require_distinct([name, name])
    return column


def require_level(level: float) -> None:
    if not 0 < level < 1:
        raise DataError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")


def require_distinct(names: list[str]) -> None:
    if len(set(names)) < len(names):
        raise DataError(f"More than one column is called {max(names, key=names.count)}. Rename one.")


def require_finite(A: Array, names: list[str], rows: Any, advice: str) -> None:
    """Refuse the first column that holds NaN or infinity. `advice` is the way out for NaN."""
    if np.isfinite(A).all():
        return
    for name, column in zip(names, A.reshape(len(A), -1).T, strict=True):
        if np.isinf(column).any():
            where = listing(rows[np.isinf(column)], "row")
            raise DataError(f"{name} is infinite in {where}. Look for a division by 0 or the log of 0.")
        require_complete({name: np.isnan(column)}, rows, advice)


def require_complete(gaps: Mapping[str, Any], rows: Any, advice: str = DROP_ADVICE) -> None:
    """Refuse missing values. `gaps` marks the rows in which each column has one."""
    places = [f"{name} is missing in {listing(rows[gap], 'row')}" for name, gap in gaps.items() if gap.any()]
    if places:
        raise DataError(f"{'; '.join(places[:5])}. {advice}")
