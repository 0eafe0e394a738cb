"""The notation is read as on paper. Bad text gets an error at its place, and all text stays text."""

import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import symbolic as sym
from helpers.errors import DataError
from tests.symbolic.proofs import HONEST

PIECES = """X y b H e β σ I 0 1 2 n p ' ^-1 ^2 ⁻¹ ( ) [ ] { } , ; + - * / = <= > != ~ N( chi2(
Var( E( tr( sum( | ‖ _i [i,j]
\\frac \\top ⊗ ∂ . ... # $ <script> " __import__ : × independent( symmetric""".split()  # noqa: SIM905
OPENINGS = ["", "", "let ", "let A: ", "let A = ", "let u ~ ", "given ", "using ", "claim ", "= "]


@pytest.mark.parametrize(
    "text",
    [
        r"X^\top X b = X^T y",
        "XᵀXb = X’y",
        "let A: p×p \n A^-T A' + A⁻ᵀ A' + A^{-\\top} A' = 3I",
        "X.T @ X * b = X'y",
        r"\hat{y} = X(X'X)^{-1}X'y",
        "y_hat = X inv(X'X) X'y",
        r"\operatorname{Var}(b) = \sigma^2 (X'X)⁻¹",
        "let D: p x n \n given DX = 0 \n DH = 0",
        "let W: n by n positive definite \n W' = W",
        "let U: n×(n - p) orthonormal \n tr(UU') = n - p",
        "let D: n×N \n D'D(D'D)^-1 = I_N",
        r"\Vert e \Vert^2 = y'My",
        "let \\hat X = HX \n \\hat X = X",
        r"n \bar y = 1'y",
        "let A, B > 0 \n given n > p + 1 \n given A - B > A/(n - p) \n B/(n - p - 1) < A/(n - p)",
        "let k > 0 \n let Z = [X; sqrt(k) I_p] \n let w = [y; 0_p] \n Z'w = X'y",
        "1_q'1_q = tr(I_q)",
        "given H1 = 1 \n TSS = ESS + RSS",
        "let RSS = e'e \n RSS/(n - p) = s²",
        "let x: n \n x'y/x'x = (x'x)^-1 x'y",
        "let x: n \n sum(x_i)^2 = x'11'x",
        "let x: n \n sum(x_i - 1)^2 = (x - 1)'(x - 1)",
        "let x: n \n sum(x_i^2) = x'x",
        "sum(y - ŷ)^2 = e'Je",
        "sum(x_i x_i')^-1 = (X'X)^-1",
        "h_ii = sum_k H[i,k] H[k,i]",
        "let u ~ N(0, σ²I_p) \n Var(Xu) = σ²XX'",
        "let v: p \n given v != 0 \n v'X'Xv > 0",
        "let a, c: scalar \n a^2 + c^2 >= 2ac",
    ],
)
def test_every_spelling_is_read_as_meant(text):
    assert sym.verify(text).status == "proved"


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ("HH = Q", "Q is not declared", 5),
        ("X'X + kI = I", "k is not declared", 6),
        ("iX = X", "i is not declared", 0),
        ("(X'X = I", "never closed", 0),
        ("H = H)", "closes nothing", 5),
        ("H = XX", "X is n × p and X is n × p", 5),
        ("X'X = H", "differ in shape", 4),
        ("H = H +", "missing", 7),
        ("let A: matrix", "Give a shape", 6),
    ],
)
def test_an_error_gives_the_line_and_points_at_the_place(text, cause, place):
    with pytest.raises(DataError, match=f"Line 2: .*{re.escape(cause)}") as error:
        sym.derive(f"H = H\n{text}")
    assert str(error.value).splitlines()[-2:] == [f"    {text}", " " * (4 + place) + "^"]


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("H" * 100_000, "10,000 characters"),
        ("H = " + "H + " * 200 + "H", "500 characters"),
        ("H = H\n" * 100, "60 steps"),
        ("(" * 200 + "H" + ")" * 200 + " = H", "nested 30 deep"),
        ("H^999999 = H", "1000 symbols"),
    ],
    ids=lambda text: text[:12],
)
def test_huge_text_is_refused_with_its_limit(text, limit):
    with pytest.raises(DataError, match=limit):
        sym.derive(text)


def test_a_size_that_had_to_be_chosen_is_shown():
    assert str(sym.verify("tr(H) = tr(I)")).startswith("proved: tr(H) = tr(I_p)")


def is_marked_or_refused(text):
    try:
        page = BeautifulSoup(sym.derive(text)._repr_html_(), "html.parser")
    except DataError:
        return
    assert {tag.name for tag in page.find_all()} <= {
        "div",
        "span",
        "b",
        "details",
        "summary",
        "style",
        "label",
        "input",
    }
    assert page.select(".proof")


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(OPENINGS), st.lists(st.sampled_from(PIECES), max_size=7)), max_size=2)
)
def test_any_run_of_tokens_is_marked_or_refused(lines):
    is_marked_or_refused("\n".join(opening + "".join(pieces) for opening, pieces in lines))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(
    st.sampled_from(sorted(HONEST.values())),
    st.floats(0, 1),
    st.integers(0, 3),
    st.sampled_from(PIECES) | st.text(max_size=3),
)
def test_a_proof_with_a_typing_error_is_marked_or_refused(text, share, dropped, typed):
    at = int(share * len(text))
    is_marked_or_refused(text[:at] + typed + text[at + dropped :])


def test_a_reason_in_a_proof_stays_text():
    reason = r"<img src=x onerror=alert(1)> $a$ \(b\)"
    page = BeautifulSoup(sym.derive(f"H' = H  # {reason}")._repr_html_(), "html.parser")
    assert not page.select("img") and reason in [span.get_text() for span in page.select(".mathjax_ignore")]
