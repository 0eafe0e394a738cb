"""Sums of products of matrices, and the rules that shorten them.

A matrix is a letter, a product is a word (a Python string), and a polynomial maps each word to its scalar
coefficient. The empty word is the identity. Each known equation becomes a rule that replaces its longest
word by the rest. Where two rules overlap, applying them in either order gives a further equation: this is
Knuth-Bendix completion, and it finds facts such as (XᵀX + kI)⁻¹Xᵀ = Xᵀ(XXᵀ + kI)⁻¹ unaided.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import sympy

from helpers.symbolic.scalars import Contradiction, OutOfSteps, expanded_terms, factors, symbols_of, tidy
from helpers.symbolic.terms import Term

Polynomial = dict[str, Any]
ONE = sympy.S.One
# Steps, not seconds, so that a verdict is the same on every computer.
MAX_STEPS = 60_000


def times(c: Any, d: Any) -> Any:
    return c if d is ONE else d if c is ONE else c * d


def total(*parts: Any) -> Any:
    return sympy.Add(*parts) if parts[1:] else parts[0]


@dataclass
class Letter:
    term: Term
    transpose: str


class Rewriter:
    def __init__(self) -> None:
        self.letters: dict[str, Letter] = {}
        self.rules: dict[str, Polynomial] = {}
        self.traces: dict[Any, str] = {}  # the scalar symbol for each irreducible trace or 1 × 1 word
        self.solved: dict[Any, Any] = {}  # scalar symbols that an equation gives in terms of others
        self.vanishing: list[Any] = []  # scalar equations that could not be solved
        self.blocked: list[Polynomial] = []  # equations that would be rules, but for a divisor that may be 0
        self.divisors: set[Any] = set()  # scalars that the claim divides by
        self.unconstrained: set[Any] = set()  # scalar symbols that no hypothesis mentions
        self.steps_left = MAX_STEPS
        self._reduced: dict[str, Polynomial] = {}
        self._traced: dict[str, Any] = {}
        self._factored: dict[Any, frozenset[Any]] = {}

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise OutOfSteps

    def new_letter(self, term: Term, symmetric: bool = False) -> str:
        letter = chr(ord("A") + len(self.letters))
        mirror = letter if symmetric else chr(ord(letter) + 1)
        self.letters[mirror] = Letter(term.T, letter)
        self.letters[letter] = Letter(term, mirror)
        return letter

    def rows(self, letter: str) -> Any:
        return self.letters[letter].term.shape[0]

    def cuts(self, word: str, size: Any) -> list[int]:
        """The places in a word, its ends included, where the dimension is `size`."""
        sizes = [*map(self.rows, word), self.letters[word[-1]].term.shape[1]] if word else []
        return [place for place, found in enumerate(sizes) if found == size]

    def order(self, word: str) -> tuple[int, int, str]:
        # Vectors count for less than matrices, so that rules turn matrix products into scalars.
        return sum(1 not in self.letters[letter].term.shape for letter in word), len(word), word

    def flip(self, word: str) -> str:
        return "".join(self.letters[letter].transpose for letter in reversed(word))

    def transpose(self, P: Polynomial) -> Polynomial:
        return self.combine((self.flip(word), c) for word, c in P.items())

    def add(self, *polynomials: Polynomial) -> Polynomial:
        return self.combine(item for P in polynomials for item in P.items())

    def subtract(self, P: Polynomial, Q: Polynomial) -> Polynomial:
        return self.add(P, {word: -c for word, c in Q.items()})

    def multiply(self, P: Polynomial, *others: Polynomial) -> Polynomial:
        for Q in others:
            P = self.combine((u + v, times(c, d)) for u, c in P.items() for v, d in Q.items())
        return P

    def combine(self, terms: Iterable[tuple[str, Any]]) -> Polynomial:
        """Reduce each word and collect like terms."""
        collected: dict[str, list[Any]] = {}
        for word, c in terms:
            self.spend(1 if c.is_Rational else 6)
            for short, d in self.reduce(word).items():
                self.spend(1)
                collected.setdefault(short, []).append(times(c, d))
        totals = {word: self.current(total(*parts)) for word, parts in collected.items()}
        return {word: c for word, c in totals.items() if c is not sympy.S.Zero}

    def current(self, c: Any) -> Any:
        """A coefficient in lowest terms, in the light of every rule found so far."""
        if c.is_Rational:
            return c
        values = {s: self.trace(self.traces[s]) for s in symbols_of(c) if s in self.traces}
        c = c.xreplace({s: value for s, value in values.items() if value is not s})
        c = c.xreplace({s: self.solved[s] for s in symbols_of(c) if s in self.solved})
        self.spend(2 if expanded_terms(c) == 1 else 10 * min(expanded_terms(c), 1000))
        return tidy(c)

    def reduce(self, word: str) -> Polynomial:
        if word not in self._reduced:
            cuts = self.cuts(word, ONE)
            if len(cuts) > 1:  # a 1 × 1 stretch is a scalar, and moves to the front
                start, stop = cuts[:2]
                result = self.combine([(word[:start] + word[stop:], self.trace(word[start:stop]))])
            elif (rewritten := next(self.rewrites(word), None)) is not None:
                result = self.combine(rewritten.items())
            else:
                result = {word: ONE}
            self._reduced[word] = result
        return self._reduced[word]

    def rewrites(self, word: str) -> Iterator[Polynomial]:
        """The result of each rule that applies to a word."""
        self.spend(1 + len(word) // 8 + len(self.rules) // 30)
        for pattern, replacement in list(self.rules.items()):
            if pattern in word:
                before, _, after = word.partition(pattern)
                yield {before + middle + after: c for middle, c in replacement.items()}

    def spellings(self, word: str) -> list[str]:
        """The words with the same trace, shortest first: tr(AB) = tr(BA) and tr(A) = tr(Aᵀ)."""
        self.spend(len(word))
        turns = self.cuts(word, ONE) or range(len(word) or 1)
        rotations = {word[turn:] + word[:turn] for turn in turns}
        return sorted(rotations | {self.flip(rotation) for rotation in rotations})

    def trace(self, word: str, size: Any = None) -> Any:
        """The trace of a word, which for a 1 × 1 word is its value."""
        if not word:
            return size
        if word not in self._traced:
            spellings = self.spellings(word)
            first = spellings[0]
            if len(self.cuts(first, ONE)) > 2:
                value = self.reduce(first).get("", sympy.S.Zero)
            else:
                is_square = first == self.flip(first) and len(first) % 2 == 0  # uᵀu or tr(AᵀA)
                sign = {"nonnegative": True} if is_square else {"real": True}
                value = self._traced[word] = sympy.Symbol(f"tr {first!a}", **sign)
                self.traces[value] = first
                value = self.shorter_trace(spellings, value)
            self._traced[word] = value
        return self._traced[word]

    def shorter_trace(self, spellings: list[str], unchanged: Any) -> Any:
        for spelling in spellings:
            for rewritten in self.rewrites(spelling):
                # A rotation can undo a rule, so accept only what is shorter however it is turned.
                own = sum(c for word, c in rewritten.items() if word in spellings)
                rest = {word: c for word, c in rewritten.items() if word not in spellings}
                shorter = all(self.order(self.spellings(w)[0]) < self.order(spellings[0]) for w in rest)
                if shorter and self.is_nonzero(ONE - own):
                    size = self.rows(spelling[0])
                    return self.current(sum(c * self.trace(w, size) for w, c in rest.items()) / (ONE - own))
        return unchanged

    def is_nonzero(self, c: Any) -> bool:
        """Whether a proof may divide by c."""
        if c.is_Number:
            return c != 0
        for divisor in self.divisors - self._factored.keys():
            self._factored[divisor] = factors(self.current(divisor))
        known = frozenset().union(*self._factored.values())
        unknown = [f for f in factors(c) if not (f.is_nonzero or f in known or -f in known)]
        # What holds for all but a few values of an unconstrained symbol holds for those too, by continuity.
        return all(f.free_symbols and f.free_symbols <= self.unconstrained for f in unknown)

    def assume(self, P: Polynomial) -> None:
        """Take P = 0 and its transpose as known."""
        pending = [P, {self.flip(word): c for word, c in P.items()}]
        while pending:
            P = self.add(pending.pop())
            if not P:
                continue
            longest = max(P, key=self.order)
            if not longest:
                self.assume_scalar(P[""])
            elif self.is_nonzero(P[longest]):
                for pattern in [pattern for pattern in self.rules if longest in pattern]:
                    pending.append({**self.rules.pop(pattern), pattern: -ONE})
                self.rules[longest] = {w: tidy(-c / P[longest]) for w, c in P.items() if w != longest}
            else:
                self.blocked.append(P)
            self._reduced, self._traced, self._factored = {}, {}, {}

    def assume_scalar(self, c: Any) -> None:
        if self.is_nonzero(c):
            raise Contradiction
        c = c.as_numer_denom()[0]
        symbols = sorted(c.free_symbols, key=lambda s: (self.order(self.traces.get(s, "")), s.name))
        for symbol in reversed(symbols):
            slope = c.diff(symbol)
            if c.is_polynomial(symbol) and not slope.has(symbol) and self.is_nonzero(slope):
                value = {symbol: tidy(symbol - c / slope)}
                self.solved = {s: tidy(old.xreplace(value)) for s, old in self.solved.items()} | value
                return
        self.vanishing.append(c)

    def complete(self) -> Iterator[None]:
        """Draw out the consequences of the rules, shortest first, pausing after each new one."""
        queue: dict[tuple[str, str, int], tuple[int, int, str]] = {}
        seen: set[str] = set()
        while True:
            for new in [pattern for pattern in self.rules if pattern not in seen]:
                seen.add(new)
                self.spend(len(self.rules))
                for old in seen & self.rules.keys():
                    for u, v in ((new, old), (old, new)):
                        shared = [k for k in range(1, min(len(u), len(v))) if u.endswith(v[:k])]
                        queue |= {(u, v, k): self.order(u + v[k:]) for k in shared}
            if not queue:
                return
            for u, v, k in sorted(queue, key=lambda overlap: (queue[overlap], overlap)):
                del queue[u, v, k]
                if u in self.rules and v in self.rules:
                    one_way = {word + v[k:]: c for word, c in self.rules[u].items()}
                    other_way = {u[:-k] + word: c for word, c in self.rules[v].items()}
                    if difference := self.subtract(one_way, other_way):
                        self.assume(difference)
                        yield
                        break
