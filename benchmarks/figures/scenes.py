"""The same figures made with the course, with `interact` and matplotlib, and with ipycanvas.

The peers fit with NumPy alone, and ipycanvas draws no axes or text, so neither is given extra work.
"""

import time
from typing import Any

import ipywidgets
import numpy as np
from IPython.display import display

from helpers import controls, explore, ols, plots

RANGES = {
    "slope": (-2.0, 2.0, 0.05),
    "tilt": (-2.0, 2.0, 0.05),
    "level": (-4.0, 4.0, 0.1),
    "noise": (0.2, 2.2, 0.025),
}
CORNERS = np.array([[1, -3, -3], [1, 3, -3], [1, 3, 3], [1, -3, 3]])


class Sample:
    def __init__(self, n: int) -> None:
        rng = np.random.default_rng(n)
        self.X, self.errors = np.c_[np.ones(n), rng.uniform(-3, 3, (n, 2))], rng.normal(size=n)

    def y(self, slope: float = 0, tilt: float = 0, level: float = 0, noise: float = 1.2) -> np.ndarray:
        return self.X @ [level, slope, tilt] + noise * self.errors

    def parts(self, **values: float) -> tuple[np.ndarray, ...]:
        """Points, their feet, the plane's corners, the residual plot's points and the intervals' ends."""
        X, y = self.X, self.y(**values)
        inverse = np.linalg.inv(X.T @ X)
        b = inverse @ X.T @ y
        e = y - X @ b
        margin = 2 * np.sqrt(e @ e / (len(y) - 3) * inverse.diagonal())
        ends = np.stack([np.c_[b - margin, range(3)], np.c_[b + margin, range(3)]], axis=1)
        return (
            np.c_[X[:, 1:], y],
            np.c_[X[:, 1:], y - e],
            np.c_[CORNERS[:, 1:], CORNERS @ b],
            np.c_[y - e, e],
            ends,
        )


def _ranges(full: bool) -> dict[str, tuple[float, float, float]]:
    return RANGES if full else {"slope": RANGES["slope"]}


def _stock_sliders(full: bool) -> dict[str, ipywidgets.FloatSlider]:
    return {
        name: ipywidgets.FloatSlider(
            (low + high) / 2, min=low, max=high, step=step, layout={"width": "500px"}
        )
        for name, (low, high, step) in _ranges(full).items()
    }


def course(full: bool, n: int = 50, pause: float = 0) -> None:
    """One panel and one slider or, if `full`, three panels and four sliders."""
    sample = Sample(n)

    @explore(**_ranges(full))
    def _(**values: float) -> Any:
        if pause:
            time.sleep(pause)
        fit = ols(sample.X, sample.y(**values))
        return (plots.plane(fit), plots.residuals(fit), plots.coefficients(fit)) if full else plots.plane(fit)


def interact(full: bool) -> None:
    import matplotlib.pyplot as plt
    from mpl_toolkits.mplot3d import art3d

    sample = Sample(50)

    def draw(**values: float) -> None:
        points, feet, plane, residuals, ends = sample.parts(**values)
        figure = plt.figure(figsize=(10, 3.3) if full else (6, 4.2))
        ax = figure.add_subplot(
            1, 3 if full else 1, 1, projection="3d", xlim=(-3, 3), ylim=(-3, 3), zlim=(-9, 9)
        )
        ax.add_collection(art3d.Poly3DCollection([plane], alpha=0.25))
        ax.add_collection(art3d.Line3DCollection(np.stack([points, feet], axis=1)))
        ax.plot(*points.T, "o")
        if full:
            figure.add_subplot(132, xlim=(-9, 9), ylim=(-6, 6)).plot(*residuals.T, "o")
            figure.add_subplot(133, xlim=(-4, 4)).plot(*ends.T, "|-")
        plt.show()

    ipywidgets.interact(draw, **_stock_sliders(full))


def ipycanvas(full: bool) -> None:
    from ipycanvas import Canvas, hold_canvas

    sample, sliders, width = Sample(50), _stock_sliders(full), 1000 if full else 400
    canvas = Canvas(width=width, height=330, layout={"width": f"{width}px"})

    def draw(_: object = None) -> None:
        *solid, residuals, ends = sample.parts(**{name: slider.value for name, slider in sliders.items()})
        points, feet, plane = (part @ [[36, 9], [22, -14], [0, -12]] + [200, 165] for part in solid)
        with hold_canvas():
            canvas.clear()
            canvas.fill_style = "#0072b240"
            canvas.fill_polygon(plane)
            canvas.stroke_line_segments(np.stack([points, feet], axis=1))
            canvas.fill_style = "#2f3b47"
            canvas.fill_circles(*points.T, 4)
            if full:
                canvas.fill_circles(*(residuals * [15, -25] + [560, 165]).T, 4)
                canvas.stroke_line_segments(ends * [35, 100] + [860, 60])

    for slider in sliders.values():
        slider.observe(draw, "value")
    display(ipywidgets.VBox([*sliders.values(), canvas]))
    draw()


# In both of these the point to drag is in the middle of the first canvas, and the second shows only the fit.
DRAG_X, DRAG_Y = np.linspace(-4, 4, 9), np.array([-4, -2, -3, 1, 0, -1, 3, 2, 4.0])
DRAG_LIMITS = {"xlim": (-5, 5), "ylim": (-5, 5)}


def course_drag() -> None:
    @explore(points=controls.drag(DRAG_X, DRAG_Y))
    def _(points: np.ndarray) -> Any:
        fit = ols(np.c_[np.ones(9), points[0]], points[1])
        handle = plots.points(*points[:, 4:5], color="guess", alpha=1)
        residuals = plots.points(fit.fitted, fit.residuals)  # Not linked, so only the fit can change it.
        return (plots.line(fit) + handle).set(**DRAG_LIMITS), residuals.set(**DRAG_LIMITS)


def ipycanvas_drag() -> None:
    from ipycanvas import Canvas, hold_canvas

    data, residuals = (Canvas(width=400, height=400, layout={"width": "400px"}) for _ in range(2))
    x, y = DRAG_X.copy(), DRAG_Y.copy()

    def draw(across: float, down: float) -> None:
        x[4], y[4] = across / 40 - 5, 5 - down / 40
        slope, intercept = np.polyfit(x, y, 1)
        fitted = intercept + slope * x
        with hold_canvas():
            data.clear()
            data.stroke_lines(np.c_[200 + 40 * x, 200 - 40 * fitted])
            data.fill_circles(200 + 40 * x, 200 - 40 * y, 4)
            residuals.clear()
            residuals.fill_circles(200 + 40 * fitted, 200 - 40 * (y - fitted), 4)

    data.on_mouse_move(draw)
    display(ipywidgets.HBox([data, residuals]))
    draw(200, 200)
