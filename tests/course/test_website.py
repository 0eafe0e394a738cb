import shutil
from urllib.parse import unquote

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

from helpers.course.__main__ import main
from helpers.figures.palette import COLORS
from tests.browser.firefox import firefox
from tests.browser.lab import CHROMIUM_FLAGS, SPOT, until
from tests.course import small_lesson

PROGRESS = '{"version": 1, "exercises": {"week_3/w3-choice": {"solved": true, "choice": "b"}}}'
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


def read(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


@pytest.fixture(scope="module")
def lesson(tmp_path_factory):
    """The small lesson's page, in a site that shares its folder with the notebook."""
    folder = tmp_path_factory.mktemp("my site")
    (folder / "matrix-ols-progress.json").write_text(PROGRESS, encoding="utf-8")
    main(["html", str(folder), str(small_lesson.write(folder))])
    return folder / "week #3.html"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("there is no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def visit(browser, lesson):
    """Opens the lesson with no network. Nothing may go wrong in it, or be asked of another place."""
    faults = []

    def open_page(**options):
        page = browser.new_page(offline=True, **options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("requestfailed", lambda ask: "ABORTED" in ask.failure or faults.append(ask.url))
        page.goto(lesson.as_uri())
        page.wait_for_selector("body[data-typeset]")
        return page

    yield open_page
    assert not faults


def violations(page):
    """Without preloading, for which axe would fetch the style sheets."""
    return Axe().run(page, options={"preload": False}).response["violations"]


def live(page, number):
    cell = page.locator(".cell:has([data-frames])").nth(number)
    cell.scroll_into_view_if_needed()
    cell.locator("canvas[width]").scroll_into_view_if_needed()
    return cell


def test_a_page_has_its_outputs_links_and_notebook(lesson):
    page, notebook = read(lesson), lesson.with_suffix(".ipynb")
    assert page.title.text.startswith("Hats & shadows")
    assert read(lesson.with_name("index.html")).select_one("article li a")["href"] == "week%20%233.html"
    links = [unquote(link["href"]) for link in page.select("section > p a")]
    assert links == ["00-start-here.html#Notation", "https://example.org/a.ipynb", "#Où-next?"]
    assert page.find(id="Où-next?")
    assert [image["alt"] for image in page.select("img.picture")] == ['a "still" <b>']
    assert all((lesson.parent / unquote(image["src"])).is_file() for image in page.select(".cell img"))
    assert page.select_one("section > details > p > b").text == "me"
    assert page.select_one("section > details img")["src"].startswith("data:image/svg+xml")
    assert "This gives [0.333333, −0.666667]." in page.select(".exercise")[3].text
    assert "interact saw 21" in page.text and "<b>$5 or $6</b>" in page.text
    assert "IntSlider(value" not in page.text and "Not attempted" not in page.text
    assert [part.pre.text.split("\n")[0] for part in page.select("details.source")] == [
        "# Figure: a tilted line",
        "%%verify",
        "%%proof",
    ]
    offered = nbformat.reads(unquote(page.select_one("a[download]")["href"].partition(",")[2]), 4)
    assert offered == nbformat.read(notebook, 4) and offered.cells[2].outputs == []


def test_a_table_keeps_a_formulas_bars_and_only_a_linked_file_from_the_folder_is_published(lesson):
    formula, links = read(lesson).select("section > table td, section > div > table td")
    own, outside = (unquote(link["href"]) for link in links.select("a"))
    assert formula.text == "$|e_i|$" and outside == "../secret.csv"
    (published,) = lesson.parent.glob("matrix-ols-figures/**/*.csv")
    assert published == lesson.parent / own and published.read_text(encoding="utf-8") == "x\n1\n"


def test_a_page_neither_shows_nor_changes_its_builders_progress(lesson):
    assert "You chose" not in read(lesson).text and "Not yet" in read(lesson).text
    assert lesson.with_name("matrix-ols-progress.json").read_text(encoding="utf-8") == PROGRESS


@pytest.mark.browser
def test_controls_and_exercises_answer_from_the_folder_alone(visit):
    page = visit()
    figure = live(page, 0)
    note = figure.locator(".mols-note")
    expect(note).to_have_text("slope 6.4, sample 0")
    figure.get_by_role("slider").press("End")
    expect(note).to_have_text("slope 11.4, sample 0")
    figure.get_by_role("combobox").select_option("down")
    figure.get_by_role("checkbox").check()
    figure.get_by_role("button", name="New sample").click(click_count=13)
    expect(note).to_have_text("slope −22.8, sample 1")
    figure.get_by_role("button", name="Reset").click()
    expect(note).to_have_text("slope 6.4, sample 0")

    choice, number, proof, _ = page.locator(".exercise").all()
    for label, words in {"a": "Not the slope.", "b": "Correct"}.items():
        choice.get_by_role("button", name=label, exact=True).click()
        expect(choice.locator(".verdict")).to_contain_text(words)
    expect(choice.locator(".verdict mjx-container")).to_have_count(1)
    answers = {
        "1,333.3": "Correct",
        "1300": "Close",
        "1e3": "the shift",
        "−1333": "sign",
        "1,5": "one number",
    }
    for typed, words in answers.items():
        number.get_by_role("textbox").fill(typed)
        number.get_by_role("textbox").press("Enter")
        expect(number.locator(".verdict")).to_contain_text(words)
    expect(proof.get_by_text("Transpose each factor.")).to_be_hidden()
    proof.get_by_text("Solution").click()
    expect(proof.get_by_text("Transpose each factor.")).to_be_visible()
    assert not violations(page)


@pytest.mark.browser
def test_a_dark_phone_loses_nothing_and_a_finger_drags_a_point(visit):
    page = visit(color_scheme="dark", **PHONE)
    figure = live(page, 1)
    spot = figure.locator("canvas").evaluate(SPOT, list(bytes.fromhex(COLORS["guess"][1][1:])))
    finger = page.context.new_cdp_session(page)
    for kind, x, y in [("touchStart", spot["x"], 0), ("touchMove", spot["x"], -40), ("touchMove", 359, -40)]:
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": spot["y"] + y}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(figure.locator(".mols-note")).to_have_text("x 12")
    for _ in range(10):  # The grid has 120 lines.
        figure.locator("canvas").press("ArrowLeft")
    expect(figure.locator(".mols-note")).to_have_text("x 11")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("mjx-container[display][tabindex]").count() == 1  # The long sum scrolls.
    assert not violations(page)


@pytest.mark.browser
def test_search_finds_a_word_and_leaves_formulas_whole(visit, lesson):
    page = visit(viewport={"width": 1400, "height": 800})
    page.get_by_role("search").get_by_role("textbox").fill("penguin hat")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results li > a")).to_have_text(["Hats & shadows"])
    assert not violations(page)
    page.locator("#search-results li > a").click()
    page.wait_for_selector("article .highlighted")
    expect(page.locator("article .highlighted")).to_contain_text(["Hat", "Penguin"])
    assert page.locator("section > p mjx-container").count() == 4
    assert page.locator("mjx-merror, [style*='color: red']").count() == 0


@pytest.mark.browser
def test_a_result_has_an_excerpt_and_leads_to_its_section(visit):
    page = visit(viewport={"width": 1400, "height": 400})
    page.get_by_role("search").get_by_role("textbox").fill("penguin's")
    page.keyboard.press("Enter")
    expect(page.locator(".excerpt > p")).to_contain_text("Penguins wear “Cook’s” H′")
    page.get_by_role("link", name="Où next?").click()
    page.wait_for_selector("body[data-typeset]")
    expect(page.get_by_role("heading", name="Où next?")).to_be_in_viewport()
    expect(page.get_by_text("wear “Cook’s”")).to_be_in_viewport()


@pytest.mark.browser
@pytest.mark.skipif(not shutil.which("firefox-esr"), reason="there is no firefox-esr on PATH")
def test_firefox_plays_the_frames(lesson, tmp_path):
    with firefox(lesson.as_uri(), tmp_path) as (evaluate, drag):
        until(lambda: evaluate("document.body.dataset.typeset && document.fonts.status == 'loaded'"))
        assert evaluate("[...document.fonts].some(font => font.status == 'loaded')")
        track = until(lambda: evaluate("document.querySelector('[type=range]')?.getBoundingClientRect()"))
        drag((track["x"] + track["width"] / 2, track["y"] + 9), (track["right"], track["y"] + 9))
        until(lambda: evaluate("document.querySelector('.mols-note').textContent") == "slope 11.4, sample 0")


def test_the_course_has_a_live_front_page_and_replaces_only_an_earlier_edition(
    source, tmp_path, rival_kernel
):
    (source / "00-start-here.ipynb").unlink()
    (site := tmp_path / "site").mkdir()
    (site / "index.html").write_bytes(b"my home page")
    with pytest.raises(SystemExit, match="Choose another folder"):
        main(["html", str(site)])
    assert (site / "index.html").read_bytes() == b"my home page"
    (site / "index.html").write_bytes(b'<meta name="generator" content="matrix-ols edition">')
    main(["html", str(site)])
    index = read(site / "index.html")
    assert (site / index.select_one("[data-frames]")["data-frames"] / "opening.js").is_file()
    assert index.select_one("a.next-page")["href"] == "04-hat.html"
    assert all(b"matrix-ols edition" in page.read_bytes() for page in site.glob("*.html"))


@pytest.mark.parametrize(
    ("name", "words"),
    [("bad.py", "cannot be read"), ("Search.ipynb", "name of its own")],
)
def test_what_cannot_be_a_page_is_refused(tmp_path, name, words):
    (tmp_path / name).write_text("words" if "bad" in name else nbformat.writes(new_notebook()), "utf-8")
    with pytest.raises(SystemExit, match=words):
        main(["html", str(tmp_path / "site"), str(tmp_path / name)])


def test_a_failing_notebook_is_named_and_nothing_is_written(tmp_path):
    nbformat.write(new_notebook(cells=[new_code_cell("1 / 0")]), tmp_path / "own.ipynb")
    with pytest.raises(SystemExit, match=r"(?s)own.ipynb stopped.*ZeroDivisionError"):
        main(["html", str(tmp_path / "site"), str(tmp_path / "own.ipynb")])
    assert not (tmp_path / "site").exists()
