"""Exercises of lesson 06, sums of squares."""

import numpy as np

from helpers.data import load
from helpers.exercises import derivation, find_mistake, function, number, predict, proof
from helpers.regression import ols


@derivation(
    "ess-by-hand",
    start=lambda sym: sym.y.T @ (sym.H - sym.J / sym.n) @ sym.y,
    slack=1,
    without=lambda sym: [sym.H, sym.J],
    hints=[
        r"Take the two terms apart. In the first, $y^\top H = (Hy)^\top = (Xb)^\top$.",
        r"In the second, $y^\top J y = (\mathbf 1^\top y)^2$, and $\mathbf 1^\top y = n\bar y$.",
    ],
    wrong=[
        (
            lambda sym: sym.b.T @ sym.X.T @ sym.y,
            r"That is $y^\top H y$, measured from zero. The mean's part has still to come off.",
        ),
        (
            lambda sym: sym.b.T @ sym.X.T @ sym.y - sym.y_bar**2,
            r"The vector $\bar y\mathbf 1$ has $n$ entries. What is its squared length?",
        ),
        (lambda sym: sym.y.T @ sym.y - sym.n * sym.y_bar**2, "That is the TSS."),
    ],
)
def short_ess(sym):
    r"""$y^\top Hy = b^\top X^\top y$ and $y^\top Jy/n = n\bar y^2$. Older books call $n\bar y^2$ the
    correction for the mean. Taking it from $y^\top y$ gives the TSS in the same way."""
    return sym.b.T @ sym.X.T @ sym.y - sym.n * sym.y_bar**2


proof(
    "rss-never-rises",
    """
    let H_1: n×n projection
    given H H_1 = H_1
    using H is a projection
    using H - H_1 is a projection
    using e'e = y'(I - H)y
    claim y'(I - H_1)y >= e'e
    y'(I - H_1)y = y'(I - H)y + y'(H - H_1)y
    ?            = e'e + y'(H - H_1)y   # name the first term
    ?            = e'e + ||(H - H_1)y||^2   # write the second as a squared length
                 >= e'e
    """,
    hints=[
        "The first term is the larger model's RSS.",
        r"""For a projection $P$, $y^\top Py = (Py)^\top(Py)$. A squared length can be typed as
        `||u||^2`.""",
    ],
    why="""The fall in RSS is the squared distance between the two fits, $Hy$ and $H_1y$. It is zero only
    when the new columns change no fitted value.""",
)


@function(
    "r-squared",
    without=["ols"],
    hints=[
        "Solve the normal equations, and find the residuals.",
        "The RSS is `e @ e`. The TSS is the same thing for `y - y.mean()`.",
    ],
    wrong=[
        (lambda X, y: 1 - ols(X, y).r2, "That is the share that is left unexplained."),
        (lambda X, y: 1 - ols(X, y).rss / (y @ y), "The TSS is measured from the mean of $y$, not from 0."),
        (lambda X, y: ols(X, y).ess / ols(X, y).rss, "Divide by the total sum of squares, not the residual."),
        (lambda X, y: ols(X, y).adj_r2, "Use the sums of squares themselves, with no degrees of freedom."),
    ],
)
def r_squared(X, y):
    """Compare the cost of the fit with the cost of the mean. With a constant in the model, ESS/TSS and the
    squared correlation of $y$ with the fitted values give the same number."""
    e = y - X @ np.linalg.solve(X.T @ X, X.T @ y)
    deviations = y - y.mean()
    return 1 - e @ e / (deviations @ deviations)


proof(
    "explained-dimensions",
    """
    given H1 = 1
    using rank(H - J/n) = tr(H - J/n)
    using tr(H) = p
    claim rank(H - J/n) = p - 1
    rank(H - J/n) = tr(H - J/n)
                  = tr(H) - tr(J)/n
                  = p - tr(J)/n
                  = p - 1
    """,
    hints=[
        "Turn the rank into a trace. The trace of a difference is the difference of the traces.",
        "$J$ has $n$ ones on its diagonal.",
    ],
    why="""The column space has $p$ dimensions, and the mean has used one of them. So the ESS has a degree
    of freedom for each slope.""",
)


find_mistake(
    "mean-square-against-rss",
    answer=3,
    why=r"""The RSS is spread over 48 dimensions, so it estimates $48\sigma^2$. The fair comparison is with
    the residual *mean* square, $96/48 = 2$. The regression mean square is 20 times that.""",
    wrong={
        1: "One predictor and a constant make $p - 1 = 1$, so the mean square is the ESS itself.",
        2: r"With no signal, each dimension collects $\sigma^2$ on average. This step is sound.",
        4: "The conclusion is wrong, but only because it trusts the step before.",
    },
    hints=[r"Which quantity estimates $\sigma^2$ whether or not there is a slope?"],
)


def first_analyst():
    fit = ols("mpg ~ wt + hp", load("mtcars"))
    return {"rss": fit.rss, "tss": fit.tss, "n": fit.n, "p": fit.p}


@number(
    "eight-columns-of-noise",
    data=first_analyst,
    hints=[
        "The RSS is spread over $n - p$ dimensions. How many are left after eight more columns?",
        "Scale the RSS down in that proportion. The TSS does not change.",
    ],
    wrong=[
        (
            lambda rss, tss, n: 1 - rss * (n - 8) / n / tss,
            "Give three decimal places, and remember that the residuals have $n - p$ dimensions, not $n$.",
        ),
        (
            lambda rss, tss, n, p: 1 - rss * 8 / (n - p) / tss,
            "That uses the part of the RSS that is taken. $R^2$ needs the part that is left.",
        ),
        (lambda rss, tss: 1 - rss / tss, "That is $R^2$ before the new columns take their share."),
    ],
)
def expected_r2(rss, tss, n, p):
    """Of 29 residual dimensions, 21 remain. Noise would be expected to reach 0.875, a little above the 0.869
    that the eight real measurements gave."""
    return 1 - rss * (n - p - 8) / (n - p) / tss


proof(
    "sums-from-zero",
    """
    using X'e = 0
    using ŷ'e = 0
    using ŷ = Hy, e = My
    using H is a projection, M is a projection
    claim y'y = ŷ'ŷ + e'e
    y'y = (ŷ + e)'(ŷ + e)
        = ŷ'ŷ + 2ŷ'e + e'e
        = ŷ'ŷ + e'e
    """,
    hints=[
        r"Write $y$ as $\hat y + e$, and multiply out. Type $\hat y$ as `y_hat`.",
        "What does the right angle do to the cross term?",
    ],
    why="""Only the normal equations were needed, and every least-squares fit obeys them. These are sums of
    squares about zero.""",
)


predict(
    "shift-the-response",
    answer="c",
    why=r"""An intercept absorbs the shift, so the usual RSS and TSS are unchanged. Through the origin the RSS
    does grow here, but $y^\top y$ grows much faster, so the uncentred $R^2$ rises as the fit gets worse.""",
    wrong={
        "a": r"That is true of sums about the mean. What happens to $y^\top y$?",
        "b": r"The line through the origin does fit worse. But its RSS is divided by $y^\top y$.",
    },
    hints=["The uncentred $R^2$ compares the fit with predicting 0. How good is that rival after the shift?"],
)
