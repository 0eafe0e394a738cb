"""The hypotheses of a statement, taken in with the model's own assumptions, and an account of those used."""

from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic import symbols as model
from helpers.symbolic.assumptions import Fixed, Invertible
from helpers.symbolic.calculus import Expansion
from helpers.symbolic.claim import Claim, Simplifier
from helpers.symbolic.moments import Moments
from helpers.symbolic.normal_form import NormalForm
from helpers.symbolic.report import Words, listed
from helpers.symbolic.spelling import name_key
from helpers.symbolic.statements import Statement, declared
from helpers.symbolic.terms import Term, Undecided, as_term, describe

RANDOM_NAMES = {name_key(name) for name in ("ε", "b", "e", "ŷ", "ȳ", "s²")}


class Setting(Simplifier):
    def __init__(self, statement: Statement, hypotheses: Sequence[Statement], errors: Term) -> None:
        self.declared = declared([statement, *hypotheses])
        # A fixed order, so that the verdict does not depend on the order in which they were typed.
        stated = sorted({*self.declared, *hypotheses}, key=lambda each: (len(each.parts), repr(each)))
        super().__init__([statement, *stated])
        is_random = any(each.has_moments for each in (statement, *stated))
        uses_model = is_random and not errors.symbols.isdisjoint(self.parts)
        self.spelling = merge_alike_symbols([*self.parts, *[model.sigma] * uses_model])
        self.moments = Moments(self.simple, self.plain, errors if uses_model else None)
        about_moments = self.moments.take([each for each in stated if each.has_moments])
        self.moments_are_known = False
        for each in [each for each in stated if not each.has_moments] + self.moments.representations:
            self.adopt(each)
        self.moments_are_known = True
        for each in [*about_moments, *self.moments.conditions()]:
            self.adopt(each)
        asks_for_rank = statement.relation in "≠><" or any(part.op is ops.RANK for part in statement.parts)
        states_rank = any(part.op is ops.RANK for each in stated for part in each.parts)
        if asks_for_rank and not states_rank and model.X in statement.parts:
            self.simple((model.X.T @ model.X).inv())

    def simplified(self, written: Term) -> Term:
        if written.op is ops.SYMBOL and (written in self.parts or written == model.sigma):
            return self.spelling.get(name_key(written.data.name), written)
        return super().simplified(written)

    def moment(self, term: Term) -> Term:
        return self.simple(self.moments.worked_out(term.substitute(self.definitions)))

    def may_remove(self, symbol: Term, value: Term) -> bool:
        random = self.moments.random
        if symbol in random:
            # A hypothesis may build y from other random symbols, unless y's own moments are stated.
            replaces_model = symbol not in self.moments.stated and bool(value.symbols & random)
            return replaces_model and not self.moments_are_known
        if self.moments_are_known and value.symbols & random:
            return False
        return super().may_remove(symbol, value)

    def claim(self, statement: Statement) -> Claim:
        claim = super().claim(statement)
        self.refuse_name_clashes()
        for left, right in [*claim.equations, *((term, 0 * term) for term, _ in claim.bounds)]:
            random = (left.symbols | right.symbols) & self.moments.random
            if random and self.moments.fixed is not None:
                expansion = Expansion(set(random))
                terms = expansion.monomials(left + -1 * right)
                if any(scalars or expansion.marks(word) for _, scalars, word in terms):
                    raise Undecided(
                        "With E, Var or a distribution, a hypothesis cannot restrict a random vector. "
                        "Define it with let."
                    )
        return claim

    def refuse_name_clashes(self) -> None:
        """Refuse two different things that a reader could not tell apart."""
        seen: dict[str, Term] = {}
        for part in [*self.parts, *(part for used in self.moments.defaults_used for part in used.parts)]:
            if part.op in (ops.SYMBOL, ops.NAME, ops.IDENTITY, ops.ENTRY) and part.data != "I":
                other = seen.setdefault(name_key(str(part)), part)
                if other != part and not NormalForm().are_equal(self.plain(other), self.plain(part)):
                    raise DataError(
                        f"Two different things have the same name: {meaning(other)}, and {meaning(part)}. "
                        "Give one of them another name."
                    )
        for symbol in self.moments.fixed or ():
            if name_key(str(symbol)) in RANDOM_NAMES and not symbol.is_scalar:
                raise DataError(
                    f"The model's {symbol} is random, but this {symbol} is a new symbol, and would count as "
                    "fixed. Use the model's, state its mean or variance, or give it another name."
                )

    def assumptions(self) -> Iterator[Words]:
        """All that was taken for granted beyond the hypotheses."""
        if constants := [symbol for symbol in self.moments.fixed or () if not symbol.data.is_integer]:
            yield Fixed(constants)
        yield from map(Words, sorted(self.moments.defaults_used, key=repr))
        for pair in self.moments.uncorrelated:
            yield Words(*listed(pair), " are uncorrelated")
        for each in self.declared:
            is_symmetry = each.left == each.right.T
            kind = " is diagonal" if self.simple(each.right) in self.diagonal else " is symmetric"
            if is_symmetry or not str(each.right).startswith(("μ_", "Σ_")):  # Those can be anything.
                yield Words(each.right, kind) if is_symmetry else Words(each)
        for symbol in sorted(set(self.spelling.values()) - {model.sigma}, key=str):
            if symbol.op is ops.SYMBOL and symbol.data.is_positive and not symbol.data.is_integer:
                yield Words(Statement(">", (symbol, as_term(0))))
        for term in dict.fromkeys(self.inverted.values()):
            if not term.is_scalar or (term in self.parts and not term._sympy_().is_nonzero):
                yield Invertible(term)


def meaning(term: Term) -> str:
    return f"{term} stands for {term.args[0]}" if term.op is ops.NAME else describe(term)


def merge_alike_symbols(parts: list[Term]) -> dict[str, Term]:
    """Symbols that are shown alike are one symbol, and share what is assumed about them."""
    sizes = {size for part in parts for extent in part.shape for size in extent.free_symbols}
    found: dict[str, Any] = {}
    symbols = (part for part in parts if part.op is ops.SYMBOL)
    for symbol in dict.fromkeys([*map(as_term, sorted(sizes, key=str)), *symbols]):
        other = found.get(name_key(symbol.data.name), symbol)
        if other.shape != symbol.shape or (symbol.data in sizes and other.data.name != symbol.data.name):
            raise DataError(f"Two symbols have the same name: {describe(other)} and {describe(symbol)}.")
        if other != symbol and symbol.is_scalar:
            assumptions = other.data.assumptions0 | symbol.data.assumptions0
            other = as_term(sympy.Symbol(other.data.name, **assumptions))
        if other.is_scalar and not other.data.is_real:
            other = as_term(sympy.Symbol(other.data.name, **{"real": True} | other.data.assumptions0))
        found[name_key(symbol.data.name)] = other
    for name, symbol in found.items():
        # Beside σ, a scalar called σ² can only be its square.
        if symbol.is_scalar and name.endswith("^2") and (root := found.get(name[:-2])) and root.is_scalar:
            found[name] = root ** as_term(2)
    return found
