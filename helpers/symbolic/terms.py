"""Expressions that stay exactly as they were written.

sympy sorts a sum and rewrites (AB)ᵀ as soon as it is typed, so it cannot show the steps of a derivation.
A Term only records each operation and checks its shapes. A scalar is a 1 × 1 Term.
"""

import re
import traceback
from contextlib import suppress
from functools import singledispatch
from typing import Any

import sympy

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic.to_sympy import to_sympy
from helpers.symbolic.tree import Shape, Tree
from helpers.symbolic.typeset import latex, text

MAX_SYMBOLS = 1000
MAX_DEPTH = 60


class Undecided(DataError):
    """A claim that can be neither proved nor tested. The message says why."""


class TooLarge(DataError):
    """An expression past the stated limit."""


class Term(Tree):
    """A matrix, vector or scalar. Use +, -, @ (or *), /, ** and .T, as with NumPy arrays."""

    args: tuple["Term", ...]  # type: ignore[assignment]
    # With a sympy expression or an array on the left, the operators below are still the ones used.
    _op_priority = 100.0
    __array_ufunc__ = None

    def __init__(
        self, op: ops.Operation, args: tuple["Term", ...] = (), shape: Shape = Tree.shape, data: Any = None
    ) -> None:
        super().__init__(op, args, shape, data)
        # Working out an expectation or a derivative needs more room than the claim itself.
        self.check_size(10 * MAX_SYMBOLS, 2 * MAX_DEPTH)

    def check_size(self, symbols: int = MAX_SYMBOLS, depth: int = MAX_DEPTH) -> None:
        if self.length > symbols or self.depth > depth:
            raise TooLarge(
                f"This expression is too large. The limit is {MAX_SYMBOLS} symbols, with names and powers "
                f"written out, nested at most {MAX_DEPTH} deep. Split it into smaller claims."
            )

    @property
    def T(self) -> "Term":
        return Term(ops.TRANSPOSE, (self,), (self.shape[1], self.shape[0]))

    def inv(self) -> "Term":
        return Term(ops.INVERSE, (self,), require_square(self, "an inverse").shape)

    I = property(inv)

    def __add__(self, other: Any) -> "Term":
        left, right = conform(self, other)
        if left.shape != right.shape:
            has_identity = any(part.op is ops.IDENTITY and not part.data for part in left.parts + right.parts)
            hint = " sym.eye(size) is an identity matrix of any size." if has_identity else ""
            raise DataError(f"Cannot add or subtract: {describe(left)} but {describe(right)}.{hint}")
        return Term(ops.ADD, (*left._operands(ops.ADD), right), left.shape)

    def __sub__(self, other: Any) -> "Term":
        return self + -conform(self, other)[1]

    def __neg__(self) -> "Term":
        return Term(ops.NEGATIVE, (self,), self.shape)

    def __mul__(self, other: Any) -> "Term":
        right = as_term(other)
        if self.is_scalar or right.is_scalar:
            shape = right.shape if self.is_scalar else self.shape
        elif self.shape[1] == right.shape[0]:
            shape = (self.shape[0], right.shape[1])
        else:
            raise DataError(
                f"Cannot multiply: {describe(self)} and {describe(right)}. "
                "The first needs as many columns as the second has rows."
            )
        return Term(ops.MULTIPLY, (*self._operands(ops.MULTIPLY), right), shape)

    def __truediv__(self, other: Any) -> "Term":
        divisor = as_term(other)
        if not divisor.is_scalar:
            raise DataError(f"Cannot divide by a matrix: {describe(divisor)}. Multiply by its inverse.")
        return Term(ops.DIVIDE, (self, divisor), self.shape)

    def __pow__(self, other: Any) -> "Term":
        exponent = as_term(other)
        if not exponent.is_scalar:
            raise DataError(f"An exponent must be a scalar, but {describe(exponent)}.")
        return Term(ops.POWER, (self, exponent), require_square(self, "a power").shape)

    def __radd__(self, other: Any) -> "Term":
        return as_term(other) + self

    def __rsub__(self, other: Any) -> "Term":
        return as_term(other) - self

    def __rmul__(self, other: Any) -> "Term":
        return as_term(other) * self

    def __rtruediv__(self, other: Any) -> "Term":
        return as_term(other) / self

    def __rpow__(self, other: Any) -> "Term":
        return as_term(other) ** self

    __matmul__, __rmatmul__ = __mul__, __rmul__

    def _operands(self, op: ops.Operation) -> tuple["Term", ...]:
        return self.args if self.op is op else (self,)

    def __repr__(self) -> str:
        return text(self)

    def _repr_latex_(self) -> str:
        return rf"$\displaystyle {latex(self)}$"

    def _sympy_(self) -> Any:
        return to_sympy(self)


