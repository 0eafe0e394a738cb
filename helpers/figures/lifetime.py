"""ipywidgets keeps a widget until it is closed, so ours close those whose output they replace."""

import weakref
from typing import Any

import ipywidgets
from IPython import get_ipython

# Each open figure or workbench, oldest first, with the cell and the run that made it.
origins: "weakref.WeakKeyDictionary[Any, tuple[str, str]]" = weakref.WeakKeyDictionary()


def take_over_cell(widget: ipywidgets.Widget) -> None:
    """Note where `widget` was made, and close those of deleted cells and of this cell's last run."""
    cell, run, deleted = running_cell()
    for other, (its_cell, its_run) in list(origins.items()):
        if cell and (its_cell in deleted or (its_cell == cell and its_run != run)):
            other.close()
    origins[widget] = cell, run


def running_cell() -> tuple[str, str, list[str]]:
    """The cell being run, this run of it, and the cells deleted since the last one."""
    message = getattr(get_ipython(), "parent_header", None) or {}
    metadata = message.get("metadata", {})
    cell = metadata.get("cellId") or message.get("content", {}).get("code", "")
    return cell, message.get("header", {}).get("msg_id", ""), metadata.get("deletedCells", [])
