"""A figure fits its window, or fills the screen."""

import pytest
from playwright.sync_api import expect

from helpers.figures.palette import COLORS
from tests.browser.lab import WINDOWS

pytestmark = [pytest.mark.browser, pytest.mark.xdist_group("browser-fitting")]

SLIDERS = """
names = "volume of an average tree (ft³)", "animals lost from each of two cells", "ρ"
fit = ols(np.column_stack([X, x**2]), y)
@explore(**{key: controls.slider(0, 9, label=name) for key, name in zip("abc", names)})
def _(a, b, c):
    return PLOTS, "A note beneath"
"""
PICTURES = {
    "one in 3-D": "plots.plane(fit)",
    "four": "plots.diagnostics(fit)",
    "with tables": "plots.plane(fit), plots.matrix(fit.X), plots.hat(fit)",
    "a caption that grows": "plots.line(fit).set(caption='Longer and longer. ' * (1 + 3 * (a == 9)))",
}


@pytest.mark.parametrize("picture", PICTURES)
def test_a_figure_fits_every_window_with_its_controls_and_whole_names(show, workbook, picture):
    figure = show(SLIDERS.replace("PLOTS", PICTURES[picture]))
    for window in WINDOWS:
        workbook.page.set_viewport_size(window)
        for key in "Home", "End":
            figure.root.locator("input").first.press(key)
            assert figure.wait().misfits() == []
        boxes = [canvas.bounding_box() for canvas in figure.root.locator("canvas").all()]
        assert sum(box["width"] * box["height"] for box in boxes) > 0.2 * window["width"] * window["height"]


def test_panels_in_a_row_have_one_height_and_their_axes_line_up(show, workbook):
    workbook.page.set_viewport_size(WINDOWS[0])
    figure = show("""
dot = plots.points([0], [1], color="fit", alpha=1).set(ylim=(0, 1.1))
(dot + plots.hline(0, label="a legend")).set(width=1.6) | dot
""")
    assert figure.misfits() == []
    left, right = (figure.spot(COLORS["fit"][0], panel)["y"] for panel in (0, 1))
    assert left == pytest.approx(right, abs=1)


def test_for_a_lecture_it_fills_the_screen_in_large_type_and_can_still_be_dragged(show, workbook):
    page, guess = workbook.page, COLORS["guess"][0]
    page.set_viewport_size({"width": 1600, "height": 900})
    figure = show("explore(lambda a: plots.points(*a, color='guess', alpha=1), a=controls.drag(1, 2));")
    figure.root.get_by_role("button", name="Full screen").click()
    expect(figure.root).to_have_css("font-size", "26px")
    box = figure.root.locator("canvas").bounding_box()
    assert box["width"] * box["height"] > 0.7 * 1600 * 900 and box["y"] + box["height"] <= 900
    start = figure.spot(guess)
    page.mouse.move(start["x"], start["y"])
    page.mouse.down()
    page.mouse.move(start["x"] + 200, start["y"] - 100, steps=3)
    page.mouse.up()
    end = figure.wait().spot(guess)
    assert (end["x"], end["y"]) == pytest.approx((start["x"] + 200, start["y"] - 100), abs=5)
    figure.root.get_by_role("button", name="Full screen").click()
    expect(figure.root).to_have_css("font-size", "13px")


PROOF = """%%proof
HH = X(X'X)^-1 X'X(X'X)^-1 X'
   = X(X'X)^-1 X'
   = H
"""


def test_a_derivation_is_revealed_a_line_at_a_time_in_the_notebook_and_in_a_plain_page(workbook, browser):
    workbook.edit(1, PROOF)
    workbook.run_cell(1)
    exported = browser.new_context(java_script_enabled=False).new_page()
    exported.set_content("".join(workbook.outputs()[1][-1]["data"]["text/html"]))
    for proof in workbook.cell(1).locator(".proof"), exported.locator(".proof"):
        in_view = proof.locator(".proof-step [title=proved]").locator("visible=true")
        expect(in_view).to_have_count(3)
        for count in 1, 2, 3, 1:
            proof.locator(".mols-step").first.click(force=True)  # The label on top at that place takes it.
            expect(in_view).to_have_count(count)
        for key, count in ("ArrowRight", 2), ("ArrowDown", 3), ("ArrowUp", 2):
            proof.page.keyboard.press(key)
            expect(in_view).to_have_count(count)
