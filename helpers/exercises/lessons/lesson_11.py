"""Exercises of lesson 11, residuals and influence."""

import numpy as np

from helpers.data import load
from helpers.exercises import derivation, find_mistake, function, number, predict, proof
from helpers.regression import ols

find_mistake(
    "correlation-and-shape",
    answer=3,
    why="""A correlation says how well the best line does. It cannot say whether a line is the right shape, or
    whether what is left is noise. In this set a parabola passes through every point, to within rounding.""",
    wrong={
        1: "That is the value printed above, for all four sets.",
        2: "In a simple regression $R^2 = r^2$, which is about two thirds here.",
        4: "This is false, but it would follow from step 3. The slip comes earlier.",
    },
    hints=[
        "The first set has the same correlation. Which step is true of that picture and false of the second?"
    ],
)


@derivation(
    "residuals-against-y",
    start=lambda sym: sym.Cov(sym.e, sym.y),
    hints=[r"Follow the derivation above, with $y = Iy$ in place of $\hat y = Hy$."],
    wrong=[
        (lambda sym: sym.sigma**2 * sym.I, r"That is $\operatorname{Var}(y)$. The residuals are $My$."),
        (lambda sym: sym.M, r"$\operatorname{Var}(y)$ is $\sigma^2 I$, so a factor is missing."),
        (lambda sym: 0 * sym.M, r"That is the covariance with $\hat y$. But $y = \hat y + e$ contains $e$."),
        (lambda sym: sym.sigma**2 * sym.H, r"That is $\operatorname{Cov}(\hat y, y)$."),
    ],
)
def cov_e_y(sym):
    r"""$\operatorname{Cov}(My, y) = M\operatorname{Var}(y) = \sigma^2M$. Its diagonal, $\sigma^2(1 - h_i)$,
    is positive, since each $y_i$ contains its own residual. So a plot of $e$ against $y$ slopes upward even
    when the model is right."""
    return sym.sigma**2 * sym.M


proof(
    "deleted-residual",
    """
    let G = (X'X)^-1
    let a = b - G x_i e_i/(1 - h_i)
    using h_i = x_i'G x_i
    using e_i = y_i - x_i'b
    claim y_i - x_i'a = e_i/(1 - h_i)
    ? y_i - x_i'a = y_i - x_i'b + x_i'G x_i e_i/(1 - h_i)   # write out the estimate without the row
    ?             = e_i + h_i e_i/(1 - h_i)   # name the residual and the leverage
                  = e_i/(1 - h_i)
    """,
    hints=[
        r"Multiply the formula for $a$ by $x_i^\top$, and mind the two minus signs.",
        r"$y_i - x_i^\top b$ is $e_i$, and $x_i^\top Gx_i$ is $h_i$.",
    ],
    why="So one fit gives all $n$ deleted residuals.",
)

proof(
    "change-in-the-fit",
    """
    let G = (X'X)^-1
    let a = b - G x_i e_i/(1 - h_i)
    using h_i = x_i'G x_i
    claim ||X(b - a)||^2 = h_i e_i^2/(1 - h_i)^2
    ||X(b - a)||^2 = x_i'GX'XG x_i e_i^2/(1 - h_i)^2
        = x_i'G x_i e_i^2/(1 - h_i)^2
        = h_i e_i^2/(1 - h_i)^2
    """,
    hints=[
        "$b - a$ is the vector $Gx_i$ times a number, and the number comes out squared.",
        r"What is $GX^\top XG$?",
    ],
    why="The fit moves far only if the row has both a sizeable residual and high leverage.",
)


def over_s(X, y, power):
    """The residuals over s and a power of 1 - h."""
    fit = ols(X, y)
    return fit.residuals / (fit.sigma * (1 - fit.leverage) ** power)


def with_the_old_divisor(X, y):
    df = len(y) - X.shape[1]
    return ols(X, y).influence().studentized.to_numpy() * np.sqrt(df / (df - 1))


@function(
    "studentize",
    hints=[
        "Start with `fit = ols(X, y)`, and take `fit.residuals`, `fit.leverage` and `fit.rss` from it.",
        r"$s_{(i)}^2 = (\text{RSS} - e_i^2/(1 - h_i))/(n - p - 1)$. Take $n$ and $p$ from this `X`.",
    ],
    wrong=[
        (lambda X, y: over_s(X, y, 0.5), "Those are standardized. Each row needs its own $s_{(i)}$."),
        (lambda X, y: over_s(X, y, 0), r"Divide by $\sqrt{1 - h_i}$ too, and use $s_{(i)}$ for $s$."),
        (
            lambda X, y: with_the_old_divisor(X, y),
            "With a row left out, there are $n - p - 1$ degrees of freedom.",
        ),
    ],
)
def studentized(X, y):
    """Take each row's share out of the RSS, and one degree of freedom with it. Try it on Anscombe's third
    set, `quartet[2]`. The odd point's standardized residual is only 3, but the other ten lie so near a line
    that its studentized residual is over a thousand."""
    fit = ols(X, y)
    e, h = fit.residuals, fit.leverage
    s_without = np.sqrt((fit.rss - e**2 / (1 - h)) / (fit.n - fit.p - 1))
    return e / (s_without * np.sqrt(1 - h))


predict(
    "where-it-pulls",
    answer="a",
    why="""Cook's distance multiplies a measure of the residual by a measure of leverage, and only the first
    place has both.""",
    wrong={
        "b": "That has high leverage. But what is its residual, and what would leaving it out change?",
        "c": "That gives the largest residual. But leverage is at its least at the mean of $x$.",
    },
    hints=["Look at the two factors in $D_i$. Is either of them small?"],
)


def duncan_fits():
    duncan, formula = load("duncan").set_index("occupation"), "prestige ~ income + education"
    return {"fit": ols(formula, duncan), "no_ministers": ols(formula, duncan.drop("minister"))}


@number(
    "masked-conductors",
    data=duncan_fits,
    hints=['`no_ministers.influence()` is a table, and `.loc["conductor"]` picks a row of it by name.'],
    wrong=[
        (
            lambda fit: fit.influence().cooks["conductor"],
            "That is their distance with the ministers still in. Use `no_ministers`.",
        ),
        (
            lambda no_ministers: no_ministers.influence().leverage["conductor"],
            "That is their leverage, which is only one ingredient of Cook's distance.",
        ),
    ],
)
def unmasked(no_ministers):
    """The distance more than doubles. With the ministers gone, the plane turns away from the conductors,
    whose residual grows, and their leverage grows too."""
    return no_ministers.influence().loc["conductor", "cooks"]
