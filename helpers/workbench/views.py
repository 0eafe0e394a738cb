"""What each tab shows: a list of pieces, each either HTML or a row of plots."""

import math
from collections.abc import Callable
from dataclasses import replace
from html import escape

import numpy as np
import pandas as pd

from helpers.figures import plots
from helpers.figures.composition import Plot
from helpers.figures.number_formats import typeset
from helpers.pages import Page, as_html
from helpers.regression import Fit
from helpers.regression.influence import cooks_distance, standardized_residuals
from helpers.regression.summary import describe
from helpers.wording import listing
from helpers.workbench.model import Model
from helpers.workbench.notes import second_look

Piece = str | list[Plot]
MAX_POINTS = 4000
OUTERMOST = 2  # points kept at each end of each axis, when the rest are sampled
MAX_HAT_ROWS = 200
COLUMNS_SHOWN = 30


def summary(fit: Fit, model: Model, table: pd.DataFrame) -> list[Piece]:
    left_out = table[table.index.isin(model.leave_out)]
    named = f"<p>Left out by choice:</p>{_html(left_out.head(50))}" if len(left_out) else ""
    report = f'<div style="overflow-x: auto">{as_html(_report(fit, model, table))}</div>'
    return [report + named, f"<p><b>Worth a second look</b></p>{second_look(fit)._repr_html_()}"]


def _report(fit: Fit, model: Model, table: pd.DataFrame) -> Page:
    """The summary as a report prints it, with the decimals that give each standard error three digits."""
    title, usual, _, *caveats = describe(fit)
    decimals = max(0, 2 - math.floor(math.log10(min(fit.se[fit.se > 0], default=0.1))))
    style = f",.{decimals}f" if decimals < 9 and abs(fit.coef).max() < 1e12 else ".3e"
    grid = [[heading.replace("`", "") for heading in usual[0]]]
    estimates = np.column_stack([fit.coef, fit.se, fit.conf_int()])
    for name, row, t, p in zip(fit.names, estimates, fit.t_values, fit.p_values, strict=True):
        b, se, *limits = (_shown(value, style) for value in row)
        grid.append([name.replace("`", ""), b, se, _shown(t, ",.2f"), _p_value(p), *limits])
    totals = (
        f"s = {_shown(fit.sigma, style if fit.sigma < 1 else ',.2f')} on {fit.df_resid:,} df; "
        f"R² = {_shown(fit.r2)}, adjusted {_shown(fit.adj_r2)}; "
        f"F({fit.df_model}, {fit.df_test}) = {_shown(fit.f_value, ',.2f')}, "
        f"p-value {_p_value(fit.f_p_value)}"
    )
    incomplete = table.index[~table.index.isin(fit.rows) & ~table.index.isin(model.leave_out)]
    gone = [f"Left out as incomplete: {listing(incomplete, 'row', most=20)}."] if len(incomplete) else []
    return [str(title).replace("`", ""), grid, totals, *caveats, *gone]


def _shown(value: float, style: str = ".3f") -> str:
    return "undefined" if math.isnan(value) else typeset(format(value, f"z{style}"))


def _p_value(p: float) -> str:
    return "<\N{NO-BREAK SPACE}0.001" if p < 0.001 else _shown(p)


def plots_to_save(fit: Fit, model: Model, table: pd.DataFrame) -> Piece:
    return [*picture(fit, model, table)[0], *(plots.diagnostics(fit) if fit.rss else ())]


def picture(fit: Fit, model: Model, table: pd.DataFrame) -> list[Piece]:
    """The line or plane where there is one to draw, and otherwise y against ŷ."""
    categories, few = model.categories(table), fit.n <= 500
    numbers = len(model.predictors) - len(categories)
    flat = not model.interactions and "with its square" not in model.predictors.values()
    if numbers == 1 == len(categories) and table[categories[0]].nunique() <= 8 and table.index.is_unique:
        drawn = _line_for_each(table.loc[fit.rows, categories[0]].astype(str).to_numpy(), fit)
    elif numbers == 1 and (flat or not categories):
        drawn = plots.line(fit, residuals=few, bands="confidence" if fit.rss and not categories else ())
    elif numbers and flat:
        drawn = plots.plane(fit, residuals=few)
    else:
        drawn = plots.abline(0, 1) + plots.points(fit.fitted, fit.y, rows=fit.rows)
        drawn = drawn.set(xlabel="fitted value", ylabel=fit.response, caption=f"R² = {fit.r2:.3f}")
    if fit.p <= 2:
        return [[drawn]]
    partial = [plots.added_variable(fit, j) for j in range(1, min(fit.p, 4))]
    return [[drawn], "Added-variable plots of the first columns (lesson 10):", partial]


