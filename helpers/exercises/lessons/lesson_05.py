"""Exercises of lesson 05, the variance of b."""

import numpy as np

from helpers.data import load
from helpers.exercises import derivation, find_mistake, function, number, predict, proof
from helpers.regression import ols

predict(
    "square-of-a-vector",
    answer="b",
    why=r"""Multiplying out $(u - \mu)(u - \mu)^\top$ gives $uu^\top - u\mu^\top - \mu u^\top + \mu\mu^\top$.
    Each of the middle terms has expectation $\mu\mu^\top$, so one $\mu\mu^\top$ is left to subtract.""",
    wrong={
        "a": "A row times a column is one number. It is the sum of the variances: the trace of what we want.",
        "c": r"The shape is right, but the covariance of $u_i$ and $u_j$ needs $\mu_i\mu_j$ taken off too.",
    },
    hints=[r"Entry $(i, j)$ of the matrix has to be $\operatorname{E}(u_i u_j) - \mu_i\mu_j$."],
)


proof(
    "residuals-average-zero",
    """
    using E(b) = β
    claim E(e) = 0
    E(e) = E(y - Xb)
    ?    = E(y) - X E(b)   # X is fixed
    ?    = Xβ - Xβ   # exogeneity, and b is unbiased
         = 0
    """,
    hints=[
        "An expectation passes through a difference, and through the fixed factor $X$.",
        r"By exogeneity, $\operatorname{E}(y) = X\beta$. You may type `beta` for $\beta$.",
    ],
    why="""Each residual averages zero over many samples. That needs exogeneity, unlike the zero sum of one
    sample's residuals, which needs only a constant.""",
)


@derivation(
    "variance-of-the-fit",
    start=lambda sym: sym.Var(sym.H @ sym.y),
    hints=[
        r"The rule gives $H \operatorname{Var}(y) H^\top$.",
        r"Bring $\sigma^2$ to the front. Then $H$ is symmetric and idempotent. A square is typed `**2`.",
    ],
    wrong=[
        (lambda sym: sym.sigma**2 * sym.I, "That is the variance of $y$. The rule puts an $H$ on each side."),
        (lambda sym: sym.H, r"That would be right if $\sigma$ were 1. Where has $\sigma^2$ gone?"),
        (lambda sym: sym.sigma * sym.H, r"The variance of each error is $\sigma^2$, not $\sigma$."),
        (lambda sym: sym.sigma**2 * sym.H @ sym.H.T, r"True, and it goes further: what is $HH^\top$?"),
    ],
)
def var_fitted(sym):
    r"""$H(\sigma^2 I)H^\top = \sigma^2 HH = \sigma^2 H$. So a fitted value has variance $\sigma^2 h_i$. The
    fit is least certain at the rows of high leverage, where it leans most on a single observation."""
    return sym.sigma**2 * sym.H


find_mistake(
    "opposite-errors",
    answer=3,
    why=r"""The rule that the slopes' correlation is $-r$ holds for two predictors. With more, each entry of
    the inverse depends on all the columns. Weight and horsepower both go with engine size.
    Among cars of the same engine size they are slightly *negatively* related, and so their slopes are
    positively correlated. Lesson 10 shows how to hold a third variable fixed.""",
    wrong={
        1: "That is the result of this lesson, and it holds for any number of columns.",
        2: r"$\sigma^2$ is positive, so it cannot change a sign. This step is sound.",
        4: "This would follow from step 3. Look at the entry itself: is it negative?",
    },
    hints=[
        "How many predictors were there when we found a correlation of $-r$?",
        "Print the entry `[1, 2]` of that matrix on its own, since it is small.",
    ],
)


proof(
    "s-squared-is-unbiased",
    """
    using E(e'e) = (n - p)σ^2
    claim E(s^2) = σ^2
    ? E(s^2) = E(e'e/(n - p))   # the definition of s²
    ?        = E(e'e)/(n - p)   # a constant comes outside
             = σ^2
    """,
    hints=["Type the definition as `e'e/(n - p)`, inside `E( )`."],
    why="The divisor is chosen to cancel the $n - p$ in the expected sum of squares.",
)

