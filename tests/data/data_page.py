"""Writes the list of sets in docs/data.md from the catalogue: python -m tests.data.data_page"""

from pathlib import Path

from helpers.data.bundled import about, catalogue

PAGE = Path(__file__).parents[2] / "docs" / "data.md"
HEADING = "## The sets\n"


def current_page():
    introduction = PAGE.read_text(encoding="utf-8").partition(HEADING)[0]
    return introduction + HEADING + "".join(f"\n{about(name)}\n" for name in catalogue())


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
