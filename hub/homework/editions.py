"""A notebook that was fetched does not change when its set is mended, so each edition is remembered."""

from dataclasses import dataclass

from hub.homework.problem_set import Copy
from hub.homework.questions import Values, filled
from hub.homework.submissions import Cells


@dataclass
class Edition:
    """What one student was handed at one time."""

    lines: list[str]  # of the whole notebook
    shared: list[str]  # the data, and the words and code that belong to no one question
    cells: dict[str, list[str]]  # by question
    forms: dict[str, Values]

    @classmethod
    def of(cls, copy: Copy) -> "Edition":
        notebook = copy.notebook()
        shared = [*copy.version["data"].values(), filled(copy.set.opening, copy.shared)]
        shared += [cell.source for cell in notebook.cells if cell.id.startswith(("text-", "code-"))]
        cells = {q.name: [cell.source for cell in copy.cells_of(q, None)] for q in copy.set.questions}
        return cls(sorted(lines_of(notebook.cells)), shared, cells, copy.forms)

    def wording(self, name: str) -> str:
        """Without the heading, since a question's number and points can change while it asks the same."""
        return self.cells[name][0].partition("\n\n")[2]

    def question(self, name: str) -> tuple:
        """All that the right answer could depend on."""
        return self.shared, self.wording(name), self.cells[name][1:], self.forms.get(name)


def lines_of(cells: Cells) -> set[str]:
    return {line for cell in cells for line in cell["source"].splitlines()}


def edition_of(cells: Cells, editions: list[Edition]) -> Edition:
    """The one with the most of a notebook's lines and the fewest others, or the latest of several."""
    lines = lines_of(cells)
    return max(reversed(editions), key=lambda each: (len(lines.intersection(each.lines)), -len(each.lines)))
