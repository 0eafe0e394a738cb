"""The workbench worked through its controls, as a student would, and held against statsmodels."""

from datetime import UTC, datetime

import bs4
import ipywidgets as w
import nbformat
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pytest import approx

from helpers import DataError, load
from helpers.course import edition
from helpers.figures.composition import Panels
from helpers.figures.widget import FigureWidget, live_figures
from helpers.workbench import Workbench, views
from helpers.workbench.form import TABS
from helpers.workbench.model import Model

X, Y = [1, 2, 3, 4, 5, 6], [2, 3, 5, 4, 8, 9]  # y = 4/15 + 7/5 x


def upload(bench, text):
    content = memoryview(text.encode())
    entry = {"name": "mine.csv", "type": "", "size": len(text), "last_modified": datetime.now(UTC)}
    bench.upload.set_trait("value", (entry | {"content": content},))


def message(bench):
    return bench.problem.children[0].value


def press(box, words):
    next(part for part in box.children if part.description == words).click()


def tab(bench, title):
    bench.tabs.value = title
    return bench.view.children


def rerun(bench):
    namespace = {}
    exec(bench.code, namespace)
    return namespace["fit"]


def test_the_controls_build_the_model_and_the_code_reproduces_it():
    bench = Workbench()
    bench.bundled.value, bench.response.value = "gapminder", "population"
    bench.switches["log_response"].value = True
    for name in "gdp_per_cap", "life_exp", "year":
        bench.add.value = name
    for row, form in zip(bench.terms.children, ["log", "with its square", "categories"], strict=True):
        row.children[1].value = form
    bench.cross.label = "gdp_per_cap × life_exp"
    bench.leave_out.value, bench.clusters.value = "853, 3", "country"
    table = load("gapminder").drop(index=[3, 853])
    model = smf.ols("np.log(population) ~ np.log(gdp_per_cap) * (life_exp + I(life_exp**2)) + C(year)", table)
    expected = model.fit(cov_type="cluster", cov_kwds={"groups": table.country.factorize()[0]})
    for fit in bench.fit, rerun(bench):
        assert fit.fitted == approx(expected.fittedvalues.to_numpy())
        assert np.sort(fit.se) == approx(np.sort(expected.bse), rel=1e-4)
    press(bench.terms.children[1], "✕")
    assert list(bench.model.predictors) == ["gdp_per_cap", "year"] and not bench.model.interactions


def test_each_fault_of_a_file_has_a_button_and_the_choices_stay(tmp_path, monkeypatch):
    bench = Workbench(pd.DataFrame({"x": X, "y": X}), response="y", predictors=["x"])
    text = "x;y\n1;2,0\n2;3,0\n3;wilted\n4;4,0\n5;8,0\n6;9,0\n"
    upload(bench, text)
    assert "wilted" in message(bench) and "missing=" not in message(bench) and bench.fit is None
    press(bench.problem, "Treat it as missing")
    assert "y is missing in row 4" in message(bench)
    press(bench.problem, "Drop incomplete rows")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    assert not message(bench) and bench.switches["drop_missing"].value
    assert bench.fit.coef == approx([4 / 43, 61 / 43]) and rerun(bench).coef == approx([4 / 43, 61 / 43])


def test_a_row_with_no_cluster_is_an_incomplete_row():
    table = pd.DataFrame({"x": X, "y": Y, "school": ["a", "a", None, "b", "c", "c"]})
    bench = Workbench(table, response="y", predictors=["x"], clusters="school")
    assert "school is missing in row 2" in message(bench)
    press(bench.problem, "Drop incomplete rows")
    assert (
        bench.fit.coef == approx([4 / 43, 61 / 43]) and "incomplete: row 2" in tab(bench, "Summary")[0].value
    )


def test_a_file_is_opened_by_name(tmp_path):
    bench = Workbench()
    bench.path.value = str(tmp_path / "absent.csv")
    assert "Cannot open" in message(bench)
    pd.DataFrame({"x": X, "y": Y}).to_excel(tmp_path / "mine.xlsx", index=False)
    bench.path.value, bench.response.value, bench.add.value = str(tmp_path / "mine.xlsx"), "y", "x"
    assert rerun(bench).coef == approx([4 / 15, 7 / 5])


