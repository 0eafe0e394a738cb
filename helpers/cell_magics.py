"""Cells that hold a proof and nothing else. They work in any notebook that has imported helpers."""

from importlib import import_module
from typing import Any

from IPython.display import display

from helpers.running_cell import in_jupyterlab

# JupyterLab colours a proof as Python, so that all between two transposes is a red string. Red means wrong.
PLAIN_TEXT = """<style>
.jp-Cell:has(.mols-plain-text) .cm-line span { color: inherit; font-weight: inherit }
.jp-OutputArea-child:has(.mols-plain-text) { display: none }
</style><span class="mols-plain-text"></span>"""


def proof(name: str, text: str) -> Any:
    """%%proof marks each step. With an exercise's name after it, the cell answers that exercise."""
    remove_colours()
    if name.strip():
        return import_module("helpers.exercises").check(name.strip(), text)
    return import_module("helpers.symbolic").derive(text)


def verify(first_line: str, text: str) -> Any:
    """%%verify says whether the claim in the cell is true."""
    remove_colours()
    return import_module("helpers.symbolic").verify(text if not first_line else f"{first_line}\n{text}")


def remove_colours() -> None:
    if in_jupyterlab():
        display({"text/html": PLAIN_TEXT}, raw=True)


def register(shell: Any) -> None:
    for magic in (proof, verify):
        magic._ipython_magic_no_var_expand = True  # type: ignore[union-attr]
        shell.register_magic_function(magic, "cell")
