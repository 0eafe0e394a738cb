"""Bringing a student's copy of a lesson up to date, cell by cell, without losing any of their work."""

import hashlib
import json
import re
from typing import Any
from uuid import uuid4

from helpers.course.definitions import lost_definitions

Cell = dict[str, Any]
Notebook = dict[str, Any]
Originals = dict[str, list[str]]  # by a cell's id, the digests of the texts that were published in it

# A copy's metadata says what it was made from. So a save from an old tab only makes the update due again.
KEY, VERSION = "matrix-ols", 1
YOURS = "*The cell above was updated. Below is your version: bring it into line, then delete the other.*"
NOTICE = """> **This lesson was updated,** so run it again. The changes are under: {}.
>
> All that you wrote is still here. Where a cell that you had edited has changed, *your version* follows it.
> Your notebook as it was is `{}`. You may delete this note."""


def digest(cell: Cell) -> str:
    return hashlib.sha256(ascii("".join(cell["source"])).encode()).hexdigest()[:10]


def stamped(published: bytes) -> Notebook:
    lesson = json.loads(published)
    # Notebooks from before format 4.5 have no ids.
    cells = {cell.setdefault("id", f"cell-{i}"): [digest(cell)] for i, cell in enumerate(lesson["cells"])}
    stamp = {"version": VERSION, "edition": hashlib.sha256(published).hexdigest(), "cells": cells}
    return lesson | {"metadata": lesson["metadata"] | {KEY: stamp}, "nbformat_minor": 5}


def is_due(mine: Notebook, lesson: Notebook) -> bool:
    stamp = mine["metadata"].get(KEY, {"version": VERSION, "edition": ""})
    if stamp["version"] != VERSION:
        raise ValueError("a newer matrix-ols made it")
    return stamp["edition"] != lesson["metadata"][KEY]["edition"]


def _note(text: str) -> Cell:
    return {"id": uuid4().hex[:8], "cell_type": "markdown", "metadata": {}, "source": text}


def _match_cells(mine: Notebook, new: dict[str, Cell], base: Originals) -> tuple[dict, dict, set[str]]:
    """Gives the lesson's cells by id, the student's own by the id before them, and where cells were cut."""
    ids = {cell.get("id") for cell in mine["cells"]}
    # Cutting and pasting, and some editors, give a cell another id. Its text still tells which it is.
    known = base | {name: [digest(cell), *base.get(name, [])] for name, cell in new.items()}
    strayed = {each: name for name, digests in known.items() if name not in ids for each in digests}
    matched, own, dropped, place, taken = {}, dict[str, list[Cell]](), set(), "", {"", *new}
    for cell in mine["cells"]:
        name = cell["id"] if cell.get("id") in known else strayed.pop(digest(cell), cell.get("id", ""))
        if name in new and name not in matched:
            place, matched[name] = name, cell | {"id": name}
        elif name not in new and digest(cell) in base.get(name, []):
            dropped.add(place)
        else:
            own.setdefault(place, []).append(cell | {"id": uuid4().hex[:8] if name in taken else name})
            taken.add(name)
    return matched, own, dropped


def merge(mine: Notebook, lesson: Notebook, earlier: Originals, backup: str) -> Notebook:
    base = mine["metadata"].get(KEY, {}).get("cells", earlier)
    new = {cell["id"]: cell for cell in lesson["cells"]}
    matched, own, dropped = _match_cells(mine, new, base)
    cells, heading, changed = own.get("", []), "the title", {}
    for name, cell in new.items():
        if cell["cell_type"] == "markdown":
            heading = [heading, *re.findall(r"^##+ (.+)", "".join(cell["source"]), re.MULTILINE)][-1]
        old = matched.get(name)
        if old and (digest(old), old["cell_type"]) == (digest(cell), cell["cell_type"]):
            cells.append(old | {"metadata": cell["metadata"]})  # It keeps its outputs.
        elif not old or digest(old) in base.get(name, []):
            cells.append(cell)
        elif base.get(name) == [digest(cell)]:  # Only the student has changed it.
            cells.append(old)
        else:  # The student's runs last, so that their answer is the one that counts.
            cells += [cell, _note(YOURS), old | {"id": uuid4().hex[:8]}]
        if name in dropped or digest(cell) not in base.get(name, []) or not old:
            changed[heading] = f"*{heading}*"
        cells += own.get(name, [])
    for at, old in enumerate(mine["cells"]):
        places = [place for place, cell in enumerate(cells) if cell["source"] == old["source"]]
        is_work = places and digest(old) not in base.get(old.get("id"), [])
        if is_work and (code := lost_definitions(old, mine["cells"][:at], cells[: places[0]])):
            definitions: Cell = _note(code) | {"cell_type": "code", "outputs": [], "execution_count": None}
            cells.insert(places[0], definitions)
    is_begun = any(c.get("outputs") or digest(c) not in base.get(c.get("id"), []) for c in mine["cells"])
    if changed and is_begun:
        cells.insert(0, notice := _note(NOTICE.format("; ".join(changed.values()), backup)))
        lesson["metadata"][KEY]["cells"][notice["id"]] = [digest(notice)]  # So the next update drops it.
    metadata = lesson["metadata"] | mine["metadata"] | {KEY: lesson["metadata"][KEY]}
    return lesson | {"cells": cells, "metadata": metadata}
