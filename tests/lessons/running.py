"""Runs a notebook in a fresh kernel and an empty folder."""

import os
import pickle
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from nbclient import NotebookClient
from nbformat.v4 import new_code_cell

from helpers.course.edition import QuietOutput

_TOOLS = f"__import__('runpy').run_path({str(Path(__file__).with_name('in_kernel.py'))!r})"
# matplotlib announces on stderr that it is building its font cache, once on each machine.
_BEFORE = f"__import__('matplotlib.font_manager'); {_TOOLS}['forbid_network'](__import__('socket'))"


@dataclass
class Run:
    cells: list  # the notebook's own cells, with their outputs
    widget_outputs: list  # what ipywidgets.Output took in, errors included
    figure_outputs: list  # from trying each figure at both ends of its controls
    figures: int
    pickles: dict


def execute(notebook, folder, **options):
    """Run every cell, in place, and return the client that did it."""
    client = NotebookClient(
        notebook, kernel_name="python3", timeout=120, interrupt_on_timeout=True, **options
    )
    client.widget_registry["@jupyter-widgets/output"]["OutputModel"] = QuietOutput
    client.execute(cwd=folder, env=os.environ | {"IPYTHONDIR": str(Path(folder) / ".ipython")})
    return client


def run(notebook, try_figures=True):
    notebook = deepcopy(notebook)
    after = [f"{_TOOLS}['save_state'](globals())", f"{_TOOLS}['try_figures']()" if try_figures else ""]
    notebook.cells = [new_code_cell(_BEFORE), *notebook.cells, *map(new_code_cell, after)]
    with TemporaryDirectory() as folder:
        client = execute(notebook, folder, allow_errors=True)
        before, *cells, saving, trying = notebook.cells
        errors = [output for output in before.outputs + saving.outputs if output.output_type == "error"]
        assert not errors, [text_of(error) for error in errors]
        figures, pickles = pickle.loads((Path(folder) / "state.pickle").read_bytes())
    captured = [output for widget in client.comm_objects.values() for output in widget.outputs]
    return Run(cells, captured, trying.outputs, figures, pickles)


def text_of(output):
    if output["output_type"] == "error":
        return f"{output['ename']}: {output['evalue']}"
    return output.get("text") or output.get("data", {}).get("text/plain", "")
