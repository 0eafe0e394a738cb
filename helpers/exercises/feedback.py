"""What the student sees: a short note, as HTML in a notebook and as plain text elsewhere."""

from dataclasses import dataclass, field
from html import escape
from typing import Any

from helpers.wording import capitalized

CORRECT, NOT_YET, NOT_ATTEMPTED = "correct", "not yet", "not attempted yet"

# Only the border is coloured. The text keeps the theme's own colour, so it reads on light and dark.
_LOOKS = {CORRECT: ("✓ ", "#2e9e5b"), NOT_YET: ("✗ ", "#d9730d"), NOT_ATTEMPTED: ("○ ", "#8a8a8a")}
_BOX = "background:rgba(128,128,128,0.08);margin-bottom:2px;padding:0.5em 1em;max-width:52em"


@dataclass(frozen=True, repr=False)
class Note:
    """A title, a message in Markdown, and text shown exactly as it is, as the student's own must be."""

    title: str
    message: str = ""
    verbatim: str = ""
    proof: Any = field(default=None, kw_only=True)  # a derivation, shown with its marks

    def __repr__(self) -> str:
        parts = (self.title, self.message, self.verbatim, self.proof)
        return "\n".join(str(part) for part in parts if part not in ("", None))

    def _repr_html_(self) -> str:
        import mistune

        sign, colour = _LOOKS.get(self.title, ("", "#3b82c4"))
        message = str(mistune.create_markdown(escape=True, plugins=["math", "table"])(self.message))
        wrapped = "margin:0.5em 0;white-space:pre-wrap;word-break:normal"
        verbatim = f'<pre style="{wrapped}">{escape(self.verbatim)}</pre>'
        message += "" if self.proof is None else self.proof.html()
        title = f"<strong>{sign}{escape(capitalized(self.title))}</strong>" if self.title else ""
        style = f"border-left:4px solid {colour};{_BOX}"
        return f'<div role="status" style="{style}">{title}{message}{verbatim if self.verbatim else ""}</div>'


@dataclass(frozen=True, repr=False)
class Feedback(Note):
    """The verdict on an answer. Its title is "correct", "not yet" or "not attempted yet"."""

    needs_hint: bool = False  # no reason was found for a wrong answer, so `check` adds the next hint

    @property
    def passed(self) -> bool:
        return self.title == CORRECT

    def __bool__(self) -> bool:
        return self.passed
