"""Work out the Python inside a formula, such as log(x) or I(x > 3), with the meaning that it has in R."""

import ast
import builtins
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from functools import lru_cache, partial
from types import CodeType
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS
from formulaic.transforms.contrasts import Contrasts

from helpers.errors import DataError
from helpers.regression import inputs
from helpers.regression.notation import ALIAS, label
from helpers.regression.precise import Array
from helpers.regression.row_by_row import Rows, on_first
from helpers.wording import listing

MAX_LEVELS = 2000
NOT_ROW_BY_ROW = (
    "is not known to work on each row alone, so it could mean something else for new data. Make it a column "
    "of both tables. Or use center(x) or scale(x), which remember the mean, or x.map(f) for each value alone."
)
ONE_TRUTH = "to test every row, write (x > 1) & (z < 2), a | b, ~a, g.isin([...]), ifelse(...) or pmax(...)."
Column = pd.Series | np.ndarray


@dataclass
class Categories:
    """What C() gives: values to be coded as dummies."""

    values: Any
    contrasts: Any = None
    levels: Any = None
    spans_intercept: bool = True

    def __post_init__(self) -> None:
        if not (isinstance(self.contrasts, Contrasts | type | dict | None) or np.ndim(self.contrasts) == 2):
            raise ValueError("after the column comes a coding, such as contr.sum, or levels=[...].")
        if isinstance(inner := self.values, Categories):  # as in C(factor(g), contr.sum)
            self.values, self.levels = inner.values, inner.levels if self.levels is None else self.levels

    def find_levels(self, used: Array, name: str) -> pd.Index:
        """The levels that were asked for, or else those in the rows used."""
        found = pd.Categorical(pd.Series(self.values)[used]).remove_unused_categories().categories
        if len(found) > MAX_LEVELS:
            raise DataError(f"{name} has {len(found):,} levels, and the limit is {MAX_LEVELS:,}.")
        return found if self.levels is None else pd.Index(list(self.levels))

    def coded(self, levels: pd.Index, name: str, rows: pd.Index, used: Array) -> pd.Categorical:
        """Match values to levels as Python's == does, so that 1, 1.0 and True are one level."""
        codes, found = pd.factorize(pd.Series(self.values).array[used])
        inputs.require_complete({name: codes < 0}, rows[used], "Give every row a category.")
        position = {level: j for j, level in enumerate(levels)}
        if unknown := [value for value in found.tolist() if value not in position]:
            shown = [repr(value) if str(value) in map(str, levels) else value for value in unknown]
            raise DataError(f"{name} has {listing(shown, 'level')}, not one of {listing(levels)}.")
        coded = np.zeros(len(rows), dtype=int)
        coded[used] = np.array([position[value] for value in found.tolist()], dtype=int)[codes]
        return pd.Categorical.from_codes(coded, levels)


def relevel(values: Any, ref: Any) -> Categories:
    if not isinstance(ref, str | bool):
        raise ValueError("a bare number could be a level or its position. Put the level itself in quotes.")
    is_number = np.asarray(Categories(values).values).dtype.kind in "fiu"
    return Categories(values, TRANSFORMS["Treatment"](float(ref) if is_number else ref))


FUNCTIONS = {
    **vars(builtins),
    **TRANSFORMS,
    **{name: getattr(np, name) for name in ("sqrt", "abs", "log1p", "sin", "cos", "floor", "round", "pi")},
    **{"C": Categories, "factor": Categories, "mean": np.mean, "cbind": lambda *each: np.column_stack(each)},
    "relevel": relevel,
    "log": lambda x, base=None: np.log(x) if base is None else np.log(x) / np.log(base),
    **{"ifelse": np.where, "pmin": np.minimum, "pmax": np.maximum, "TRUE": True, "FALSE": False},
    "c": lambda *values: list(values),
    "exp10": lambda x: 10.0**x,  # formulaic's is x**10
}
# These remember their means or knots in the dict that they are given as _state.
SCALINGS = [TRANSFORMS[name] for name in ("center", "scale", "standardize")]
BASES = [TRANSFORMS[name] for name in ("poly", "bs", "cr", "cc")]
# Only these may leave a gap in a row whose data are complete.
SHIFTS = {"lag", "shift", "diff", "pct_change", "Rolling", "RollingGroupby", "Expanding"}
AS_GIVEN = "_as_given"  # ends the alias of a column whose whole numbers were not turned into floats


@lru_cache(maxsize=1024)
def names_in(code: str) -> dict[str, bool]:
    """The names that the code needs, and whether it calls each."""
    nodes = list(ast.walk(ast.parse(code)))
    called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {node.id: node.id in called for node in nodes if isinstance(node, ast.Name) and node.id not in own}


