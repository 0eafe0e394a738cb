"""The search for a proof that holds for every size."""

from copy import copy
from itertools import chain, combinations, islice, product

import sympy

from helpers.symbolic import operations as ops
from helpers.symbolic.claim import Claim
from helpers.symbolic.normal_form import NormalForm
from helpers.symbolic.rewriting import MAX_STEPS, ONE, Polynomial
from helpers.symbolic.scalars import Contradiction, OutOfSteps
from helpers.symbolic.terms import Term, Undecided
from helpers.symbolic.tree import Shape

OPAQUE = (ops.FUNCTION, ops.ROOT, ops.DET, ops.RANK)
CONTRADICTION = "The hypotheses contradict each other, or leave an inverse undefined."


def prove(claim: Claim, steps: int = MAX_STEPS, form: NormalForm | None = None) -> bool:
    """Whether the two sides have the same normal form."""
    try:
        return search(set_up(claim, steps, form), claim, splits=2)
    except (OutOfSteps, RecursionError):
        return False
    except Contradiction:
        raise Undecided(CONTRADICTION) from None


def search(form: NormalForm, claim: Claim, splits: int) -> bool:
    # The second round gains from rules that simplify what stands inside an inverse, a root or a determinant.
    has_insides = any(part.op in (ops.INVERSE, *OPAQUE) for part in claim.parts)
    for rounds in (form.complete(), iter(())) if has_insides else (form.complete(),):
        form.known.clear()
        remainder = form.subtract(form.of(claim.left), form.of(claim.right))
        for _ in chain([None], rounds):
            if vanishes(form, remainder := form.add(remainder), claim.left.shape):
                return True
    is_matrix = remainder.keys() - {""}
    if claim.equations and is_matrix and not form.multiply(form.transpose(remainder), remainder):
        return True  # A real matrix D is 0 if DᵀD is.
    return bool(splits and form.blocked) and both_cases(form, claim, splits - 1)


def both_cases(form: NormalForm, claim: Claim, splits: int) -> bool:
    """From cA = 0, either c = 0 or A = 0. Prove the claim in each case."""
    c = form.blocked[0][max(form.blocked[0], key=form.order)]
    impossible = 0
    for c_is_zero in (False, True):
        case = copy(form)
        vars(case).update({name: copy(value) for name, value in vars(form).items()}, blocked=[])
        try:
            case.assume({"": c}) if c_is_zero else case.divisors.add(c)
            for P in form.blocked:
                case.assume(P)
            if not search(case, claim, splits):
                return False
        except Contradiction:
            impossible += 1
        form.steps_left = case.steps_left
    if impossible == 2:
        raise Contradiction
    return True


def set_up(claim: Claim, steps: int = MAX_STEPS, form: NormalForm | None = None) -> NormalForm:
    """A normal form that knows the hypotheses and the inverses of a claim."""
    form = form or NormalForm()
    form.symmetric, form.steps_left = claim.symmetric, steps
    tied = [*sum(claim.equations, ()), *(term for term, _ in claim.bounds)]
    tied += [part for part in claim.parts if part.op in OPAQUE]
    symbols = [part for part in claim.parts if part.op in (ops.SYMBOL, ops.INDEX)]
    if claim.relation == "=":
        scalars = {symbol.data for symbol in symbols if symbol.is_scalar and not symbol.data.is_integer}
        form.unconstrained = scalars - {symbol.data for term in tied for symbol in term.symbols}
    for symbol in symbols:
        form.of(symbol)
    diagonal = sorted(claim.diagonal, key=repr)
    for A, B in combinations(diagonal, 2):
        if A.shape == B.shape:
            form.assume(form.subtract(form.of(A @ B), form.of(B @ A)))
    for A, i in ((A, i) for A in diagonal for i in symbols if i.op is ops.INDEX and i.shape[0] == A.shape[0]):
        form.assume(form.subtract(form.of(A @ i), form.of(i @ (i.T @ A @ i))))
    for left, right in sorted(claim.equations, key=lambda pair: pair[0].length + pair[1].length):
        assume_equation(form, left, right)
    list(islice(form.complete(), 8))  # the first consequences, in time to simplify what is inverted
    for inverse in claim.inverses:
        form.of(inverse)
    for first, (sizes, parts) in product(symbols, list(form.partitions.items())):
        if first.data.name == "1" and sizes[0] == 1 and sum(sizes) == first.shape[0]:  # b₁, for X = [x, Z]
            form.assume(form.subtract(form.of(first), {parts[0]: ONE}))
    return form


def assume_equation(form: NormalForm, left: Term, right: Term) -> None:
    P = form.subtract(form.of(left), form.of(right))
    if len(P) == 2 and "" in P and form.is_nonzero(P[""]):
        # If AB = I and both are square, each has an inverse, and so BA = I as well.
        pieces = form.square_factors(max(P), left.shape[0])
        for piece in pieces if len(pieces) > 1 else ():
            form.inverse(form.reduce(piece), left.shape[0])
    form.assume(P)
    for words in (P, {form.flip(word): c for word, c in P.items()}):
        # From AᵀAB = 0 follows (AB)ᵀAB = 0, and so AB = 0.
        starts = {word[:2] for word in words}
        if len(starts) == 1 and len(start := max(starts)) == 2 and start == form.flip(start):
            form.assume({word[1:]: c for word, c in words.items()})


def vanishes(form: NormalForm, P: Polynomial, shape: Shape) -> bool:
    """Whether P is 0: as it stands, by the scalar equations left over, or block by block."""
    if form.vanishing:
        P = {w: c for w, c in P.items() if sympy.reduced(c.as_numer_denom()[0], form.vanishing[:5])[1] != 0}
    down, across = (next((v for k, v in form.partitions.items() if sum(k) == size), [""]) for size in shape)
    return not any(cell for row in form.blocks(P, down, across) for cell in row)
