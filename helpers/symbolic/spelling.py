"""The many spellings of one name: β̂, beta_hat and \\hat{\\beta}."""

import re
import unicodedata
from functools import lru_cache

import sympy

ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}
LIKE_LATIN = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧο", "ABEZHIKMNOPTYXo")


def spelled_out(name: str) -> str:
    """A name without LaTeX or raised and lowered characters, and with its accent as a word."""
    name = re.sub(r"\\(?:wide)?(hat|bar|tilde)[{ ]*\\?([^\W\d_]+)", r"\2\1", name.replace("overline", "bar"))
    name = re.sub(r"[\\{}]", "", name).replace("ℓ", "ell")
    name = re.sub("[₀-₉ₐ-ₜᵢⱼᵣ]+", r"_\g<0>", re.sub(r"\^?([²³*])", r"^\1", name))
    name = re.sub("[\u0302-\u0305]", lambda mark: ACCENTS[mark[0]], unicodedata.normalize("NFKD", name))
    return re.sub("_(hat|bar|tilde)", r"\1", name)


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What all the names that are shown alike have in common."""
    name = re.sub("[Α-Ωα-ω]", greek, spelled_out(name).translate(LIKE_LATIN))
    return re.sub(r"var(?=epsilon|phi|theta)|(?<=[A-Za-z])_(?=\d)", "", name)


@lru_cache(maxsize=4096)
def latex_name(name: str) -> str:
    """X_1, X₁, β̂, beta_hat, b_ridge and RSS as mathematics. Any other name is set as text."""
    name = spelled_out(name)
    if not re.fullmatch(r"[^\W_]+(_\(?-?[^\W_]+\)?)*(\^[^\W_]|\^\*|')?", name):
        return r"\text{" + re.sub(r"_|[^\w .,()*+'-]", " ", name) + "}"
    name = re.sub(r"(?<![^\W_])[Α-Ωα-ω](?=(hat|bar|tilde)?([\W\d_]|$))", greek, name)
    return re.sub(r"(?<![\\A-Za-z])([A-Za-z]{3,}|[A-Z]{2})", r"\\mathrm{\1}", sympy.latex(sympy.Symbol(name)))


def greek(letter: re.Match[str]) -> str:
    word = unicodedata.name(letter[0], "x").split()[-1].lower().replace("lamda", "lambda")
    return word.title() if letter[0].isupper() else word.replace("epsilon", "varepsilon")
