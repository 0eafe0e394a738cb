"""A syntax tree of the notation, turned into the same terms that Python builds. Nothing is run as code."""

import re
from collections.abc import Sequence
from functools import reduce
from typing import Any

import sympy
from lark import Token, Tree

from helpers.errors import DataError
from helpers.symbolic import functions
from helpers.symbolic import operations as ops
from helpers.symbolic.scanner import SUM, Misread
from helpers.symbolic.scope import Scope, alike, entry, matched, open_sizes
from helpers.symbolic.spelling import name_key
from helpers.symbolic.symbols import dimension, total
from helpers.symbolic.terms import Term, as_term, block, ones_of

SYNONYMS = {"tr": "trace", "ln": "log", "√": "sqrt", "grad": "gradient", "abs": "absolute"}
SYNONYMS |= {"var": "Var", "cov": "Cov", "e": "E"}
Factor = tuple[Token | None, Term, int]  # the *, / or Σ before it, the factor, and its place


def place_of(node: Any) -> int:
    return (node.start_pos or 0) if isinstance(node, Token) else place_of(node.children[0])


def rule_of(node: Any) -> str:
    return node.type if isinstance(node, Token) else node.data


def bare(term: Term) -> Term:
    """Without brackets that the typesetter puts back wherever they are needed."""
    return term.args[0] if term.op is ops.GROUP else term


def square(A: Term) -> Term:
    return matched([A], *A.shape)[0]


