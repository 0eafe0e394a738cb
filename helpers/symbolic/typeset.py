"""An expression as LaTeX and as plain text, in the order written."""

import re
from functools import singledispatch
from typing import Any

import sympy

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic.scalars import exact
from helpers.symbolic.spelling import latex_name
from helpers.symbolic.tree import Tree

# How tightly a piece of notation holds together. A looser piece inside a tighter one needs brackets.
SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)

HESSIAN = ops.Operation("Hessian", r"\frac{{\partial^2}}{{\partial {1}\,\partial {2}}}{0}", "∂²{0}/∂{1}∂{2}")
SHOWN_DENOMINATORS = set(range(1, 13)) - {5, 10}
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LOWERED = str.maketrans("ijk0123456789", "ᵢⱼₖ₀₁₂₃₄₅₆₇₈₉")


@singledispatch
def latex(term: Any) -> str:
    """The LaTeX of an expression, a verdict or a derivation."""
    if isinstance(term, sympy.Basic):
        return sympy.latex(term)
    if not isinstance(term, Tree):
        raise DataError(f"sym.latex takes an expression, a verdict or a proof, not {type(term).__name__}.")
    return Writer(tex=True).write(term)


def text(term: Tree) -> str:
    return Writer(tex=False).write(term)


class Writer:
    def __init__(self, tex: bool) -> None:
        self.tex = tex

    def fill(self, op: ops.Operation, *parts: str) -> str:
        if op is ops.GROUP and self.tex and not re.search(r"\\(frac|begin)", parts[0]):
            return f"({parts[0]})"
        return (op.latex if self.tex else op.text).format(*parts)

    def write(self, term: Tree, at_least: int = SUM) -> str:
        written, strength = self.piece(term)
        return written if strength >= at_least else self.fill(ops.GROUP, written)

    def summands(self, term: Tree) -> list[str]:
        """The terms of a sum, each after the first with its sign."""
        first, *rest = term.args if term.op is ops.ADD else (term,)
        signed = [self.write(arg, SIGNED) for arg in rest]
        return [self.write(first), *(f"- {s[1:]}" if s.startswith("-") else f"+ {s}" for s in signed)]

    def piece(self, term: Tree) -> tuple[str, int]:
        op, args = term.op, term.args
        match op:
            case ops.SYMBOL | ops.NAME | ops.INDEX:
                written = latex_name(term.data.name) if self.tex else term.data.name
                return written, POWER if re.search("[²³*^]", term.data.name) else ATOM
            case ops.ASSUME:
                return self.piece(args[0])
            case ops.NUMBER:
                return self.number(term.data)
            case ops.IDENTITY:
                rows = sympy.latex(term.shape[0]).join("{}") if self.tex else str(term.shape[0])
                rows = f"({rows})" if term.shape[0].is_Add and not self.tex else rows
                return "I" if term.data or str(term.shape[0]) == "n" else f"I_{rows}", ATOM
            case ops.ZERO:
                return "0", ATOM
            case ops.ONES | ops.GROUP | ops.GAP | ops.NORM:
                return self.fill(op, *map(self.write, args[-1:])), ATOM
            case ops.SUM:
                return self.fill(op, self.write(args[0], PRODUCT), self.index(term.data.data.name)), PRODUCT
            case ops.LAW:
                return self.fill(op, latex_name(term.data) if self.tex else term.data, self.call(*args)), ATOM
            case ops.ADD:
                return " ".join(self.summands(term)), SUM
            case ops.NEGATIVE:
                return "-" + self.write(args[0], PRODUCT), SIGNED
            case ops.MULTIPLY:
                return self.product(args)
            case ops.DIVIDE if args[0].op is ops.NEGATIVE:
                return self.piece(Tree(ops.NEGATIVE, (Tree(op, (args[0].args[0], args[1])),)))
            case ops.DIVIDE if self.tex:
                return self.fill(op, *map(self.write, args)), POWER
            case ops.DIVIDE:
                return self.fill(op, self.write(args[0], PRODUCT), self.write(args[1], POWER)), PRODUCT
            case ops.TRANSPOSE | ops.INVERSE:
                return self.fill(op, self.write(args[0], ATOM)), POWER
            case ops.POWER:
                return self.power(*args), POWER
            case ops.KRON:
                return self.fill(op, *(self.write(arg, PRODUCT) for arg in args)), SUM
            case ops.BLOCK:
                return self.grid(term.rows_of([self.write(arg) for arg in args])), ATOM
            case ops.TOTAL:
                entries = [self.write(row_i(arg), ATOM) for arg in args[1:]]
                if args[1:2] == args[2:]:
                    entries = [entries[0] + ("^2" if self.tex else "²")]
                return self.fill(op, (" " if self.tex else "").join(entries)), PRODUCT
            case ops.ENTRY:
                return self.fill(op, self.write(args[-1], ATOM), self.index(term.data)), ATOM
            case ops.GRADIENT:
                return self.gradient(*args), PRODUCT
            case ops.FUNCTION if term.data is sympy.Abs:
                return (r"\left|{}\right|" if self.tex else "|{}|").format(self.write(args[0])), ATOM
            case ops.FUNCTION if term.data is sympy.Pow:
                return self.power(*args), POWER
            case ops.FUNCTION:
                return self.fill(op, term.data.__name__, self.call(*args)), POWER
        return self.fill(op, self.call(*args)), POWER

    def call(self, *args: Tree) -> str:
        return self.fill(ops.GROUP, ", ".join(map(self.write, args)))

    def index(self, indices: str) -> str:
        return indices.replace(":", r"\cdot ") if self.tex else indices.replace(":", "·").translate(LOWERED)

    def gradient(self, f: Tree, x: Tree) -> str:
        across = self.write(x if x.is_scalar else Tree(ops.TRANSPOSE, (x,)))
        if f.op is ops.GRADIENT:
            return self.fill(HESSIAN, self.call(f.args[0]), self.write(f.args[1]), across)
        return self.fill(ops.GRADIENT, self.call(f), self.write(x) if f.is_scalar else across)

    def number(self, value: Any) -> tuple[str, int]:
        # A float typed as 1 / 3 is shown as a fraction, and one typed as 0.2 is not.
        if value.is_Float and exact(value).is_Rational and exact(value).q in SHOWN_DENOMINATORS:
            value = exact(value)
        written = repr(float(value)) if value.is_Float else sympy.latex(value) if self.tex else str(value)
        fraction = value.is_Rational and value.q > 1
        return written.replace("- ", "-"), SIGNED if value < 0 else PRODUCT if fraction else ATOM

    def product(self, factors: tuple[Tree, ...]) -> tuple[str, int]:
        open_ended = factors[0].op in (ops.TOTAL, ops.SUM, ops.GRADIENT)
        written = self.write(factors[0], PRODUCT if open_ended else SIGNED)
        if open_ended or (factors[0].op is ops.DIVIDE and not self.tex):
            written = self.fill(ops.GROUP, written)
        for factor in factors[1:]:
            is_last_sum = factor.op in (ops.TOTAL, ops.SUM) and factor is factors[-1]
            part = self.write(factor, PRODUCT if is_last_sum else POWER)
            if re.match(r"[0-9]|\\frac\{[0-9]", part):
                written += r" \cdot " if self.tex else "·"
            elif self.tex or re.match(r"[A-Za-z]{2}|E\(", part) or re.search(r"_\w+$", written):
                written += " "
            written += part
        return written, SIGNED if written.startswith("-") else PRODUCT

    def power(self, base: Tree, exponent: Tree) -> str:
        if base.is_scalar and exponent.op is ops.NUMBER and exact(exponent.data) == sympy.S.Half:
            return self.fill(ops.ROOT, self.write(base))
        below = self.write(base, ATOM)
        if self.tex:
            return f"{below}^{{{text(exponent) if exponent.op is ops.NUMBER else self.write(exponent)}}}"
        if re.fullmatch(r"-?\d+", text(exponent)):
            return below + text(exponent).translate(RAISED)
        return f"{below}^{self.write(exponent, ATOM)}"

    def grid(self, rows: list[list[str]]) -> str:
        if self.tex:
            body = r" \\[2pt] ".join(" & ".join(row) for row in rows)
            return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
        return "[" + "; ".join(", ".join(row) for row in rows) + "]"


def row_i(vector: Tree) -> Tree:
    """Row i of a vector, for show only: x - x̄1 is written xᵢ - x̄."""
    if vector.op in (ops.ADD, ops.NEGATIVE):
        return Tree(vector.op, tuple(map(row_i, vector.args)))
    others = [arg for arg in vector.args if arg.op is not ops.ONES]
    if vector.op is ops.MULTIPLY and len(others) == 1 and others[0].is_scalar:
        return others[0]
    return Tree(ops.ENTRY, (vector,), data="i")
