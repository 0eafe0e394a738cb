import io
from functools import reduce
from itertools import combinations
from operator import or_

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.image import imread

from helpers import ols, plots
from helpers.figures.axes import lay_out
from tests.figures.typeset_numbers import read

x, y = np.arange(1.0, 7), np.array([2.0, 3, 5, 4, 8, 9])
X = np.column_stack([np.ones(6), x])
FIT = ols(X, y)


def test_a_still_holds_the_same_coordinates_and_squares_are_square():
    still = plots.line(FIT, [1, 1], squares=True).to_matplotlib()
    still.savefig(io.BytesIO())
    (ax,) = still.axes
    assert ax.lines[-1].get_xydata().tolist() == np.c_[x, y].tolist()
    width, height = np.ptp(ax.transData.transform(ax.collections[0].get_paths()[-1].vertices), axis=0)
    assert width == pytest.approx(height) and height > 10


def test_every_kind_of_mark_is_saved_and_names_stay_text():
    name = r"$\nonsense{$"
    named = ols(np.c_[X, x**2], y, names=["Intercept", name, "b"], response=name)
    panels = plots.plane(named) | plots.coefficients(named) | plots.matrix(X, name, columns=[name, "b"])
    panels |= plots.observation_space(ols(X[:3], y[:3])) | plots.leverage(FIT)
    panels |= plots.arrow([1, 2], name=name, label=name) + plots.abline(0, 1) + plots.text([1, 1], name)
    still = panels.to_matplotlib()
    still.savefig(io.BytesIO(), format="svg")
    assert len(still.axes) == 6 and still.axes[0].get_xlabel() == name


def drawn(plot):
    still = plot.to_matplotlib()
    still.draw_without_rendering()
    return still


def overlapping(texts):
    boxes = [text.get_window_extent().padded(-1) for text in texts if text.get_text()]
    return [(a, b) for a, b in combinations(boxes, 2) if a.overlaps(b)]


@pytest.mark.parametrize("view", [(-100, 22), (155, 15), (-115, 15), (-58, 18), (5, 5)])
def test_the_tick_labels_of_a_3d_axis_do_not_pile_up(view):
    corners = plots.points([-100, 20], [2, 9], [0, 1500]).set(view=view)
    ax = drawn(plots.line(FIT) | plots.line(FIT) | corners).axes[2]
    for axis in ax.xaxis, ax.yaxis, ax.zaxis:
        assert axis.get_ticklabels() and not overlapping(axis.get_ticklabels())


@pytest.mark.parametrize("panels", [1, 2, 3])
@pytest.mark.parametrize("highest", [1.2e5, 7e6, 0.0007])
def test_long_tick_labels_do_not_run_together(panels, highest):
    plot = plots.points([0, highest], [0, highest]).set(ylabel="y")
    labels = drawn(reduce(or_, [plot] * panels)).axes[0].get_xticklabels()
    assert len(labels) >= 2 and not overlapping(labels)


def test_names_at_one_place_are_written_on_different_lines():
    fit = ols(X[:3], y[:3])
    names = {
        text.get_text().strip(): text for text in drawn(plots.observation_space(fit, fit.coef)).axes[0].texts
    }
    guess, fitted = (names[name].get_window_extent() for name in ("Xa", "ŷ"))
    assert abs(guess.y1 - fitted.y1) > 12


def test_panels_have_one_height_and_whole_titles():
    still = drawn(plots.line(FIT).set(title="Wide", width=1.6) | plots.residuals(FIT).set(title="Narrow"))
    wide, narrow = (ax.get_window_extent() for ax in still.axes)
    assert (wide.y0, wide.y1) == pytest.approx((narrow.y0, narrow.y1))
    assert all(ax.title.get_window_extent().y1 < still.bbox.y1 for ax in still.axes)


def test_no_words_are_cut_off_where_panels_have_a_fixed_shape():
    area = plots.arrow([1, 2]).set(equal=True, xlim=(-3, 6.5), ylim=(-1, 4), xlabel="x", ylabel="y")
    beside_tables = area.set(width=1.5, caption="Below") | plots.matrix(X[:2], "A") | plots.matrix(X[:2], "B")
    plane = plots.plane(ols(np.c_[X, x**2], y)).set(width=1.6, caption="Below")
    tall = plane | plots.matrix(np.c_[X, x], "X", columns=[*"abc"]) | plots.matrix(y, "y", columns=["g"])
    for panels in beside_tables, tall:
        picture = imread(io.BytesIO(panels.to_matplotlib()._repr_png_()))
        assert (picture[[0, -1]] == 1).all() and (picture[:, [0, -1]] == 1).all()


@given(st.floats(-1e30, 1e30), st.sampled_from([".1g", ".3g", ".2e", ".2f"]))
def test_a_caption_shows_the_number_that_was_written_without_e_or_hyphen(value, style):
    written = format(value, style)
    shown = plots.hline(0).set(caption=f"k = {written} (or so)").describe()[4:-8]
    assert read(shown) == float(written) and not {"e", "-"} & set(shown)


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("k = 9e+03, then 1e-06 and (-2.5e-10)", "k = 9,000, then 10⁻⁶ and (−2.5×10⁻¹⁰)"),
        ("p = 0.000, p = 0.0004, p = 0.010", "p < 0.001, p = 0.0004, p = 0.010"),
        ("x-1, 3-D, 1990-91, 2020-01-05, well-1e-06b, 1e5", None),
    ],
)
def test_numbers_are_typeset_and_names_are_left_alone(written, shown):
    assert plots.hline(0).set(title=written).describe() == (shown or written)


@given(st.integers(-12, 12), st.floats(1, 9), st.sampled_from([0, 1, -3, 1e6]))
def test_tick_labels_say_where_their_ticks_are(power, width, offset):
    span = width * 10.0**power
    axis = lay_out(plots.points([offset * span, (offset + 1) * span], [0, 1]))["axes"][0]
    assert len(axis["ticks"]) >= 2
    for at, text in axis["ticks"]:
        assert read(text) == pytest.approx(at, abs=1e-6 * span, rel=0)


@pytest.mark.parametrize(
    ("limits", "texts"),
    [((1e-7, 1e-4), "10⁻⁷ 10⁻⁶ 10⁻⁵ 0.0001"), ((0.9, 60), "1 2 5 10 20 50"), ((2, 8), "2 3 4 5 6 7 8")],
)
def test_a_log_axis_has_round_ticks_without_e(limits, texts):
    axis = lay_out(plots.points(*limits).set(xlog=True, xlim=limits))["axes"][0]
    assert [text for _, text in axis["ticks"]] == texts.split()
    assert all(at == read(text) for at, text in axis["ticks"])


def test_ticks_given_as_numbers_stand_at_those_numbers():
    plot = plots.points([-1, 1], [0, 1]).set(xticks=[-1, 1], yticks=["low", "high"])
    assert [axis["ticks"] for axis in lay_out(plot)["axes"]] == [
        ((-1, "−1"), (1, "1")),
        ((0, "low"), (1, "high")),
    ]
