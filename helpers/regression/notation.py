"""Read the text of a formula as terms, and refuse one in which something typed would have no effect.

The operators of a formula act on lists of terms, so x**2, x*x and 1/x would all mean plain x.
"""

import ast
import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from keyword import iskeyword

from helpers.errors import DataError
from helpers.wording import listing

MAX_PRODUCTS = 100_000
STRING = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
LETTER = r"[\w.\x80-\U0010ffff]"
NAMES = re.compile(
    rf"`(?P<ticked>[^`]+)`|\bQ\((?P<literal>{STRING})\)|{STRING}|\^|\n"
    rf"|(?<!{LETTER})(?P<word>[^\W\d]{LETTER}*)(?P<call_or_option>(?=\s*(\(|=[^=])))?"
)
SPELLINGS = {"^": "**", "\n": " ", "as.factor": "factor"}
ALIAS = re.compile(r"_q((?:[0-9a-f]{2})*)q_")
MODULES = ("np", "pd", "contr")
MAKES_CATEGORIES = ("C(", "factor(", "relevel(", "pd.cut(", "pd.qcut(")

Term = tuple[str, ...]  # the code of each factor; the intercept has none
Terms = dict[frozenset[str], Term]  # a:b and b:a are one term
INTERCEPT: Terms = {frozenset(): ()}


def quoted(name: str) -> str:
    """A column's name as it is written in a formula."""
    if name.isidentifier() and not iskeyword(name):
        return name
    return f"`{name}`" if name and "`" not in name else f"Q({name!r})"


def alias(name: str) -> str:
    """The identifier that stands for a column, so that no name is ever read as code or as a function."""
    return f"_q{name.encode().hex()}q_"


def as_typed(code: str) -> str:
    """Code, or a message about it, with the columns' names in place of their aliases."""
    return ALIAS.sub(lambda match: quoted(label(match[0])), code)


def label(code: str) -> str:
    """What a factor is called in a table of results, where a name that stands alone needs no quotes."""
    match = ALIAS.fullmatch(code)
    return bytes.fromhex(match[1]).decode() if match else as_typed(code)


@lru_cache(maxsize=256)
def expand(text: str, columns: tuple[str, ...], categories: tuple[str, ...]) -> tuple[list[Term], list[Term]]:
    """The responses and the terms. `categories` are the columns that hold text or categories."""
    try:
        sides = _split(NAMES.sub(lambda match: _as_code(match, columns), text), "~")[::2]
        if len(sides) != 2 or "." in _split(sides[0], "+") or sides[1] in ("", "0", "-1"):
            raise DataError(f'A formula needs a response, a ~ and terms, as in "y ~ x + z", not {text!r}.')
        reader = Reader([code for code in map(alias, columns) if code not in sides[0]], categories)
        if max(map(len, responses := reader.sum(sides[0]))) > 1:
            reader.misread(sides[0], 0)  # Only + has a meaning on the left.
        terms = reader.sum(sides[1], outer=True)
    except (SyntaxError, RecursionError) as error:
        raise DataError(
            f"The formula {text!r} cannot be read: {error.args[0]}. Check its brackets, and write Python "
            "inside them, not R. A name with spaces or symbols goes in backticks, as in `body mass`."
        ) from None
    if lost := [as_typed(code) for code in reader.lost]:
        fixes = listing([f"I({code.replace(':', '*')})" for code in lost], most=20)
        raise DataError(
            f"Part of {listing(lost)} would be lost or misread. In a formula, + lists each term once, - "
            "takes away a term that is there, *, :, / and ** combine different terms, and a name like `2019` "
            f"needs backticks. Remove the idle part, or for arithmetic write {fixes}."
        )
    if both := [as_typed(term[0]) for key, term in responses.items() if key in terms]:
        raise DataError(f"{both[0]} is on both sides of the ~, so it would explain itself. Remove one.")
    return list(responses.values()), sorted(terms.values(), key=len)


