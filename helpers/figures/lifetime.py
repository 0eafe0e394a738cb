"""A widget's life: what closes it, and what stands in its place once its kernel has gone."""

import weakref
from html import escape
from typing import Any

import ipywidgets
from IPython import get_ipython
from IPython.display import display

from helpers.pages import NO_MATHS

# Each open figure or workbench, oldest first, with the cell and the run that made it.
origins: "weakref.WeakKeyDictionary[Any, tuple[str, str]]" = weakref.WeakKeyDictionary()

# The rules travel with the output, since none of our JavaScript runs in a reopened notebook. In order:
# a living widget hides its stand-in and its still; a stand-in hides Jupyter's "model not found".
_STYLE = """<style>
.jp-OutputArea-child:has(.mols-figure, .mols-workbench) + :has(.mols-stand-in),
.jp-OutputArea-child:has(.mols-figure) + :has(.mols-still-follows) + *,
.jp-NotebookPanel .jp-OutputArea-child:not(:has(.jp-OutputArea-output > *)):has(+ * .mols-stand-in)
  { display: none }
.jp-NotebookPanel .mols-stand-in::after { content: " To bring it to life, choose Run > Run All Cells." }
</style>"""


def stand_in(words: str, still_follows: bool = False) -> None:
    """Follow a widget with a sentence that is hidden while it lives, and stays in a saved notebook."""
    classes = f"mols-stand-in {NO_MATHS}{' mols-still-follows' * still_follows}"
    display({"text/html": f'{_STYLE}<p class="{classes}">{escape(words)}</p>', "text/plain": words}, raw=True)


def take_over_cell(widget: ipywidgets.Widget) -> None:
    """ipywidgets keeps a widget until it is closed, so close those whose output this one replaces."""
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
