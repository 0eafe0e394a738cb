"""A fit, and perhaps a trial b, seen three ways: among the data, on its cost surface, and as a projection."""

from typing import Any

import numpy as np
from numpy.polynomial.chebyshev import chebvander
from numpy.typing import ArrayLike

from helpers.errors import DataError
from helpers.figures import shapes
from helpers.figures.composition import Plot
from helpers.figures.marks import Array, Mark
from helpers.figures.number_formats import equation, number, vector
from helpers.regression import Fit
from helpers.regression.fit import require_fit
from helpers.regression.precise import sum_of_squares

HELD = ", other terms at their means"
FITTED: dict[str, Any] = {"color": "fit", "size": 5, "label": "least squares"}
GUESSED: dict[str, Any] = {"color": "guess", "size": 6, "hollow": True, "label": "your guess"}


def line(
    fit: Fit,
    b: ArrayLike | None = None,
    *,
    squares: bool = False,
    residuals: bool = True,
    bands: str | tuple[str, ...] = (),
    level: float = 0.95,
) -> Plot:
    """The data, the fitted line (or a trial line `b`) and the residuals, against the first predictor.

    `bands` is "confidence", "prediction" or both. A polynomial in one predictor is drawn as its curve.
    """
    coef, color = _coef_to_draw(fit, b)
    first, *others = _predictors(fit) or [-1]
    x = fit.X[:, first] if first >= 0 else np.arange(1.0, fit.n + 1)
    grid = np.linspace(x.min(), x.max(), 81 if others or bands else 2)
    rows = _powers_of(x, grid, fit.X, len(others) + 1) if others else None
    held, fitted, y = bool(others) and rows is None, fit.X @ coef, fit.y
    if rows is None:
        rows = _rows_at(fit, [first], grid[:, None]) if first >= 0 else fit.X[[0] * len(grid)]
    if held:
        shown = _rows_at(fit, [first], x[:, None]) @ coef
        fitted, y = shown, shown + y - fitted

    plot = Plot([])
    for kind in bands if isinstance(bands, tuple | list) else [bands]:
        _, lower, upper = np.asarray(fit.predict(rows, kind, level)).T
        shade, alpha = ("muted", 0.15) if kind == "prediction" else ("fit", 0.28)
        label = f"{100 * level:g}% {kind}"
        if kind == "prediction" and fit.weights is not None:
            label += ", at weight 1"
        plot += shapes.band(grid, lower, upper, color=shade, alpha=alpha, label=label)
    if residuals or squares:
        plot += _residual_segments(np.c_[x, y], np.c_[x, fitted])
    if squares:
        style = {"color": "residual", "alpha": 0.15, "lean": 1 if coef[first] >= 0 else -1}
        plot.marks.append(Mark("squares", plot.marks[-1].coords, style, sets_limits=False))
    plot += shapes.curve(grid, rows @ coef, color=color, width=2.5) + shapes.points(x, y, rows=fit.rows)
    xlabel = fit.names[first] if first >= 0 else "row"
    return plot.set(xlabel=xlabel, ylabel=fit.response + HELD * held, caption=_caption(fit, coef))


def plane(fit: Fit, b: ArrayLike | None = None, *, residuals: bool = True) -> Plot:
    """The data and the fitted plane (or a trial plane `b`) in 3-D. Points below the plane are hollow."""
    coef, color = _coef_to_draw(fit, b)
    columns = _predictors(fit)
    if len(columns) < 2:
        raise DataError(f"A plane needs two predictors, and this fit has {len(columns)}. Use plots.line.")
    shown, held = columns[:2], len(columns) > 2
    floor, e = fit.X[:, shown], fit.y - fit.X @ coef
    fitted = _rows_at(fit, shown, floor) @ coef
    y = fitted + e if held else fit.y
    (left, near), (right, far) = floor.min(axis=0), floor.max(axis=0)
    corners = np.array([[left, near], [right, near], [right, far], [left, far]])
    plot = shapes.polygon(*np.c_[corners, _rows_at(fit, shown, corners) @ coef].T, color=color, alpha=0.25)
    if residuals:
        plot += _residual_segments(np.column_stack([floor, y]), np.column_stack([floor, fitted]))
    plot += shapes.points(floor[:, 0], floor[:, 1], y, rows=fit.rows, hollow=e < 0)
    xlabel, ylabel = (fit.names[j] for j in shown)
    caption = _caption(fit, coef) + ". Hollow points lie below."
    return plot.set(xlabel=xlabel, ylabel=ylabel, zlabel=fit.response + HELD * held, caption=caption)


