"""Whether a statement is true: by a proof for every size, or by an exact counterexample."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

from helpers.errors import DataError
from helpers.symbolic import operations as ops
from helpers.symbolic.claim import Claim
from helpers.symbolic.distributions import REASONS, Laws
from helpers.symbolic.examples import Examples
from helpers.symbolic.normal_form import NormalForm
from helpers.symbolic.positivity import as_squares
from helpers.symbolic.prover import CONTRADICTION, prove, set_up
from helpers.symbolic.readable import Readable
from helpers.symbolic.report import Words
from helpers.symbolic.rewriting import MAX_STEPS
from helpers.symbolic.scalars import Contradiction, OutOfSteps
from helpers.symbolic.setting import Setting
from helpers.symbolic.statements import Statement
from helpers.symbolic.symbols import epsilon
from helpers.symbolic.terms import Term, TooLarge, Undecided, describe, zeros
from helpers.symbolic.verdict import Verdict

ALWAYS = "It holds for all sizes."
SHORT_SEARCH = MAX_STEPS // 12


@lru_cache(maxsize=1024)
def decide(statement: Statement, hypotheses: tuple[Statement, ...] = (), errors: Term = epsilon) -> Verdict:
    """The verdict on one statement. `errors` is the model's ε, which follows a redefined X."""
    for term in chain(statement.terms, *(each.terms for each in hypotheses)):
        term.check_size()
    assumed: tuple[Words, ...] = ()
    try:
        setting = Setting(statement, hypotheses, errors)
        verdict = (decide_law if statement.is_about_a_law else decide_relation)(setting, statement)
        assumed = tuple(setting.assumptions())
    except (Undecided, Contradiction) as reason:
        verdict = Verdict("unknown", Words(str(reason) or CONTRADICTION))
    except (OutOfSteps, TooLarge, RecursionError):
        verdict = Verdict("unknown", Words("It has too many terms to multiply out."))
    return replace(verdict, statements=(statement,), hypotheses=hypotheses, assumed=assumed)


def follows(statement: Statement, hypotheses: Sequence[Statement], errors: Term) -> bool:
    """Whether a short search proves an equation or a law. No time is spent on examples."""
    with suppress(DataError, OutOfSteps, Contradiction):
        setting = Setting(statement, hypotheses, errors)
        needs = (need.equality for need in Laws(setting, statement).requirements())
        equations = needs if statement.is_about_a_law else [statement]
        return all(prove(setting.claim(each), SHORT_SEARCH) for each in equations)
    return False


def decide_law(setting: Setting, statement: Statement) -> Verdict:
    for equality, failure, decisive in Laws(setting, statement).requirements():
        verdict = decide_relation(setting, equality)
        if verdict.status == "refuted" and decisive:
            return replace(verdict, reason=Words(failure))
        if not verdict:
            raise Undecided(f"No proof was found. {failure * (verdict.status == 'refuted')}".strip())
    return Verdict("proved", Words(REASONS[statement.right.data if statement.relation == "~" else ""]))


def decide_relation(setting: Setting, statement: Statement) -> Verdict:
    claim = setting.claim(statement)
    premises = claim.about(zeros(1), "=", zeros(1))
    if not inverses_can_exist(replace(premises, equations=(), bounds=())):
        # Such a claim would be true of nothing, or only of a square X. Neither deserves "proved".
        raise Undecided("It divides by 0, or inverts a matrix that is singular unless two sizes are equal.")
    same_shape = claim.left.shape == claim.right.shape
    names = [(part, setting.plain(part)) for part in setting.parts if part.op is ops.NAME]

    # Most true claims take a short search, and most false ones fail on the first examples.
    proof = find_proof(claim, names, SHORT_SEARCH) if same_shape else None
    if not proof:
        examples = Examples(claim)
        first = list(islice(outcomes := examples.outcomes(), 2))
        if same_shape and all(holds for _, holds in first):
            if examples.is_arithmetic and first:
                proof = Words("It holds in exact arithmetic.")
            else:
                proof = find_proof(claim, names, MAX_STEPS)
    if proof:
        if (claim.equations or claim.bounds or claim.definitions) and not can_hold(premises):
            raise Undecided("No example satisfies all the hypotheses. They seem to contradict each other.")
        return Verdict("proved", proof)

    mismatch = Words(f"The shapes differ: {describe(statement.left)} but {describe(statement.right)}.")
    agreed = []
    for at, holds in chain(first, outcomes):
        if not holds:
            reason = Words("The two sides differ." if claim.relation == "=" else "It does not always hold.")
            example = examples.counterexample(at, swapped=statement.relation in "≤<")
            return Verdict("refuted", reason if same_shape else mismatch, example)
        agreed.append(at)
    if not same_shape:
        return Verdict("unknown" if claim.equations else "refuted", mismatch)
    if claim.relation in ">≠" and agreed:
        raise Undecided("No proof was found that the two sides can never be equal.")
    if not examples.are_varied(agreed):
        doubt = "" if agreed else " The hypotheses may contradict each other."
        raise Undecided(f"No proof was found, and too few examples could be built to test it on.{doubt}")
    return Verdict("tested", Words(f"It holds on {len(agreed)} exact examples, but no proof was found."))


def find_proof(
    claim: Claim, names: list[tuple[Term, Term]], steps: int, form: NormalForm | None = None
) -> Words | None:
    """Why a claim holds, if a proof is found. `names` may be shown in place of their meanings."""
    left, right, zero = claim.left, claim.right, zeros(1)
    if claim.relation == "=" and (left == right or prove(claim, steps, form)):
        return Words(ALWAYS)
    if claim.relation != "=":
        with suppress(OutOfSteps):
            list(islice((form := set_up(claim, steps, form)).complete(), 12))
            form.known.clear()
            if reason := find_sign(claim, Readable(form, names)):
                return reason
    has_roots = any(part.op is ops.FUNCTION for part in left.parts + right.parts)
    if has_roots and left.is_scalar and right != zero and left.op is not ops.POWER and steps == MAX_STEPS:
        # Where the signs are known, the squares may be compared instead.
        sign = claim.about(left * right if claim.relation == "=" else left, "≥", zero)
        if find_proof(sign, names, steps // 4):
            return find_proof(claim.about(left**2, claim.relation, right**2), names, steps // 2)
    return None


def find_sign(claim: Claim, readable: Readable) -> Words | None:
    if claim.relation != "≠":
        squares = as_squares(claim, readable)
        sign = "is positive" if claim.relation == ">" else "cannot be negative"
        words = Words("The larger side less the smaller is ", squares, f", which {sign}.")
        return words if squares else None
    # A scalar or a determinant is not 0 if its inverse is known, or if it is positive or negative.
    A, form = claim.left, readable.form
    signed = (as_squares(claim.about(B, ">", zeros(*A.shape)), readable) for B in (A, -1 * A))
    is_known = form.inverse_if_known(form.add(form.of(A)), A.shape[0])
    return Words(ALWAYS) if is_known or any(signed) else None


@lru_cache(maxsize=256)
def inverses_can_exist(premises: Claim) -> bool:
    return Examples(premises).inverses_can_exist()


@lru_cache(maxsize=256)
def can_hold(premises: Claim) -> bool:
    """Whether some example satisfies all the hypotheses. Anything follows from those that cannot hold."""
    examples = Examples(premises)
    series = (examples.satisfying(*search) for search in ((12, True), (12, False), (40, True)))
    return any(map(examples.compare, chain.from_iterable(series)))
