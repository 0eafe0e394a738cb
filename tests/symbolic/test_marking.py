"""Each step is told apart as right, wrong or a leap, and an unfinished proof is told where it stands."""

import pytest

from helpers import symbolic as sym
from tests.symbolic.proofs import HONEST, LEAPS, SLIPS

VARIANCE = [
    "claim Var(b) = σ²(X'X)^-1",
    "Var(b) = Var((X'X)^-1 X'y)",
    "= (X'X)^-1 X' Var(y) X (X'X)^-1",
    "= σ² (X'X)^-1 X'X (X'X)^-1",
    "= σ² (X'X)^-1",
]


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_proof_passes(name):
    proof = sym.derive(HONEST[name])
    assert proof.complete and proof.credit == 1 and "Every step holds" in str(proof)


@pytest.mark.parametrize("name", LEAPS)
def test_a_leap_is_true_but_does_not_pass(name):
    proof = sym.derive(LEAPS[name])
    assert proof.status == "proved" and not proof.complete and "is a leap" in str(proof)


@pytest.mark.parametrize("text", SLIPS)
def test_a_wrong_step_is_told_its_likely_slip(text):
    proof = sym.derive(text)
    assert proof.status == "refuted" and SLIPS[text] in str(proof)


def test_each_step_names_the_facts_that_it_used():
    assert [step.facts for step in sym.derive("\n".join(VARIANCE)).steps] == [
        ["the definition of b"],
        ["the rule for Var"],
        ["Var(ε) = σ²I"],
        ["the inverse of XᵀX"],
    ]


def test_only_the_first_wrong_step_is_blamed():
    proof = sym.derive("MM = (I - H)(I - H) \n = I - 2H - HH \n = I - H \n = M")
    assert [row.status for row in proof.rows] == ["proved", "refuted", "unmarked", "unmarked"]


def test_credit_grows_with_each_right_step():
    credits = [sym.derive("\n".join(VARIANCE[:lines])).credit for lines in range(1, 6)]
    assert credits[0] == 0 and credits[-1] == 1 and credits == sorted(set(credits))
    assert sym.derive(f"{VARIANCE[0]} \n Var(b) = σ²(X'X)^-1").credit == 0


def test_an_unfinished_proof_is_told_what_remains_and_a_next_step():
    proof = sym.derive("\n".join(VARIANCE[:3]))
    assert "It remains to show that (XᵀX)⁻¹Xᵀ Var(y)X(XᵀX)⁻¹ = σ²(XᵀX)⁻¹" in str(proof) and not proof
    assert "First use Var(ε) = σ²I" in str(proof.next_step())


def test_a_gap_is_told_the_step_that_fills_it():
    proof = sym.derive("claim HX = X \n HX = ... \n = X")
    assert not proof and "HX = X(XᵀX)⁻¹XᵀX" in str(proof.next_step())


@pytest.mark.parametrize(
    "text",
    [
        "claim HH = H \n H = H",
        "claim HH = H \n H' = (X(X'X)^-1X')' = X(X'X)^-1X' = H",
        "claim e'e <= y'y \n e'e >= 0",
        "let A: p×p \n let u, v: p \n given Au = Av \n claim Au = Av \n u = A^-1 Av = v \n Au = Av",
    ],
)
def test_true_steps_that_miss_the_claim_or_assume_too_much_do_not_pass(text):
    assert not sym.derive(text).complete


@pytest.mark.parametrize(
    "lines",
    [["HH = H", "HH = H"], ["HH - H = 0", "HH = H"], ["HH - H = 0", "HH - H + I = I", "HH = H"]],
)
def test_a_line_that_rests_on_a_leap_earns_nothing_and_is_not_blamed(lines):
    proof = sym.derive("\n".join(["claim HH = H", *lines]))
    assert proof.credit == 0
    assert [step.leap for step in proof.steps] == [True] + [False] * (len(lines) - 1)


def test_a_result_that_is_cited_by_number_is_listed_with_it():
    shown = str(
        sym.derive("using HX = X \n using (H - M)(H - M) = I, (H - M)' = H - M \n (H - M)(H - M)X = X")
    )
    assert "earlier result 2" in shown and "(2) (H - M)(H - M) = I" in shown


def test_a_sum_of_squares_is_written_as_on_paper():
    assert "is XᵀX, which" in sym.verify("X'X > 0").explanation
    assert "is (I - H)ᵢᵢ, which" in sym.verify("H[i,i] <= 1").explanation
