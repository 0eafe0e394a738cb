"""Six rows whose fit is known by hand: y = 4/15 + 7/5 x, with RSS 68/15."""

import numpy as np
import pandas as pd

x = np.arange(1.0, 7)
y = np.array([2.0, 3, 5, 4, 8, 9])
X = np.column_stack([np.ones(6), x])
LINE = [4 / 15, 7 / 5]
RSS = 68 / 15


def table(**more):
    return pd.DataFrame({"x": x, "y": y, "g": list("aaabbb"), **more})


def close(found, right, digits=12):
    np.testing.assert_allclose(found, np.asarray(right, dtype=float), rtol=10.0**-digits, equal_nan=False)


# The values quoted from R 4.2 in the tests come from m <- lm(y ~ x + g, NINE_ROWS, weights = w).
NINE_ROWS = {
    "x": range(1, 10),
    "y": [2, 3, 5, 4, 8, 9, 7, 13, 11],
    "g": list("abc") * 3,
    "w": [3, 1, 2, 1, 1, 4, 2, 1, 5],
    "firm": [1, 1, 2, 2, 3, 3, 4, 4, 4],
}
