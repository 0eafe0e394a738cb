"""Exercises of lesson 14, curves, logs and back again."""

import numpy as np

from helpers.data import load
from helpers.exercises import find_mistake, function, number, predict, proof
from helpers.regression import ols

predict(
    "raise-the-degree",
    answer="c",
    why=r"""The band's width follows $\sqrt{x_0^\top (X^\top X)^{-1} x_0}$, which has the form of a
    leverage. High powers are largest at the edges, where few countries hold the curve down.""",
    wrong={
        "a": "$s$ does fall at first, but the width also depends on how well each coefficient is known.",
        "b": "Many countries pin the curve down at low incomes. How many do so at the highest?",
    },
    hints=["Which rows have the highest leverage, and what do high powers do to it?"],
)


def mammal_slope():
    fit = ols("log(brain) ~ log(body)", load("mammals"))
    return {"ends": fit.conf_int()[1]}


@number(
    "twice-the-body",
    data=mammal_slope,
    hints=[
        "`fit.conf_int()[1]` holds the two ends for the slope.",
        r"Doubling the body adds $b_1 \log 2$ to the logarithm of the brain. Undo the logarithm at each end.",
    ],
    wrong=[
        (lambda ends: ends, "That is the interval for the elasticity. Turn each end into a factor."),
        (lambda ends: np.exp(ends), "That is the factor for a body 2.718 times as heavy, not twice."),
        (lambda ends: 2 ** ends.mean(), "That is the estimate. Give both ends of its interval."),
        (lambda ends: 2 * ends, "The elasticity is a power of the 2, not a multiple of it."),
    ],
)
def brain_factor():
    """Twice the body goes with about 1.7 times the brain. The whole interval is below 2, so larger species
    tend to have less brain for their weight."""
    brains = ols("log(brain) ~ log(body)", load("mammals"))
    return 2 ** brains.conf_int()[1]


find_mistake(
    "mean-of-the-logs",
    answer=4,
    why=r"""It estimates the geometric mean, which with normal errors is also the median. The mean is larger
    by the factor $\exp(\sigma^2/2)$. Every shop tends to be underestimated by that factor, so adding more
    shops does not average it away.""",
    wrong={
        1: "The expectation of a sum is the sum of the expectations, whatever the correlations.",
        2: "That is a reasonable model for a positive response, and checking its residuals is wise.",
        3: r"Her response is $\log y$, and a fitted value estimates the response's mean.",
    },
    hints=["Average the logarithms of 1 and 100, and back-transform. Is that the average of 1 and 100?"],
)

predict(
    "offset-in-years",
    answer="a",
    why=r"""Dividing $t$ by 12 takes $\log 12$ from every offset, and the intercept rises by as much. It
    becomes the logarithm of a rate per year. Ratios of rates have no unit, and the fitted counts stay the
    same.""",
    wrong={
        "b": "The other coefficients are logarithms of ratios of rates. Does a ratio depend on the unit?",
        "c": "The ships and their incidents are the same. Can a coefficient absorb the change in the offset?",
    },
    hints=[r"$\log(t/12) = \log t - \log 12$. Which column of $X$ is the same in every row?"],
)


def estimate_with_covariance(rng):
    root = rng.normal(size=(3, 3)) / 10
    return {"b": rng.uniform(1.5, 4, 3) * rng.choice([-1, 1], 3), "V": root @ root.T}


def delta_se(gradient, V):
    return np.sqrt(gradient @ V @ gradient)


@function(
    "delta-for-a-ratio",
    inputs=estimate_with_covariance,
    hints=[
        "Differentiate `b[1] / b[2]` with respect to each of the three coefficients.",
        r"The gradient is $d = (0,\ 1/b_2,\ -b_1/b_2^2)$, and the variance is $d^\top V d$.",
    ],
    wrong=[
        (
            lambda b, V: delta_se(np.array([0, 1 / b[2], b[1] / b[2] ** 2]), V),
            "Mind the sign: the derivative of $1/b_2$ is $-1/b_2^2$.",
        ),
        (
            lambda b, V: delta_se(np.array([0, 1 / b[2], -b[1] / b[2] ** 2]), np.diag(np.diag(V))),
            "That leaves out the covariance of the two estimates. Use the whole of $V$.",
        ),
        (
            lambda b, V: np.sqrt(V[1, 1] / V[2, 2]),
            "The standard error of a ratio is not the ratio of the standard errors.",
        ),
    ],
)
def ratio_se(b, V):
    """The two derivatives have opposite signs when the ratio is positive. So if the estimates tend to err
    in the same direction, their errors partly cancel."""
    d = np.array([0, 1 / b[2], -b[1] / b[2] ** 2])
    return np.sqrt(d @ V @ d)


proof(
    "two-tangents",
    """
    let c, d: p
    let f, g: scalar
    using E(b) = β
    using Var(b) = σ²(X'X)^-1
    claim Cov(g + d'(b - β), f + c'(b - β)) = σ² d'(X'X)^-1 c
    Cov(g + d'(b - β), f + c'(b - β)) = Cov(d'b, c'b)
        = d' Var(b) c
        = σ² d'(X'X)^-1 c
    """,
    hints=[
        "Constants do not vary, so drop them first.",
        r"$\operatorname{Cov}(Ab, Bb) = A\operatorname{Var}(b)B^\top$.",
    ],
    why=r"""Stack the gradients of several functions as the rows of $D$, and their covariance matrix is
    about $D\operatorname{Var}(b)D^\top$.""",
)


def coronelli():
    places = load("old_maps").query("year == 1688")
    east, north = 111.2 * np.cos(np.radians(45)), 111.2
    u, v = east * (places.true_long + 84), north * (places.true_lat - 45)
    X = np.c_[np.repeat(np.eye(2), 39, axis=0), np.r_[u, v], np.r_[-v, u]]
    return {"helmert": ols(X, np.r_[east * (places.long + 84), north * (places.lat - 45)])}


@number(
    "error-of-the-angle",
    data=coronelli,
    hints=[
        r"$\theta = \arctan(b_3/b_2)$. Use the chain rule for each of $b_2$ and $b_3$.",
        r"The gradient is $(0, 0, -b_3/k^2, b_2/k^2)$, in radians. `np.degrees` converts.",
    ],
    wrong=[
        (lambda helmert: helmert.se[3] / np.hypot(*helmert.coef[2:]), "That is in radians. Convert it."),
        (
            lambda helmert: np.degrees(helmert.se[3]),
            r"That is the standard error of $b_3 = k\sin\theta$. Use the gradient of $\theta$.",
        ),
    ],
)
def angle_se(helmert):
    """The turn of 3.5° is two and a half of these standard errors. With errors as correlated as
    Coronelli's, that is weaker evidence than it sounds."""
    cosine, sine = helmert.coef[2:]
    turn_gradient = np.array([0, 0, -sine, cosine]) / (cosine**2 + sine**2)
    return np.degrees(np.sqrt(turn_gradient @ helmert.cov @ turn_gradient))
