"""A widget's life: what closes it, and what stands in its place once its kernel has gone."""

import weakref
from base64 import b64encode
from html import escape
from typing import Any

import ipywidgets
from IPython.display import display

from helpers.pages import NO_MATHS
from helpers.running_cell import in_jupyterlab, running_cell

# Each open figure or workbench, oldest first, with the cell and the run that made it.
origins: "weakref.WeakKeyDictionary[Any, tuple[str, str]]" = weakref.WeakKeyDictionary()

# The rules travel with the output, since none of our JavaScript runs in a reopened notebook. The first hides
# the stand-in while its widget is on the page. The others only tidy JupyterLab once the widget has gone.
_STYLE = """<style>
:root:has(.NAME :is(.mols-figure, .jupyter-widgets)) .NAME-stand-in { display: none }
.jp-NotebookPanel .jp-OutputArea-child:not(:has(.jp-OutputArea-output > *)):has(+ * .mols-stand-in)
  { display: none }
.jp-NotebookPanel .mols-stand-in > p::after { content: " To bring it to life, choose Run > Run All Cells." }
</style>"""


class StandIn:
    """An output that follows a widget. It is hidden while the widget lives, and stays in a saved notebook."""

    def __init__(self, widget: ipywidgets.DOMWidget) -> None:
        self.name, self.displayed = f"mols-live-{widget.model_id}", False
        widget.add_class(self.name)
        self.report = ""  # HTML to go above the picture.
        self.browser_draws = in_jupyterlab()  # Elsewhere there may be no browser, so matplotlib draws.

    def show(self, words: str, png: bytes = b"", alt: str = "", update: bool = True) -> None:
        """A sentence, perhaps with a picture, in place of the last. update=False makes a new output."""
        html = f"<div>{self.report}</div><p>{escape(words)}</p>"
        output = {"text/plain": f"{words}\n{alt}".strip()}
        # A picture can be hidden only inside our own HTML. The plain copy is for exports such as PDF.
        if png:
            output["image/png"] = encoded = b64encode(png).decode()
            html += f'<img src="data:image/png;base64,{encoded}" alt="{escape(alt)}" style="max-width: 100%">'
        classes = f"mols-stand-in {self.name}-stand-in {NO_MATHS}"
        output["text/html"] = f'{_STYLE.replace("NAME", self.name)}<div class="{classes}">{html}</div>'
        display(output, raw=True, display_id=self.name, update=update)
        self.displayed = True


def close_all(*widgets: Any) -> None:
    """Close widgets with all their parts."""
    for widget in filter(None, widgets):
        widget.close()
        close_all(*getattr(widget, "children", ()), *(getattr(widget, k, None) for k in ("layout", "style")))


def take_over_cell(widget: ipywidgets.Widget) -> None:
    """ipywidgets keeps a widget until it is closed, so close those whose output this one replaces."""
    cell, run, deleted = running_cell()
    for other, (its_cell, its_run) in list(origins.items()):
        if cell and (its_cell in deleted or (its_cell == cell and its_run != run)):
            other.close()
    origins[widget] = cell, run
