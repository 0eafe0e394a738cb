"""What the kernel has been told about the cell that is running."""

from typing import Any

from IPython import get_ipython


def running_cell() -> tuple[str, str, list[str]]:
    """The cell being run, this run of it, and the cells deleted since the last one."""
    message = _request()
    metadata = message.get("metadata", {})
    cell = metadata.get("cellId") or message.get("content", {}).get("code", "")
    return cell, message.get("header", {}).get("msg_id", ""), metadata.get("deletedCells", [])


def in_jupyterlab() -> bool:
    """Only JupyterLab and Notebook 7 list the deleted cells."""
    return "deletedCells" in _request().get("metadata", {})


def _request() -> dict[str, Any]:
    return getattr(get_ipython(), "parent_header", None) or {}
