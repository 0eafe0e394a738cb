"""What can be claimed or assumed: a relation between expressions."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic.terms import Term, as_term, conform, describe, require_square
from helpers.symbolic.typeset import latex, text

# Each relation as it is shown in plain text, with its LaTeX.
RELATIONS = {"=": "=", "≠": r"\neq", "≥": r"\geq", ">": ">", "≤": r"\leq", "<": "<", "~": r"\sim"}
INDEPENDENT = "independent"
REVERSED = {"=": "=", "≥": "≤", ">": "<", "≤": "≥", "<": ">"}


@dataclass(frozen=True, repr=False)
class Statement:
    relation: str
    terms: tuple[Term, ...]  # two sides, or any number of independent quantities

    @property
    def left(self) -> Term:
        return self.terms[0]

    @property
    def right(self) -> Term:
        return self.terms[-1]

    @property
    def parts(self) -> list[Term]:
        return [part for term in self.terms for part in term.parts]

    @property
    def divisors(self) -> list[Term]:
        """All that the statement inverts, divides by, or says is invertible."""
        found = [part.args[-1] for part in self.parts if part.op in (ops.INVERSE, ops.DIVIDE)]
        powers = [part.args for part in self.parts if part.op is ops.POWER]
        found += [base for base, exponent in powers if text(exponent).startswith("-")]
        if self.relation in "≠><" and self.right.op is ops.ZERO:
            found.append(self.left.args[0] if self.left.op is ops.DET else self.left)
        return [A for A in dict.fromkeys(found) if A.symbols and A.shape[0] == A.shape[1]]

    @property
    def is_inequality(self) -> bool:
        return self.relation in ("≥", ">", "≤", "<")

    @property
    def is_about_a_law(self) -> bool:
        return self.relation in ("~", INDEPENDENT)

    @property
    def has_moments(self) -> bool:
        return self.is_about_a_law or any(map(has_moments, self.terms))

    def __repr__(self) -> str:
        if self.relation == INDEPENDENT:
            return f"independent({', '.join(map(text, self.terms))})"
        return f"{self.left} {self.relation} {self.right}"


@latex.register
def statement_latex(statement: Statement) -> str:
    if statement.relation == INDEPENDENT:
        return rf"\operatorname{{independent}}({', '.join(map(latex, statement.terms))})"
    return f"{latex(statement.left)} {RELATIONS[statement.relation]} {latex(statement.right)}"


def has_moments(term: Term) -> bool:
    return term.op in ops.MOMENTS or (term.op is not ops.ASSUME and any(map(has_moments, term.args)))


def equation(left: Any, right: Any) -> Statement:
    return Statement("=", conform(left, right))


def invertible(A: Term) -> Statement:
    return Statement("≠", conform(A if A.is_scalar else Term(ops.DET, (A,)), 0))


def same_shape(statement: Statement) -> Statement:
    left, right = statement.left, statement.right
    if left.shape != right.shape:
        raise DataError(f"The two sides differ in shape: {describe(left)} but {describe(right)}.")
    return statement


def composed(first: str, second: str) -> str | None:
    """What a `first` b and b `second` c say of a and c, if anything."""
    if first == "=" or second == "=":
        return second if first == "=" else first
    for weak, strict in ("≥>", "≤<"):
        if {first, second} <= {weak, strict}:
            return strict if strict in (first, second) else weak
    return None


def read_hypotheses(symmetric: Iterable[Any], given: Iterable[Any]) -> tuple[Statement, ...]:
    """The hypotheses of the Python forms of `verify` and `derive`."""
    if not isinstance(symmetric, list | tuple | set):
        raise DataError("Give `symmetric` as a list, such as symmetric=[W].")
    if not isinstance(given, list | tuple) or not all(map(is_pair, given)):
        raise DataError("Give `given` as a list of pairs, such as given=[(D @ X, 0)].")
    matrices = [require_square(as_term(A), "symmetry") for A in symmetric]
    return *(equation(A.T, A) for A in matrices), *(same_shape(equation(*pair)) for pair in given)


def is_pair(value: Any) -> bool:
    return isinstance(value, list | tuple) and len(value) == 2


def declared(statements: Iterable[Statement]) -> list[Statement]:
    """What was said of each symbol when it was made, such as that it is symmetric."""
    carriers = dict.fromkeys(part for each in statements for part in each.parts if part.op is ops.ASSUME)
    return [
        same_shape(equation(*symbol.args[i : i + 2]))
        for symbol in carriers
        for i in range(1, len(symbol.args), 2)
    ]