def rss_contours(fit: Fit, b: ArrayLike | None = None) -> Plot:
    """The cost e'e of a two-coefficient fit as a contour map, with a trial `b` and the contour through it."""
    plot, reach, coef = _cost_axes(fit, b)
    faint: dict[str, Any] = {"color": "muted", "width": 1, "alpha": 0.7}
    radii = reach * np.array([1, 2, 4, 5, 6.5, 8, 10]) / 3
    plot += shapes.backdrop(shapes.curve(*shapes.rings(fit.coef, fit.xtx_inv, radii), **faint))
    plot += shapes.ellipse(fit.coef, fit.xtx_inv, radius=reach, **faint)  # Only this ring sets the axes.
    plot += shapes.points(*fit.coef, **FITTED)
    if b is not None:
        excess = np.sqrt(max(_cost(fit, coef) - fit.rss, 0))
        ring = shapes.ellipse(fit.coef, fit.xtx_inv, radius=excess, color="guess", width=1.5)
        plot += shapes.backdrop(ring) + shapes.points(*coef, **GUESSED)
    return plot


def rss_bowl(fit: Fit, b: ArrayLike | None = None, top: float | None = None) -> Plot:
    """The cost e'e of a two-coefficient fit as a bowl in 3-D up to `top`, with a trial `b` on its wall."""
    plot, reach, coef = _cost_axes(fit, b)
    radii = np.linspace(0, reach if top is None else np.sqrt(max(top - fit.rss, 0)), 13)
    wall = np.array(np.broadcast_arrays(*shapes.rings(fit.coef, fit.xtx_inv, radii), fit.rss + radii**2))
    for wires in wall[:, :, 2::2], wall[:, :-1:6].transpose(0, 2, 1):
        plot += shapes.curve(*wires, width=1, alpha=0.35)
    for at, style in [(fit.coef, FITTED)] + [(coef, GUESSED)] * (b is not None):
        on_wall = [*at, _cost(fit, at)]
        plot += shapes.segments([*at, 0], on_wall, color=style["color"], width=1, dashed=True)
        plot += shapes.points(*on_wall, **style)
    return plot.set(zlabel="cost", view=(-100, 22))


def observation_space(fit: Fit, b: ArrayLike | None = None) -> Plot:
    """y, the columns of X, the space they span, ŷ and e, for n = 3. A trial `b` adds its own arrow."""
    coef, _ = _coef_to_draw(fit, b)
    if fit.n != 3 or fit.p > 2:
        raise DataError(f"This picture needs 3 rows and 1 or 2 columns, but X is {fit.n} x {fit.p}.")
    y, fitted, e = fit.y, fit.fitted, fit.residuals
    basis = np.linalg.qr(fit.X)[0]
    inside = basis.T @ np.column_stack([np.zeros(3), fit.X, fitted, fit.X @ coef])
    margin = 0.15 * np.ptp(inside, axis=1).max()
    low, high = inside.min(axis=1) - margin, inside.max(axis=1) + margin
    if fit.p == 2:
        corners = basis @ [[low[0], high[0], high[0], low[0]], [low[1], low[1], high[1], high[1]]]
        plot = shapes.polygon(*corners, alpha=0.15, label="column space of X")
    else:
        plot = shapes.curve(*(basis * [low[0], high[0]]), alpha=0.3, width=5, label="column space of X")
    for name, x in zip(fit.names, fit.X.T, strict=True):
        plot += shapes.arrow(x, name="1" if name == "Intercept" else name, color="muted", width=2)
    cleaned = np.where(abs(fitted) < 1e-12 * abs(y).max(), 0, fitted)  # Rounding error is shown as 0.
    caption = f"y = {vector(y.tolist(), 3)}, ŷ = {vector(cleaned.tolist(), 3)}"
    caption += f", {_rss_label(fit)} = {number(float(fit.rss), 3)}"
    if b is not None:
        plot += shapes.arrow(fit.X @ coef, name="Xa", color="guess")
        plot += shapes.segments(fit.X @ coef, y, color="guess", dashed=True, width=1.5)
        distance = "squared distance" if fit.weights is None else "weighted squared distance"
        caption += f". Your Xa misses y by a {distance} of {number(_cost(fit, coef), 3)}"
    plot += shapes.arrow(fitted, name="ŷ", color="fit") + shapes.arrow(y, name="y")
    plot += shapes.arrow(y, fitted, color="residual") + shapes.text(fitted + e / 2, "e", color="residual")
    if fit.weights is None:
        plot += shapes.right_angle(fitted, y, np.zeros(3))
    return plot.set(xlabel="row 1", ylabel="row 2", zlabel="row 3", equal=True, caption=caption)


