"""Plots that examine a fit: its intervals, residuals and influence. See lessons 08, 10 and 11."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from helpers.errors import DataError
from helpers.figures import charts, shapes
from helpers.figures.composition import Panels, Plot
from helpers.figures.marks import Array
from helpers.figures.number_formats import number, vector
from helpers.regression import Fit, ols
from helpers.regression.fit import require_fit
from helpers.regression.influence import cooks_distance, standardized_residuals

__all__ = ["added_variable", "coefficients", "diagnostics", "hat", "leverage", "normal_quantiles"]
__all__ += ["residuals", "scale_location"]


def coefficients(
    fit: Fit, terms: Sequence[str] | None = None, *, level: float = 0.95, truth: ArrayLike | None = None
) -> Plot:
    """Each coefficient (or each of `terms`) with its confidence interval; `truth` adds the true values."""
    require_fit(fit)
    terms = [terms] if isinstance(terms, str) else terms
    chosen = list(range(fit.p)) if terms is None else [_column_of(fit, term) for term in terms]
    names, b, (lower, upper) = [fit.names[j] for j in chosen], fit.coef[chosen], fit.conf_int(level)[chosen].T
    rows = np.arange(len(chosen))
    plot = shapes.vline(0) + shapes.segments(np.c_[lower, rows], np.c_[upper, rows], width=2.5)
    if truth is not None:
        if np.shape(truth) != (fit.p,):
            raise DataError(f"truth needs one number for each of {', '.join(fit.names)}.")
        true = np.asarray(truth)[chosen]
        plot += shapes.points(true, rows, color="truth", size=7, hollow=True, label="true β")
    plot += shapes.points(b, rows, color="fit", size=4.5)
    if len(chosen) <= 8:
        plot += shapes.text(np.c_[b, rows], [number(value) for value in b.tolist()])
    plot = plot.set(xlabel=f"coefficient, with its {100 * level:g}% interval", yticks=names)
    return plot.set(ylim=(len(names) - 0.4, -0.7), caption=f"b = {vector(b.tolist())}")


def hat(fit: Fit) -> Plot:
    """H as a heat map, whose rows light up with their points in other panels."""
    require_fit(fit, one_response=False)
    few = fit.n <= charts.NUMBERED_COLUMNS
    labels, scale = (list(fit.rows), 1) if few else (None, None)
    plot = charts.matrix(fit.hat, "H", rows=labels, columns=labels, decimals=2, scale=scale, linked=fit.rows)
    h, i = fit.leverage, fit.leverage.argmax()
    return plot.set(caption=f"Trace {h.sum():.2f}. The largest leverage is {h[i]:.2f}, in row {fit.rows[i]}")


def residuals(fit: Fit, against: ArrayLike | None = None) -> Plot:
    """The residuals against the fitted values, or against any other column."""
    require_fit(fit)
    x = fit.fitted if against is None else fit.design.rows_used(against, "against")
    dots = shapes.points(x, fit.residuals, color="residual", rows=fit.rows)
    xlabel = "fitted value" if against is None else dots.options.get("xlabel")
    caption = _largest("residual", fit.residuals, fit)
    return (shapes.hline(0) + dots).set(xlabel=xlabel, ylabel="residual", caption=caption)


def normal_quantiles(fit: Fit) -> Plot:
    """The standardized residuals against what normal errors would give."""
    r = standardized_residuals(require_fit(fit))
    order = np.argsort(r)[: np.isfinite(r).sum()]
    n = len(order)
    offset = 3 / 8 if n <= 10 else 1 / 2  # As R's ppoints.
    expected = np.full(fit.n, np.nan)
    expected[order] = special.ndtri((np.arange(1, n + 1) - offset) / (n + 1 - 2 * offset))
    plot = shapes.abline(0, 1, **shapes.GUIDE) + shapes.points(expected, r, color="residual", rows=fit.rows)
    caption = _largest("standardized residual", r, fit)
    return plot.set(xlabel="normal quantile", ylabel="standardized residual", caption=caption)


def scale_location(fit: Fit) -> Plot:
    """The size of the residuals against the fitted values: level if the variance is constant."""
    size = np.sqrt(abs(standardized_residuals(require_fit(fit))))
    plot = shapes.hline(0) + shapes.points(fit.fitted, size, color="residual", rows=fit.rows)
    caption = _largest("value", size, fit)
    return plot.set(xlabel="fitted value", ylabel="√|standardized residual|", caption=caption)


def leverage(fit: Fit) -> Plot:
    """The standardized residuals against leverage, with the curves where Cook's distance is 0.5 and 1."""
    r, h = standardized_residuals(require_fit(fit)), np.geomspace(fit.p / fit.n / 10, 1, 80)
    plot = shapes.hline(0) + shapes.vline(0, alpha=0.4)
    for distance in 0.5, 1:
        edge = np.sqrt(distance * fit.p * (1 - h) / h)
        style = {"color": "muted", "width": 1, "dashed": distance < 1, "label": f"Cook's {distance}"}
        plot += shapes.backdrop(shapes.curve(h, np.c_[edge, -edge], None, **style))
    plot += shapes.points(fit.leverage, r, color="residual", rows=fit.rows)
    caption = _largest("Cook's distance", cooks_distance(fit), fit)
    return plot.set(xlabel="leverage", ylabel="standardized residual", caption=caption)


def diagnostics(fit: Fit) -> Panels:
    """The four usual checks of a fit."""
    return residuals(fit) | normal_quantiles(fit) | scale_location(fit) | leverage(fit)


def added_variable(fit: Fit, term: str | int) -> Plot:
    """y against one column, once the other columns are taken out of both. The slope is that column's b."""
    require_fit(fit)
    j = _column_of(fit, term)
    both = np.c_[fit.X[:, j], fit.y]
    if fit.p > 1:
        others = np.delete(fit.X, j, axis=1)
        both -= others @ ols(others, both, weights=fit.weights).coef
    x, y = both.T
    plot = shapes.abline(0, fit.coef[j], width=2.5) + shapes.points(x, y, rows=fit.rows)
    xlabel, ylabel = (f"{name}, given the others" for name in (fit.names[j], fit.response))
    return plot.set(xlabel=xlabel, ylabel=ylabel, caption=f"The slope is {number(fit.coef[j])}")


def _column_of(fit: Fit, term: str | int) -> int:
    """The position of a term in X."""
    return fit.design.positions(term)[0] if isinstance(term, str) else range(fit.p)[term]


def _largest(what: str, values: Array, fit: Fit) -> str:
    if np.isnan(values).all():
        return f"No {what} is defined for this fit"
    i = np.nanargmax(abs(values))
    return f"The largest {what} is {number(values[i], 3)}, in row {fit.rows[i]}"
