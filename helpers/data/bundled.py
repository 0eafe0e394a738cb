"""The data sets that come with the lessons. catalogue.toml says where each is from."""

from __future__ import annotations

import tomllib
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from helpers.errors import DataError
from helpers.wording import did_you_mean

if TYPE_CHECKING:
    import pandas as pd

FOLDER = Path(__file__).parent


@cache
def catalogue() -> dict[str, dict[str, Any]]:
    """Each set's summary, rows, authors, year, terms, package, changes and columns, by its name."""
    return tomllib.loads((FOLDER / "catalogue.toml").read_text(encoding="utf-8"))


def load(name: str | None = None) -> pd.DataFrame:
    """A fresh copy of a bundled data set, such as load("penguins"). With no name, a table of all the sets.

    `helpers.data.about(name)` gives a set's columns, units, authors and terms.
    """
    import pandas as pd

    if name is None:
        sets = pd.DataFrame.from_dict(catalogue(), orient="index")
        return sets[["rows", "summary"]].rename_axis("name")
    _entry(name)
    return pd.read_csv(FOLDER / "sets" / f"{name}.csv", encoding="utf-8")


class Description(str):
    """Markdown that Jupyter shows formatted, and a terminal shows without quotes."""

    __repr__ = _repr_markdown_ = str.__str__


def about(name: str) -> Description:
    """What a bundled set holds, in which units, who collected it and on what terms it may be used."""
    entry = _entry(name)
    facts = {
        "Source": f"{entry['authors']}. Year: {entry['year']}.",
        "Taken from": f"{entry['package']}.",
        "Terms": entry["terms"],
        "Changes": entry.get("changes"),
    }
    lines = [f"### {name}", "", f"{entry['summary']}. {entry['rows']:,} rows.", ""]
    lines += ["| Column | Meaning |", "|---|---|"]
    lines += [f"| `{column}` | {meaning} |" for column, meaning in entry["columns"].items()]
    lines += ["", *(f"- {label}: {fact}" for label, fact in facts.items() if fact)]
    return Description("\n".join(lines))


def _entry(name: str) -> dict[str, Any]:
    sets = catalogue()
    if isinstance(name, str) and name in sets:
        return sets[name]
    advice = "load() lists the sets, and read_table(path) reads a file of your own."
    advice = f"{did_you_mean(str(name).lower(), sets)} {advice}".lstrip()
    raise DataError(f"There is no bundled set called {name!r}. {advice}")
