"""The summary of a fit: its coefficients and totals, with everything that was assumed."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from helpers.pages import Page
from helpers.wording import listing, significant

if TYPE_CHECKING:
    from helpers.regression.fit import Fit

RESPONSES_SHOWN = 3


def describe(fit: Fit) -> Page:
    method = "Least squares" if fit.weights is None else "Weighted least squares"
    model = fit._design.formula.text if fit._design.formula else f"{fit.response} on X"
    page: Page = [f"{method}: {model} (n = {fit.n:,}, p = {fit.p})"]
    columns = np.array([fit.coef, fit.se, fit.t_values, fit.p_values, *fit.conf_int().swapaxes(0, 1)])
    totals = np.array([fit.sigma, fit.r2, fit.adj_r2, fit.f_value, fit.f_p_value]).reshape(5, -1)
    for j, response in enumerate(fit.responses[:RESPONSES_SHOWN]):
        grid = [[response, "estimate", "std. error", "t", "p-value", "95% lower", "95% upper"]]
        for name, (b, se, t, p, *limits) in zip(fit.names, columns.reshape(6, fit.p, -1).T[j], strict=True):
            test = [significant(t, 4), _p_value(p)]
            grid.append([name, significant(b), significant(se), *test, *map(significant, limits)])
        s, r2, adjusted, f, p = totals[:, j]
        page += [
            grid,
            f"s = {significant(s)} on {fit.df_resid:,} df; {r2_label(fit)} = {significant(r2, 4)}, "
            f"adjusted {significant(adjusted, 4)}; F({fit.df_model}, {fit.df_test}) = {significant(f)}, "
            f"p-value {_p_value(p)}",
        ]
    if totals.shape[1] > RESPONSES_SHOWN:
        page.append(f"The first {RESPONSES_SHOWN} of {totals.shape[1]:,} responses are shown.")
    return [*page, *caveats(fit)]


def caveats(fit: Fit) -> list[str]:
    return _assumptions(fit) + _why_undefined(fit)


def _assumptions(fit: Fit) -> list[str]:
    design, robust, notes = fit._design, fit._robust, []
    if robust is None:
        variance = "constant variance" if fit.weights is None else "variance σ²/weight"
        notes.append(f"Classical standard errors, for uncorrelated errors of {variance}.")
    elif robust.name == "cluster":
        notes.append(f"Cluster-robust standard errors and F, from {robust.df + 1:,} clusters.")
    else:
        notes.append(f"{robust.name} standard errors and F, which allow unequal variances.")
    if design.kept is not None and (dropped := len(design.kept) - fit.n):
        notes.append(f"{dropped:,} of {len(design.kept):,} rows dropped for missing values.")
    if weightless := fit.n - fit.p - fit.df_resid:
        notes.append(f"Weight 0 in {weightless:,} of the rows, which add no degrees of freedom.")
    if not fit.has_constant:
        notes.append("The model has no constant, so R² is uncentred: it and F compare the fit with ŷ = 0.")
    if design.formula and design.formula.borrowed:
        notes.append(f"Taken from your variables, not from the table: {listing(design.formula.borrowed)}.")
    return notes


def _why_undefined(fit: Fit) -> list[str]:
    if not fit.df_resid:
        return ["With as many coefficients as rows the fit is exact, and nothing is left to estimate σ²."]
    notes, responses = [], np.array(fit.responses)
    if flat := responses[np.ravel(fit.tss == 0)].tolist():
        notes.append(f"There is no variation in {listing(flat)}, so R², t and F are undefined.")
    if perfect := responses[np.ravel((fit.rss == 0) & (fit.tss > 0))].tolist():
        notes.append(f"The fit of {listing(perfect)} is perfect up to rounding, so t and F are undefined.")
    if not fit.df_model:
        notes.append("The model is only a constant, so F has nothing to test.")
    if fit._robust is not None:
        if alone := list(fit.rows[fit._one_minus_leverage == 0]):
            notes.append(
                f"Leverage is 1 in {listing(alone, 'row')}, so the residual there is 0 whatever the error. "
                "HC2 and HC3 are undefined, and other robust errors leave that variance out."
            )
        elif not notes and (np.isnan(fit.f_value).any() or (fit.se == 0).any()):
            notes.append(
                "Too few clusters or non-zero residuals to estimate every variance that t and F need."
            )
    return notes


def r2_label(fit: Fit) -> str:
    return "R²" if fit.has_constant else "uncentred R²"


def _p_value(value: float) -> str:
    return "< 1e-300" if value < 1e-300 else significant(value, 3)
