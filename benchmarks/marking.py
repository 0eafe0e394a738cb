"""How long a proof takes to be marked and written as HTML, with nothing remembered from earlier ones.

Run with: python benchmarks/marking.py

No other program marks such proofs. The peer is sympy's `simplify`, which only says whether a step is true, on
each step of the ten-line proof. The lessons' proofs and the claims about theorems are timed alone.
"""

import json
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter
from typing import Any

from proofs import forget, sympy_attempt

from helpers import symbolic as sym
from helpers.exercises.catalogue import course, find

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))
from tests.symbolic.theorems import FALSE, TRUE  # noqa: E402

TEN_LINES = """
let D: p×n
given DX = 0
claim Var(b + Dy) = σ²(X'X)^-1 + σ²DD'
Var(b + Dy) = Var((X'X)^-1X'y + Dy)
            = Var(((X'X)^-1X' + D)y)
            = ((X'X)^-1X' + D) Var(y) ((X'X)^-1X' + D)'
            = σ²((X'X)^-1X' + D)((X'X)^-1X' + D)'
            = σ²((X'X)^-1X' + D)(X(X'X)^-1 + D')
            = σ²((X'X)^-1X'X(X'X)^-1 + (X'X)^-1X'D' + DX(X'X)^-1 + DD')
            = σ²((X'X)^-1 + (X'X)^-1X'D' + DX(X'X)^-1 + DD')
            = σ²((X'X)^-1 + (X'X)^-1(DX)' + DX(X'X)^-1 + DD')
            = σ²((X'X)^-1 + DD')
            = σ²(X'X)^-1 + σ²DD'
"""


def milliseconds(work: Callable[[], Any], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        forget()
        start = perf_counter()
        work()
        times.append(1000 * (perf_counter() - start))
    return median(times)


def shown(check: Callable[[Any], Any], text: Any) -> str:
    return check(text)._repr_html_()


def solved(exercise: Any) -> Any:
    return exercise.judge(exercise.solution)


def lessons_proofs() -> list[str]:
    notebooks = [json.loads(path.read_bytes()) for path in sorted((ROOT / "notebooks").glob("*.ipynb"))]
    sources = ["".join(cell["source"]) for notebook in notebooks for cell in notebook["cells"]]
    return [source.partition("\n")[2] for source in sources if source.startswith("%%proof\n")]


def main() -> None:
    first = milliseconds(partial(shown, sym.derive, "MX = X - HX"), runs=1)
    proof = sym.derive(TEN_LINES)
    assert proof.complete and len(proof.steps) == 10
    given = [each.terms for each in proof.script.hypotheses]
    attempts = [sympy_attempt(*step.statement.terms, given=given) for step in proof.steps]
    peer = milliseconds(lambda: [attempt() for attempt in attempts])
    print(f"The first proof in a process, which builds the parser: {first:.0f} ms.")
    print(f"sympy on the ten steps: {peer:.0f} ms.\n")
    print("| Ten lines | ms | sympy's time over ours |\n|---|--:|--:|")
    lines = TEN_LINES.splitlines()
    for label, text in {
        "right": TEN_LINES,
        "with a wrong step": TEN_LINES.replace("+ DD')\n", "- DD')\n", 1),
        "with a leap": "\n".join(lines[:5] + lines[-2:]),
    }.items():
        ours = milliseconds(partial(shown, sym.derive, text))
        print(f"| {label} | {ours:.0f} | {peer / ours:.1f} |")
    print("\n| Texts | Count | Median (ms) | 9 in 10 within | Slowest |\n|---|--:|--:|--:|--:|")
    for label, check, texts in [
        ("the lessons' proofs", sym.derive, lessons_proofs()),
        ("the exercises' solutions", solved, [each for each in map(find, course()) if each.kind == "proof"]),
        ("true and false claims about theorems", sym.verify, [*TRUE.values(), *FALSE.values()]),
    ]:
        times = [milliseconds(partial(shown, check, text), runs=1) for text in texts]
        figures = (len(times), median(times), quantiles(times, n=10)[-1], max(times))
        print(f"| {label} | {' | '.join(f'{figure:.0f}' for figure in figures)} |")


if __name__ == "__main__":
    main()
