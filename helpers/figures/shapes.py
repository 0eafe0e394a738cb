"""Plain marks, from which every other plot is composed.

Each takes `color` (a role from the palette, or a group's number) and `label` (its entry in the legend).
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.errors import ArgumentError, DataError
from helpers.figures.composition import Plot
from helpers.figures.marks import Array, Kind, Mark
from helpers.figures.number_formats import typeset
from helpers.figures.palette import GROUPS, role
from helpers.regression.inputs import require_level

__all__ = ["abline", "arrow", "backdrop", "band", "bars", "curve", "ellipse", "hline", "points", "polygon"]
__all__ += ["right_angle", "segments", "text", "vline"]

MAX_VERTICES = 2_000_000
MAX_GROUPS = 30
GUIDE: dict[str, Any] = {"color": "muted", "width": 1.2}
ANGLES = np.linspace(0, 2 * np.pi, 97)
Color = str | int
# Each entry of a style goes through one of these, which leaves plain JSON. The rest are numbers.
CONVERTERS: dict[str, Any] = {"color": role, "label": lambda text: typeset(str(text)), "dashed": bool}


def points(
    x: ArrayLike,
    y: ArrayLike,
    z: ArrayLike | None = None,
    *,
    hollow: ArrayLike = False,
    rows: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    **style: Any,
) -> Plot:
    """Dots, of any size and alpha. Equal `rows` light up together; `groups` sets colours and shapes."""
    coords = _stack(x, y, z)
    n = coords.shape[1]
    extras = {} if rows is None else {"rows": _one_each(rows, n, "rows")}
    if hollow is not False:
        extras["hollow"] = _one_each(hollow, n, "hollow").astype(float)
    parts: list[tuple[dict[str, Any], Any]] = [(style, slice(None))]
    if groups is not None:
        names, codes = np.unique(_one_each(groups, n, "groups").astype(str), return_inverse=True)
        if len(names) > MAX_GROUPS:
            raise DataError(f"groups has {len(names)} different values; a plot can show {MAX_GROUPS}.")
        parts = [(style | {"color": i, "label": name}, codes == i) for i, name in enumerate(names)]
    size, alpha = (4.5, 0.9) if n <= 60 else (3, 0.65) if n <= 400 else (2 if n <= 3000 else 1.4, 0.4)
    marks = []
    for given, chosen in parts:
        own = _style(given, color="data", size=size, alpha=alpha)
        # Each group has its own shape, so that colour is not the only cue.
        own["shape"] = GROUPS.index(own["color"]) if own["color"] in GROUPS else 0
        own_extras = {key: each[chosen] for key, each in extras.items()}
        marks.append(Mark("points", coords[:, chosen], own, own_extras))
    return Plot(marks, _labels(x, y, z))


def curve(x: ArrayLike, y: ArrayLike, z: ArrayLike | None = None, **style: Any) -> Plot:
    """A line through the points in order; 2-D arrays give one line a column. Takes width, alpha, dashed."""
    return Plot([_stroke("path", _stack(x, y, z), style)], _labels(x, y, z))


def segments(starts: ArrayLike, ends: ArrayLike, **style: Any) -> Plot:
    """A straight piece from each row of `starts` to the same row of `ends`."""
    first, last = np.broadcast_arrays(np.atleast_2d(starts), np.atleast_2d(ends))
    coords = np.empty((first.shape[1], 2 * len(first)))
    coords[:, 0::2], coords[:, 1::2] = first.T, last.T
    return Plot([_stroke("segments", _checked(coords), style)])


def arrow(tip: ArrayLike, tail: ArrayLike = 0, *, name: str = "", **style: Any) -> Plot:
    """A vector from `tail` to `tip`, with its `name` at the tip."""
    shaft = segments(tail, tip, **{"color": "data", "width": 2.5} | style)
    shaft.marks[0].style.update(head=True, name=str(name))
    return shaft


def polygon(x: ArrayLike, y: ArrayLike, z: ArrayLike | None = None, **style: Any) -> Plot:
    """A filled shape; 2-D arrays give one shape a column. In 3-D the first is the plane that hides things."""
    return Plot([Mark("polygon", _stack(x, y, z), _style(style, color="fit", alpha=0.2))])


def band(x: ArrayLike, lower: ArrayLike, upper: ArrayLike, **style: Any) -> Plot:
    """The region between two curves."""
    x, lower, upper = _stack(x, lower, upper)
    return polygon(np.r_[x, x[::-1]], np.r_[lower, upper[::-1]], **style)


def bars(heights: ArrayLike, names: Any = None, *, alpha: float = 0.6, **style: Any) -> Plot:
    """One bar at each of 0, 1, 2..., with `names` on the axis."""
    heights, names = np.asarray(heights, float), names if names is None else map(str, names)
    x = np.arange(len(heights)) + np.c_[[-0.38, -0.38, 0.38, 0.38]]
    return polygon(x, np.c_[[0, 1, 1, 0]] * heights, alpha=alpha, **style).set(xticks=names)


def text(at: ArrayLike, words: Any, *, color: Color = "data", centred: bool = False) -> Plot:
    """Words just above a point (or on it), or one string for each row of `at`."""
    coords = _checked(np.array(at, float, ndmin=2).T)
    texts = _one_each(words, coords.shape[1], "words").astype(str)
    return Plot([Mark("text", coords, {"color": role(color), "centred": centred}, {"texts": texts})])


def abline(intercept: float, slope: float, **style: Any) -> Plot:
    """The line y = intercept + slope x, right across the plot."""
    return backdrop(Plot([_stroke("rule", np.array([[0, 1], [intercept, slope]], float), style)]))


def hline(y: float, **style: Any) -> Plot:
    return Plot([_stroke("rule", np.array([[np.nan, 1], [y, 0]], float), GUIDE | style)])


def vline(x: float, **style: Any) -> Plot:
    return Plot([_stroke("rule", np.array([[x, 0], [np.nan, 1]], float), GUIDE | style)])


def right_angle(corner: ArrayLike, a: ArrayLike, b: ArrayLike) -> Plot:
    """The little square at `corner`, between the directions to `a` and to `b`."""
    corner = np.asarray(corner, float)
    arms = np.array([a, b]) - corner
    lengths = np.linalg.norm(arms, axis=1)
    side = min(0.08 * lengths.max(), 0.4 * lengths.min())
    u, v = side * arms / np.where(lengths > 0, lengths, 1)[:, None]
    return curve(*np.array([corner + u, corner + u + v, corner + v]).T, color="data", width=1.2)


def ellipse(
    centre: ArrayLike, cov: ArrayLike, level: float = 0.95, *, radius: float | None = None, **style: Any
) -> Plot:
    """The points v with (v − centre)ᵀ cov⁻¹ (v − centre) = radius².

    Without a radius, it holds `level` of a normal distribution with that centre and covariance.
    """
    if np.shape(centre) != (2,) or np.shape(cov) != (2, 2):
        given = f"{np.shape(centre)} and {np.shape(cov)}"
        raise DataError(f"An ellipse needs 2 numbers and a 2 x 2 matrix, not {given}.")
    require_level(level)
    radius = np.sqrt(-2 * np.log1p(-level)) if radius is None else radius
    return curve(*rings(np.asarray(centre, float), np.asarray(cov, float), [radius]), **style)


def rings(centre: Array, cov: Array, radii: ArrayLike) -> Array:
    """x and y, with a column for each radius. Working with the correlation keeps unlike units accurate."""
    sd = np.sqrt(abs(cov.diagonal()))
    r = cov[0, 1] / sd.prod() if sd.all() else 0.0
    if abs(r) > 1 + 1e-9 or (cov.diagonal() < 0).any():
        raise DataError("This matrix is not positive semidefinite, so it has no ellipse.")
    long, short = np.sqrt(np.clip([1 + r, 1 - r], 0, 2) / 2)
    unit = sd[:, None] * (np.array([[long, -short], [long, short]]) @ [np.cos(ANGLES), np.sin(ANGLES)])
    return centre[:, None, None] + unit[:, :, None] * np.asarray(radii)


def backdrop(plot: Plot) -> Plot:
    """The same marks, which may now run off the edge: the axes make no room for them."""
    return Plot([Mark(m.kind, m.coords, m.style, m.extras, False) for m in plot.marks], plot.options)


def _stroke(kind: Kind, coords: Array, style: dict[str, Any]) -> Mark:
    dashed = bool(style.get("color") == "truth")
    return Mark(kind, coords, _style(style, color="fit", width=2, alpha=1, dashed=dashed))


def _style(given: dict[str, Any], **defaults: Any) -> dict[str, Any]:
    """The defaults, and in their place whatever was given other than None."""
    if unknown := given.keys() - {"label", *defaults}:
        raise ArgumentError(f"This mark has no {min(unknown)!r}. It takes label, {', '.join(defaults)}.")
    return defaults | {name: CONVERTERS.get(name, float)(v) for name, v in given.items() if v is not None}


def _stack(*axes: ArrayLike | None) -> Array:
    """One row an axis. The columns of 2-D arrays follow one another, with NaN between."""
    try:
        arrays = [np.asarray(values, float) for values in axes if values is not None]
    except (TypeError, ValueError) as error:
        raise DataError(f"Only numbers can be plotted: {error}") from None
    if arrays[0].ndim == 1 and all(a.shape == arrays[0].shape for a in arrays):
        return _checked(np.array(arrays))
    try:
        table = np.array(np.broadcast_arrays(*(a if a.ndim == 2 else a.reshape(-1, 1) for a in arrays)))
    except ValueError:
        shapes = " and ".join(str(a.shape) for a in arrays)
        raise DataError(f"Coordinates of shapes {shapes} do not pair up.") from None
    gaps = np.full((len(table), 1, table.shape[2]), np.nan)
    return _checked(np.hstack([table, gaps]).transpose(0, 2, 1).reshape(len(table), -1)[:, :-1])


def _checked(coords: Array) -> Array:
    if len(coords) not in (2, 3):
        raise DataError(f"A point needs 2 or 3 coordinates, not {len(coords)}.")
    if coords.shape[1] > MAX_VERTICES:
        raise DataError(f"A mark holds {MAX_VERTICES:,} points, not {coords.shape[1]:,}. Plot a sample.")
    return coords


def _one_each(values: Any, n: int, name: str) -> np.ndarray:
    array = np.array(values) if np.ndim(values) else np.full(n, values)
    if array.shape != (n,):
        raise DataError(f"There are {n} points, but {name} has shape {array.shape}.")
    return array


def _labels(*axes: Any) -> dict[str, Any]:
    """A table's column brings its name to the axis."""
    names = zip("xyz", (getattr(values, "name", None) for values in axes), strict=True)
    return {axis + "label": name for axis, name in names if isinstance(name, str)}
