"""What in a fit deserves a second look. The thresholds are customs, and docs/reading-files.md lists them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from html import escape

import numpy as np
from scipy import special

from helpers.errors import DataError
from helpers.pages import NO_MATHS
from helpers.regression import Fit, ols
from helpers.regression.fit import require_fit
from helpers.regression.influence import cooks_distance, standardized_residuals, studentized_residuals
from helpers.wording import listing

ID_NAME = re.compile(r"(?i:(^|[\W_])(id|no|nr|code|index|row)\W*$)|[a-z]I[dD]$")
NOTHING = "None of the routine checks found anything. They cannot see everything, so look at the plots."


class Notes(dict[str, str]):
    """A sentence or two under each heading."""

    def __repr__(self) -> str:
        return "\n".join(f"{heading}. {words}" for heading, words in self.items()) or NOTHING

    def _repr_html_(self) -> str:
        items = "".join(f"<li><b>{heading}.</b> {escape(words)}</li>" for heading, words in self.items())
        return f'<ul class="{NO_MATHS}">{items}</ul>' if items else f"<p>{NOTHING}</p>"


def second_look(fit: Fit) -> Notes:
    """Plain notes on an unweighted fit: influential rows, large VIFs, a bend or a fan, and so on."""
    require_fit(fit, "second_look")
    if fit.weights is not None:
        raise DataError("second_look takes an unweighted fit. Multiply the rows by √w first (lesson 15).")
    checks = [_columns, _rows, _patterns] if fit.rss > 0 and fit.df_resid > 2 else [_columns]
    return Notes(note for check in checks for note in check(fit))


def _columns(fit: Fit) -> Iterator[tuple[str, str]]:
    if len(np.unique(fit.y)) == 2:
        yield "Two outcomes", f"{fit.response} takes only two values. Consider a logistic fit (lesson 20)."
    if fit.n < 5 * fit.p:
        yield "Few rows", f"With {fit.n} rows for {fit.p} coefficients, R² flatters the fit (lesson 06)."
    ids = [
        name
        for name, x in zip(fit.names, fit.X.T, strict=True)
        if (np.diff(x) == 1).all() or (ID_NAME.search(name) and (x % 1 == 0).all())
    ]
    if ids:
        advice = "Its slope means nothing unless it measures something, such as time."
        yield "A label as a number", f"{listing(ids)} may only number the rows or groups. {advice}"
    vif = np.diag(fit.xtx_inv) * fit.n * fit.X.var(axis=0)
    if fit.has_constant and vif.max() > 10:
        large = listing([f"{fit.names[j]} ({vif[j]:,.0f})" for j in np.argsort(-vif) if vif[j] > 10])
        advice = "Their separate slopes are hard to tell apart; with powers or products, centre first."
        yield "Collinear columns", f"The VIF is above 10 for {large}. {advice} See lessons 09 and 10."


def _rows(fit: Fit) -> Iterator[tuple[str, str]]:
    if len(alone := fit.rows[fit.leverage > 1 - 1e-9]):
        where = listing(alone, "row")
        yield "Leverage of 1", f"The fit must pass through {where}, whatever y is there (lesson 04)."
    cooks = np.nan_to_num(cooks_distance(fit))
    if cooks[i := cooks.argmax()] > 0.5:
        advice = "Check it, and compare the fits with and without it (lesson 11)."
        yield "An influential row", f"Row {fit.rows[i]} has a Cook's distance of {cooks[i]:.2f}. {advice}"
    t = np.nan_to_num(studentized_residuals(fit))
    if 2 * fit.n * special.stdtr(fit.df_resid - 1, -abs(t[i := abs(t).argmax()])) < 0.05:
        size = f"a studentized residual of {t[i]:.1f}, large even for the worst of {fit.n:,} normal errors"
        yield "An outlier", f"Row {fit.rows[i]} has {size} (lesson 11)."


def _patterns(fit: Fit) -> Iterator[tuple[str, str]]:
    """With many rows a trifle passes any test, so each pattern must be sizeable as well as clear."""
    e = fit.residuals
    lagged = e[1:] @ e[:-1] / fit.rss
    if lagged > max(0.3, 2.5 / np.sqrt(fit.n)):
        advice = "Rows in time order or in groups need other standard errors (lessons 15 and 16)."
        yield "Neighbours alike", f"Each residual has correlation {lagged:.2f} with the next. {advice}"
    if not fit.ess or not fit.fitted.std():
        return
    z = (fit.fitted - fit.fitted.mean()) / fit.fitted.std()
    with suppress(DataError):  # With only dummies, ŷ² may be in the column space already.
        bent = ols(np.column_stack([fit.X, z**2]), e)
        if bent.p_values[-1] < 0.01 and (share := 1 - bent.rss / fit.rss) > 0.02:
            advice = "Try a log, a square or an interaction (lesson 14)."
            yield "A bend", f"Adding ŷ² as a column would remove {share:.0%} of the RSS. {advice}"
    size = abs(np.nan_to_num(standardized_residuals(fit)))
    low, high = (size[side * z >= np.quantile(side * z, 2 / 3)].mean() for side in (-1, 1))
    trend = ols(np.column_stack([np.ones(fit.n), z]), size)
    if trend.p_values[1] < 0.01 and max(low, high) > 1.5 * min(low, high):
        sizes = f"{low:.2f} in size at the lowest third of the fitted values, and {high:.2f} at the highest"
        advice = "Classical standard errors assume one variance; robust ones do not (lesson 15)."
        yield "A fan", f"Standardized residuals average {sizes}. {advice}"