@pytest.mark.parametrize(
    ("name", "form", "words"),
    [
        ("who", "as it is", "looks like an ID"),
        ("twice", "as it is", "cannot be told apart"),
        ("typed", "as it is", "looks like numbers"),
        ("five", "as it is", "five is 5 in every row"),
        ("zero", "log", "no log in row 0"),
        ("who", "log", "does not hold numbers"),
    ],
)
def test_a_bad_predictor_is_explained_in_place(name, form, words):
    more = {"who": list("abcdef"), "twice": 2 * np.array(X), "typed": list("1122x1"), "zero": range(6)}
    more["five"] = 5
    bench = Workbench(
        pd.DataFrame({"x": X, "y": Y} | more), response="y", predictors={"x": "as it is", name: form}
    )
    assert words in message(bench) and bench.fit is None and list(bench.model.predictors) == ["x", name]
    if form == "log":
        press(bench.terms.children[1], "✕")
    else:
        press(bench.problem, f"Remove {name}")
    assert bench.fit.coef == approx([4 / 15, 7 / 5])


def test_mistakes_in_arguments_and_row_labels_are_named():
    with pytest.raises(DataError, match="no column girth"):
        Workbench("trees", response="volume", predictors=["girth"])
    bench = Workbench("trees", response="volume")
    bench.leave_out.value = "3, 99"
    assert "no row 99" in message(bench)
    assert "stops at 300 columns" in message(
        Workbench(
            "gapminder",
            response="life_exp",
            predictors=["country", "continent"],
            interactions=[("country", "continent")],
        )
    )


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text(max_size=8).filter(lambda name: name not in ("y", "g")))
@example("x`+print(1)+`")
@example("'); raise SystemExit #\n\\")
@example('Q("y")')
@example("µg")
@example("C")
@example("log")
@example("class")
@example("Intercept")
@example(".")
def test_any_name_is_only_a_name(name):
    table = pd.DataFrame({name: np.exp(X), "y": Y, "g": [1, 1, 1, 2, 2, 2]})
    fit = Model("y", predictors={name: "log", "g": "categories"}).fit(table)
    assert fit.coef == approx([-2 / 3, 2, -7 / 3])
    assert Model(name, predictors={"y": "as it is"}).fit(table).coef == approx(
        np.polyfit(Y, np.exp(X), 1)[::-1]
    )


def test_names_and_cells_are_shown_as_text():
    table = pd.DataFrame({"<i>x": X, "y": Y, "g": ["<i>a", "b"] * 3})
    bench = Workbench(table, response="y", predictors=["<i>x", "g"])
    parts = [bench.terms.children[0].children[0], *(part for title in TABS for part in tab(bench, title))]
    shown = "".join(part.value for part in parts if isinstance(part, w.HTML))
    assert "&lt;i&gt;x" in shown and "<i>" not in shown


@pytest.mark.parametrize("rows", [3, 40])
@pytest.mark.parametrize("predictors", ["", "a", "g", "ag", "ab", "gab", "agh"])
def test_every_tab_draws_and_leaves_no_figure_behind(predictors, rows):
    rng, before = np.random.default_rng(0), len(live_figures())
    table = pd.DataFrame(rng.normal(size=(rows, 3)), columns=list("yab"))
    table = table.assign(g=np.resize(list("uv"), rows), h=np.resize(list("ppq"), rows))
    bench = Workbench(table, response="y", predictors=list(predictors))
    assert (bench.fit is None) == (len(predictors) >= rows)
    for title in TABS:
        for figure in (part for part in tab(bench, title) if isinstance(part, FigureWidget)):
            assert figure._source.first.plots
    assert len(live_figures()) == before


def test_a_large_table_is_fitted_whole_and_drawn_in_part():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(100_000, 2)), columns=["x", "y"])
    table.loc[77, "y"] = 50
    bench = Workbench(table, response="y", predictors=["x"])
    assert bench.fit.coef == approx(np.polyfit(table.x, table.y, 1)[::-1])
    plot = tab(bench, "Picture")[0]._source.first.plots[0]
    dots = plot.marks[-1]
    assert dots.coords.shape[1] < 5000 and 77 in dots.extras["rows"] and "a sample" in plot.options["caption"]
    assert approx(table.loc[dots.extras["rows"]].to_numpy()) == dots.coords.T


def test_centring_puts_the_intercept_at_the_mean():
    bench = Workbench(pd.DataFrame({"center": X, "y": Y}), response="y", predictors={"center": "centred"})
    assert bench.fit.coef == approx([np.mean(Y), 7 / 5])


