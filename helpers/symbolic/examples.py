"""Small exact matrices that satisfy a claim's hypotheses, on which its two sides can be compared."""

from collections.abc import Iterator
from itertools import chain, combinations, product
from random import Random
from typing import Any

import sympy
from sympy import Matrix

from helpers.symbolic import operations as ops
from helpers.symbolic.claim import Claim
from helpers.symbolic.evaluate import (
    MAX_ROWS,
    Allowance,
    Evaluator,
    Singular,
    Undefined,
    is_positive,
    is_zero,
)
from helpers.symbolic.repairs import SCALARS, Condition, Repairs, fits, random_matrix
from helpers.symbolic.terms import Term
from helpers.symbolic.verdict import Counterexample

STEPS = 20_000  # of arithmetic, for one series of examples
FEWEST_EXAMPLES = 4


class Examples:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.random, self.saw_singular = claim, Random(0), False
        self.extents = {extent for part in claim.parts for extent in part.shape}
        symbols = [part for part in claim.parts if part.op in (ops.SYMBOL, ops.INDEX)]
        sizes = {size for extent in self.extents for size in extent.free_symbols}
        sizes |= {symbol.data for symbol in symbols if symbol.data.is_integer and symbol.data.is_positive}
        self.size_symbols = sorted(sizes, key=str)
        self.symbols = [symbol for symbol in symbols if symbol.data not in sizes]
        self.rooted = {symbol for part in claim.parts if part.op is ops.ROOT for symbol in part.symbols}
        conditions = [(left + -1 * right, "=") for left, right in claim.equations]
        conditions += [(term, ">" if strict else "≥") for term, strict in claim.bounds]
        self.conditions = sorted(conditions, key=lambda each: (len(each[0].symbols), each[1] == "="))

    @property
    def is_arithmetic(self) -> bool:
        """Whether the claim is about fractions alone, so that one evaluation settles it."""
        numbers = [part.data for part in self.claim.parts if part.op is ops.NUMBER]
        inexact = any(part.op in (ops.FUNCTION, ops.ROOT) for part in self.claim.parts) or self.claim.rounded
        return not (inexact or self.symbols or self.size_symbols) and all(x.is_Rational for x in numbers)

    def inverses_can_exist(self) -> bool:
        if not self.claim.inverses or next(self.draws(30), None):
            return True
        # Where nothing could be evaluated, the ranks are all there is to go on.
        return not self.saw_singular and any(map(self.feasible, self.sizes()))

    def sizes(self, small: bool = False) -> list[dict[Any, Any]]:
        """Sizes to try, smallest first. They all differ unless `small`."""
        count, draws = len(self.size_symbols), set()
        for top, _ in product(range(2, 7), range(min(2 * count**3 + 2, 40))):
            alike = self.random.choices(range(1, top + 1), k=count)
            draws.add(tuple(alike if small else self.random.sample(range(2, top + count), count)))
        ordered = sorted(draws, key=lambda draw: (sum(draw), draw))
        return [dict(zip(self.size_symbols, map(sympy.Integer, draw), strict=True)) for draw in ordered]

    def feasible(self, sizes: dict[Any, Any]) -> bool:
        """Whether the ranks allow every inverse, and every numbered entry exists."""
        extent = {size: int(size.xreplace(sizes)) for size in self.extents}
        rank: dict[Term, int] = {}
        for part in self.claim.parts:
            bound = min(extent[size] for size in part.shape)
            if part.op in (ops.ADD, ops.TRANSPOSE):
                bound = min(bound, sum(rank[arg] for arg in part.args))
            elif part.op is ops.MULTIPLY and not part.is_scalar:
                bound = min(bound, *(rank[arg] for arg in part.args if not arg.is_scalar))
            is_singular = part.op is ops.INVERSE and rank[part.args[0]] < bound
            if is_singular or (part.op is ops.INDEX and row_number(part) > extent[part.shape[0]]):
                return False
            rank[part] = bound
        return min(extent.values()) > 0

    def draws(self, attempts: int, small: bool = False) -> Iterator[Evaluator]:
        """Random values at which every inverse exists, and the hypotheses on sizes alone hold."""
        allowance = Allowance(STEPS)
        on_sizes = [each for each in self.conditions if each[0].symbols.isdisjoint(self.symbols)]
        empty = (Evaluator(sizes, {}, allowance) for sizes in self.sizes(small) if self.feasible(sizes))
        choices = (at for at in empty if max(map(max, map(at.shape, self.claim.parts))) <= MAX_ROWS)
        tried: list[Evaluator] = []
        for attempt in range(attempts):
            if attempt % 2 == 0:
                tried += filter(None, [next((at for at in choices if self.holds(at, on_sizes, ())), None)])
            if not tried or allowance.steps < 0:
                return
            at, spread = tried[attempt // 2 % len(tried)], 2 if small else 3 + attempt // 4
            values = {
                symbol: self.draw(symbol, *at.shape(symbol), spread, attempt) for symbol in self.symbols
            }
            if None not in values.values() and self.holds(at := at.changed(values), []):
                yield at

    def draw(self, symbol: Term, rows: int, columns: int, spread: int, attempt: int) -> Matrix | None:
        if symbol.op is ops.INDEX:
            return sympy.eye(rows)[:, (row_number(symbol) or self.random.randint(1, rows)) - 1]
        if symbol.is_scalar:
            allowed = [value for value in SCALARS if fits(value, symbol)][: 4 * spread - 4]
            return Matrix([self.random.choice(allowed)]) if allowed else None
        A, has_root = random_matrix(self.random, rows, columns, spread), symbol in self.rooted
        if rows != columns or not (has_root or symbol in self.claim.symmetric):
            return A
        # Positive definite, which a variance has to be, and on every other attempt indefinite.
        A = A * A.T + sympy.eye(rows) if attempt % 2 == 0 or has_root else A + A.T + sympy.eye(rows)
        if symbol in self.claim.diagonal or (has_root and attempt % 3 == 2):
            A = sympy.diag(*A.diagonal())
        return A * A if has_root else A

    def holds(self, at: Evaluator, conditions: list[Condition], inverses: Any = None) -> bool:
        try:
            return all(is_true(at(term), relation) for term, relation in conditions) and all(
                at(inverse) is not None for inverse in (self.claim.inverses if inverses is None else inverses)
            )
        except Undefined as reason:
            self.saw_singular |= isinstance(reason, Singular)
            return False

    def satisfying(self, attempts: int, small: bool = False) -> Iterator[Evaluator]:
        """Values that also satisfy every hypothesis, found by mending one at a time."""
        repairs = Repairs(self.claim, self.symbols, self.random)
        for drawn in self.draws(attempts, small):
            at: Evaluator | None = drawn
            for count in range(1, len(self.conditions) + 1):
                so_far = self.conditions[:count]
                if at is not None and not self.holds(at, so_far):
                    at = next((new for new in repairs(at, so_far) if self.holds(new, so_far)), None)
            if at is not None:
                yield at

    def extremes(self) -> Iterator[Evaluator]:
        """Examples with one matrix, or all the vectors, made 0, large or small: where inequalities fail."""
        matrices = [symbol for symbol in self.symbols if symbol.op is ops.SYMBOL and not symbol.is_scalar]
        groups = [[symbol] for symbol in matrices] + [[u for u in matrices if u.shape[1] == 1]]
        plain = [A for A in matrices if A not in self.claim.symmetric]
        for at in self.satisfying(6):
            scalings = product((0, 20, -20, sympy.Rational(1, 20)), groups)
            changes = [{A: at.values[A] * scale for A in group} for scale, group in scalings]
            # Claims about a rank fail on matrices with many zeros.
            changes += [{A: self.thinned(at.values[A]) for A in plain} for _ in range(8)]
            yield from (new for new in map(at.changed, changes) if self.holds(new, self.conditions))

    def thinned(self, A: Matrix) -> Matrix:
        return Matrix(*A.shape, [entry * self.random.randint(0, 1) for entry in A])

    def outcomes(self) -> Iterator[tuple[Evaluator, bool]]:
        """Examples of growing size, then the edge cases, each with whether the claim holds there."""
        series = chain(self.satisfying(12), self.satisfying(16, small=True))
        if self.claim.relation != "=" or any(part.op is ops.RANK for part in self.claim.parts):
            series = chain(series, self.extremes())
        return ((at, holds) for at in series if (holds := self.compare(at)) is not None)

    def are_varied(self, agreed: list[Evaluator]) -> bool:
        """Agreement says little unless each symbol, size and difference such as n - p has had two values."""
        tied = [term.symbols for term, relation in self.conditions if relation == "="]
        are_free = not any(symbols.isdisjoint(self.symbols) for symbols in tied)  # unlike under n = p
        differences = [a - b for a, b in combinations(self.size_symbols, 2) if are_free]
        sizes = [{size.xreplace(at.sizes) for at in agreed} for size in self.size_symbols + differences]
        values = [{tuple(at(s).values()) for at in agreed} for s in self.symbols if s.op is ops.SYMBOL]
        return len(agreed) >= FEWEST_EXAMPLES and all(len(each) > 1 for each in sizes + values)

    def compare(self, at: Evaluator) -> bool | None:
        """Whether the claim holds at these values, or None if its sides are not both real and defined."""
        claim = self.claim
        try:
            left, right, *_ = map(at, (claim.left, claim.right, *(value for _, value in claim.definitions)))
            if not at.is_real or left.shape != right.shape:
                return False if at.is_real else None
            if claim.rounded:  # A difference that rounding could explain refutes nothing.
                scale = max(abs(entry) for value in at.known.values() for entry in value)
                right = left if all(abs(entry) <= 1e-12 * scale for entry in left - right) else right
            return is_true(left - right, claim.relation)
        except Undefined:
            return None

    def counterexample(self, at: Evaluator, swapped: bool) -> Counterexample:
        """The values of a failed example, or of a smaller one that also fails."""
        at = next((small for small in self.satisfying(8, small=True) if self.compare(small) is False), at)

        def shown(term: Term, value: Matrix) -> Any:
            if term.op is ops.INDEX:
                return sympy.Integer(list(value).index(1) + 1)
            return value[0] if term.is_scalar else value.as_immutable()

        values = at.values | {symbol: at(value) for symbol, value in self.claim.definitions}
        named = {size.name: value for size, value in at.sizes.items()}
        named |= {s.data.name: shown(s, value) for s, value in values.items() if not s.data.name.isdigit()}
        sides = [shown(side, at(side)) for side in (self.claim.left, self.claim.right)]
        return Counterexample(named, *sides[:: -1 if swapped else 1])


def is_true(A: Matrix, relation: str) -> bool:
    """Whether A has this relation to 0. For a matrix, ≠ says that its determinant is not 0."""
    if relation in "≥>":
        return is_positive(A, strictly=relation == ">")
    return all(map(is_zero, A)) if relation == "=" else not is_zero(A.det())


def row_number(index: Term) -> int:
    return int(index.data.name) if index.data.name.isdigit() else 0
