"""Exercises of lesson 21, your own data."""

import numpy as np

from helpers.data import load
from helpers.exercises import find_mistake, number, predict
from helpers.regression import ols


@number(
    "twice-the-income",
    data=lambda: {"adjusted": ols("life_exp ~ log(gdp_per_cap) + year + continent", load("gapminder"))},
    hints=[r"By how much does $\log(2x)$ exceed $\log x$?", "The slope on log income is `adjusted.coef[1]`."],
    wrong=[
        (lambda adjusted: adjusted.coef[1], "That is for one unit of log income, a factor of 2.718."),
        (lambda adjusted: 2 * adjusted.coef[1], r"Doubling income adds $\log 2$ to its logarithm, not 2."),
        (lambda adjusted: np.log10(2) * adjusted.coef[1], "Use the natural logarithm, `np.log`."),
    ],
)
def years_per_doubling(adjusted):
    r"""Doubling adds $\log 2$ to log income, wherever we start, and the other columns do not change."""
    return np.log(2) * adjusted.coef[1]


predict(
    "what-clustering-changes",
    answer="a",
    why=r"""Clustering replaces the estimate of $\operatorname{Var}(b)$, and with it every test and interval.
    $X$ and $y$ are as they were, and so are $b$, the residuals and $R^2$.""",
    wrong={
        "b": r"$b = (X^\top X)^{-1}X^\top y$ makes no use of the groups.",
        "c": "$R^2$ is made from $y$ and the residuals. Does either change?",
    },
    hints=["Which results needed an assumption about the errors, and which were only algebra?"],
)
find_mistake(
    "an-overreaching-report",
    answer=2,
    why="""The fit compares rows with different incomes. It does not say what would follow from changing an
    income, since richer countries differ in much else, and health may raise income too. The interval is also
    for an average difference, and single countries scatter far more widely.""",
    wrong={
        1: "That is the coefficient of `year`, with what is held fixed stated.",
        3: "That is $R^2$, and the sentence claims it only for these rows.",
        4: "That is what clustering by country does and does not allow.",
    },
    hints=["Which sentence says what would happen if something were changed?"],
)


def two_models():
    penguins, formula = load("penguins"), "body_mass_g ~ flipper_length_mm"
    short, long = (ols(formula + more, penguins, missing="drop") for more in ("", " + sex"))
    return {"penguins": penguins, "short": short, "long": long}


@number(
    "the-same-rows",
    data=two_models,
    hints=["`penguins.loc[long.rows]` is the table of those birds.", "Fit the short model to that table."],
    wrong=[(lambda short, long: short.rss - long.rss, "Part of that drop comes from losing nine birds.")],
)
def fair_drop(penguins, long):
    """Fewer rows lower the RSS whatever the model, so we refit the short model to the rows of the long one.
    An F test or a difference in AIC needs the same care."""
    same_birds = ols("body_mass_g ~ flipper_length_mm", penguins.loc[long.rows])
    return same_birds.rss - long.rss
