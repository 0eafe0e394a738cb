"""The names that a proof knows, and the sizes that I, 0 and 1 take from where they stand."""

import re
from dataclasses import replace
from functools import cache
from itertools import count
from typing import Any

import sympy

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic import symbols as model
from helpers.symbolic.functions import vstack
from helpers.symbolic.spelling import name_key
from helpers.symbolic.terms import Term, as_term, describe, eye, ones_of, size, zeros

ALIASES = {"eps": "epsilon", "betahat": "b", "s2": "s^2", "ehat": "e"}
MODEL = cache(model.model_symbols)


class Scope:
    def __init__(self) -> None:
        self.own: dict[str, Term] = {}
        self.known = self.with_model()
        self.numbers = count()

    def with_model(self) -> dict[str, Term]:
        changes = tuple((name, term) for name, term in self.own.items() if name in model.REPLACEABLE)
        names = {name_key(name): term for name, term in MODEL(changes).items()} | self.own
        names = {alias: names[name] for alias, name in ALIASES.items() if name in names} | names
        return {"sigma2": names["sigma"] ** 2} | names

    def declare(self, name: str, term: Term) -> Term:
        if re.fullmatch("I(_.*)?|ones", name_key(name)):
            raise DataError(f"{name} has a meaning already, and cannot be declared.")
        self.own[name_key(name)] = term
        self.known = self.with_model()
        return term

    def knows(self, key: str) -> bool:
        return self.find(key) is not None

    def find(self, key: str) -> Term | None:
        if key in self.known:
            return self.known[key]
        if key in ("I", "ones", "1"):
            return self.open_size(ops.IDENTITY if key == "I" else ops.ONES)
        if found := re.fullmatch(r"(I|ones|1|0)_?([1-9]\d{0,2}|(?<=_)[A-Za-z]\d?)", key):
            written = int(found[2]) if found[2].isdigit() else sympy.Symbol(found[2])
            rows = self.known.get(found[2]) or as_term(written)
            return {"I": eye, "0": zeros}.get(found[1], ones_of)(rows) if rows.is_scalar else None
        if found := re.fullmatch(r"(.+)_([ijk]{1,2})", key):
            return self.subscripted(found[1], found[2])
        return None

    def subscripted(self, stem: str, indices: str) -> Term | None:
        """eᵢ is an entry of e. hᵢⱼ and hᵢ are entries of H, and xᵢ is row i of X, as a column."""
        for A in filter(None, (self.known.get(stem), self.known.get(stem[0].upper() + stem[1:]))):
            rows, columns = A.shape
            if rows != 1 and (columns != 1 or len(indices) == 1):
                shown = A if name_key(str(A)) == stem else Term(ops.SYMBOL, data=sympy.Symbol(str(A).lower()))
                meaning = entry(A, list(indices * 2)[:2] if rows == columns else list(indices))
                meaning = meaning.args[0].T if meaning.shape[1] != 1 else meaning.args[0]
                return Term(ops.ENTRY, (meaning, shown), meaning.shape, indices)
        return None

    def open_size(self, op: ops.Operation) -> Term:
        """An I, a 0 or a column of ones, whose size is still to be found."""
        rows, columns = (size(sympy.Symbol(f"?{op.name}{next(self.numbers)}")) for _ in range(2))
        shape = {ops.IDENTITY: (rows, rows), ops.ONES: (rows, sympy.S.One), ops.ZERO: (rows, columns)}[op]
        return Term(op, shape=shape, data="I" if op is ops.IDENTITY else None)


def entry(A: Term, indices: list[str]) -> Term:
    """A[i, j], A[i] or A[:, j]. Numbers count from 1."""

    def picker(index: str, length: Any) -> Term:
        if index.isdigit() and not 1 <= int(index) <= (length if length.is_Integer else 30):
            raise DataError(f"There is no entry {index}: {describe(A)}, and entries count from 1.")
        if index.isdigit() and length.is_Integer and length <= 30:
            return vstack(*(int(row + 1 == int(index)) for row in range(length)))
        return Term(ops.INDEX, (), (length, sympy.S.One), sympy.Symbol(index))

    rows, columns = A.shape
    down, across = [*indices, ":"][:2] if rows != 1 or len(indices) == 2 else (":", indices[0])
    meaning = A if down == ":" else picker(down, rows).T @ A
    meaning = meaning if across == ":" else meaning @ picker(across, columns)
    label = indices[0] if len(indices) == 1 and meaning.is_scalar else down + across
    return Term(ops.ENTRY, (meaning, A), meaning.shape, label)


def open_sizes(*terms: Term) -> list[Any]:
    sizes = {s for term in terms for part in term.parts for extent in part.shape for s in extent.free_symbols}
    return sorted((s for s in sizes if s.name.startswith("?")), key=lambda s: s.name, reverse=True)


def resized(term: Term, sizes: dict[Any, Any]) -> Term:
    if not any(extent.has(*sizes) for part in term.parts for extent in part.shape):
        return term
    data = term.data
    if term.op is ops.BLOCK:
        data = tuple(tuple(extent.xreplace(sizes) for extent in side) for side in data)
    shape = tuple(sympy.expand(extent.xreplace(sizes)) for extent in term.shape)
    data = resized(data, sizes) if isinstance(data, Term) else data
    return replace(term, args=tuple(resized(arg, sizes) for arg in term.args), shape=shape, data=data)


def matched(terms: list[Term], one: Any, other: Any) -> list[Term]:
    """The terms, with an open size chosen so as to make two extents equal, if that can be done."""
    for unknown in sorted((one - other).free_symbols, key=lambda s: s.name, reverse=True):
        if unknown.name.startswith("?") and (slope := (one - other).diff(unknown)) != 0:
            value = sympy.cancel(unknown - (one - other) / slope)
            if value.is_integer and value.is_positive is not False and not value.has(unknown):
                return [resized(term, {unknown: value}) for term in terms]
    return terms


def alike(a: Term, b: Term) -> list[Term]:
    """Two terms with open sizes chosen to give them one shape. Beside a column, 1 is a column of ones."""
    terms = [a, b]
    for at, other in enumerate((b, a)):
        if terms[at] == as_term(1) and other.shape[1] == 1 != other.shape[0] and not open_sizes(other):
            terms[at] = ones_of(other.shape[0])
    for axis in (0, 1):
        terms = matched(terms, *(term.shape[axis] for term in terms))
    return terms
