"""The assumptions of one or more verdicts, as one sentence that says each thing once."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from helpers.errors import DataError
from helpers.symbolic.claim import Simplifier
from helpers.symbolic.normal_form import NormalForm
from helpers.symbolic.report import Words, listed, sentence
from helpers.symbolic.scalars import Contradiction, OutOfSteps
from helpers.symbolic.terms import Term


class Fixed(Words):
    def __init__(self, symbols: Iterable[Term]) -> None:
        self.symbols = sorted(set(symbols), key=str)
        super().__init__(*listed(self.symbols), " are fixed" if self.symbols[1:] else " is fixed")


class Invertible(Words):
    def __init__(self, A: Term) -> None:
        self.matrix = A
        super().__init__(A, " is not 0" if A.is_scalar else " has an inverse")


def assuming(assumptions: Sequence[Words]) -> Words:
    symbols = [symbol for each in assumptions if isinstance(each, Fixed) for symbol in each.symbols]
    inverses = [each.matrix for each in assumptions if isinstance(each, Invertible)]
    others = [each for each in assumptions if not isinstance(each, Fixed | Invertible)]
    form, simple = NormalForm(), Simplifier([]).simple
    for A in sorted(dict.fromkeys(inverses), key=lambda A: A.length):
        with suppress(DataError, NotImplementedError, OutOfSteps, Contradiction):
            if form.inverse_if_known(form.of(simple(A)), A.shape[0]):  # It follows from those before it.
                continue
            form.of(simple(A.inv()))
        others.append(Invertible(A))
    return sentence("Assuming", [Fixed(symbols), *others] if symbols else others)