class Builder:
    """Each rule of notation.lark is built by the method that has its name."""

    def __init__(self, scope: Scope) -> None:
        self.scope, self.place = scope, 0

    def __call__(self, node: Any) -> Term:
        try:
            if isinstance(node, Token):
                self.place = place_of(node)
                return self.number(node) if node.type == "NUMBER" else self.name(node)
            return getattr(self, node.data)(*node.children)
        except Misread:
            raise
        except DataError as error:
            raise Misread(str(error), self.place) from None

    def name(self, token: Token) -> Term:
        return self.scope.find(name_key(token)) or self.scope.declare(token, dimension(str(token)))

    def number(self, token: str) -> Term:
        if token == "0":
            return self.scope.open_size(ops.ZERO)
        return as_term(float(token) if "." in token else int(token))

    def sum(self, *children: Any) -> Term:
        result, sign = None, None
        for child in children:
            if rule_of(child) == "SIGN":
                sign = child
                continue
            term = self(child)
            if result is not None and sign is not None:
                self.place = place_of(sign)
                result, term = alike(result, term)
            term = -term if sign not in (None, "+") else term
            result = term if result is None else result + term
        return as_term(result)

    def kron(self, *children: Any) -> Term:
        return reduce(functions.kron, (bare(self(child)) for child in children))

    def product(self, *children: Any) -> Term:
        factors: list[Factor] = []
        sums: list[tuple[Any, int]] = []
        operator = None
        for child in self.with_sums_raised(children):
            if rule_of(child) in ("TIMES", "DIVIDE"):
                operator = child
            elif rule_of(child) == "SUM":
                sums.append((child, len(factors)))
            else:
                factors.append((operator, self(child), place_of(child)))
                operator = None
        for at, (operator, term, place) in enumerate(factors):
            # Among other factors, a 1 that is no part of a fraction is the column of ones.
            beside = [each[0] for each in factors[at : at + 2]]
            if term == as_term(1) and "/" not in beside and any(f[1].op is not ops.NUMBER for f in factors):
                factors[at] = operator, self.scope.open_size(ops.ONES), place
        for token, start in reversed(sums):
            factors[start:] = self.summed(token, factors[start:])
        return self.multiplied(factors)

    def with_sums_raised(self, children: Sequence[Any]) -> list[Any]:
        """In sum(x_i)^2 the brackets belong to the sum. In sum(x_i - x̄)^2 the square needs them."""
        nodes = list(children[:1])
        for node in children[1:]:
            base, *power = node.children if rule_of(node) == "raised" else [node]
            if rule_of(nodes[-1]) == "SUM" and power and rule_of(base) == "brackets":
                base = Tree("built", [base, inside := self(base)])
                if bare(inside).op not in (ops.ADD, ops.DIVIDE) or not inside.is_scalar:
                    base = Tree("product", [nodes.pop(), base])
                node = Tree("raised", [base, *power])
            nodes.append(node)
        return nodes

    def built(self, _: Any, term: Term) -> Term:
        """A part that has been built already, so that nested sums do not build it again and again."""
        return term

    def summed(self, token: Token, factors: list[Factor]) -> list[Factor]:
        """A Σ takes the factors after it, as far as the last that holds its index."""
        self.place = place_of(token)
        (operator, first, place), named = factors[0], "".join(SUM.findall(token)[0])
        free = [[s for s in f.symbols if s.op is ops.INDEX and s.data.name.isalpha()] for _, f, _ in factors]
        name = name_key(named).strip("_") or min((s.data.name for each in free for s in each), default="")
        indices = {s for each in free for s in each if s.data.name == name}
        if not indices and not named and first.shape[0] != 1:
            return [(operator, total(bare(first)), place), *factors[1:]]
        if len(indices) != 1:
            raise DataError("A sum needs one index, i, j or k, that runs over one size: sum(e[i]^2).")
        end = 1 + max(at for at, each in enumerate(free) if indices.intersection(each))
        body = bare(self.multiplied([(None, first, place), *factors[1:end]]))
        return [(operator, Term(ops.SUM, (body,), body.shape, indices.pop()), place), *factors[end:]]

    def multiplied(self, factors: list[Factor]) -> Term:
        """As on paper, a divisor is the shortest run of factors that makes a scalar: x'y/x'x."""
        result, rest = factors[0][1], factors[1:]
        while rest:
            operator, factor, self.place = rest.pop(0)
            is_row = factor.shape[0] == 1 != result.shape[1] and not open_sizes(result)
            while (operator == "/" or is_row) and not factor.is_scalar and rest and rest[0][0] != "/":
                factor = self.times(factor, rest.pop(0)[1])
            result = bare(result) / bare(factor) if operator == "/" else self.times(result, factor)
        return result

    def times(self, a: Term, b: Term) -> Term:
        if not (a.is_scalar or b.is_scalar):
            a, b = matched([a, b], a.shape[1], b.shape[0])
        a, b = (bare(f) if bare(f).op is ops.ADD else f for f in (a, b))
        try:
            return a * b
        except DataError as error:
            last = a.args[-1] if a.op is ops.MULTIPLY else a
            turned = {last.op, b.op} & {ops.TRANSPOSE, ops.INVERSE} and b.shape[1] == last.shape[0]
            advice = " A transpose or an inverse reverses the order of a product." * bool(turned)
            raise DataError(f"{error}{advice}") from None

    def transpose(self, base: Any, _: Token) -> Term:
        term = bare(self(base))
        return (self.scope.open_size(ops.ONES) if term == as_term(1) else term).T

    def inverse_transpose(self, base: Any, _: Token) -> Term:
        return square(bare(self(base))).inv().T

    def entry(self, base: Any, index: Token) -> Term:
        A, self.place = bare(self(base)), place_of(index)
        return entry(A, re.findall(r"[ijk:]|\d+", index))

    def raised(self, base: Any, caret: Token, *exponent: Any) -> Term:
        A, k = square(bare(self(base))), bare(self(exponent[-1]))
        k = as_term(0) if k.op is ops.ZERO else -k if exponent[1:] and exponent[0] != "+" else k
        if k.op is ops.NEGATIVE and k.args[0].op is ops.NUMBER:
            k = as_term(-k.args[0].data)
        self.place = place_of(caret)
        return A.inv() if k == as_term(-1) else A**k

    def call(self, name: Token, argument: Any) -> Term:
        """The scanner admits only the names of functions.py, and their synonyms."""
        arguments, self.place = self.arguments(argument), place_of(name)
        word = name.lstrip("\\").lower()
        word = SYNONYMS.get(word, word)
        wanted = 2 if word in ("Cov", "kron", "gradient", "hessian") else 1
        if len(arguments) != wanted:
            raise DataError(f"{name} takes {'two arguments' if wanted == 2 else 'one argument'}.")
        if word in ("Var", "Cov", "norm"):
            arguments = [matched([u], u.shape[1], sympy.S.One)[0] for u in arguments]
        if word in ("trace", "det", "inv"):
            arguments = list(map(square, arguments))
        return getattr(functions, word)(*arguments)

    def arguments(self, node: Any) -> list[Term]:
        rows = node.children[1:] if rule_of(node) == "brackets" else []
        return list(map(self, rows[0].children)) if len(rows) == 1 else [self(node)]

    def fraction(self, above: Any, below: Any) -> Term:
        return self(above) / self(below)

    def bars(self, inside: Any, bar: Token) -> Term:
        term = self(inside)
        if term.is_scalar:
            return functions.absolute(term)
        return functions.det(term) if bar == "|" and term.shape[1] != 1 else functions.norm(term)

    def slope(self, f: Any, x: Any) -> Term:
        return functions.gradient(bare(self(f)), bare(self(x)))

    def slope_of(self, x: Any, f: Any) -> Term:
        return self.slope(f, x)

    def brackets(self, opening: Token, *rows: Any) -> Term:
        grid = [[self(cell) for cell in row.children] for row in rows]
        self.place = place_of(opening)
        if len(grid) == len(grid[0]) == 1:
            return grid[0][0] if opening == "{" else functions.group(bare(grid[0][0]))
        if any(len(row) != len(grid[0]) for row in grid):
            raise DataError("Each row of a partitioned matrix needs the same number of blocks.")
        for row in grid:
            tall = [cell.shape[0] for cell in row if cell.shape[0] != 1 and not open_sizes(cell)]
            row[:] = [ones_of(tall[0]) if tall and cell == as_term(1) else cell for cell in row]
        cells, width = [cell for row in grid for cell in row], len(grid[0])
        for at in range(len(cells)):
            cells = matched(cells, cells[at].shape[0], cells[at - at % width].shape[0])
            cells = matched(cells, cells[at].shape[1], cells[at % width].shape[1])
        return block([cells[start : start + width] for start in range(0, len(cells), width)])