class Evaluation:
    """One run of one factor's code. `gaps` marks the rows that will not be used."""

    def __init__(self, code: str, states: dict[Any, dict[str, Any]], gaps: Array) -> None:
        self.code, self.states, self.gaps, self.given_gaps = code, states, gaps, gaps

    def run(self, columns: dict[str, pd.Series], variables: dict[str, Any], row_by_row: bool = False) -> Any:
        names = FUNCTIONS | variables | {"_call": self.call}
        names |= {"_number": partial(on_first, _number), "_truth": partial(on_first, _truth)}
        for code in names_in(self.code).keys() & columns.keys():
            given = columns[code]
            floats = as_floats(given, label(code)) if given.dtype.kind in "fiub" else given
            for name, column in (code, floats), (code + AS_GIVEN, given):
                names[name] = Rows(column) if row_by_row else column
        try:
            with np.errstate(all="ignore"):
                value = eval(_compiled(self.code), names)
            return value.held if row_by_row else value
        except Exception as error:
            if row_by_row and isinstance(error, TypeError | AttributeError | NotImplementedError):
                raise DataError(f"{label(self.code)} {NOT_ROW_BY_ROW}") from None
            if self.gaps.any() and not row_by_row:  # x.astype(int) fails on NaN, even in a row to be dropped.
                with suppress(DataError, IndexError):
                    whole = {k: v.mask(self.gaps, v[~self.gaps].iloc[0]) for k, v in columns.items()}
                    return self.run(whole, variables, row_by_row=True)
            cause = ONE_TRUTH if "truth value" in str(error) else label(str(error))
            advice = " (If a missing value is the cause, fit table.dropna().)" if self.gaps.any() else ""
            raise DataError(f"{label(self.code)} cannot be worked out: {cause}{advice}") from None

    def call(self, place: int, function: Any, /, *arguments: Any, **options: Any) -> Any:
        if isinstance(function, np.ufunc) and len(arguments) > function.nin:  # It would overwrite the extra.
            raise ValueError(f"{function.__name__} takes {function.nin} argument{'s' * (function.nin > 1)}")
        if isinstance(function, np.ufunc) and not function.__name__.startswith(("bitwise", "invert")):
            return function(*(on_first(_number, each) for each in arguments), **options)
        if function in SCALINGS or function in BASES:
            state = self.states.setdefault((self.code, place), {})
            return on_first(self.remembering, *arguments, function=function, _state=state, **options)
        has_edges = function is pd.cut and np.ndim(options["bins"] if "bins" in options else arguments[1])
        if has_edges or function in (Categories, relevel):
            return on_first(function, *arguments, **options)
        # A function that edits its argument must not change another term.
        copies = [copy(each) if isinstance(each, Column | Rows) else each for each in arguments]
        result = function(*copies, **options)
        if isinstance(result, Column) and result.shape == self.gaps.shape:
            self.note_gaps(function, arguments, result)
        return result

    def remembering(self, values: Any, *arguments: Any, function: Any, **options: Any) -> Any:
        """Learn the mean or the knots from the rows in use, and apply them to all the rows."""
        values = np.asarray(values, dtype=float)
        if self.gaps.any():
            function(values[~self.gaps], *arguments, **options)
            if function in BASES:  # They refuse a value beyond their knots, even in a row to be dropped.
                values = np.where(self.gaps, values[~self.gaps][0], values)
        return function(values, *arguments, **options)

    def note_gaps(self, function: Any, arguments: tuple[Any, ...], result: Any) -> None:
        """A lag leaves gaps. Any other NaN, such as the log of -1, is a fault that dropping must not hide."""
        name, owner = getattr(function, "__name__", ""), getattr(function, "__self__", None)
        if name == "fillna":
            self.gaps = self.given_gaps | self.gaps & np.asarray(pd.isna(result))
        elif {name, type(owner).__name__} & SHIFTS:
            source = arguments[0] if owner is None else getattr(owner, "obj", owner)
            if self.gaps[np.asarray(pd.isna(source))].all():
                self.gaps = self.gaps | np.asarray(pd.isna(result))


def as_floats(column: pd.Series, name: str) -> pd.Series:
    return column if column.dtype == float else pd.Series(inputs.numbers(column, name), column.index)


def _number(value: Any) -> Any:
    """To NumPy, True + True is True, and integers wrap around. Floats do neither."""
    return value.astype(float) if isinstance(value, Column) and value.dtype.kind in "biu" else value


def _truth(value: Any) -> Any:
    if not np.isin(np.nan_to_num(_number(value)), (0, 1)).all():
        raise ValueError("&, | and ~ take true or false. Give each comparison brackets: (x > 1) & (z < 2)")
    return np.equal(value, 1)


class _Guarded(ast.NodeTransformer):
    """Sends each call through `_call`, and each operand through `_number` or `_truth`."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("C" | "factor" | "relevel"), [ast.Name() as column, *_]):
                column.id += AS_GIVEN * bool(ALIAS.fullmatch(column.id))
        self.generic_visit(node)
        arguments = [ast.Constant(node.end_col_offset), node.func, *node.args]
        return ast.Call(ast.Name("_call", ast.Load()), arguments, node.keywords)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if isinstance(node.op, ast.Pow) and isinstance(node.right, ast.Compare):
            raise DataError("In a formula ^ is a power. For one condition or the other but not both, use !=.")
        return ast.BinOp(self.operand(node.left, node.op), node.op, self.operand(node.right, node.op))

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.AST:
        return ast.UnaryOp(node.op, self.operand(node.operand, node.op))

    def operand(self, node: ast.expr, operator: ast.AST) -> ast.expr:
        guard = "_truth" if isinstance(operator, ast.BitAnd | ast.BitOr | ast.Invert) else "_number"
        return ast.Call(ast.Name(guard, ast.Load()), [self.visit(node)], [])


@lru_cache(maxsize=1024)
def _compiled(code: str) -> CodeType:
    tree = _Guarded().visit(ast.parse(code, mode="eval"))
    return compile(ast.fix_missing_locations(tree), "<formula>", "eval")