proof(
    "covariance-of-the-residuals",
    """
    using e = My
    using e = Mε
    using M is a projection
    using H is a projection
    using E(e) = 0
    claim Var(e) = σ^2 M
    Var(e) = Var(Mε)
           = M Var(ε) M'
           = σ^2 MM'
           = σ^2 M
    """,
    hints=[
        r"Write $e$ as a fixed matrix times $\varepsilon$, and use the variance rule.",
        r"Put in $\operatorname{Var}(\varepsilon) = \sigma^2 I$. What is $MM^\top$?",
    ],
    why=r"""The errors are uncorrelated and equally variable, but the residuals are neither. Residual $i$ has
    variance $\sigma^2(1 - h_i)$, which is small where the leverage is high.""",
)


@function(
    "standard-errors",
    without=["ols"],
    hints=[
        "Find $b$, then the residuals, then $s^2$. `n, p = X.shape` gives the sizes.",
        r"`np.diag` takes the diagonal of $s^2 (X^\top X)^{-1}$, and `np.sqrt` finishes the job.",
    ],
    wrong=[
        (
            lambda X, y: np.sqrt(np.diag(ols(X, y).xtx_inv)),
            r"Those would be right if $\sigma$ were 1. Multiply $(X^\top X)^{-1}$ by $s^2$.",
        ),
        (
            lambda X, y: ols(X, y).sigma / np.sqrt(np.diag(X.T @ X)),
            "Invert the whole matrix before taking its diagonal, or the other columns are ignored.",
        ),
        (
            lambda X, y: ols(X, y).se * ols(X, y).sigma,
            "The factor $s^2$ belongs inside the square root.",
        ),
        (
            lambda X, y: ols(X, y).se * np.sqrt(ols(X, y).df_resid / (len(y) - 3)),
            "The daughters had $p = 3$, but other designs do not. Take $p$ from `X.shape`.",
        ),
        (lambda X, y: ols(X, y).cov, "That is the covariance matrix. Take the square roots of its diagonal."),
    ],
)
def standard_errors(X, y):
    r"""The same inverse gives both $b$ and its variance. The response enters the standard errors only through
    the one number $s^2$."""
    n, p = X.shape
    xtx_inv = np.linalg.inv(X.T @ X)
    e = y - X @ xtx_inv @ X.T @ y
    return np.sqrt(e @ e / (n - p) * np.diag(xtx_inv))


def daughters_fit():
    galton = load("galton")
    daughters = galton[galton.sex == "female"].sample(frac=1, random_state=0).drop_duplicates("family")
    fit = ols("height ~ father + mother", daughters)
    return {"cov": fit.cov, "s2": fit.sigma2}


COUPLE = np.array([1, 72, 62])


@number(
    "error-of-a-fitted-mean",
    data=daughters_fit,
    hints=[
        r"The estimate is $w^\top b$ for some $w$. Remember the intercept's weight.",
        "With `couple = np.array([1, 72, 62])`, the variance is `couple @ cov @ couple`.",
    ],
    wrong=[
        (
            lambda cov: np.sqrt(COUPLE**2 @ np.diag(cov)),
            "That uses the variances alone. The negative covariances with the intercept cancel most of it.",
        ),
        (
            lambda cov: np.sqrt(COUPLE[1:] @ cov[1:, 1:] @ COUPLE[1:]),
            "The intercept is uncertain too. Give it a weight of 1.",
        ),
        (
            lambda cov, s2: np.sqrt(s2 + COUPLE @ cov @ COUPLE),
            "That adds the scatter of one daughter about the mean. We want the error of the mean alone.",
        ),
    ],
)
def se_mean(cov):
    """The intercept alone is uncertain by nearly six inches, yet this height is known to about a quarter of
    an inch. Near the data, errors in the intercept and in the slopes almost cancel."""
    couple = np.array([1, 72, 62])
    return np.sqrt(couple @ cov @ couple)


proof(
    "expected-distance-of-b",
    """
    using b - β = (X'X)^-1 X'ε
    using E(b) = β
    using Var(b) = σ^2 (X'X)^-1
    claim E((b - β)'(b - β)) = σ^2 tr((X'X)^-1)
    E((b - β)'(b - β)) = E(tr((b - β)(b - β)'))
                       = tr(E((b - β)(b - β)'))
                       = tr(Var(b))
                       = σ^2 tr((X'X)^-1)
    """,
    hints=[
        r"A number is its own trace. Rotate it, so that $(b - \beta)(b - \beta)^\top$ appears.",
        r"Take the expectation inside the trace. Since $\beta$ is the mean of $b$, what is that expectation?",
    ],
    why=r"""The expected squared distance is the sum of the coefficients' variances. It is large when
    $X^\top X$ has a small eigenvalue, as it does for collinear predictors.""",
)
