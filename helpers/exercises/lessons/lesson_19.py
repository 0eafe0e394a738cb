"""Exercises of lesson 19, several responses."""

import numpy as np

from helpers.data import load
from helpers.exercises import derivation, find_mistake, function, number, predict, proof, random_regression
from helpers.regression import ols


def with_responses(rng):
    X, m = random_regression(rng)["X"], rng.integers(2, 5)
    return {"X": X, "Y": rng.normal(size=(len(X), m)) @ rng.normal(size=(m, m))}


@function(
    "residual-covariance",
    inputs=with_responses,
    hints=[
        "`np.linalg.solve(X.T @ X, X.T @ Y)` fits every column at once.",
        r"Divide $\hat E^\top\hat E$ by the degrees of freedom of one regression.",
    ],
    wrong=[
        (lambda X, Y: np.cov(Y.T), "That is the covariance of the responses. Take the fit out first."),
        (lambda X, Y: np.cov(ols(X, Y).residuals.T), "`np.cov` divides by $n - 1$, and we need $n - p$."),
    ],
)
def residual_covariance(X, Y):
    """The diagonal holds each response's $s^2$, and the other entries do the same with products."""
    n, p = X.shape
    E_hat = Y - X @ np.linalg.solve(X.T @ X, X.T @ Y)
    return E_hat.T @ E_hat / (n - p)


def children():
    rohwer = load("rohwer")
    X = np.column_stack([np.ones(69), rohwer.ses == "Hi", rohwer.loc[:, "named":]])
    fit = ols(X, rohwer[["sat", "ppvt", "raven"]])
    return {"X": X, "Y": fit.y, "G": fit.xtx_inv, "S": fit.residuals.T @ fit.residuals / fit.df_resid}


@number(
    "a-gap-across-responses",
    data=children,
    hints=[
        "The variance of a difference is the sum of the variances, less twice the covariance.",
        "Both estimates are in row 1, so each of those three is `G[1, 1]` times an entry of `S`.",
    ],
    wrong=[
        (
            lambda S, G: np.sqrt(G[1, 1] * (S[0, 0] + S[1, 1])),
            "That treats the estimates as uncorrelated, but they come from the same children.",
        ),
        (lambda S, G: np.sqrt(G[1, 1] * S[:2, :2].sum()), "That is the standard error of their sum."),
    ],
)
def gap_se(S, G):
    """The difference is about 8 points, little more than one standard error. Regressing `ppvt - sat` on $X$
    gives the same standard error. The two tests have different scales, so compare their points with care."""
    return np.sqrt(G[1, 1] * (S[0, 0] + S[1, 1] - 2 * S[0, 1]))


predict(
    "against-the-grain",
    answer="c",
    why=r"""With two responses, $T^2 = (t_1^2 - 2\rho t_1t_2 + t_2^2)/(1 - \rho^2)$. When the signs differ, a
    larger positive $\rho$ raises the numerator and lowers the denominator.""",
    wrong={
        "a": "That can happen when the two estimates agree. Would errors that move together produce these?",
        "b": "The rectangle stays the same. The joint test also uses the covariance.",
    },
    hints=["If the errors always moved together, could noise make one estimate high and the other low?"],
)


def volume(X, Y):
    e = ols(X, Y).residuals
    return np.linalg.det(e.T @ e)


@number(
    "wilks-for-status",
    data=children,
    hints=[
        "`np.delete(X, 1, axis=1)` is the reduced design.",
        r"Divide the full model's $\det(\hat E^\top\hat E)$ by the reduced model's.",
    ],
    wrong=[
        (
            lambda X, Y: volume(np.delete(X, 1, axis=1), Y) / volume(X, Y),
            r"The full model goes on top, so that $\Lambda$ is at most 1.",
        ),
        (lambda X, Y: volume(X[:, :2], Y) / volume(X[:, :1], Y), "Keep the five tasks in both models."),
    ],
)
def status_wilks(X, Y):
    r"""One row is tested, so this is Hotelling's test again: $\Lambda = 1/(1 + T^2/\nu)$."""
    full, without = ols(X, Y).residuals, ols(np.delete(X, 1, axis=1), Y).residuals
    return np.linalg.det(full.T @ full) / np.linalg.det(without.T @ without)


proof(
    "fitting-a-total",
    """
    let Y: n×m
    let c: m
    let S = (MY)'(MY)/(n - p)
    using M is a projection
    claim (Yc)'M(Yc) = (n - p) c'Sc
    (Yc)'M(Yc) = c'Y'M'MYc
               = c'(MY)'(MY)c
               = (n - p) c'Sc
    """,
    hints=[
        r"Write $M$ as $M^\top M$, and look for the residuals, $MY$.",
    ],
    why=r"""So the combined score has $s^2 = c^\top Sc$. Its coefficients are $\hat Bc$, and one
    multivariate fit answers for every combination.""",
)

find_mistake(
    "a-gain-from-fitting-together",
    answer=1,
    why=r"""With one $X$ for all the responses, each column of $\hat B$ is that of a separate fit, and has
    the same variance. What the joint fit adds is the covariance between columns.""",
    wrong={
        2: "This is false, but it would follow from the step before.",
        3: r"That is right: the blocks off the diagonal of $\Sigma \otimes G$ are not zero.",
        4: r"That is right: $S$ is unbiased for $\Sigma$.",
    },
    hints=[r"What is the first diagonal block of $\Sigma \otimes (X^\top X)^{-1}$?"],
)


def table_and_rotation(sym):
    m = sym.dimension("m")
    return {"Zs": sym.matrix("Z", sym.n, m), "R": sym.matrix("R", m, m)}


@derivation(
    "turning-a-table",
    symbols=table_and_rotation,
    start=lambda Zs, R: (Zs @ R) @ (Zs @ R).T,
    given=lambda sym, R: [(R @ R.T, sym.eye(sym.dimension("m")))],
    hints=["A transpose reverses a product. What then stands in the middle?"],
    wrong=[(lambda Zs: Zs.T @ Zs, r"That is $m \times m$. We want the products of rows with rows.")],
)
def turned(Zs):
    r"""$ZRR^\top Z^\top = ZZ^\top$, and RV sees a table only through that matrix."""
    return Zs @ Zs.T
