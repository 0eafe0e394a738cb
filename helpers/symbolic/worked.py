"""A small case written out in full, in exact fractions or entry by entry."""

from typing import Any

import numpy as np
import sympy
from sympy import Matrix

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic.claim import Claim
from helpers.symbolic.evaluate import MAX_ROWS, Evaluator, TooLong, Undefined
from helpers.symbolic.scalars import fraction
from helpers.symbolic.setting import Setting
from helpers.symbolic.statements import equation
from helpers.symbolic.symbols import epsilon
from helpers.symbolic.terms import Term, as_term, describe

MAX_LETTERS = 12


def write_out(expression: Any, values: dict[Any, Any]) -> Any:
    """The value of an expression as a sympy matrix or scalar, given values for its symbols or sizes.

    sym.write_out(sym.b, {sym.X: [[1, 1], [1, 2], [1, 3]], sym.y: [1, 2, 2]})   # 2/3 and 1/2
    sym.write_out(sym.X.T @ sym.X, {sym.n: 3, sym.p: 2})                        # in terms of x₁₁ ... x₃₂
    """
    term = as_term(expression)
    term.check_size()
    statement = equation(term, term)
    setting = Setting(statement, (), epsilon)
    claim = setting.claim(statement)
    known = {setting.plain(as_term(symbol)): exact_matrix(value) for symbol, value in values.items()}
    sizes: dict[Any, Any] = {}
    for symbol, value in known.items():
        if symbol.op is not ops.SYMBOL:
            raise DataError("Give values to symbols such as sym.X and sym.y, not to names or expressions.")
        pairs = zip(symbol.shape, value.shape, strict=True)
        stated = [(symbol.data, value[0])] if symbol.is_scalar else pairs
        sizes = {size: sympy.sympify(number) for size, number in stated if size.is_Symbol} | sizes
    extents = {size.xreplace(sizes) for part in (*claim.left.parts, *known) for size in part.shape}
    if missing := sorted(str(size) for size in extents if not (size.is_Integer and 0 < size <= MAX_ROWS)):
        raise DataError(f"Each size needs a whole number up to {MAX_ROWS}. Check {', '.join(missing)}.")
    shape = Evaluator(sizes, {}).shape
    for symbol, value in known.items():
        if shape(symbol) != value.shape:
            raise DataError(
                f"{describe(symbol)}, here {shape(symbol)}, but its value has the shape {value.shape}."
            )
    for symbol in claim.left.symbols - known.keys():
        if not symbol.is_scalar:
            known[symbol] = Matrix(*shape(symbol), lambda i, j, A=symbol: entry(A, i, j, claim))
    letters = set().union(*(value.free_symbols for value in known.values()))
    if len(letters) > MAX_LETTERS:
        raise DataError(f"That would have {len(letters)} unknown entries, and the limit is {MAX_LETTERS}.")
    try:
        result = Evaluator(sizes, known)(claim.left).applyfunc(sympy.factor)
    except TooLong:
        raise DataError(
            "Written out, that is too long to read. Use smaller sizes, or give numbers."
        ) from None
    except Undefined:
        raise DataError(f"{term} has no value here: an inverse or a function is undefined.") from None
    return result[0] if term.is_scalar else result.as_immutable()


def entry(A: Term, i: int, j: int, claim: Claim) -> Any:
    if A in claim.diagonal and i != j:
        return 0
    i, j = sorted((i, j)) if A in claim.symmetric else (i, j)
    # The entries of X are xᵢⱼ, unless another symbol would then share them, as y would with Y.
    name = A.data.name
    alike = [other for other in claim.left.symbols if other.data.name.lower() == name.lower()]
    stem = name if len(alike) > 1 else name.lower()
    return sympy.Symbol(f"{stem}_{i + 1}{'' if A.shape[1] == 1 else j + 1}", real=True)


def exact_matrix(value: Any) -> Matrix:
    """A number, a list or an array as a Matrix, with 0.1 read as 1/10. A flat list is a column."""
    cells = np.array(value, dtype=object)
    if cells.ndim > 2 or cells.size == 0:
        raise DataError("A value must be a number, a list of numbers or a list of rows.")
    entries = [as_term(cell)._sympy_() for cell in cells.flat]
    rows, columns = [*cells.shape, 1, 1][:2]
    return Matrix(rows, columns, entries).applyfunc(fraction)
