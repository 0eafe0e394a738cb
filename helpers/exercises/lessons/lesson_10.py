"""Exercises of lesson 10, holding the others fixed."""

import numpy as np

from helpers.data import load
from helpers.exercises import derivation, find_mistake, function, number, predict, proof
from helpers.regression import ols

predict(
    "halfway-partialled",
    answer="c",
    why=r"""The slope's numerator is $(M_1x)^\top y$ after one step and $(M_1x)^\top M_1y$ after two. These
    are equal, because $M_1$ is symmetric and idempotent. The species' mean depths are orthogonal to what is
    left of length, so they add scatter but no tilt.""",
    wrong={
        "a": "The short slope comes from the species having different mean lengths. Do they at step 1?",
        "b": r"Compare $(M_1x)^\top y$ with $(M_1x)^\top M_1y$, using $M_1M_1 = M_1$.",
    },
    hints=[
        "At step 1 the three clouds are centred one above another. Can raising a whole cloud tilt the line?"
    ],
)


def left_over(X, column):
    """What remains of a column once all but the last column of X are partialled out."""
    return ols(X[:, :-1], column).residuals


@function(
    "partial-it-out",
    hints=[
        "First find the residuals of `X[:, -1]` regressed on `X[:, :-1]`. You may use `ols` for that.",
        "For a single column `x` and no constant, the slope is `x @ y / (x @ x)`.",
    ],
    wrong=[
        (
            lambda X, y: ols(X[:, -1:], left_over(X, y)).coef[0],
            "You took the others out of $y$ only. It is the predictor that must be partialled.",
        ),
        (
            lambda X, y: ols(X[:, [0, -1]], y).coef[1],
            "That is the short regression. Take out all the other columns, and not the constant alone.",
        ),
        (lambda X, y: ols(X[:, -1:], y).coef[0], "Nothing has been partialled out of the last column yet."),
        (
            lambda X, y: left_over(X, X[:, -1]) @ y,
            "That is the numerator. Divide by the sum of squares of what is left of the predictor.",
        ),
    ],
)
def last_coefficient(X, y):
    """Regress the last column on the others and keep the residuals. Partialling $y$ as well is allowed, and
    gives the same slope."""
    others, x = X[:, :-1], X[:, -1]
    left = x - others @ np.linalg.solve(others.T @ others, others.T @ x)
    return left @ y / (left @ left)


proof(
    "omitted-variable-bias",
    """
    let X_1: n×q
    let X_2: n×r
    let β_1: q
    let β_2: r
    let Δ = (X_1'X_1)^-1 X_1'X_2
    let b_short = (X_1'X_1)^-1 X_1'y
    given E(y) = X_1 β_1 + X_2 β_2
    claim E(b_short) = β_1 + Δ β_2
    E(b_short) = (X_1'X_1)^-1 X_1' E(y)
    ?          = (X_1'X_1)^-1 X_1'(X_1 β_1 + X_2 β_2)   # the long model
    ?          = β_1 + (X_1'X_1)^-1 X_1'X_2 β_2   # an inverse cancels
               = β_1 + Δ β_2
    """,
    hints=[
        "Put in the mean of $y$, in brackets. You can type `beta_1` and `beta_2`.",
        r"Multiply out. In the first term, $X_1^\top X_1$ meets its inverse.",
    ],
    why=r"""The bias vanishes if the omitted columns do not matter, $\beta_2 = 0$, or are orthogonal to
    the kept ones, $\Delta = 0$.""",
)


def swiss_fits():
    swiss = load("swiss")
    return {
        "farming": ols("fertility ~ agriculture", swiss),
        "schooling": ols("fertility ~ agriculture + education", swiss),
    }


@number(
    "recover-delta",
    data=swiss_fits,
    hints=[
        r"You want $\Delta$ in: short = long + $\Delta$ × the omitted variable's coefficient.",
        "Short is `farming.coef[1]`, long is `schooling.coef[1]`, and education's is `schooling.coef[2]`.",
    ],
    wrong=[
        (
            lambda farming, schooling: farming.coef[1] - schooling.coef[1],
            r"That is the whole shift, $\Delta b_2$. Divide it by education's coefficient.",
        ),
        (
            lambda farming, schooling: (schooling.coef[1] - farming.coef[1]) / schooling.coef[2],
            "Mind the order: the shift is the short slope less the long one.",
        ),
    ],
)
def education_slope(farming, schooling):
    """Omitting education raises the slope on farming, and education's coefficient is negative, so the two
    predictors must move in opposite directions. Provinces with more farming had less schooling, and in the
    short fit farming takes the credit. `ols("education ~ agriculture", swiss)` agrees."""
    return (farming.coef[1] - schooling.coef[1]) / schooling.coef[2]