@dataclass
class Reader:
    """Turns one side of the ~, or a part of it, into terms."""

    others: list[str]  # the columns for which a dot stands
    categories: tuple[str, ...]
    lost: list[str] = field(default_factory=list)  # the parts that need I()

    def misread(self, code: str, start: int) -> Terms:
        """Read on as if the code were inside I(), which covers what was lost from `start` onwards."""
        self.lost[start:] = [code]
        return _singles(f"I({code})")

    def sum(self, code: str, outer: bool = False) -> Terms:
        """Add and remove terms from left to right. Only outside all brackets do 0 and 1 set the intercept."""
        parts = ["+", *_split(code, "+", "-")]
        terms, listed, start = INTERCEPT if outer else {}, set(), len(self.lost)
        before, since = "", start  # the last part, and the number lost before it
        for sign, part in zip(parts[::2], parts[1::2], strict=True):
            here = len(self.lost)
            if outer and (number := part.replace(" ", "")) in ("0", "1", "-1"):
                terms = INTERCEPT | terms if (number == "1") == (sign == "+") else _without(terms, INTERCEPT)
            elif (new := self.terms(part.lstrip("+ "))) and sign == "+" and frozenset(new) not in listed:
                listed.add(frozenset(new))
                terms = terms | _without(new, terms)
            elif new and sign == "-" and new.keys() <= terms.keys():
                terms = _without(terms, new)
            elif outer and before:
                part, here = f"{before} {sign} {part}", since
                self.misread(part, here)
            else:
                return self.misread(code, start)
            before, since = part, here
        return terms or self.misread(code, start)

    def terms(self, code: str) -> Terms:
        """The terms of one part of a sum. A number has none."""
        for operators in [("*", "/"), (":", "%in%"), ("**",)]:  # from the loosest to the tightest
            *before, last = _split(code, *operators)
            if before:
                return self.combine(" ".join(before[:-1]), before[-1], last, code)
        if code == ".":
            return _singles(*self.others)
        if re.fullmatch(r"\(_*\)", _masked(code)):
            return self.sum(code[1:-1].strip())
        match node := ast.parse(f"({code})", mode="eval").body:
            case ast.Name() | ast.Call() | ast.Attribute() | ast.Subscript():
                return _singles(ast.unparse(node))
            case ast.Set([inside]):  # formulaic's short way to write I()
                return _singles(ast.unparse(inside))
            case ast.Constant(int() | float()) | ast.UnaryOp(operand=ast.Constant()):
                return {}
            case ast.Constant() | ast.Tuple() | ast.BinOp(op=ast.BitOr()):
                raise SyntaxError("terms are joined by +, with no quotes, commas or |")
        return self.misread(code, len(self.lost))

    def combine(self, first: str, operator: str, second: str, code: str) -> Terms:
        """a:b, a * b, (a + b)**2, or a / b, which is b within each category of a."""
        start, left, right = len(self.lost), self.terms(first), self.terms(second)
        if operator == "**":
            powers = [left]
            for _ in range(min(int(second) - 1, len(left)) if second.isdecimal() else 0):
                powers.append(_products(powers[-1], left))
            grows = len(powers) > 1 and len(powers[-1]) > len(powers[-2])
            return powers[-1] if grows else self.misread(code, start)
        factors = [factor for side in (left, right) for factor in set().union(*side)]
        repeats = len(set(factors)) < len(factors) and "." not in re.findall(r"[\w.]+", code)
        nests = any(each.startswith(MAKES_CATEGORIES) or label(each) in self.categories for each in factors)
        if not (left and right) or repeats or (operator == "/" and not nests):
            return self.misread(code, start)
        if operator == "/":
            outer = tuple(dict.fromkeys(factor for term in left.values() for factor in term))
            return left | _products({frozenset(outer): outer}, right)
        return (left | right if operator == "*" else {}) | _products(left, right)


def _as_code(match: re.Match[str], columns: tuple[str, ...]) -> str:
    """The Python for something that NAMES found."""
    word = match["word"] or ""
    if match["ticked"] or match["literal"]:
        return alias(match["ticked"] or ast.literal_eval(match["literal"]))
    if word and word in columns and match["call_or_option"] is None:
        return alias(word)
    for dot in reversed(range(len(word))):  # as in Solar.R.mean()
        if word[dot] == "." and word[:dot] in columns and word[:dot] not in MODULES:
            return alias(word[:dot]) + word[dot:]
    return SPELLINGS.get(match[0], match[0])


def _masked(code: str) -> str:
    """The code with _ in place of whatever is inside quotes or brackets."""
    letters, depth = [], 0
    for letter in re.sub(STRING, lambda match: "_" * len(match[0]), code):
        depth -= letter in ")]}"
        letters.append("_" if depth else letter)
        depth += letter in "([{"
    return "".join(letters)


def _split(code: str, *operators: str) -> list[str]:
    """Operands and these operators in turn. A sign that follows no operand belongs to the next one."""
    parts, start = [], 0
    for match in re.finditer(r"(?<=[\w.)\]}])\s*(\*\*|//|%in%|[-+*/:~|,])", _masked(code)):
        if match[1] in operators:
            parts += [code[start : match.start()].strip(), match[1]]
            start = match.end()
    return [*parts, code[start:].strip()]


def _singles(*codes: str) -> Terms:
    return {frozenset([code]): (code,) for code in codes}


def _products(left: Terms, right: Terms) -> Terms:
    if len(left) * len(right) > MAX_PRODUCTS:
        raise DataError(f"The formula asks for more than {MAX_PRODUCTS:,} products of terms. Use fewer.")
    terms: Terms = {}
    for a, b in product(left.values(), right.values()):
        terms.setdefault(frozenset(a + b), tuple(dict.fromkeys(a + b)))
    return terms


def _without(terms: Terms, others: Terms) -> Terms:
    return {key: term for key, term in terms.items() if key not in others}
