"""Inequalities. A difference is at least 0 if it is a sum of terms cWAWᵀ, with c and A positive.

The search guesses one such term, subtracts it exactly, and goes on with what is left. So a bad guess can cost
a proof, but cannot give a false one.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, combinations, pairwise
from typing import Any, NamedTuple

import sympy

from helpers.symbolic import operations as ops
from helpers.symbolic.claim import Claim
from helpers.symbolic.readable import Readable
from helpers.symbolic.rewriting import ONE, Polynomial
from helpers.symbolic.scalars import OutOfSteps, factored
from helpers.symbolic.terms import Term, as_term, eye, ones_of

IDENTITY: Polynomial = {"": ONE}
MOST_SUMMANDS = 4


class Positive(NamedTuple):
    """A value that is at least 0, or more than 0 if `strict`, and a way to write it that shows as much."""

    value: Polynomial
    shown: Term
    strict: bool = False


def as_squares(claim: Claim, readable: Readable) -> Term | None:
    """The left side less the right, written so that its sign is plain, or None if no such form is found."""
    form, size = readable.form, claim.left.shape[0]
    with suppress(OutOfSteps, RecursionError):
        difference = form.subtract(form.of(claim.left), form.of(claim.right))
        signs = Signs(claim, readable)
        for summands in range(1, MOST_SUMMANDS + 1):
            found = signs.positive(difference, size, summands)
            if found and (claim.relation == "≥" or found.strict or form.inverse_if_known(difference, size)):
                return found.shown
    return None


class Signs:
    def __init__(self, claim: Claim, readable: Readable) -> None:
        self.readable = readable
        self.form = form = readable.form
        self.known: list[Positive] = []
        self.failed: dict[Any, int] = {}
        self.sides = [(form.of(W), W.shape) for W in beginnings(claim)]  # candidates for W
        for term, strict in claim.bounds:
            self.learn(form.of(term), term.shape[0], strict)
        for term in projection_candidates(claim):
            if (c := self.projection_scale(P := form.add(form.of(term)))) is not None:
                self.learn(P, term.shape[0])
                self.learn(form.subtract({"": c}, P), term.shape[0])
        for part in claim.parts:
            if part.op is ops.ROOT or (part.op is ops.SYMBOL and part.data.is_integer):
                self.learn(form.of(part), part.shape[0])
            if part.op is ops.RANK:  # It is at most either size, and at most the rank of any factor.
                factors = part.args[0].args if part.args[0].op is ops.MULTIPLY else ()
                for limit in [*map(as_term, part.args[0].shape), *(Term(ops.RANK, (A,)) for A in factors)]:
                    self.learn(form.subtract(form.of(limit), form.of(part)), ONE)
        for P, letter in list(form.inverted):
            self.learn_inverse(form.add(P), letter)
        lengths = [(part, False) for part in squared_lengths(claim) if claim.bounds]
        for term, strict in lengths + [bound for bound in claim.bounds if bound[0].is_scalar]:
            # Factors of known sign only get in the way.
            known, rest = self.factors(form.scalar(term), 2, longest=4)
            self.learn(form.add({"": rest}) if strict or known.strict else {}, ONE, strict)

    def learn(self, A: Polynomial, size: Any, strict: bool = False) -> None:
        c = A.get("", ONE)
        if (A.keys() <= {""} and c.is_Number) or any(known.value == A for known in self.known):
            return
        strict = strict or (size == 1 and self.form.is_nonzero(c))
        if size == 1 or not any(each.has(*self.form.traces) for each in A.values()):
            self.known.append(Positive(A, self.readable.polynomial(A, size, size), strict))
        if size != 1:
            self.learn({"": self.trace(A, size)}, ONE, strict)
        elif strict and c.is_integer:
            self.learn({"": c - 1}, ONE)
        self.failed.clear()

    def learn_inverse(self, P: Polynomial, letter: str) -> None:
        """If P is WAWᵀ or more, then P⁻¹ is positive, and so is A - AWᵀP⁻¹WA."""
        form, size = self.form, self.form.rows(letter)
        for W, A, value in list(self.sandwiches(max(P, key=form.order), size, [])):
            rest = form.subtract(P, value)
            is_likely = len(rest) < len(P) or any(rest == known.value for known in self.known)
            if letter == form.flip(letter) and is_likely and self.positive(rest, size, 2):
                self.learn(form.reduce(letter), size, strict=True)
                side = form.multiply({letter: ONE}, W, A.value)
                taken = form.multiply(A.value, form.transpose(W), side)
                self.learn(form.subtract(A.value, taken), A.shown.shape[0])
                self.sides += [({letter: ONE}, (size, size)), (side, (size, A.shown.shape[0]))]
                if "" in P and self.positive(form.subtract(P, {"": P[""]}), size, 2):
                    self.learn(form.subtract(IDENTITY, {letter: P[""]}), size)

    def projection_scale(self, P: Polynomial) -> Any:
        """The c for which PP = cP, if P is symmetric and c is at least 0. Otherwise None."""
        c = self.form.ratio(self.form.multiply(P, P), P) if self.form.transpose(P) == P else None
        return c if c is not None and self.positive({"": c}, ONE, 2) else None

    def trace(self, P: Polynomial, size: Any) -> Any:
        return self.form.current(sympy.Add(*(c * self.form.trace(word, size) for word, c in P.items())))

    def positive(self, P: Polynomial, size: Any, summands: int) -> Positive | None:
        if P.keys() - {""}:
            return self.sum(P, size, summands)
        c, rest = self.factors(P.get("", sympy.S.Zero), summands)
        return c._replace(shown=times(c.shown, eye(size)) if size != 1 else c.shown) if rest == 1 else None

    def factors(self, c: Any, summands: int, longest: int = 100) -> tuple[Positive, Any]:
        """A scalar as the product of those factors whose signs can be shown, times the rest."""
        number, product = factored(c).as_coeff_Mul()
        rest, shown, strict = sympy.sign(number) or ONE, as_term(abs(number)), number != 0
        for factor in sympy.Mul.make_args(product) if product != 1 else ():
            base, k = factor.as_base_exp()
            found: Positive | None = Positive({}, self.readable.scalar(base))
            is_plain = factor.is_nonnegative and base not in self.form.traces
            if not (is_plain or k.is_even or (2 * k).is_odd or isinstance(base, sympy.Abs)):
                signs = [{"": base}, {"": sympy.expand(-base)}]
                known = (each for each in self.known if each.value in signs)
                sought = (self.sum(P, ONE, summands) for P in signs if len(base.args) <= longest)
                found = next(filter(None, chain(known, sought)), None)
                rest *= factor if not found else 1 if found.value == signs[0] else (-1) ** k
            if found:
                power = found.shown if abs(k) == 1 else found.shown ** (-k if k.is_negative else k)
                shown = shown / power if k.is_negative else times(shown, power)
                strict = strict and (found.strict or k.is_negative or self.form.is_nonzero(base))
        return Positive({"": c / rest}, shown, bool(strict)), rest

    def sum(self, P: Polynomial, size: Any, summands: int) -> Positive | None:
        key = frozenset(P.items())
        if self.failed.get(key, 0) < summands:
            self.failed[key] = summands
            self.form.spend(40)
            for part in self.guesses(P, size, summands):
                if rest := self.positive(self.form.subtract(P, part.value), size, summands - 1):
                    self.failed.pop(key, None)
                    shown = part.shown + rest.shown if any(rest.value.values()) else part.shown
                    return Positive(P, shown, part.strict or rest.strict)
        return None

    def guesses(self, P: Polynomial, size: Any, summands: int) -> Iterator[Positive]:
        """Positive terms that would cancel the leading term of P."""
        form = self.form
        top, c, words = self.leading(P)
        for g in self.candidates(top, words, size):
            g_top, g_c, _ = self.leading(g.value)
            if g_top == 1 or sympy.denom(top / g_top) != 1 or not (form.is_nonzero(g_c) or c == g_c):
                continue
            if q := self.positive(form.add({"": c * top / (g_c * g_top)}), ONE, min(summands - 1, 2)):
                value = form.multiply(q.value, g.value)
                yield Positive(value, times(q.shown, g.shown), q.strict and g.strict)
        if size != 1 and self.projection_scale(P) is not None:
            yield Positive(P, self.readable.polynomial(P, size, size))
        for known in (each for each in self.known if size == 1 and each.shown.is_scalar):
            # If PQ ≥ 0 and P + Q = 1, as for h and 1 - h, then P = PQ + P².
            if form.subtract(P, known.value) == form.multiply(P, P):
                yield known
        for row in self.rows_in(P[""]) if size == 1 else ():
            yield from self.completed_square(P[""], row, summands)
        for x in sorted(top.free_symbols, key=str) if size == 1 else ():  # the same for one scalar
            if (f := P[""].as_poly(x)) and f.degree() == 2 and form.is_nonzero(f.LC()):
                root = x + f.nth(1) / (2 * f.LC())
                if a := self.positive({"": f.LC()}, ONE, 2):
                    yield Positive({"": f.LC() * root**2}, times(a.shown, self.readable.scalar(root) ** 2))

    def leading(self, P: Polynomial) -> tuple[Any, Any, list[str]]:
        """The top word, product of traces or power of a symbol, with its coefficient and its words."""
        traces, order = self.form.traces, self.form.order
        if word := max(P, key=order):
            return sympy.Symbol(word), P[word], [word]
        symbols = sorted(P[""].free_symbols, key=lambda s: (order(traces.get(s, "")), s.name), reverse=True)
        symbols = [s for s in symbols if s in traces] or symbols[:1]
        if not symbols or (polynomial := P[""].as_poly(*symbols)) is None:
            return ONE, P[""], []
        monomial, c = polynomial.LT()
        top = monomial.as_expr()
        return top, c, [traces[s] for s in symbols if s in traces and top.has(s)]

    def candidates(self, top: Any, words: list[str], size: Any) -> Iterator[Positive]:
        form = self.form
        yield from (known for known in self.known if known.shown.shape[0] == size)
        for word in words:
            for spelling in form.spellings(word) if size == 1 else [word]:
                rows = form.rows(spelling[0])
                for W, A, value in self.sandwiches(spelling, rows, self.sides):
                    if size != 1 and word in value:
                        yield self.sandwich(W, A, rows)
                    elif size == 1 and (total := self.trace(value, rows)).has(form.trace(word)):
                        found = self.sandwich(W, A, rows)
                        shown = found.shown if rows == 1 else Term(ops.TRACE, (found.shown,))
                        yield Positive({"": total}, shown, found.strict)
        if top.is_nonnegative:
            yield Positive({"": top}, self.readable.scalar(top), form.is_nonzero(top))

    def sandwiches(
        self, word: str, rows: Any, sides: list[Any]
    ) -> Iterator[tuple[Polynomial, Positive, Any]]:
        """Each W, A and WAWᵀ in which W is the start of a word, or one of some further sides."""
        form = self.form
        starts = [({word[:cut]: ONE}, form.rows(word[cut])) for cut in range(len(word))]
        for W, inner in starts + [(W, shape[1]) for W, shape in sides if shape[0] == rows]:
            middles = [known for known in self.known if known.shown.shape[0] == inner != 1]
            for A in [Positive(IDENTITY, eye(inner), True), *middles]:
                if not any(c.has(*form.traces) for c in W.values()):
                    yield W, A, form.multiply(W, A.value, form.transpose(W))

    def sandwich(self, W: Polynomial, A: Positive, rows: Any) -> Positive:
        form, inner, flipped = self.form, A.shown.shape[0], self.form.transpose(W)
        if rows == 1:  # written with a column, as (Xa)ᵀ(Xa) is
            right = self.readable.polynomial(flipped, inner, rows)
            left = right.T
        else:
            left = self.readable.polynomial(W, rows, inner)
            right = left.args[0] if left.op is ops.TRANSPOSE else left.T
        shown = A.shown if W == IDENTITY else left @ right if A.value == IDENTITY else left @ A.shown @ right
        if right.op is ops.INDEX:
            shown = Term(ops.ENTRY, (shown, A.shown), data=2 * right.data.name)
        is_strict = A.strict and form.rank(W, rows, inner) == rows
        return Positive(form.multiply(W, A.value, flipped), shown, is_strict)

    def rows_in(self, f: Any) -> list[str]:
        """The row vectors of a scalar, with the rarest first."""
        words = sorted(self.form.traces[s] for s in f.free_symbols if s in self.form.traces)
        counts = Counter(row for word in words for row in self.row_ends(word))
        return sorted(counts, key=counts.__getitem__)

    def row_ends(self, word: str) -> list[str]:
        """The two row vectors with which a 1 × 1 word can start."""
        return [word[0], self.form.flip(word[-1])] if word[1:] and self.form.rows(word[0]) == 1 else []

    def completed_square(self, f: Any, row: str, summands: int) -> Iterator[Positive]:
        """For a row L, LBLᵀ + 2Lw is (L + T)B(L + T)ᵀ less a rest without L, if BTᵀ = w."""
        form, inner = self.form, self.form.letters[row].term.shape[1]
        words = {s: form.traces[s] for s in f.free_symbols if row in self.row_ends(form.traces.get(s, ""))}
        rests = {s: (word if word[0] == row else form.flip(word))[1:] for s, word in words.items()}
        B: Polynomial = {}
        w: Polynomial = {}
        for summand in sympy.Add.make_args(sympy.expand(f)) if f.is_polynomial(*rests) else ():
            c, monomial = summand.as_independent(*rests, as_Add=False)
            found = [rests[s] for s, k in monomial.as_powers_dict().items() if s in rests for _ in range(k)]
            closed = [rest.endswith(form.flip(row)) for rest in found]
            if closed == [False]:
                w = form.add(w, {found[0]: c / 2})
            elif closed in ([True], [False, False]):
                middle = found[0][:-1] if closed[0] else found[0] + form.flip(found[1])
                B = form.add(B, {middle: c / 2}, {form.flip(middle): c / 2})
        if B and (A := self.positive(B, inner, min(summands, 2))):
            scale = form.ratio(form.multiply(B, B), B)
            inverse = {"": 1 / scale} if scale and form.is_nonzero(scale) else form.known_inverse(B) or {}
            W = form.add({row: ONE}, form.transpose(form.multiply(inverse, w)))
            yield self.sandwich(W, A._replace(value=B), ONE)


def times(c: Term, A: Term) -> Term:
    return A if c == as_term(1) else c * A


def squared_lengths(claim: Claim) -> list[Term]:
    products = [part.args for part in claim.parts if part.op is ops.MULTIPLY]
    return [u @ v for factors in products for u, v in pairwise(factors) if u == v.T and v.shape[1] == 1]


def beginnings(claim: Claim) -> list[Term]:
    """The first few matrices of each product in a claim."""
    found = []
    for product in (part for part in claim.left.parts + claim.right.parts if part.op is ops.MULTIPLY):
        factors = [arg for arg in product.args if not arg.is_scalar]
        for end in range(1, len(factors) + 1):
            if all(factor.shape[0] != 1 for factor in factors[1:end]):
                found.append(ops.multiplied(*factors[:end]))
    return list(dict.fromkeys(found))


def projection_candidates(claim: Claim) -> list[Term]:
    """The square matrices of a claim that may be multiples of a projection."""
    found = [part for part in claim.parts if part.op in (ops.SYMBOL, ops.MULTIPLY)]
    for inverse in claim.inverses:
        if (product := inverse.args[0]).op is ops.MULTIPLY and not any(f.is_scalar for f in product.args):
            found.append(ops.multiplied(*product.args[1:]) @ (inverse * product.args[0]))
    columns = [part for part in claim.parts if part.op in (ops.INDEX, ops.ONES)]
    found += [u @ u.T for u in columns + [ones_of(u.shape[0]) for u in columns]]
    found += [u @ u.T + v @ v.T for u, v in combinations(columns, 2) if u.shape == v.shape]
    return [term for term in dict.fromkeys(found) if term.shape[0] == term.shape[1] != 1]