@pytest.mark.parametrize("stray", ["height", "hieght"])
def test_an_interaction_is_never_left_out_in_silence(stray):
    with pytest.raises(DataError, match=f"{stray} is in an interaction"):
        Workbench("trees", response="volume", predictors=["diameter"], interactions=[("diameter", stray)])


@pytest.mark.parametrize("index", [pd.Index(np.arange(10, 17)), pd.date_range("2024-01-01", periods=7)])
def test_a_row_can_be_left_out_by_any_label(index):
    table = pd.DataFrame({"x": [*X, 7], "y": [*Y, 100]}, index)
    bench = Workbench(table, response="y", predictors=["x"], leave_out=[index[6]])
    assert bench.fit.coef == approx([4 / 15, 7 / 5])


def rows_shown(html):
    rows = bs4.BeautifulSoup(html, "html.parser").select("tbody tr")
    return [[cell.text for cell in row.select("th, td")] for row in rows]


def test_a_corrected_file_is_read_again_by_enter(tmp_path):
    bench, path = Workbench(), tmp_path / "mine.csv"
    path.write_text("x,y\n1,2\n2,30\n3,4\n")
    bench.path.value, bench.response.value = str(path), "y"
    path.write_text("x,y\n1,2\n2,3\n3,4\n")
    bench.path._handle_custom_msg({"event": "submit"}, [])
    assert bench.fit.coef == approx([3])


def test_the_rows_of_an_uploaded_file_go_by_their_lines_and_those_left_out_are_named(tmp_path, monkeypatch):
    bench, text = Workbench(), "Trial\n\nwho,y\nAnn,1\nBob,2\n\nCy,90\nDi,6\nEd,3\n"
    upload(bench, text)
    bench.response.value, bench.leave_out.value = "y", "7"
    assert rows_shown(tab(bench, "Summary")[0].value)[-1] == ["7", "Cy", "90"]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.csv").write_text(text)
    assert bench.fit.coef == approx([3]) and rerun(bench).coef == approx([3])


def test_the_summary_has_even_decimals_and_plain_names():
    table = load("penguins").dropna().rename(columns={"flipper_length_mm": "flipper (mm)"})
    bench = Workbench(table, response="body_mass_g", predictors={"flipper (mm)": "log"})
    expected = smf.ols("body_mass_g ~ np.log(Q('flipper (mm)'))", table).fit()
    b, se, t, (lower, upper) = (
        np.array(each)[0] for each in (expected.params, expected.bse, expected.tvalues, expected.conf_int())
    )
    html = tab(bench, "Summary")[0].value
    first = f"Intercept {b:,.0f} {se:,.0f} {t:.2f} <\xa00.001 {lower:,.0f} {upper:,.0f}".replace("-", "−")
    assert rows_shown(html)[0] == first.split(" ") and "`" not in html


@pytest.mark.parametrize("predictors", [[], ["year", "gdp_per_cap"], ["year", "country"]])
def test_a_small_or_a_very_long_model_has_a_still(predictors):
    bench = Workbench("gapminder", response="life_exp", predictors=predictors)
    saved = Panels(views.plots_to_save(bench.fit, bench.model, bench.table))
    assert saved.to_matplotlib()._repr_png_().startswith(b"\x89PNG")


def test_an_export_has_the_fit_and_its_plots(tmp_path):
    made = f"bench = Workbench(pd.DataFrame({{'x': {X}, 'y': {Y}}}), response='y')\nbench"
    cells = ["import pandas as pd\nfrom helpers.workbench import Workbench", made, "bench.add.value = 'x'"]
    nbformat.write(
        nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]), tmp_path / "b.ipynb"
    )
    saved = edition.page(edition.execute(path := tmp_path / "b.ipynb"), path).select_one(".mols-stand-in")
    assert [row[:2] for row in rows_shown(str(saved))] == [["Intercept", "0.267"], ["x", "1.400"]]
    assert saved.img["src"].startswith("data:image/png") and "y ~ x" in saved.pre.text


def test_a_dict_and_one_predictor_are_taken_and_a_mistyped_choice_is_named():
    bench = Workbench({"dose": [1, 2, 3, 5], "y": [3, 5, 7, 11]}, response="y", predictors="dose")
    assert bench.fit.coef == approx([1, 2])
    with pytest.raises(TypeError, match="no choice 'respons'"):
        bench.choose(respons="y")
    bench.close()
