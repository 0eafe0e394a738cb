"""One line of a proof, cut into tokens. Where several known names could start, the longest wins."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedInput

from helpers.errors import DataError
from helpers.symbolic.spelling import name_key
from helpers.symbolic.terms import MAX_DEPTH

PROPERTIES = (
    r"symmetric|idempotent|diagonal|projection|orthogonal|orthonormal|invertible|non-?singular|random"
    r"|positive[ -]semi-?definite|positive[ -]definite|positive|full(?: column| row)? rank"
)
CONNECTIVES = (
    r"(?i:so|thus|hence|therefore|then|finally|similarly|also)\b,?|==?>|⇒|⟹|∴|\\implies|\\Rightarrow"
)
TRANSPOSE = r"['’′ᵀ]|\.T\b|\^(?:[T⊤']|\\top|\\prime)|\^\{(?:[T⊤']|\\top|\\prime)\}"
INDEX = r"(?:[ijk:]|\d+)"
# Tried in this order, before any name.
TOKENS = {
    "SPACE": r"\s+|[&$]|\\\\|\\[,;! ]|\\(?:left|right|[bB]igg?[lr]?|q?quad)(?![a-z])|\|\s*X\s*(?=[)\]])",
    "PROPERTY": rf"(?:,\s*|\band\s+)?(?:\b(?:is|has)\s+)?(?:\ban?\s+)?\b(?:{PROPERTIES})\b(?: matrix)?",
    "_AND": rf"(?:[,;]\s*)?(?:\band\s+)?(?<![^\W\d])(?:{CONNECTIVES})|(?:,\s*)?\band\b",
    "DIFFERENT": r"\b[ijk]\s*(?:!=|≠|\\neq?)\s*[ijk]\b|\b[ij]\s*(?:!=|≠)\s*[1-9]\b",
    "RELATION": r"[<>!=]=|[=<>≤≥⩽⩾⪯⪰≺≻≠~∼]|\\(?:[lg]eq?|neq?|sim|succeq|preceq)(?![a-z])",
    "TRANSPOSE": TRANSPOSE,
    "INVERSE_TRANSPOSE": r"⁻ᵀ|\^[-−](?:[T⊤]|\\top)|\^[{(][-−](?:[T⊤]|\\top)[})]",
    "RAISED": "[⁻⁰¹²³⁴-⁹]+",
    "CARET": r"\^|\*\*",
    "SIGN": "[-+−–]",
    "_KRON": r"⊗|\\otimes",
    "TIMES": r"[*@·⋅×]|\\cdot|\\times",
    "_BY": r"/\s*(?:∂|\\partial)",
    "_PARTIAL": r"∂|\\partial",
    "DIVIDE": "/",
    "_FRACTION": r"\\[dt]?frac",
    "_INDEPENDENT": r"independent\b",
    "_PERPENDICULAR": r"⊥|⫫|\\perp",
    "INDEX": rf"(?<=\S)\[\s*{INDEX}\s*(?:,\s*{INDEX}\s*)?\]",
    "OPEN": r"[(\[{]",
    "_CLOSE": r"[)\]}]",
    "BAR": r"\|\||‖|\\\||\|",
    "_COMMA": ",",
    "_SEMICOLON": ";",
    "NUMBER": rf"1(?=1(?:{TRANSPOSE}))|[0-9]{{1,15}}(?:\.[0-9]{{1,15}})?(?![0-9_])|\.[0-9]{{1,15}}",
}
TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in TOKENS.items()))
SUM = re.compile(r"(?:\\?sum|Σ|∑)(?:_?([ijᵢⱼ])(?![^\W\d]|_)|_\{?([ijk])(?:\s*=\s*1)?\}?)?(?:\^\{?[a-z]\}?)?")
FUNCTIONS = r"gradient|hessian|trace|sqrt|rank|kron|grad|norm|[Vv]ar(?!eps)|[Cc]ov|det|inv|log|exp|abs|vec"
FUNCTION = re.compile(rf"\\?({FUNCTIONS}|[Tt]r|ln|[E√])")
SIZE = re.compile(r"[^\W\d_](_\w+|[0-9₀-₉]+)?")
LAW = re.compile(r"(N|t|F|\\?chi(?:\^?2|²|\^\{2\})|χ(?:\^?2|²))\s*(?=\()")
# As much as could belong to one name.
IN_A_NAME = r"[^\W⁰¹²³⁴-⁹ᵀ]|[\\{}\u0300-\u036f]|(?<=_)\(-?\w+\)|(?<=\\hat|\\bar) |(?<=\\tilde) "
NAME = re.compile(rf"(?:{IN_A_NAME}){{1,40}}(?:\^2(?!\d)|\^\{{2\}}|²|\^?\*)?")
WRAPPER = re.compile(r"\\(?:operatorname|math(?:rm|bf|bb|cal|sf)|text|boldsymbol|bm)\{(\\?\w+)\}")
DIGITS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
HOW_TO_DECLARE = 'Declare a new symbol on a line such as "let A: n×p", "let k: scalar" or "let G = X\'X".'


class Misread(DataError):
    """A mistake in the notation, at a place in a line."""

    def __init__(self, cause: str, place: int | None) -> None:
        super().__init__(cause)
        self.place = place or 0


@cache
def parser() -> Lark:
    grammar = Path(__file__).with_name("notation.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=["statements", "sum", "law"], maybe_placeholders=False)


def parse(line: str, start: int, stop: int, knows: Callable[[str], bool], rule: str) -> Tree[Token]:
    """The syntax tree of part of a line."""
    reader = parser().parse_interactive(start=rule)
    for token in list(Scanner(line[:stop], knows).tokens(start)):
        try:
            reader.feed_token(token)
        except UnexpectedInput:
            raise Misread(f"{token.value.strip()} cannot stand here.", token.start_pos) from None
    try:
        return reader.feed_eof()
    except UnexpectedInput:
        raise Misread("Something is missing here.", len(line[:stop].rstrip())) from None


class Scanner:
    def __init__(self, line: str, knows: Callable[[str], bool]) -> None:
        # LaTeX's changes of font are blanked out, so that every place keeps its number.
        self.line = WRAPPER.sub(lambda m: ("𝟏" if m[1] == "1" else m[1]).rjust(len(m[0])), line)
        self.line = re.sub(r"\\[lr]?Vert", lambda bars: "‖".ljust(len(bars[0])), self.line)
        self.knows = knows
        self.open: list[Token] = []
        self.previous = ""
        self.takes_new_sizes = False

    def tokens(self, place: int) -> Iterator[Token]:
        while place < len(self.line):
            kind, end = self.next_token(place)
            written = self.line[place:end]
            if kind == "RAISED":
                yield Token("CARET", "^", place)
                kind, written = "NUMBER", written.translate(DIGITS)
                if not re.fullmatch(r"-?[0-9]{1,4}", written):
                    raise Misread("This is not an exponent.", place)
            if kind != "SPACE":
                yield Token(self.nested(Token(kind, written, place)), written, place)
                self.previous = kind
            place = end
        if self.open:
            raise Misread(f"This {self.open[-1]} is never closed.", self.open[-1].start_pos)

    def nested(self, token: Token) -> str:
        """Keep track of the brackets, on which the meaning of a bar or a comma depends."""
        if token.type == "_CLOSE" or (token.type == "BAR" and self.open and self.open[-1] == token.value):
            if not self.open or self.open.pop() + token not in ("()", "[]", "{}", token * 2):
                raise Misread(f"This {token} closes nothing.", token.start_pos)
        elif token.type in ("OPEN", "BAR"):
            self.open.append(token)
            if len(self.open) > MAX_DEPTH // 2:
                raise Misread(f"Brackets may be nested {MAX_DEPTH // 2} deep.", token.start_pos)
            return "OPEN" if token.type == "OPEN" else "_OPEN_BAR"
        return "_AND" if token.type in ("_COMMA", "_SEMICOLON") and not self.open else token.type

    def next_token(self, place: int) -> tuple[str, int]:
        line, before = self.line, self.line[:place]
        if found := TOKEN.match(line, place):
            if found.lastgroup == "INDEX" and self.previous not in ("NAME", "_CLOSE", "TRANSPOSE", "NUMBER"):
                return "OPEN", place + 1
            touches_name = self.previous == "NAME" and before[-1].isalpha()
            if found.lastgroup == "NUMBER" and found[0] != "1" and touches_name:
                raise Misread(f"{before[-1]}{found[0]} is not declared. {HOW_TO_DECLARE}", place - 1)
            return str(found.lastgroup), found.end()
        run = NAME.match(line, place)
        ends = range(run.end(), place, -1) if run else ()
        end = next((end for end in ends if self.is_name(place, end)), place)
        expects_law = re.search(r"~|∼|\\sim", before) and self.previous in ("RELATION", "")
        could_be_law = expects_law or (end == place and self.previous == "RELATION")
        if could_be_law and (law := LAW.match(line, place)):
            self.takes_new_sizes = law[1] != "N"
            return "LAW", law.end()
        if (found := SUM.match(line, place)) and found.end() > end:
            return "SUM", found.end()
        # A declared E is a matrix, unless a bracket follows it.
        if (found := FUNCTION.match(line, place)) and found.end() > end - line.startswith(("(", "["), end):
            return "FUNCTION", found.end()
        if end > place:
            return "NAME", end
        if self.takes_new_sizes and (size := SIZE.match(line, place)):
            return "NAME", size.end()
        if not run:
            raise Misread(f"{line[place]} has no meaning in a proof.", place)
        word = re.findall(r"\w*$", before)[0] + run[0]
        shown = word if len(word) > 3 else re.findall(r"^\\?.(?:_\w+)?", run[0])[0]
        raise Misread(f"{shown} is not declared. {HOW_TO_DECLARE} Put words after a #.", place)

    def is_name(self, start: int, end: int) -> bool:
        name = self.line[start:end]
        whole = name.count("{") == name.count("}") and name[0] != "{" and name[-1] not in "\\{ "
        # A name is not cut off from its subscript or its accent.
        cut = re.match("[_₀-₉ᵢⱼ\u0300-\u036f]", self.line[end : end + 1])
        return whole and not cut and self.knows(name_key(name))
