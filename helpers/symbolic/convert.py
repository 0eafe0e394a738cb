"""Between Terms and sympy expressions, so that the two can be mixed freely."""

import operator
from functools import reduce
from typing import Any

import sympy
from sympy.core.symbol import Str
from sympy.matrices.expressions.matexpr import MatrixElement

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic.operations import product, sum_of
from helpers.symbolic.terms import Term, Undecided, as_term, block, eye, ones_of, size, zeros


class Label(Str):
    """The name of a sympy MatrixSymbol that stands in for a Term which sympy cannot express."""

    term: Term

    def _hashable_content(self) -> tuple[str, int]:
        return (self.name, hash(self.term))


FROM_SYMPY: dict[Any, Any] = {
    sympy.KroneckerProduct: lambda *factors: reduce(ops.kron, factors),
    sympy.Add: sum_of,
    sympy.Mul: product,
    sympy.Inverse: lambda A, _: A.inv(),
    sympy.Pow: operator.pow,
    sympy.MatPow: operator.pow,
    sympy.Transpose: lambda A: A.T,
    sympy.Adjoint: lambda A: A.T,
    sympy.Trace: ops.trace,
    sympy.Determinant: ops.det,
    sympy.Identity: eye,
    sympy.ZeroMatrix: zeros,
    sympy.OneMatrix: lambda rows, columns: ones_of(rows) @ ones_of(columns).T,
}


def from_sympy(value: Any) -> Term:
    try:
        # Strictly, so that a string is never run as code.
        expr = sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        expr = None
    if not isinstance(expr, sympy.Expr):
        raise DataError(
            f"Expected symbols such as sym.X, a number or a sympy expression, not {type(value).__name__}. "
            "For a matrix of numbers, use sym.block(rows)."
        )
    if isinstance(expr, sympy.MatrixSymbol):
        if isinstance(expr.args[0], Label):
            return expr.args[0].term
        return Term("symbol", shape=(size(expr.rows), size(expr.cols)), data=sympy.Symbol(expr.name))
    if expr.is_Symbol and expr.is_commutative:
        return Term("symbol", data=expr)
    if expr.is_Atom and expr.is_number:
        if not expr.is_real:
            raise DataError(f"Only finite real numbers can be used, not {expr}.")
        return Term("number", data=expr)
    if isinstance(expr, sympy.MatrixBase | sympy.BlockMatrix):
        return block(getattr(expr, "blocks", expr).tolist())
    if isinstance(expr, MatrixElement):
        A = as_term(expr.parent)
        return A if A.is_scalar else unit(expr.i, A.shape[0]).T @ A @ unit(expr.j, A.shape[1])
    for kind, build in FROM_SYMPY.items():
        if isinstance(expr, kind):
            return build(*map(as_term, expr.args))
    if isinstance(expr, sympy.Function) and all(isinstance(arg, sympy.Expr) for arg in expr.args):
        return ops.apply(expr.func, *expr.args)
    raise Undecided(f"There are no rules for {type(expr).__name__}, in {expr}.")


def unit(index: Any, length: Any) -> Term:
    if not (index.is_Integer and length.is_Integer):
        raise Undecided("A single entry can be taken only from a matrix whose size is a number.")
    return ops.vstack(*(int(row == index % length) for row in range(length)))


def to_sympy(term: Term) -> Any:
    if term.op == "name":
        return to_sympy(term.args[0])
    if term.op in ("symbol", "number"):
        return term.data if term.is_scalar else sympy.MatrixSymbol(term.data.name, *term.shape)
    if term.op == "identity":
        return sympy.Identity(term.shape[0])
    if term.op in TO_SYMPY:
        args = [to_sympy(arg) for arg in term.args]
        # sympy tells a scalar from a 1 × 1 matrix, so mixtures of the two are left to a Label.
        if all(arg.is_Matrix != part.is_scalar for arg, part in zip(args, term.args, strict=True)):
            try:
                return TO_SYMPY[term.op](*args)
            except (AttributeError, TypeError, sympy.ShapeError):
                pass
    label = Label(repr(term))
    label.term = term
    return sympy.MatrixSymbol(label, *term.shape)


TO_SYMPY: dict[str, Any] = {
    "add": sum_of,
    "multiply": product,
    "negative": operator.neg,
    "divide": operator.truediv,
    "power": operator.pow,
    "inverse": lambda A: A**-1,
    "transpose": lambda A: A.T,
    "trace": sympy.Trace,
}
