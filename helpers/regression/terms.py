"""Read the text of a formula: its terms, the names that it mentions, and how it uses each of them."""

import ast
import re
from dataclasses import dataclass, field
from functools import lru_cache
from keyword import iskeyword
from typing import Any

import formulaic
from formulaic.errors import FormulaicError
from formulaic.parser.algos.tokenize import tokenize

from helpers.errors import DataError

# A quoted name, `a b` or Q("a b"), or else a string, inside which a backtick means nothing.
QUOTED = re.compile(r"""`([^`]+)`|\bQ\("([^"]+)"\)|\bQ\('([^']+)'\)|"[^"]*"|'[^']*'""")
DOTTED = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w.])[^\W\d]\w*\.[\w.]*""")


def alias(name: str) -> str:
    """A Python identifier to stand for any column name, so that no name is ever read as code."""
    return name if name.isidentifier() and not iskeyword(name) else f"_q{name.encode().hex()}q_"


def restore(text: str) -> str:
    """Put the names back: bare where they stand alone, and in backticks inside an expression."""

    def name(match: re.Match[str]) -> str:
        alone = text[: match.start()][-1:] in ":" and text[match.end() :][:1] in ":["
        return ("{}" if alone else "`{}`").format(bytes.fromhex(match[1]).decode())

    return re.sub(r"_q((?:[0-9a-f]{2})*)q_", name, text)


@dataclass
class Side:
    """One side of the ~."""

    terms: Any
    # How each name is used: "term" (by itself), "category" (in C), "logic", "arithmetic" or "option".
    uses: dict[str, set[str]] = field(default_factory=dict)
    calls: set[str] = field(default_factory=set)  # such as "log", "np.sqrt" and "x.mean"


@lru_cache(maxsize=256)
def parse(text: str, columns: tuple[str, ...]) -> tuple[Side, Side]:
    """The left and right sides. `columns` is what a dot stands for."""
    code = QUOTED.sub(lambda match: alias(match[match.lastindex]) if match.lastindex else match[0], text)
    # R's names, such as Solar.R, need no backticks.
    code = DOTTED.sub(lambda match: alias(match[0]) if match[0] in columns else match[0], code)
    available = {"__formulaic_variables_available__": [alias(name) for name in columns]}
    try:
        _refuse_arithmetic([token.token for token in tokenize(code)], columns)
        formula: Any = formulaic.Formula(code, _context=available)
        sides = getattr(formula, "lhs", None), getattr(formula, "rhs", None)
        if not all(isinstance(side, formulaic.SimpleFormula) and len(side) for side in sides):
            raise DataError(f'A formula needs a response, a ~ and terms, as in "y ~ x + z", not {text!r}.')
        return _read(sides[0]), _read(sides[1])
    except (FormulaicError, SyntaxError) as error:
        raise DataError(
            f"The formula {text!r} cannot be read: {restore(str(error).splitlines()[0])} "
            "A name with spaces or symbols goes in backticks, as in `body mass`."
        ) from None


def _refuse_arithmetic(tokens: list[str], columns: tuple[str, ...]) -> None:
    """A formula's operators act on terms: x**2 and x*x are just x, and y - x is just y."""
    for i, (before, operator, after) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
        if operator == "-" and after.isidentifier() and "." in tokens[: i + 1] and "~" in tokens[:i]:
            if restore(after) not in columns:
                raise DataError(f"The table has no column {restore(after)} to leave out.")
        elif (
            (operator in ("**", "^") and before not in (")", "."))
            or (operator in ("*", ":") and before == after)
            or (operator in ("-", "*", "/") and "~" in tokens[i + 1 :])
            or (operator == "-" and after.isidentifier() and after not in tokens[: i + 1])
        ):
            example = f"I({before}{operator.replace('^', '**').replace(':', '*')}{after})"
            raise DataError(restore(f"In a formula, arithmetic goes inside I(), as in {example}."))


def _read(terms: Any) -> Side:
    side = Side(terms)
    for factor in (factor for term in terms for factor in term.factors):
        if factor.eval_method.value == "lookup":
            side.uses.setdefault(restore(factor.expr), set()).add("term")
        elif factor.eval_method.value == "python":
            _visit(ast.parse(factor.expr, mode="eval").body, "arithmetic", side)
    return side


def _visit(node: ast.AST, use: str, side: Side) -> None:
    match node:
        case ast.Name(name):
            side.uses.setdefault(restore(name), set()).add(use)
        case ast.Call(function, arguments, keywords):
            called = ast.unparse(function)
            side.calls.add(called)
            if not isinstance(function, ast.Name):
                _visit(function, use, side)
            for position, argument in enumerate(arguments):
                in_c = "option" if position else "category"
                _visit(argument, use if use == "option" else in_c if called == "C" else "arithmetic", side)
            for keyword in keywords:
                _visit(keyword.value, "option", side)
        case ast.BinOp(ast.Compare(), ast.Add(), ast.Compare()):
            raise DataError("To NumPy, True + True is True. To count, write 1 * (a > b) + 1 * (c > d).")
        case _:
            operator = getattr(node, "op", None)
            if use != "option":
                use = "logic" if isinstance(operator, ast.Invert | ast.BitAnd | ast.BitOr) else "arithmetic"
                if isinstance(node, ast.Subscript) or isinstance(operator, ast.MatMult):
                    side.calls.add("[]")  # These can reach into other rows, as a function can.
            for child in ast.iter_child_nodes(node):
                _visit(child, use, side)
