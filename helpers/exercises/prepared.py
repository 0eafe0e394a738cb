"""All that a page with no kernel needs of an exercise, worked out ahead."""

from itertools import groupby, pairwise, product
from typing import Any

import numpy as np
from scipy.optimize import bisect

from helpers.errors import DataError
from helpers.exercises.catalogue import find
from helpers.exercises.feedback import Note
from helpers.exercises.values import FULL_PRECISION, agree, as_array, mistaken_values


def prepare(name: str) -> dict[str, Any]:
    try:
        exercise: Any = find(name)
    except DataError:  # The notebook has a `check` of its own.
        return {}
    why, *hints = (Note("", text)._repr_html_() for text in (exercise.why, *exercise.hints))
    choices = {label: exercise.judge(label)._repr_html_() for label in exercise.choices}
    prepared = {"why": why, "hints": hints, "code": exercise.source, "choices": choices}
    if exercise.kind == "proof":
        prepared["question"] = exercise.marked(exercise.template).html()
        prepared["proof"] = exercise.marked(exercise.solution).html()
    if exercise.kind == "number" and (value := as_array(exercise.expected(exercise.values))) is not None:
        prepared["value"] = np.array2string(value, separator=", ", formatter={"all": "{:.6g}".format})
        prepared["verdicts"] = _numbers(value) and _verdicts(exercise, float(value))
    return prepared


def _numbers(*values: Any) -> list[float]:
    return [float(a) for a in map(as_array, values) if a is not None and a.ndim == 0 and np.isfinite(a)]


def _verdicts(exercise: Any, expected: float) -> list[tuple[float, str]]:
    """The number line in pieces. Each verdict holds from its own number up to the next one."""
    mistakes = [value for value, _ in mistaken_values(exercise.solution, exercise.wrong, exercise.values)]
    digits, atol = exercise.digits_needed(expected), exercise.atol
    tests = {*product(_numbers(expected, *mistakes), [None, digits]), (expected, min(2, digits - 1))}
    # A verdict can change only at a rounding of the answer, or where agreement with a known value ends.
    cuts = {float(f"{expected:.{shown}g}") for shown in range(2, FULL_PRECISION)}
    cuts |= {-1e300, 1e300, *(float(np.nextafter(cut, np.inf)) for cut in cuts)}
    for (value, shown), side in product(tests, [-9, 9]):
        far, xtol = value + side * (size := abs(value) + (atol or 1e-10)), size / 1e14
        cuts.add(bisect(lambda x, v, d: agree(x, v, d, atol) - 0.5, value, far, (value, shown), xtol))
    pieces = [(a, exercise.judge(a + (b - a) / 3)._repr_html_()) for a, b in pairwise(sorted(cuts))]
    return [next(alike) for _, alike in groupby(pieces, key=lambda piece: piece[1])]
