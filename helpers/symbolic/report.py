"""Sentences and numbered lines as plain text, and as HTML whose formulas MathJax typesets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import sympy

from helpers.pages import NO_MATHS
from helpers.stepping import line_by_line
from helpers.symbolic.statements import INDEPENDENT, RELATIONS, Statement
from helpers.symbolic.terms import Term
from helpers.symbolic.typeset import Writer, latex

GREEN, RED, AMBER, GREY = "#2e8540", "#d32f2f", "#b86e00", "#777777"
LOOKS = {
    "proved": ("✓", GREEN),
    "refuted": ("✗", RED),
    "tested": ("?", AMBER),
    "unknown": ("?", AMBER),
    "leap": ("↷", AMBER),
    "unfinished": ("…", GREY),
    "unmarked": ("", GREY),
}
# The maths takes the width that it needs, and the reasons wrap in what is left.
GRID = (
    "display: grid; grid-template-columns: max-content max-content minmax(min-content, max-content) "
    "minmax(9em, 1fr); row-gap: 5px; align-items: baseline"
)
ROOM = 44  # Past this many characters, the first expression of a chain gets a line of its own.


class Words:
    """A sentence of plain text, expressions, statements and values. The text is never read as markup."""

    def __init__(self, *pieces: Any) -> None:
        self.pieces: list[Any] = [each for piece in pieces for each in getattr(piece, "pieces", [piece])]

    def __bool__(self) -> bool:
        return any(piece != "" for piece in self.pieces)

    def __repr__(self) -> str:
        return "".join(str(p.tolist() if isinstance(p, sympy.MatrixBase) else p) for p in self.pieces)

    def markdown(self) -> str:
        return "".join(p if isinstance(p, str) else f"${latex(p)}$" for p in self.pieces)

    def html(self) -> str:
        parts = [prose(p) if isinstance(p, str) else formula(latex(p)) for p in self.pieces]
        return "\N{WORD JOINER}".join(parts)  # A full stop stays on the line of its formula.


def listed(items: Iterable[Any], last: str = " and ", between: str = ", ") -> list[Any]:
    pieces = [piece for item in items for piece in (between, item)][1:]
    return [*pieces[:-2], last, pieces[-1]] if len(pieces) > 1 else pieces


def sentence(opening: str, items: Iterable[Any]) -> Words:
    """Such as "Given A = B; C = D. ", or nothing if there are no items."""
    pieces = listed({str(item): item for item in items}.values(), "; ", "; ")
    return Words(f"{opening} ", *pieces, ". ") if pieces else Words()


@dataclass(frozen=True)
class Row:
    statement: Statement
    status: str
    continues: bool = False  # whether its left side is the end of the row above
    number: int = 0
    reason: str = ""
    remark: Words | None = None  # shown beside the row
    finding: Words | None = None  # shown under it

    def sign(self, tex: bool) -> str:
        relation = self.statement.relation
        sign = RELATIONS[relation] if tex else relation
        if self.status == "refuted" and relation == "=":
            return RELATIONS["≠"] if tex else "≠"
        if self.status == "refuted" and relation != "≠":
            return r"\not" + sign if tex else sign + "\u0338"
        if self.status in ("tested", "unknown"):
            return rf"\overset{{?}}{{{sign}}}" if tex else "≟" if relation == "=" else sign + "?"
        return sign

    def written(self, tex: bool) -> tuple[str, str]:
        """What stands before the sign, and the rest."""
        write: Any = latex if tex else str
        if self.statement.relation == INDEPENDENT:
            return "", write(self.statement)
        left = "" if self.continues else write(self.statement.left)
        return left, f"{self.sign(tex)} {write(self.statement.right)}"


def rows_text(rows: Sequence[Row]) -> list[str]:
    lines = []
    for row in rows:
        left, right = row.written(tex=False)
        notes = "".join(f"    [{note}]" for note in (row.reason, row.remark) if note)
        lines += [f"    {left}"] * bool(left) + [f"{row.number:>2}  {right}{notes}"]
        lines += [f"      {row.status}: {row.finding}"] * bool(row.finding)
    return lines


def rows_latex(rows: Sequence[Row]) -> str:
    lines = " \\\\\n".join(" &".join(row.written(tex=True)) for row in rows)
    return f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"


def formula(source: str) -> str:
    """The braces keep MathJax from breaking a line inside the formula."""
    style = "display: inline-block; text-indent: 0; padding: 2px 0"
    return rf'<span style="{style}">\({{\displaystyle {escape(source)}}}\)</span>'


def breakable(term: Term, sign: str = "") -> str:
    """One formula for each summand, so that a long sum can run on to another line."""
    first, *rest = Writer(tex=True).summands(term)
    return "".join(map(formula, [f"{{}} {sign} {first}" if sign else first, *("{} " + s for s in rest)]))


def prose(words: str) -> str:
    """Text that neither the browser nor MathJax will interpret."""
    return f'<span class="{NO_MATHS}">{escape(words)}</span>' if words else ""


def badge(status: str) -> str:
    mark, colour = LOOKS[status]
    return f'<span style="color: {colour}">{mark}</span> <b>{status.title()}.</b> '


def sides_html(row: Row) -> tuple[str, str]:
    if row.statement.relation == INDEPENDENT:
        return "", formula(latex(row.statement))
    left = "" if row.continues else breakable(row.statement.left)
    return left, breakable(row.statement.right, row.sign(tex=True))


def rows_html(rows: Sequence[Row]) -> str:
    widest = max((len(s) for row in rows for s in Writer(tex=False).summands(row.statement.right)), default=0)
    lines = []
    for row in rows:
        (left, right), (mark, colour) = sides_html(row), LOOKS[row.status]
        start = len(row.written(tex=False)[0])
        own_line = start > 5 and start + max(start, widest) > ROOM
        cells = [cell("2 / -1", "", left)] * own_line
        label = f'{row.number} <span style="color: {colour}" title="{row.status}">{mark}</span>'
        cells.append(cell("1", "padding-right: 1em; font-size: 85%", label))
        cells.append(cell("2", "text-align: right; min-width: 1.5em", "" if own_line else left))
        cells.append(cell("3", "padding-left: 1.5em; text-indent: -1.5em", right))
        note = prose(row.reason) or (row.remark or Words()).html()
        if row.reason and row.remark:
            note += f'<div style="font-size: 85%">{row.remark.html()}</div>'
        small = "padding-left: 1.5em; overflow-wrap: anywhere; opacity: 0.8; font-size: 92%"
        cells.append(cell("4", small, note))
        if row.finding:
            tint = f"background: {colour}18; padding: 6px 10px; contain: inline-size; overflow-x: auto"
            cells.append(cell("1 / -1", tint, badge(row.status) + row.finding.html()))
        lines.append(f'<div class="proof-step" style="display: contents">{"".join(cells)}</div>')
    return line_by_line(lines, GRID)


def cell(column: str, style: str, content: str) -> str:
    return f'<div style="grid-column: {column}; {style}">{content}</div>'


def heading(title: str) -> str:
    return f'<div style="margin: 4px 0"><b>{prose(title)}</b></div>' if title else ""


def aside(html: str) -> str:
    return f'<div style="margin: 4px 0; font-size: 90%">{html}</div>' if html else ""


def panel(status: str, body: str) -> str:
    frame = f"border-left: 3px solid {LOOKS[status][1]}; padding: 4px 0 4px 14px; overflow-x: auto"
    return f'<div class="proof" data-status="{status}" style="{frame}">{body}</div>'
