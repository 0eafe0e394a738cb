"""A Term as LaTeX and as plain text, in the order written."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING, Any

import sympy

from helpers.symbolic.scalars import exact

if TYPE_CHECKING:
    from helpers.symbolic.terms import Term

# How tightly a piece of notation holds together. A looser piece inside a tighter one needs brackets.
SUM, SIGNED, PRODUCT, POWER, ATOM = range(5)

# Each pattern as (LaTeX, plain text).
PATTERNS = {
    "brackets": (r"\mathopen{{}}\mathclose{{\left({}\right)}}", "({})"),
    "transpose": (r"{}^{{\mathsf{{T}}}}", "{}ᵀ"),
    "inverse": ("{}^{{-1}}", "{}⁻¹"),
    "root": (r"\sqrt{{{}}}", "√({})"),
    "trace": (r"\operatorname{{tr}}{}", "tr{}"),
    "det": (r"\det{}", "det{}"),
    "vec": (r"\operatorname{{vec}}{}", "vec{}"),
    "E": (r"\operatorname{{E}}{}", "E{}"),
    "Var": (r"\operatorname{{Var}}{}", "Var{}"),
    "Cov": (r"\operatorname{{Cov}}{}", "Cov{}"),
    "function": (r"\operatorname{{{}}}{}", "{}{}"),
    "kron": (r"{} \otimes {}", "{} ⊗ {}"),
    "total": (r"\mathop{{\textstyle\sum}} {}", "Σ{}"),
    "entry": ("{{{}}}_i", "{}ᵢ"),
    "gradient": (r"\frac{{\partial}}{{\partial {1}}}{0}", "∂{0}/∂{1}"),
    "hessian": (r"\frac{{\partial^2}}{{\partial {1}\,\partial {2}}}{0}", "∂²{0}/∂{1}∂{2}"),
}
ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar"}
SHOWN_DENOMINATORS = set(range(1, 13)) - {5, 10}
RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def latex(term: Term) -> str:
    return Writer(tex=True).write(term)


def text(term: Term) -> str:
    return Writer(tex=False).write(term)


def latex_name(name: str) -> str:
    """X_1, X₁, β̂, beta_hat, b_ridge and RSS as mathematics. Any other name is set as text."""
    name = re.sub(r"\\(hat|bar|tilde)[{ ]?\\?([A-Za-z]+)", r"\2\1", name)
    name = re.sub(r"[\\{}]", "", name).replace("ℓ", "ell")
    name = re.sub("[₀-₉ₐ-ₜᵢⱼ]+", r"_\g<0>", re.sub("[²³*]", r"^\g<0>", name))
    name = re.sub("[\u0302-\u0304]", lambda mark: ACCENTS[mark[0]], unicodedata.normalize("NFKD", name))
    name = re.sub("_(hat|bar|tilde)", r"\1", name)
    if not re.fullmatch(r"[^\W_]+(_\(?-?[^\W_]+\)?)*(\^[^\W_]|\^\*|')?", name):
        return r"\text{" + re.sub(r"_|[^\w .,()*+'-]", " ", name) + "}"
    name = re.sub(r"(?<![^\W_])[Α-Ωα-ω](?=(hat|bar|tilde)?([\W\d_]|$))", greek, name)
    return re.sub(r"(?<![\\A-Za-z])([A-Za-z]{3,}|[A-Z]{2})", r"\\mathrm{\1}", sympy.latex(sympy.Symbol(name)))


def greek(letter: re.Match[str]) -> str:
    word = unicodedata.name(letter[0]).split()[-1].lower().replace("lamda", "lambda")
    return word.title() if letter[0].isupper() else word.replace("epsilon", "varepsilon")


class Writer:
    def __init__(self, tex: bool) -> None:
        self.tex = tex

    def fill(self, pattern: str, *parts: str) -> str:
        if pattern == "brackets" and self.tex and not re.search(r"\\(frac|begin)", parts[0]):
            return f"({parts[0]})"
        return PATTERNS[pattern][not self.tex].format(*parts)

    def write(self, term: Term, at_least: int = SUM) -> str:
        written, strength = self.piece(term)
        return written if strength >= at_least else self.fill("brackets", written)

    def summands(self, term: Term) -> list[str]:
        """The terms of a sum, each after the first with its sign."""
        first, *rest = term.args if term.op == "add" else (term,)
        signed = [self.write(arg, SIGNED) for arg in rest]
        return [self.write(first), *(f"- {s[1:]}" if s.startswith("-") else f"+ {s}" for s in signed)]

    def piece(self, term: Term) -> tuple[str, int]:
        args = term.args
        match term.op:
            case "symbol" | "name":
                written = latex_name(term.data.name) if self.tex else term.data.name
                return written, POWER if re.search("[²³*^]", term.data.name) else ATOM
            case "assume":
                return self.piece(args[0])
            case "number":
                return self.number(term.data)
            case "identity":
                rows = sympy.latex(term.shape[0]).join("{}") if self.tex else str(term.shape[0])
                return "I" if str(term.shape[0]) == "n" else f"I_{rows}", ATOM
            case "ones":
                return r"\mathbf{1}" if self.tex else "𝟏", ATOM
            case "zero":
                return "0", ATOM
            case "group":
                return self.fill("brackets", self.write(args[0])), ATOM
            case "add":
                return " ".join(self.summands(term)), SUM
            case "negative":
                return "-" + self.write(args[0], PRODUCT), SIGNED
            case "multiply":
                return self.product(args)
            case "divide" if args[0].op == "negative":
                return self.piece(-(args[0].args[0] / args[1]))
            case "divide" if self.tex:
                return rf"\frac{{{self.write(args[0])}}}{{{self.write(args[1])}}}", POWER
            case "divide":
                return f"{self.write(args[0], PRODUCT)}/{self.write(args[1], POWER)}", PRODUCT
            case "transpose" | "inverse":
                return self.fill(term.op, self.write(args[0], ATOM)), POWER
            case "power":
                return self.power(*args), POWER
            case "kron":
                return self.fill("kron", *(self.write(arg, PRODUCT) for arg in args)), SUM
            case "block":
                return self.grid(term.rows_of([self.write(arg) for arg in args])), ATOM
            case "total":
                entries = [self.entry(arg, ATOM) for arg in args[1:]]
                if args[1:2] == args[2:]:
                    entries = [entries[0] + ("^2" if self.tex else "²")]
                return self.fill("total", (" " if self.tex else "").join(entries)), PRODUCT
            case "entry":
                return self.fill("entry", self.write(args[0])), ATOM
            case "gradient":
                f, x = args
                if f.op == "gradient":
                    inner, first = f.args
                    variables = self.write(first), self.write(row(x))
                    return self.fill("hessian", self.call(inner), *variables), PRODUCT
                return self.fill("gradient", self.call(f), self.write(x if f.is_scalar else row(x))), PRODUCT
            case "function":
                return self.fill("function", term.data.__name__, self.call(*args)), POWER
        return self.fill(term.op, self.call(*args)), POWER

    def call(self, *args: Term) -> str:
        return self.fill("brackets", ", ".join(map(self.write, args)))

    def number(self, value: Any) -> tuple[str, int]:
        # A float typed as 1 / 3 is shown as a fraction, and one typed as 0.2 is not.
        if value.is_Float and exact(value).is_Rational and exact(value).q in SHOWN_DENOMINATORS:
            value = exact(value)
        written = repr(float(value)) if value.is_Float else sympy.latex(value) if self.tex else str(value)
        fraction = value.is_Rational and value.q > 1
        return written.replace("- ", "-"), SIGNED if value < 0 else PRODUCT if fraction else ATOM

    def product(self, factors: tuple[Term, ...]) -> tuple[str, int]:
        written = self.write(factors[0], PRODUCT if factors[0].op in ("total", "gradient") else SIGNED)
        if factors[0].op in ("total", "gradient") or (factors[0].op == "divide" and not self.tex):
            written = self.fill("brackets", written)
        for factor in factors[1:]:
            part = self.write(factor, PRODUCT if factor.op == "total" and factor is factors[-1] else POWER)
            if re.match(r"[0-9]|\\frac\{[0-9]", part):
                written += r" \cdot " if self.tex else "·"
            elif self.tex or re.match(r"[A-Za-z]{2}|E\(", part) or re.search(r"_\w+$", written):
                written += " "
            written += part
        return written, SIGNED if written.startswith("-") else PRODUCT

    def power(self, base: Term, exponent: Term) -> str:
        if base.is_scalar and exponent.op == "number" and exact(exponent.data) == sympy.S.Half:
            return self.fill("root", self.write(base))
        below = self.write(base, ATOM)
        if self.tex:
            return f"{below}^{{{text(exponent) if exponent.op == 'number' else self.write(exponent)}}}"
        if re.fullmatch(r"-?\d+", text(exponent)):
            return below + text(exponent).translate(RAISED)
        return f"{below}^{self.write(exponent, ATOM)}"

    def entry(self, vector: Term, at_least: int) -> str:
        """Row i of a vector, with x - x̄1 written xᵢ - x̄."""

        def inside(op: str, term: Term) -> Term:
            return type(term)(op, (term,))

        def indexed(term: Term) -> Term:
            if term.op in ("add", "negative"):
                return term.map(indexed)
            if term.op == "multiply" and len(term.args) == 2 and "ones" in [arg.op for arg in term.args]:
                scalars = [arg for arg in term.args if arg.is_scalar]
                return scalars[0] if scalars else inside("entry", inside("group", term))
            return inside("entry", term if self.piece(term)[1] == ATOM else inside("group", term))

        return self.write(indexed(vector), at_least)

    def grid(self, rows: list[list[str]]) -> str:
        if self.tex:
            return (
                r"\begin{bmatrix} " + r" \\[2pt] ".join(" & ".join(row) for row in rows) + r" \end{bmatrix}"
            )
        return "[" + "; ".join(", ".join(row) for row in rows) + "]"


def row(x: Term) -> Term:
    return x if x.is_scalar else x.T
