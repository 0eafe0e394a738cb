"""Time Run All for each lesson, imports included and kernel start excluded, and print a Markdown table.

python benchmarks/lessons.py [--repeats 3] [04 05 ...]
"""

import argparse
import time
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from helpers.course.copies import lessons

IMPORTS = "import numpy, pandas, sympy, matplotlib.pyplot"


def run_all(notebook: nbformat.NotebookNode) -> float:
    """Seconds from sending the first cell to the end of the last, in a fresh kernel."""
    client = NotebookClient(notebook, kernel_name="python3", timeout=300)
    with TemporaryDirectory() as folder, client.setup_kernel(cwd=folder):
        client.reset_execution_trackers()
        start = time.perf_counter()
        for index, cell in enumerate(notebook.cells):
            client.execute_cell(cell, index)
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", help="lesson numbers; all if none is given")
    parser.add_argument("--repeats", type=int, default=3, help="the quickest of this many runs is reported")
    options = parser.parse_args()

    def quickest(notebook: nbformat.NotebookNode) -> float:
        return min(run_all(notebook) for _ in range(options.repeats))

    baseline = quickest(new_notebook(cells=[new_code_cell(IMPORTS)]))
    print("| Notebook | Run All (s) | Times the imports alone |\n|---|--:|--:|")
    print(f"| `{IMPORTS}` | {baseline:.2f} | 1.0 |")
    for path in lessons():
        if not options.lessons or path.name[:2] in options.lessons:
            seconds = quickest(nbformat.read(path, as_version=4))
            print(f"| {path.stem} | {seconds:.2f} | {seconds / baseline:.1f} |", flush=True)


if __name__ == "__main__":
    main()
