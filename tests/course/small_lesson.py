"""An instructor's own notebook, with a little of everything, and its file of exercises."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

EXERCISES = '''
from helpers.exercises import number, predict, proof

predict("w3-choice", answer="b", why="It rises by $k$.", wrong={"a": "Not the slope."}, hints=["Shift it."])
proof("w3-proof", "claim H' = H\\nH' = (X(X'X)^-1 X')'\\n? = H", why="Transpose each factor.")


@number("w3-number", wrong=[(1000.0, "That leaves out the shift.")])
def shifted():
    """A thousand and a third of a thousand."""
    return 4000 / 3


@number("w3-vector", wrong=[([1, 2], "Those are the rows' numbers.")])
def thirds():
    """Count in thirds."""
    return [1 / 3, -2 / 3]
'''
TEXT = r"""# Hats & <i>shadows</i>
[back](00-start-here.ipynb#Notation) [away](https://example.org/a.ipynb) [down](#Où-next?) $\hat{y} = Hy$

$$\begin{aligned} \boldsymbol{\beta} &= \begin{bmatrix} 1 \\ 2 \end{bmatrix} \in \mathbb{R}^2 \end{aligned}$$
"""
LATER = """## Où next?

| Size | Table |
|---|---|
| $|e_i|$ | [its rows](my%20rows.csv) [outside](../secret.csv) |

Penguins wear "Cook's" $H'$.

<details><summary>In R</summary>

Fold <b>me</b> ![a dot](a%20dot.svg)

</details>

← [Before](00-start-here.ipynb)

"""
SETUP = """import ipywidgets
import numpy as np
import week_3
from helpers import check, controls, explore, ols, plots
X, y = np.column_stack([np.ones(6), np.arange(1, 7)]), np.array([2.0, 3, 5, 4, 8, 9])"""
# The slope of y on 1, ..., 6 is 7/5.
SLIDERS = """# Figure: a tilted line
@explore(tilt=(0, 10), sign={"up": 1, "down": -1}, twice=False, presses=controls.new_sample())
def _(tilt, sign, twice, presses):
    slope = ols(X, sign * (1 + twice) * (y + tilt * X[:, 1])).coef[1]
    return plots.points(X[:, 1], slope * X[:, 1]), f"slope {slope:.1f}, sample {presses}"
"""
HANDLE = """@explore(point=controls.drag(3, 6, along="x"))
def _(point):
    dot = plots.points(*point, color="guess", alpha=1)
    return dot.set(xlim=(0, 12), ylim=(0, 12)), f"x {point[0]:.0f}"
"""
OUTPUTS = """
png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
display(ipywidgets.IntSlider())
display({"image/png": png}, metadata={"image/png": {"alt": 'a "still" <b>'}}, raw=True)
ipywidgets.interact(lambda k=3: print("interact saw", k * 7))
print("<b>$5 or $6</b>", "wide " * 60 + "end")"""


def write(folder):
    (folder / "week_3.py").write_text(EXERCISES, encoding="utf-8")
    (folder / "my rows.csv").write_text("x\n1\n", encoding="utf-8")
    (folder.parent / "secret.csv").write_text("marks", encoding="utf-8")
    (folder / "a dot.svg").write_text('<svg xmlns="http://www.w3.org/2000/svg"/>', encoding="utf-8")
    cells = [
        new_markdown_cell(TEXT),
        new_code_cell(SETUP),
        new_code_cell(SLIDERS, metadata={"jupyter": {"source_hidden": True}}),
        new_code_cell(HANDLE),
        new_code_cell(OUTPUTS),
        new_markdown_cell(LATER + "$$" + " + ".join(["x^2"] * 40) + "$$"),
        new_code_cell("%%verify\nHX = X"),
        new_code_cell("%%proof\nHHH = " + "X(X'X)^-1 X'" * 3 + "\n= H"),
        new_code_cell('check("w3-choice", ...)'),
        new_code_cell('check("w3-number", ...)'),
        new_code_cell("%%proof w3-proof\nclaim H' = H\n\nH' = (X(X'X)^-1 X')'\n  = ..."),
        new_code_cell('check("w3-vector", ...)'),
        new_code_cell('display(check("w3-choice", "a"))'),
    ]
    nbformat.write(new_notebook(cells=cells), path := folder / "week #3.ipynb")
    return path
