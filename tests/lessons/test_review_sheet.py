"""Every formula of the review sheet goes to the prover as it is written, with what its row says it needs."""

import re
import shutil
from typing import NamedTuple

import nbformat
import pytest
from pypdf import PdfReader

from helpers import symbolic as sym
from helpers.course import printing
from tests.lessons.lesson import REVIEW_SHEET, Lesson
from tests.lessons.rules import links_resolve, saved_clean

HEAD, *SECTIONS = (cell.source for cell in nbformat.read(REVIEW_SHEET, as_version=4).cells)
_, _, NOTATION, THROUGHOUT, ASSUMPTIONS = HEAD.split("\n\n")
LETTERS = dict(re.findall(r"\*\*([A-Z])\*\* [^$]*\$([^$]+)\$", ASSUMPTIONS))
# The prover assumes these unless told otherwise, and reports those that it used.
DEFAULTS = {"E": "E(ε) = 0", "V": "Var(ε) = σ²I"}


class Row(NamedTuple):
    name: str
    claims: list[str]
    premises: list[str]
    letters: list[str]


def formulas(text):
    """Each formula, with the property that may follow a size."""
    return ["".join(parts) for parts in re.findall(r"\$([^$]+)\$( orthonormal| positive definite)?", text)]


def statements(prose):
    """The formulas that say something, as against a symbol that is only mentioned."""
    return [each for each in formulas(prose) if re.search("[=:>]", each)]


def rows():
    for section in SECTIONS:
        introduction, _, table = section.partition("| Result |")
        declared = [f"let {each}" for each in statements(THROUGHOUT + introduction)]
        for line in table.splitlines()[2:]:
            name, claims, needs, _ = (cell.strip() for cell in line.strip("|").split("|"))
            own = [f"{'let' if ':' in each else 'given'} {each}" for each in formulas(needs)]
            yield Row(name, formulas(claims), declared + own, re.findall(r"\*\*([A-Z])\*\*", needs))


def verdict(row, claim):
    stated = [f"given {LETTERS[letter]}" for letter in row.letters if letter not in DEFAULTS]
    return sym.verify("\n".join([*row.premises, *stated, claim]))


@pytest.mark.parametrize("row", list(rows()), ids=lambda row: row.name)
def test_a_result_is_proved_from_just_the_assumptions_that_it_lists(row):
    verdicts = [verdict(row, claim) for claim in row.claims]
    assert {each.status for each in verdicts} == {"proved"}
    used = {letter for letter, words in DEFAULTS.items() for each in verdicts if words in each.assumptions}
    assert used == set(row.letters) & DEFAULTS.keys()


@pytest.mark.parametrize("formula", statements(NOTATION) + [LETTERS[letter] for letter in DEFAULTS])
def test_the_notation_is_that_of_the_prover(formula):
    assert sym.verify(formula).status == "proved"


def test_a_misprint_would_be_caught():
    row = next(row for row in rows() if row.name == "The sandwich")
    assert verdict(row, row.claims[0].removesuffix("G")).status == "refuted"


@pytest.mark.parametrize("rule", [links_resolve, saved_clean])
def test_the_notebook(rule):
    assert list(rule(Lesson(REVIEW_SHEET))) == []


@pytest.mark.browser
@pytest.mark.skipif(not shutil.which("chromium"), reason="there is no chromium on PATH")
def test_it_prints_on_two_pages(tmp_path):
    printed = printing.build(tmp_path / "sheet.pdf", [REVIEW_SHEET], run=False)
    assert len(PdfReader(printed).pages) == 2
