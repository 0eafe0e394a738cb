import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from tests.lessons.quoted import misquoted, numbers_in, unsupported

KNOWN = numbers_in("array([-49.68557, 4201.754, 0.7589925, 3.21e-07, 2.46e+06]) n=342 range(1_000)")
RIGHT = (
    r"49.7 g; $-49.69$; 4,202; $4{,}201.8$; about 4,200; 75.9%; $75.9\%$; .76; 342 birds; 1,000 fits; "
    r"$3.2 \times 10^{-7}$; 3.2 × 10⁻⁷; 3.21e-7; 2.5 million; 99 problems; HC3; Galton (1886); "
    "(Gorman et al., 2014; Lee 1903); [lesson 04](04-hat-1.5.ipynb); https://example.org/10.1371"
)
WRONG = (
    r"49.6; 49.70; 4.97; 497; 4,201; 4,200; about 4,300; 75.9; 76.9%; 340; $x\approx0.77$; _0.77_; "
    r"$3.2 \times 10^{-6}$; 4e-7; 2.4 million; in 1886; a mass (2000)"
)


def test_a_number_may_be_rounded_and_written_in_any_usual_way():
    assert unsupported(RIGHT, KNOWN) == []


def test_a_wrong_number_is_caught():
    assert [prose for prose in WRONG.split("; ") if not unsupported(prose, KNOWN)] == []


def shows(text):
    return new_code_cell("b", outputs=[new_output("display_data", {"text/plain": text, "image/png": "7.5"})])


@pytest.mark.parametrize(
    ("prose", "metadata", "caught"),
    [
        ("2.5, 3.5, 4.5 and 5.5 are near", {}, []),
        ("1.5 and 6.5 are far, and 7.5 is in an image", {}, ["1.5", "6.5", "7.5"]),
        ("1.96 is declared and 2.58 is not", {"given": ["1.96"]}, ["2.58"]),
        ("## Summary\n1.5 and 6.5, but not 9.5", {}, ["9.5"]),
    ],
)
def test_a_number_needs_a_source_nearby(prose, metadata, caught):
    cells = [shows(f"{k}.5") for k in range(1, 7)]
    cells.insert(4, new_markdown_cell(prose, metadata=metadata))
    assert [number for _, number in misquoted(cells)] == caught
