"""The search for a proof that holds for every size."""

from itertools import combinations

import sympy

from helpers.symbolic.claim import Claim
from helpers.symbolic.normal_form import NormalForm
from helpers.symbolic.rewriting import Polynomial
from helpers.symbolic.scalars import OutOfSteps
from helpers.symbolic.terms import Term


def prove(claim: Claim) -> bool:
    """Whether the two sides have the same normal form. Raises Contradiction if anything would follow."""
    try:
        form = set_up(claim)

        def difference() -> Polynomial:
            form.known.clear()
            return form.subtract(form.of(claim.left), form.of(claim.right))

        remainder = difference()
        if vanishes(form, remainder, claim.left):
            return True
        if any(vanishes(form, remainder := form.add(remainder), claim.left) for _ in form.complete()):
            return True
        # The new rules may have simplified what stands inside an inverse, a root or a determinant.
        return vanishes(form, difference(), claim.left)
    except (OutOfSteps, RecursionError):
        return False


def set_up(claim: Claim) -> NormalForm:
    form = NormalForm(claim.symmetric)
    parts = [part for term in claim.terms for part in term.walk()]
    tied = [*sum(claim.hypotheses, ()), *(part for part in parts if part.op in ("function", "root", "det"))]
    scalars = {
        part.data for part in parts if part.op == "symbol" and part.is_scalar and not part.data.is_integer
    }
    form.unconstrained = scalars - {symbol.data for term in tied for symbol in term.symbols}
    for part in parts:
        if part.op == "symbol":
            form.of(part)
    for A, B in combinations(sorted(claim.diagonal, key=repr), 2):
        if A.shape == B.shape:
            form.assume(form.subtract(form.of(A @ B), form.of(B @ A)))
    for left, right in sorted(claim.hypotheses, key=lambda pair: pair[0].length + pair[1].length):
        P = form.subtract(form.of(left), form.of(right))
        if len(P) == 2 and "" in P and form.is_nonzero(P[""]):
            # If AB = I and both are square, each has an inverse, and so BA = I as well.
            pieces = form.square_factors(max(P), left.shape[0])
            for piece in pieces if len(pieces) > 1 else ():
                form.inverse(form.reduce(piece), left.shape[0])
        form.assume(P)
    if claim.hypotheses:
        for _ in zip(range(8), form.complete(), strict=False):
            pass
    for inverse in claim.inverses:
        form.of(inverse)
    return form


def vanishes(form: NormalForm, P: Polynomial, like: Term) -> bool:
    """Whether P is 0: as it stands, by the scalar equations left over, or block by block."""

    def is_zero(Q: Polynomial) -> bool:
        return not Q or (
            bool(form.vanishing)
            and all(sympy.reduced(c.as_numer_denom()[0], form.vanishing)[1] == 0 for c in Q.values())
        )

    down, across = (
        next((parts for sizes, parts in form.partitions.items() if sum(sizes) == size), [""])
        for size in like.shape
    )
    return is_zero(P) or all(is_zero(cell) for row in form.blocks(P, down, across) for cell in row)
