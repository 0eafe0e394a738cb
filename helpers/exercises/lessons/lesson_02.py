"""Exercises of lesson 02, the design matrix."""

import numpy as np

from helpers.data import load
from helpers.exercises import find_mistake, function, number, predict, proof
from helpers.regression import ols

predict(
    "raise-one-coefficient",
    answer="c",
    why="""Raising a coefficient adds a multiple of its column to $Xa$. This column is flipper − 200, which is
    negative for three birds and positive for three. The plane pivots where the flipper is 200 mm.""",
    wrong={
        "a": "That is what the intercept does, because its column is all ones. What is in this column?",
        "b": "That would be so if the column held the flipper lengths themselves. We subtracted 200.",
    },
    hints=["Write down the flipper column of $X$ for the six birds, and look at its signs."],
)


proof(
    "deviations-sum-to-zero",
    """
    let y_c = y - ȳ ones
    claim ones'y_c = 0
    ? ones'y_c = ones'(y - ȳ ones)   # write out the deviations
    ?          = ones'y - nȳ   # multiply out
               = 0                   # the definition of the mean
    """,
    hints=[
        "Put `(y - y_bar ones)` in place of `y_c`.",
        r"$\mathbf 1^\top \mathbf 1$ adds up $n$ ones, and $\mathbf 1^\top y$ is $n$ times the mean.",
    ],
    why=r"The total, $\mathbf 1^\top y$, is $n\bar y$, and we take $\bar y$ away from it $n$ times.",
)


def fits():
    penguins = load("penguins").dropna()
    return {
        "by_species": ols("body_mass_g ~ 0 + species", penguins),
        "three_lines": ols("body_mass_g ~ I(flipper_length_mm - 200) * species", penguins),
    }


@number(
    "another-baseline",
    data=fits,
    hints=[
        "A Gentoo's row is now $(1, 0, 0)$. What must the intercept be?",
        "An Adelie's row is $(1, 1, 0)$, so the first two coefficients add up to the Adelie mean.",
        "The means are in `by_species.coef`, in the order Adelie, Chinstrap, Gentoo.",
    ],
    wrong=[
        (
            lambda by_species: by_species.coef[[2, 0, 1]],
            "Those are the three means. Beside a constant, a dummy's coefficient is a difference.",
        ),
        (
            lambda by_species: by_species.coef[2] - np.r_[0, by_species.coef[:2]],
            "Subtract the other way: each species' mean less the baseline's.",
        ),
        (
            lambda by_species: by_species.coef - by_species.coef[0] * np.array([0, 1, 1]),
            "Those have Adelie as the baseline. The intercept should be the Gentoo mean.",
        ),
    ],
)
def against_gentoo(by_species):
    """The intercept is the baseline's mean, and the others are differences from it. Both are negative, since
    Gentoos are the heaviest. No prediction has changed."""
    adelie_mean, chinstrap_mean, gentoo_mean = by_species.coef
    return np.array([gentoo_mean, adelie_mean - gentoo_mean, chinstrap_mean - gentoo_mean])


@number(
    "a-row-for-a-gentoo",
    data=fits,
    hints=[
        "For this bird `x` is 20, `chinstrap` is 0 and `gentoo` is 1. What are the two products?",
        "The prediction is the inner product of the row with `three_lines.coef`.",
    ],
    wrong=[
        (
            lambda three_lines: three_lines.coef @ [1, 220, 0, 1, 0, 220],
            "The column holds the flipper's excess over 200 mm, so $x$ is 20.",
        ),
        (
            lambda three_lines: three_lines.coef @ [1, 20, 0, 1, 0, 0],
            "That uses the Adelie slope. A Gentoo gets the interaction as well.",
        ),
        (
            lambda three_lines: three_lines.coef @ [1, 20, 0, 1, 0, 1],
            "The last column is the dummy *times* $x$, so it holds 20.",
        ),
        (
            lambda three_lines: three_lines.coef @ [1, 0, 0, 1, 0, 20],
            "The interaction is an *extra* slope. The baseline's slope applies to Gentoos too.",
        ),
        (
            lambda three_lines: three_lines.coef @ [1, 20, 0, 0, 0, 20],
            "The Gentoo dummy is missing: its line has its own intercept too.",
        ),
    ],
)
def gentoo_mass(three_lines):
    """A Gentoo gets the baseline's intercept and slope, and its own difference in each."""
    return three_lines.coef @ [1, 20, 0, 1, 0, 20]


find_mistake(
    "reading-a-dummy",
    answer=4,
    why="""With an interaction the lines are not parallel, so the gap between them depends on $x$. The
    dummy's coefficient is the gap at $x = 0$ alone. It widens by the interaction's coefficient for each
    millimetre.""",
    wrong={
        1: "That is right: an Adelie has 0 in both dummies, and so in both products.",
        2: "That is right: the last column is the Gentoo dummy times $x$.",
        3: "That holds. At $x = 0$ the two rows differ only in the Gentoo dummy.",
    },
    hints=["Subtract the Adelie's row from the Gentoo's. Is there an $x$ in what is left?"],
)


def two_groups(rng):
    n = rng.integers(8, 16)
    return {"x": rng.normal(0, 10, n), "dummy": rng.permutation(np.arange(n) % 2).astype(float)}


@function(
    "build-a-design",
    inputs=two_groups,
    hints=[
        "`np.column_stack` takes a list of columns. The constant is `np.ones(len(x))`.",
        "An interaction is a product entry by entry, so it takes `*` and not `@`.",
    ],
    wrong=[
        (lambda x, dummy: np.column_stack([x, x**2, dummy, dummy * x]), "The column of ones is missing."),
        (
            lambda x, dummy: np.column_stack([np.ones(len(x)), x, x**2, dummy, dummy + x]),
            "An interaction is a product. A sum of two columns would make $X$ linearly dependent.",
        ),
        (
            lambda x, dummy: np.array([np.ones(len(x)), x, x**2, dummy, dummy * x]),
            "Your columns have become rows. Use `np.column_stack`.",
        ),
    ],
)
def design(x, dummy):
    """Each group gets its own intercept and its own slope at $x = 0$. They share the coefficient of $x^2$."""
    return np.column_stack([np.ones(len(x)), x, x**2, dummy, dummy * x])


find_mistake(
    "zero-on-average",
    answer=3,
    why=r"""$\operatorname{E}(\varepsilon) = 0$ costs nothing once there is a constant. Exogeneity is the much
    stronger $\operatorname{E}(\varepsilon \mid X) = 0$. Errors can be positive at both ends and negative in
    the middle, and still average zero overall.""",
    wrong={
        1: "That is sound: add the average to the intercept, and take it off every error.",
        2: "That follows from step 1. It is a statement about all penguins together.",
        4: "That is what exogeneity means. Has the report shown that it holds?",
    },
    hints=['Choose "linearity fails" in the figure. What is the average of all the errors, roughly?'],
)
