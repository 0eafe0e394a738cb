"""A page of tables and sentences, as plain text or as HTML in which the user's words stay words."""

from html import escape

Grid = list[list[str]]  # a table whose first row and first column are headings
Page = list[str | Grid]  # a title, then tables and lines of text

# These classes stop a name with dollar signs from being typeset as mathematics.
NO_MATHS = "tex2jax_ignore mathjax_ignore"


def as_text(page: Page) -> str:
    lines = []
    for part in page:
        if isinstance(part, str):
            lines.append(part)
            continue
        first, *widths = (max(map(len, column)) for column in zip(*part, strict=True))
        rows = ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]).rstrip() for row in part)
        lines += ["", *rows, ""]
    return "\n".join(lines)


def as_html(page: Page, align: str = "right") -> str:
    title = f"<strong>{escape(str(page[0]))}</strong>"
    parts = (
        f"<div>{escape(part)}</div>" if isinstance(part, str) else _table(part, align) for part in page[1:]
    )
    return f'<div class="{NO_MATHS}">{title}{"".join(parts)}</div>'


def _table(grid: Grid, align: str) -> str:
    def cell(text: str, scope: str = "") -> str:
        tag, heads = ("th", f' scope="{scope}"') if scope and text else ("td", "")
        return f'<{tag}{heads} style="text-align: {align}">{escape(text)}</{tag}>'

    head = "".join(cell(text, "col") for text in grid[0])
    body = "".join(f"<tr>{cell(row[0], 'row')}{''.join(map(cell, row[1:]))}</tr>" for row in grid[1:])
    return f'<table style="margin: 0.5em 0"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
