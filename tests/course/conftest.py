import json

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.course import copies


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Two small lessons that stand in for notebooks/."""
    folder = tmp_path / "clone" / "notebooks"
    folder.mkdir(parents=True)
    for name, title in {"00-start-here": "Start here", "04-hat": "The hat matrix ŷ"}.items():
        nbformat.write(new_notebook(cells=[new_markdown_cell(f"# {title}")]), folder / f"{name}.ipynb")
    monkeypatch.setattr(copies, "SOURCE", folder)
    return folder


@pytest.fixture
def rival_kernel(tmp_path, monkeypatch):
    """A kernel named python3 that cannot start, in the place that Jupyter searches first."""
    folder = tmp_path / "jupyter" / "kernels" / "python3"
    folder.mkdir(parents=True)
    spec = {"argv": [str(tmp_path / "no-such-python")], "display_name": "Rival", "language": "python"}
    (folder / "kernel.json").write_text(json.dumps(spec), encoding="utf-8")
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
