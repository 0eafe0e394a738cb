"""`ols`, and the `Fit` that it returns. They check arguments and label results. See statistics.py."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from helpers.errors import ArgumentError, DataError, UnknownName, unknown_name
from helpers.pages import as_html, as_text
from helpers.regression import inference, influence, inputs, summary
from helpers.regression.attributes import NamedArray, statistic
from helpers.regression.design import Design, from_formula
from helpers.regression.factorization import DependentColumns
from helpers.regression.inputs import data_frame
from helpers.regression.least_squares import OutOfRange, least_squares
from helpers.regression.precise import Array, sum_of_squares
from helpers.regression.sandwich import clustered, unequal_variances
from helpers.regression.statistics import Statistics, sequential_effects
from helpers.wording import listing

if TYPE_CHECKING:
    from pandas import DataFrame

# What statsmodels calls them, where that is too different to be guessed.
OTHER_NAMES = {"params": "coef", "bse": "se", "rsquared": "r2", "nobs": "n", "ssr": "rss", "llf": "loglik"}


def ols(
    X: Any = None,
    y: Any = None,
    *,
    formula: str | None = None,
    data: Any = None,
    weights: Any = None,
    missing: Literal["raise", "drop"] = "raise",
    names: Sequence[str] | None = None,
    response: str | None = None,
) -> "Fit":
    """Fit y = Xβ + ε by least squares: b = (X'X)⁻¹X'y. See lesson 03.

        ols(X, y)                     X exactly as given, so include a column of ones for an intercept
        ols("y ~ x + C(g)", table)    a formula, which adds the intercept itself; data=table works too

    y may hold several responses, one to a column. `weights` are precisions, Var(εᵢ) = σ²/wᵢ, not counts.
    `missing="drop"` leaves out incomplete rows. `names` and `response` label the columns of X, and y.
    """
    if formula is not None and X is None:
        X, formula = formula, None
    if data is not None and y is None and isinstance(X, str):
        y, data = data, None
    if X is None or y is None or formula is not None or data is not None or (isinstance(y, str) and "~" in y):
        raise DataError('ols takes X and y, or a formula and a table, as in ols("y ~ x", table).')
    if missing not in ("raise", "drop"):
        raise DataError(f'missing must be "raise" or "drop", not {missing!r}.')
    with np.errstate(all="ignore"):  # Overflow and NaN are looked for, and refused by name.
        if isinstance(X, str):
            design = from_formula(X, y, weights, names, response, missing == "drop", sys._getframe(1))
        else:
            design = Design(X, y, weights, names, response, missing == "drop")
        try:
            return Fit(design, least_squares(design.X, design.y, design.weights))
        except OutOfRange as error:
            raise design.out_of_range(*error.args) from None
        except DependentColumns as error:
            raise design.dependence(*error.args) from None


@dataclass(frozen=True)
class FTest:
    """The result of testing Cβ = d. As an array it is [f_value, p_value]."""

    f_value: Array
    p_value: Array
    df: tuple[int, int]
    covariance: str

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return np.array([self.f_value, self.p_value], dtype=dtype)

    def __repr__(self) -> str:
        f, p = (
            np.array2string(np.asarray(value), formatter={"float": "{:.5g}".format}, threshold=10)
            for value in (self.f_value, self.p_value)
        )
        why = ": undefined, as Cb has no usable variance" if np.isnan(self.f_value).all() else ""
        return f"F({self.df[0]}, {self.df[1]}) = {f}, p = {p} ({self.covariance} covariance){why}"


class Fit(Statistics):
    """A least-squares fit, made by `ols`. It never changes. A statistic that is undefined is NaN.

    `Fit.se??` shows the formula of a statistic. They are all in statistics.py.
    """

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError(f"A Fit cannot be changed, so {name} cannot be set. Call ols again.")

    if not TYPE_CHECKING:  # or mypy would pass any name

        def __getattr__(self, name: str) -> Any:
            if name == "summary":
                raise UnknownName("A fit shows its own summary: print it, or end a cell with it.")
            if name in OTHER_NAMES:
                raise UnknownName(f"A fit has no {name!r}. Here it is called {OTHER_NAMES[name]!r}.")
            raise unknown_name("A fit", name, dir(self))

    def __deepcopy__(self, memo: Any) -> "Fit":
        return self

    def __repr__(self) -> str:
        return as_text(summary.describe(self))

    def _repr_html_(self) -> str:
        return as_html(summary.describe(self))

    @property
    def names(self) -> list[str]:
        """The names of the columns of X, and so of the coefficients."""
        return self.design.names

    @property
    def responses(self) -> list[str]:
        """The name of each response."""
        return self.design.responses

    @property
    def response(self) -> str:
        """The name of y, as one piece of text however many responses there are."""
        return listing(self.responses)

    @statistic
    def rows(self) -> Any:
        """The labels of the rows used: the table's index, or positions in the arrays."""
        return self.design.rows

    def conf_int(self, level: float = 0.95) -> Array:
        """b ± t se, as a p x 2 array of lower and upper limits (p x 2 x k for k responses)."""
        limits = np.stack(inference.interval(self, self.coef, self.se, level), axis=1).view(NamedArray)
        limits.design = self.design
        return limits

    def predict(
        self, new: Any = None, interval: str | None = None, level: float = 0.95, weights: Any = None
    ) -> "Array | DataFrame":
        """x'b for new data: a table or dict after a formula, and otherwise rows of X.

        `interval="confidence"` (for the mean) or `"prediction"` (for one new y) gives a table of fit, lower
        and upper. `weights` are those of the new rows, 1 unless given. The fitted rows keep their own.
        """
        A, index = (self.X, self.rows) if new is None else self.design.new_rows(new)
        centre = self.solution.times_coef(A)
        if interval is None:
            return centre
        if interval not in ("confidence", "prediction"):
            raise DataError(f'interval must be "confidence" or "prediction", not {interval!r}.')
        weights = self.weights if new is None and weights is None else weights
        w = 1 if weights is None else weights
        w = inputs.read_weights(np.full(len(A), w) if np.ndim(w) == 0 else w, index, len(A))
        se = inference.prediction_se(self, A, w if interval == "prediction" else None)
        table = np.column_stack([centre, *inference.interval(self, centre, se, level)])
        labels = ["fit", "lower", "upper"]
        return data_frame(table, index, labels if self.y.ndim == 1 else [*product(labels, self.responses)])

    def test(self, C: Any, d: Any = 0) -> FTest:
        """The F test of Cβ = d. See lesson 08.

        C has a row for each restriction, or is a dict such as {"a": 1, "b": -1}, or lists the coefficients
        or terms that are each equal to d, as in ["x", "z"].
        """
        if inputs.is_labelled(C) and C.ndim == 2:
            d = inputs.align(d, C.index, "d")
        C = np.atleast_2d(inputs.numbers(_by_name(C, self.design), "C"))
        q = len(C)
        if C.shape[1] != self.p or not q:
            raise DataError(f"C needs a column for each of {listing(self.names)}, but has shape {C.shape}.")
        d = inputs.numbers(np.full(q, d) if np.ndim(d) == 0 else d, "d")
        if d.shape not in ((q,), (q, 1), (q, *self.y.shape[1:])):
            raise DataError(f"d needs one number for each of the {q} rows of C, but has shape {d.shape}.")
        if not (np.isfinite(C).all() and np.isfinite(d).all()):
            raise DataError("C and d must hold finite numbers, with none missing.")
        try:
            effects = inference.restriction_effects(self, C, d.reshape(q, *[-1] * (self.y.ndim - 1)))
        except DependentColumns:
            raise DataError("A row of C is zero or follows from the others. Remove it (lesson 08).") from None
        covariance = self.sandwich.kind if self.sandwich else "classical"
        return FTest(*inference.f_test(self, *effects), (q, self.df_test), covariance)

    def robust(self, kind: str = "HC3", groups: Any = None) -> "Fit":
        """The same fit with a sandwich covariance: "HC0" to "HC3", or "cluster" with groups (lesson 15)."""
        if kind not in ("HC0", "HC1", "HC2", "HC3", "cluster"):
            raise DataError(f'The covariance must be "HC0", "HC1", "HC2", "HC3" or "cluster", not {kind!r}.')
        if (kind == "cluster") != (groups is not None):
            raise DataError('"cluster" and groups go together: fit.robust("cluster", groups=g).')
        parts = self.solution, self.weights, self.df_resid + self.p  # Rows of weight 0 do not count.
        if kind == "cluster":
            return Fit(self.design, self.solution, clustered(*parts, self.design.clusters(groups)))
        return Fit(self.design, self.solution, unequal_variances(*parts, kind))

    def anova(self, *others: Any, by_term: bool = True) -> "DataFrame":
        """The ANOVA table: what each term adds to those before it, or one Regression row for them all.

        `small.anova(large)` is instead the F test of one fit against another in which it is nested.
        """
        if len(others) == 1 and isinstance(others[0], bool):
            return self.anova(by_term=others[0])
        if not all(isinstance(other, Fit) for other in others) or by_term not in (True, False):
            raise DataError("anova takes other fits, as in small.anova(large), or by_term=False.")
        require_fit(self, "anova")
        if others:
            return _nested_anova(sorted([self, *others], key=lambda fit: fit.p))
        behind = self.design.formula.terms if self.design.formula else self.names  # each column of X
        terms = np.where(by_term, behind, "Regression")[np.arange(self.p) != self.solution.constant_column()]
        directions, effects = sequential_effects(self)
        labels, rows = list(dict.fromkeys(terms.tolist())), []
        for own in (terms == label for label in labels):
            u = effects[own]
            rows.append([len(u), u @ u, u @ u / len(u), *inference.f_test(self, directions[own], u)])
        rows.append([self.df_resid, self.rss, self.sigma2, np.nan, np.nan])
        rows.append([self.df_model + self.df_resid, self.tss, np.nan, np.nan, np.nan])
        labels += ["Residual", "Total" if self.has_constant else "Total (uncentred)"]
        return data_frame(rows, labels, ["df", "sum_sq", "mean_sq", "f_value", "p_value"])

    def influence(self) -> "DataFrame":
        """Leverage, scaled residuals and the effect of leaving out each row. See lesson 11."""
        require_fit(self, "influence")
        measures = {
            "leverage": self.leverage,
            "standardized": influence.standardized_residuals(self),
            "studentized": influence.studentized_residuals(self),
            "cooks": influence.cooks_distance(self),
            "dffits": influence.dffits(self),
        }
        values = np.column_stack([*measures.values(), influence.dfbetas(self)])
        return data_frame(values, self.rows, [*measures, *(f"dfbetas_{name}" for name in self.names)])


def require_fit(fit: Fit, what: str = "This plot", one_response: bool = True) -> Fit:
    if not isinstance(fit, Fit):
        raise ArgumentError(f"{what} takes the result of ols(...), not a {type(fit).__name__}.")
    if one_response and fit.y.ndim > 1:
        raise DataError(f"{what} is for one response, and this fit has {len(fit.y.T)}. Fit each alone.")
    return fit


def _nested_anova(fits: list[Fit]) -> "DataFrame":
    """What each fit adds to the one before, judged by the variance of the last. See lesson 08."""
    if any(fit.sandwich for fit in fits) and not fits[-1].sandwich:
        raise DataError("The test uses the covariance of the largest fit, so call robust on that one.")
    rows = [[fits[0].df_resid, fits[0].rss, *[np.nan] * 4]]
    for small, large in pairwise(fits):
        if small.n != large.n:
            raise DataError(f"The fits use different rows ({small.n:,}, {large.n:,}). Give both the same.")
        if not (np.array_equal(small.y, large.y) and np.all(small.weights == large.weights)):
            raise DataError("The fits must have the same response and weights, in the same order of rows.")
        outside = least_squares(large.X, small.X, large.weights).rss
        if small.p == large.p or (outside > 1e-26 * sum_of_squares(small.X, small.weights)).any():
            raise DataError("Neither fit is the other with terms left out. Compare their aic (lesson 07).")
        directions, u = inference.added_effects(small, large, fits[-1])
        rows.append([large.df_resid, large.rss, len(u), u @ u, *inference.f_test(fits[-1], directions, u)])
    labels = [fit.design.formula.text if fit.design.formula else listing(fit.names) for fit in fits]
    return data_frame(rows, labels, ["df_resid", "rss", "df", "sum_sq", "f_value", "p_value"])


def _by_name(C: Any, design: Design) -> Any:
    """Put labelled restrictions in the order of the coefficients, with 0 for any that is not mentioned."""
    if not (isinstance(C, Mapping) or inputs.is_labelled(C)):
        listed = np.array(C, dtype=object).ravel()
        if not all(isinstance(name, str) for name in listed):
            return C
        return np.eye(design.X.shape[1])[[j for name in listed for j in design.positions(name, or_term=True)]]
    table = inputs.as_table(C.to_frame().T if inputs.is_labelled(C) and C.ndim == 1 else C)
    names = [design.names[design.positions(name)[0]] for name in table.columns]
    inputs.require_distinct(names)
    return table.set_axis(names, axis=1).reindex(columns=design.names, fill_value=0)
