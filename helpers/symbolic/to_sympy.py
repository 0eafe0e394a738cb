"""A Term as a sympy expression, so that sympy's own functions can take one."""

from __future__ import annotations

import operator
from functools import reduce
from typing import TYPE_CHECKING, Any

import sympy
from sympy.core.symbol import Str

if TYPE_CHECKING:
    from helpers.symbolic.terms import Term

TO_SYMPY: dict[str, Any] = {
    "add": lambda *terms: reduce(operator.add, terms),
    "multiply": lambda *factors: reduce(operator.mul, factors),
    "negative": operator.neg,
    "divide": operator.truediv,
    "power": operator.pow,
    "inverse": lambda A: A**-1,
    "transpose": lambda A: A.T,
    "trace": sympy.Trace,
}


class Label(Str):
    """The name of a sympy MatrixSymbol that stands in for a Term which sympy cannot express."""

    term: Term

    def _hashable_content(self) -> tuple[str, int]:
        return (self.name, hash(self.term))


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