def _coef_to_draw(fit: Fit, b: ArrayLike | None) -> tuple[Array, str]:
    """The coefficients and their colour: the fit's own, or the reader's guess."""
    require_fit(fit)
    if b is None:
        return fit.coef, "fit"
    if np.shape(b) != (fit.p,):
        names = ", ".join(fit.names)
        raise DataError(f"b needs one number for each of {names}, but has shape {np.shape(b)}.")
    return np.array(b, float), "guess"


def _cost(fit: Fit, b: Array) -> float:
    """The sum of squares of y - Xb for any b, weighted as the fit is."""
    return float(sum_of_squares(fit.y - fit.X @ b, fit.weights))


def _rss_label(fit: Fit) -> str:
    return "eᵀe" if fit.weights is None else "eᵀWe"


def _cost_axes(fit: Fit, b: ArrayLike | None) -> tuple[Plot, float, Array]:
    """Labelled axes, the radius at which the cost is five times its least, and the coefficients to mark."""
    coef, _ = _coef_to_draw(fit, b)
    if fit.p != 2:
        raise DataError(f"The cost can be drawn for two coefficients, and this fit has {fit.p}.")
    xlabel, ylabel = ("intercept" if name == "Intercept" else f"slope on {name}" for name in fit.names)
    caption = f"At {vector(coef.tolist())}, the cost is {number(_cost(fit, coef))}"
    return Plot([]).set(xlabel=xlabel, ylabel=ylabel, caption=caption), 2 * np.sqrt(fit.rss) or 1.0, coef


def _predictors(fit: Fit) -> list[int]:
    """The columns of X that vary."""
    return np.flatnonzero((fit.X[0] != fit.X).any(axis=0)).tolist()


def _caption(fit: Fit, b: Array) -> str:
    """The equation and its cost. Only the least-squares fit is called ŷ."""
    formula = equation(fit.names, b.tolist()) if fit.p <= 5 else "Xb" if b is fit.coef else "Xa"
    if b is not fit.coef:
        return f"Your guess, {formula}, costs {number(_cost(fit, b))}"
    return f"ŷ = {formula}, with {_rss_label(fit)} = {number(float(fit.rss))}"


def _residual_segments(points: Array, feet: Array) -> Plot:
    width, alpha = (1.5, 0.9) if len(points) <= 80 else (1, 0.35)
    return shapes.segments(points, feet, color="residual", width=width, alpha=alpha)


def _rows_at(fit: Fit, columns: list[int], values: Array) -> Array:
    """Rows of X with these columns at these values, and the others at their means."""
    rows = np.empty((len(values), fit.p))
    rows[:] = fit.X.sum(axis=0) / fit.n
    rows[:, columns] = values
    return rows


def _powers_of(x: Array, grid: Array, X: Array, degree: int) -> Array | None:
    """The rows of X along `grid`, if every column is a polynomial in x."""
    if len(np.unique(x)) <= degree + 1:
        return None
    at_data, at_grid = (chebvander(2 * (v - x.min()) / np.ptp(x) - 1, degree) for v in (x, grid))
    weights = np.linalg.lstsq(at_data, X)[0]
    exact = (abs(at_data @ weights - X) <= 1e-9 * abs(X).max(axis=0)).all()
    return at_grid @ weights if exact else None