@singledispatch
def as_term(value: Any) -> Term:
    """A Term from a Term, a number or, by way of from_sympy.py, a sympy expression."""
    if isinstance(value, Term):
        return value
    with suppress(sympy.SympifyError):
        expr = sympy.sympify(value, strict=True)  # Strictly, so that a string is never run as code.
        if isinstance(expr, sympy.Expr):
            return as_term(expr)
    if name := variable_holding(value):
        raise DataError(f"{name} holds data here, not a symbol. The symbol that you meant is sym.{name}.")
    raise DataError(
        f"Expected symbols such as sym.X, a number or a sympy expression, not {type(value).__name__}. "
        "For a matrix of numbers, use sym.block(rows)."
    )


def variable_holding(value: Any) -> str | None:
    """The name of the student's variable with this value, if the model has a symbol of that name."""
    for frame, _ in traceback.walk_stack(None):
        for name in ("X", "y", "b", "beta", "e", "epsilon", "H", "M", "I", "J", "ones", "y_hat"):
            if name in frame.f_globals and frame.f_globals[name] is value:
                return name
    return None


def conform(left: Any, right: Any) -> tuple[Term, Term]:
    """Two Terms, with a plain 0 taking the shape of the other."""
    a, b = as_term(left), as_term(right)
    return (zeros(*b.shape) if is_plain_zero(a) else a), (zeros(*a.shape) if is_plain_zero(b) else b)


def is_plain_zero(term: Term) -> bool:
    return term.op is ops.NUMBER and term.data.is_zero


def describe(term: Term) -> str:
    extents = (f"({extent})" if extent.is_Add else str(extent) for extent in term.shape)
    rows, columns = (re.sub(r"\?\w+", "?", extent) for extent in extents)  # a size that is still open
    return f"{term} is a scalar" if term.is_scalar else f"{term} is {rows} × {columns}"


def require_square(term: Term, what: str) -> Term:
    if term.shape[0] != term.shape[1]:
        raise DataError(f"Only a square matrix has {what}, and {describe(term)}.")
    return term


def size(value: Any) -> Any:
    """A number of rows or columns. Sizes with the same name are the same size."""
    result = as_term(value)._sympy_()
    if not result.is_Matrix:
        names = {s: sympy.Symbol(str(s), integer=True, positive=True) for s in result.free_symbols}
        result = sympy.expand(result.xreplace(names))
    if result.is_Matrix or result.is_integer is False or result.is_positive is False or result.is_Float:
        raise DataError(f"A size must be a positive whole number or a symbol such as sym.n, not {value}.")
    return result


def eye(rows: Any) -> Term:
    """The identity matrix of a given size."""
    return Term(ops.IDENTITY, shape=(size(rows), size(rows)))


def zeros(rows: Any, columns: Any = 1) -> Term:
    """A matrix of zeros. A plain 0 will do wherever the shape is clear."""
    return Term(ops.ZERO, shape=(size(rows), size(columns)))


def ones_of(rows: Any) -> Term:
    """A column of ones of a given length."""
    return Term(ops.ONES, shape=(size(rows), sympy.S.One))


def block(rows: list[list[Any]]) -> Term:
    """A partitioned matrix from a list of rows of blocks, like np.block. A plain 0 fits any place."""
    grid = [[as_term(cell) for cell in row] for row in rows]
    if not grid or not grid[0] or any(len(row) != len(grid[0]) for row in grid):
        raise DataError("Give the blocks as a list of rows, with the same number of blocks in each.")

    def extent(cells: Any, axis: int) -> Any:
        solid = [cell for cell in cells if not is_plain_zero(cell)] or cells
        if len({cell.shape[axis] for cell in solid}) > 1:
            raise DataError(f"These blocks do not line up: {', '.join(map(describe, solid))}.")
        return solid[0].shape[axis]

    heights = tuple(extent(row, 0) for row in grid)
    widths = tuple(extent(column, 1) for column in zip(*grid, strict=True))
    cells = tuple(
        zeros(height, width) if is_plain_zero(cell) else cell
        for row, height in zip(grid, heights, strict=True)
        for cell, width in zip(row, widths, strict=True)
    )
    return Term(ops.BLOCK, cells, (sum(heights), sum(widths)), (heights, widths))
