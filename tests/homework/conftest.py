import sys
from contextlib import closing
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
collect_ignore_glob = [] if sys.platform == "linux" else ["*.py"]  # Marking needs Linux.


@pytest.fixture(scope="session")
def processes():
    """The marker's two processes, for notebooks that the tests write themselves.

    They have no sandbox around them and are used again and again, which saves two seconds a notebook.
    """
    from hub.homework.sandbox import RUNNER, Sandbox

    command = [sys.executable, "-Ic", RUNNER, str(ROOT)]
    with closing(Sandbox(command)) as student, closing(Sandbox(command)) as prover:
        yield student, prover


@pytest.fixture
def mark(processes):
    from hub.homework.marker import mark_notebook

    def marked(copy, notebook):
        processes[0].run("%reset -f")
        processes[0].cells.clear()
        return mark_notebook(copy, notebook.cells, *processes)

    return marked