def blocks(sym):
    X_1, X_2 = sym.matrix("X_1", sym.n, sym.dimension("q")), sym.matrix("X_2", sym.n, sym.dimension("r"))
    return {"X_1": X_1, "X_2": X_2, "M_1": sym.let("M_1", sym.I - X_1 @ sym.inv(X_1.T @ X_1) @ X_1.T)}


@derivation(
    "orthogonal-blocks",
    symbols=blocks,
    start=lambda sym, X_2, M_1: sym.inv(X_2.T @ M_1 @ X_2) @ X_2.T @ M_1 @ sym.y,
    given=lambda X_1, X_2: [(X_1.T @ X_2, 0)],
    hints=[
        r"Write out $M_1X_2 = X_2 - X_1(X_1^\top X_1)^{-1}X_1^\top X_2$. What is the second term?",
        r"$X_2^\top M_1$ is the transpose of $M_1X_2$.",
    ],
    wrong=[
        (
            lambda sym, X_2: X_2.T @ sym.y,
            r"$X_2$ is orthogonal to $X_1$, but that does not make $X_2^\top X_2$ the identity.",
        )
    ],
)
def orthogonal_b2(sym, X_2):
    """$M_1X_2 = X_2$, since there is nothing to partial out. What remains is the regression of $y$ on $X_2$
    alone."""
    return sym.inv(X_2.T @ X_2) @ X_2.T @ sym.y


proof(
    "partialling-shortens",
    """
    let z: n
    using H is a projection
    using M is a projection
    claim z'Mz <= z'z
    z'Mz = z'z - z'Hz
         = z'z - ||Hz||^2
         <= z'z
    """,
    hints=[
        "Put in the definition of $M$, and multiply out.",
        r"$z^\top Hz$ is the squared length of a vector. Which?",
    ],
    why=r"""The coefficient of $z$ has variance $\sigma^2/z^\top Mz$, so it is at least
    $\sigma^2/z^\top z$. They are equal only when $z$ is orthogonal to the other columns.""",
)


def side_r2(X):
    return np.array([ols(np.delete(X, j, axis=1), X[:, j]).r2 for j in range(1, X.shape[1])])


@function(
    "all-the-vifs",
    hints=[
        "`np.delete(X, j, axis=1)` is `X` without column `j`. Regress `X[:, j]` on it.",
        "Loop over `range(1, X.shape[1])`, and collect `1 / (1 - fit.r2)` from each side regression.",
    ],
    wrong=[
        (lambda X: side_r2(X), "Those are the $R_j^2$. The VIF is $1/(1 - R_j^2)$."),
        (
            lambda X: np.diag(np.linalg.inv(X[:, 1:].T @ X[:, 1:])) * np.sum(X[:, 1:] ** 2, axis=0),
            "Keep the constant among the other columns in each side regression.",
        ),
        (lambda X: 1 - side_r2(X), "Those are the shares left over. The VIF is the reciprocal."),
        (
            lambda X: np.diag(np.linalg.inv(X.T @ X))[1:],
            r"Those are $\operatorname{Var}(b_j)/\sigma^2$. Multiply each by its $\text{TSS}_j$.",
        ),
    ],
)
def vifs(X):
    """One side regression for each predictor, with the constant kept among the others. Lesson 09 gives a
    shortcut: the VIFs are the diagonal of the inverse of the predictors' correlation matrix. For the cement,
    `vifs(mix.X)` shows that all four are large."""
    r2 = [ols(np.delete(X, j, axis=1), X[:, j]).r2 for j in range(1, X.shape[1])]
    return 1 / (1 - np.array(r2))


find_mistake(
    "drop-them-all",
    answer=4,
    why="""Each $t$ test asks about one ingredient *with the other three kept*, and any three can stand in
    for the fourth. Once one is dropped, the tests of the others change. Dropping all four is the hypothesis
    of the overall $F$ test, which rejects it decisively.""",
    wrong={
        1: "That is what the summary shows: the smallest p-value is about 0.07.",
        2: "That is just what a $t$ test says: $t^2$ is the $F$ for dropping that one column.",
        3: "An interval includes zero exactly when the p-value is above 5%, and the summary agrees.",
        5: "This is false, but it would follow from step 4. The slip comes earlier.",
    },
    hints=["Which number in the summary tests all four at once?"],
)