def _line_for_each(groups: np.ndarray, fit: Fit) -> Plot:
    x = fit.X[:, 1]
    drawn = plots.points(x, fit.y, groups=groups, rows=fit.rows, alpha=0.6)
    for color, level in enumerate(np.unique(groups)):
        rows = np.flatnonzero(groups == level)
        rows = rows[np.argsort(x[rows])][np.linspace(0, len(rows) - 1, 200).astype(int)]
        drawn += plots.curve(x[rows], fit.fitted[rows], color=color, width=2.5)
    return drawn.set(xlabel=fit.names[1], ylabel=fit.response, caption="The fit within each group")


def matrices(fit: Fit, model: Model, table: pd.DataFrame) -> list[Piece]:
    # The columns go by number, since their names would not fit across a heat map.
    numbers = list(range(fit.p))
    first = pd.DataFrame(fit.X[:5], fit.rows[:5], [f"{j}: {name}" for j, name in enumerate(fit.names)])
    maps = [("XᵀX", fit.X.T @ fit.X), ("Var(b), estimated", fit.cov)][: 1 + np.isfinite(fit.cov).all()]
    mean, largest = fit.p / fit.n, fit.leverage.max()
    caption = f"The diagonal of H. Its mean is p/n = {mean:.3g}, its largest {largest:.3g}"
    diagonal = plots.hline(mean) + plots.points(np.arange(fit.n), fit.leverage, rows=fit.rows)
    diagonal = diagonal.set(xlabel="position among the rows used", ylabel="leverage", caption=caption)
    return [
        f"X is {fit.n:,} × {fit.p}. It begins:{_html(first)}",
        [plots.matrix(A, title, rows=numbers, columns=numbers).set(equal=False) for title, A in maps],
        [plots.hat(fit), diagonal] if fit.n <= MAX_HAT_ROWS else [diagonal],
    ]


def diagnostics(fit: Fit, model: Model, table: pd.DataFrame) -> list[Piece]:
    if not fit.rss:
        return ["The fit is exact, so there are no residuals to examine."]
    measures = {"leverage": fit.leverage, "standardized": standardized_residuals(fit)}
    worst = pd.DataFrame(measures | {"Cook's": cooks_distance(fit)}, fit.rows).nlargest(5, "Cook's")
    if table.index.is_unique:
        worst = pd.concat([worst, table.loc[worst.index]], axis=1)
    return [list(plots.diagnostics(fit)), f"The rows with most influence (lesson 11):{_html(worst)}"]


OF_A_FIT: dict[str, Callable[[Fit, Model, pd.DataFrame], list[Piece]]] = {
    "Summary": summary,
    "Picture": picture,
    "Matrices": matrices,
    "Diagnostics": diagnostics,
}


def data(table: pd.DataFrame) -> list[Piece]:
    shown = table.iloc[:, :COLUMNS_SHOWN]
    numbers = shown.select_dtypes("number")
    facts = {"missing": shown.isna().sum(), "different values": shown.nunique()}
    facts |= {"least": numbers.min(), "median": numbers.median(), "greatest": numbers.max()}
    described = pd.DataFrame(facts, shown.columns)
    return [f"{len(table):,} rows and {table.shape[1]:,} columns.{_html(shown.head())}{_html(described)}"]


def code(text: str) -> list[Piece]:
    block = f'<pre style="user-select: all; white-space: pre-wrap; word-break: normal">{escape(text)}</pre>'
    return ["Click the code to select it, and copy it into a cell.", block]


def thinned(plot: Plot) -> Plot:
    """Of very many points, a random few thousand and the outermost on each axis. The fit uses them all."""
    marks, caption = [], plot.options.get("caption") or ""
    for mark in plot.marks:
        n = mark.coords.shape[1]
        if mark.kind == "points" and n > MAX_POINTS:
            order = np.argsort(mark.coords)
            sample = np.random.default_rng(0).choice(n, MAX_POINTS, replace=False)
            kept = np.union1d(sample, [order[:, :OUTERMOST], order[:, -OUTERMOST:]])
            extras = {name: values[kept] for name, values in mark.extras.items()}
            mark = replace(mark, coords=mark.coords[:, kept], extras=extras)
            plot = plot.set(caption=f"{caption} (drawn: a sample of the points, and the outermost)")
        marks.append(mark)
    return Plot(marks, plot.options)


def _html(table: pd.DataFrame) -> str:
    shown = table.to_html(max_cols=COLUMNS_SHOWN, float_format="{:.6g}".format, na_rep="", border=0)
    return f'<div style="overflow-x: auto; white-space: nowrap">{shown}</div>'
