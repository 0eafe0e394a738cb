"""Every plot by name. Each returns a `Plot`: show it, return it from `explore`, or add others to it."""

from helpers import errors as _errors
from helpers.figures.coefficient_space import coefficients, ellipse, rss_bowl, rss_contours
from helpers.figures.data_space import line, plane
from helpers.figures.diagnostics import (
    added_variable,
    diagnostics,
    leverage,
    normal_quantiles,
    residuals,
    scale_location,
)
from helpers.figures.grids import contours, hat, matrix, surface
from helpers.figures.observation_space import observation_space, right_angle
from helpers.figures.samples import cloud, histogram, intervals, scatter_matrix
from helpers.figures.shapes import (
    abline,
    arrow,
    backdrop,
    band,
    bars,
    curve,
    hline,
    points,
    polygon,
    segments,
    text,
    vline,
)


def __getattr__(name: str) -> None:
    raise _errors.unknown_name("plots", name, globals())
