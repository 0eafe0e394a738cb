"""The statistics of a fit, in the letters of the lessons. Each is worked out when it is first asked for.

They start from what `least_squares` found: b, e, and X = QR (lesson 12). The columns of Q span those of X,
and Q'Q = I, so (X'X)⁻¹ = R⁻¹R⁻¹' and H = QQ'. With weights, read √W X for X, and e'We for e'e.

With k responses, each statistic gains a last axis of length k, except `cov`, which is k x p x p. A `.T` on
a vector is there for that case, and does nothing with one response.
`ratio` divides, and gives NaN, meaning undefined, where the divisor is 0.
"""

import numpy as np
from scipy import special

from helpers.errors import DataError
from helpers.regression.attributes import named_statistic, statistic
from helpers.regression.design import Design
from helpers.regression.least_squares import Solution, orthonormal
from helpers.regression.precise import Array, ratio, sum_of_squares, weigh
from helpers.regression.sandwich import Sandwich

MAX_HAT_ROWS = 5000  # H then takes 200 MB


class Statistics:
    X: Array
    y: Array
    weights: Array | None
    n: int
    p: int
    design: Design
    solution: Solution
    sandwich: Sandwich | None

    def __init__(self, design: Design, solution: Solution, sandwich: Sandwich | None = None) -> None:
        n, p = design.X.shape
        vars(self).update(X=design.X, y=design.y, weights=design.weights, n=n, p=p)
        vars(self).update(design=design, solution=solution, sandwich=sandwich)

    # The fit (lessons 03 and 04)

    @named_statistic
    def coef(self) -> Array:
        """b = (X'X)⁻¹X'y."""
        return self.solution.coef

    @statistic
    def fitted(self) -> Array:
        """ŷ = Xb."""
        return self.solution.times_coef(self.X)

    @statistic
    def residuals(self) -> Array:
        """e = y - Xb, not multiplied by any weights."""
        return self.solution.residuals

    @statistic
    def xtx_inv(self) -> Array:
        """(X'X)⁻¹, or (X'WX)⁻¹ with weights."""
        return self.solution.r_inv @ self.solution.r_inv.T

    @statistic
    def hat(self) -> Array:
        """H = X(X'X)⁻¹X', or X(X'WX)⁻¹X'W with weights, so that ŷ = Hy."""
        if self.n > MAX_HAT_ROWS:
            raise DataError(
                f"H would be {self.n:,} x {self.n:,}, and the limit is {MAX_HAT_ROWS:,} rows. "
                "Use fit.leverage for its diagonal, or fit.fitted for Hy."
            )
        Z = self.solution.coordinates(self.X)  # Z = XR⁻¹, so ZZ' = X(X'X)⁻¹X'
        return Z @ (Z.T if self.weights is None else Z.T * self.weights)

    @statistic
    def leverage(self) -> Array:
        """hᵢ, the diagonal of H = QQ', which is the squared length of row i of Q."""
        return np.minimum(sum_of_squares(self.solution.q().T), 1)  # Rounding could take it past 1.

    # Sums of squares (lesson 06)

    @statistic
    def has_constant(self) -> bool:
        """Whether a constant lies in the column space of X, as it does with a full set of dummies."""
        return self.solution.constant_column() is not None

    @statistic
    def df_resid(self) -> int:
        """n - p, not counting rows of weight 0."""
        return (self.n if self.weights is None else int(np.count_nonzero(self.weights))) - self.p

    @statistic
    def df_model(self) -> int:
        """p - 1, or p without a constant."""
        return self.p - self.has_constant

    @statistic
    def rss(self) -> Array:
        """The residual sum of squares e'e, or e'We with weights."""
        return self.solution.rss

    @statistic
    def ess(self) -> Array:
        """The explained sum of squares, Σ(ŷᵢ - ȳ)², or Σŷᵢ² without a constant."""
        return sum_of_squares(self.solution.explained(self.has_constant), self.weights)

    @statistic
    def tss(self) -> Array:
        """The total sum of squares, ESS + RSS = Σ(yᵢ - ȳ)², or Σyᵢ² without a constant."""
        return self.ess + self.rss

    @statistic
    def r2(self) -> Array:
        """R² = ESS / TSS. Without a constant this is the uncentred R²."""
        return ratio(self.ess, self.tss)

    @statistic
    def adj_r2(self) -> Array:
        """Adjusted R² = 1 - s² / (TSS / (n - 1)), with n for n - 1 if there is no constant."""
        df_total = self.df_model + self.df_resid
        return 1 - ratio(self.sigma2, self.tss / (df_total or np.nan))

    # Uncertainty (lessons 05 and 08)

    @statistic
    def sigma2(self) -> Array:
        """s² = RSS / (n - p), the estimate of σ²."""
        return self.rss / (self.df_resid or np.nan)

    @statistic
    def sigma(self) -> Array:
        """s, the residual standard error."""
        return np.sqrt(self.sigma2)

    @statistic
    def cov(self) -> Array:
        """The estimate of Var(b): s²(X'X)⁻¹, or the sandwich after `robust`."""
        if self.sandwich:
            return self.sandwich.meat.between(self.solution.r_inv)  # bread, meat, bread'
        return np.multiply.outer(self.sigma2, self.xtx_inv)

    @named_statistic
    def se(self) -> Array:
        """The standard errors, the square roots of the diagonal of Var(b)."""
        if self.y.ndim == 1 or self.sandwich:
            return np.sqrt(self.cov.diagonal(axis1=-2, axis2=-1).T)
        return np.sqrt(np.outer(self.xtx_inv.diagonal(), self.sigma2))  # This spares a matrix for each y.

    @statistic
    def df_test(self) -> int:
        """The degrees of freedom of t, and of the denominator of F: n - p, or clusters - 1."""
        return self.sandwich.df if self.sandwich else self.df_resid

    @named_statistic
    def t_values(self) -> Array:
        """t = b / se."""
        return ratio(self.coef, self.se)

    @named_statistic
    def p_values(self) -> Array:
        """The two-sided p-value of each t. `stdtr` is the lessons' `stats.t.cdf`."""
        return 2 * special.stdtr(self.df_test, -abs(np.asarray(self.t_values)))

    @statistic
    def f_value(self) -> Array:
        """F for the hypothesis that only the constant matters: (ESS / (p - 1)) / s², or its robust form."""
        if self.sandwich and self.df_model:
            return self.sandwich.meat.wald(*sequential_effects(self)) / self.df_model
        return ratio(self.ess / (self.df_model or np.nan), self.sigma2)

    @statistic
    def f_p_value(self) -> Array:
        """The p-value of `f_value`. `fdtrc` is the lessons' `stats.f.sf`."""
        return special.fdtrc(self.df_model, self.df_test, self.f_value)

    # Likelihood (lesson 07)

    @statistic
    def loglik(self) -> Array:
        """The greatest normal log-likelihood, -n/2 (log(2π RSS/n) + 1), plus ½ Σ log wᵢ with weights."""
        n = self.df_resid + self.p
        log_weights = 0 if self.weights is None else np.log(self.weights[self.weights > 0]).sum()
        rss = np.where(self.rss > 0, self.rss, np.nan)
        return -n / 2 * (np.log(2 * np.pi * rss / n) + 1) + log_weights / 2

    @statistic
    def aic(self) -> Array:
        """-2 loglik + 2(p + 1). As in R, σ² counts as a parameter."""
        return -2 * self.loglik + 2 * (self.p + 1)

    @statistic
    def bic(self) -> Array:
        """-2 loglik + (p + 1) log n."""
        return -2 * self.loglik + (self.p + 1) * np.log(self.df_resid + self.p)


def sequential_effects(fit: Statistics) -> tuple[Array, Array]:
    """A number zⱼ for each column but the constant, where zⱼ² is the fall in RSS as it enters (lesson 08).

    z is ŷ - ȳ measured along some directions at right angles. Robust tests need those, so they come first.
    """
    Q, directions = fit.solution.q(), np.eye(fit.p)
    if (j := fit.solution.constant_column()) not in (None, 0):  # The constant has to enter first.
        reordered = np.column_stack([np.ones(fit.n), np.delete(fit.X, j, axis=1)])
        directions = orthonormal(reordered, fit.weights)[0].T @ Q
    directions = directions[int(fit.has_constant) :]
    return directions, directions @ (Q.T @ weigh(fit.solution.explained(fit.has_constant), fit.weights))
