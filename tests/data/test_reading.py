"""Files as people save them give the table that was meant, or a message that settles it."""

import io

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import load, read_table
from helpers.data import ReadError, refusals
from helpers.data.bundled import catalogue
from helpers.errors import DataError
from tests.data.tables import cells, refusal

PLAIN = "name,größe,pay\nZoë,1.5,1200\nAnn Lee,-2.25,34000\nJosé,,560\n"
EUROPEAN = "name;größe;pay\r\nZoë;1,5;1.200\r\nAnn Lee;-2,25;34.000\r\nJosé;;560\r\n"
PEOPLE = {"name": ["Zoë", "Ann Lee", "José"], "größe": [1.5, -2.25, None], "pay": [1200, 34000, 560]}
SAME_TABLE = {
    "plain": PLAIN,
    "semicolons": EUROPEAN,
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "double spaced": PLAIN.replace("\n", "\r\r\n"),
    "spaces after commas": PLAIN.replace(",", ", "),
    "trailing separator": PLAIN.replace("\n", ",\n"),
    "offset": ",,,\n," + PLAIN.replace("\n", "\n,"),
    "decomposed accents": PLAIN.replace("ë", "e\u0308"),
    "sep line": "sep=;\r\n" + EUROPEAN,
    "title": "Pay survey\n" + PLAIN,
    "title with a comma": "Pay survey, spring 2024\n\n" + PLAIN,
    "padded title": "Pay survey;;\r\n;;\r\n" + EUROPEAN,
    "export details": "Exported:,2024-01-05\nRows:,3\n\n" + PLAIN,
    "comments": "# made by hand, in 2024\n# rows, 3\n" + PLAIN,
    "group names": ",Measures,\n" + PLAIN,
    "units": PLAIN.replace("pay\n", "pay\n,(m),[EUR]\n"),
    "dashes for units": PLAIN.replace("pay\n", "pay\n-,-,-\n"),
    "empty rows": PLAIN.replace("1200\n", "1200\n\n,,\n  \n") + ",,\n",
    "notes": PLAIN + "\nAll figures are rounded, some twice\n",
    "source": PLAIN + "Source: payroll, 2024\n",
    "code fence": f"```csv\n{PLAIN}```\n",
    "signs": 'name,größe,pay\nZoë,+1.5,"$1,200"\nAnn Lee,−2.25,"$34,000.00"\nJosé,N/A,$560\n',
    "accounts": "name;größe;pay\nZoë;1,5;1\u00a0200 €\nAnn Lee;(2,25);34 000 €\nJosé;-;560 €\n",
    "aligned": "name      größe    pay\nZoë         1.5   1200\n"
    "Ann Lee   -2.25  34000\nJosé               560\n",
    "aligned, with a title": "The pay survey of 2024\n\nname     größe    pay\n-------  -----  -----\n"
    "Zoë        1.5   1200\nAnn Lee  -2.25  34000\nJosé        NA    560\n",
    "spaces": 'name größe pay\nZoë 1.5 1200\n"Ann Lee" -2.25 34000\nJosé NA 560\n',
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_every_way_of_saving_gives_one_table(form):
    assert cells(SAME_TABLE[form]) == PEOPLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert cells(EUROPEAN.encode(encoding)) == PEOPLE


@pytest.mark.parametrize("name", catalogue())
def test_real_tables_survive_each_format(name):
    table = load(name).head(250)
    for saved in [
        table.to_csv(index=False, na_rep="NA"),
        table.to_csv(index=False, sep=";", decimal=","),
        "A title\n\n" + table.to_csv(index=False, sep="\t"),
        table.to_csv(index=False, sep=" ", na_rep="NA"),
    ]:
        pd.testing.assert_frame_equal(read_table(saved.encode()), table, check_dtype=False, check_exact=True)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x\n1,5\n3\n2,25\n", {"x": [1.5, 3, 2.25]}),
        ("name,x\nAnn,1\nBob,5\nMax,2\n", {"name": ["Ann", "Bob", "Max"], "x": [1, 5, 2]}),
        ("land,x\n\nDK,1\n\nNO,5\n\nSE,2\n", {"land": ["DK", "NO", "SE"], "x": [1, 5, 2]}),
        ("g,x\n a ,1 \nb\t,\t2\nc, NA \n", {"g": ["a", "b", "c"], "x": [1, 2, None]}),
        ("x\n1.125\n2.375\n", {"x": [1.125, 2.375]}),
        ("body mass\n15\n22\n", {"body mass": [15, 22]}),
        ("x y\n1,5 2,5\n3,5 4,5\n", {"x": [1.5, 3.5], "y": [2.5, 4.5]}),
        ("x y\n1.250 2,5\n3.500 4,5\n", {"x": [1250, 3500], "y": [2.5, 4.5]}),
        ("x;y\n0,125;1,250\n", {"x": [0.125], "y": [1.25]}),
        ("x;y\n1'250.5;12,34,567\n", {"x": [1250.5], "y": [1234567]}),
        ("x,y\n1,2\n", {"x": [1], "y": [2]}),
        ("x,y\n1,2.5 kg\n2,3kg\n3,NA\n", {"x": [1, 2, 3], "y": [2.5, 3, None]}),
        ("g;y\na;2,5 m\nb;3 m\n", {"g": ["a", "b"], "y": [2.5, 3]}),
        ("Survey results\nx, y\n1, 2\n3, 4\n", {"x": [1, 3], "y": [2, 4]}),
        ("g,h,x\na,b,1\nc,d,2\n\ne,f,\n", {"g": ["a", "c", "e"], "h": ["b", "d", "f"], "x": [1, 2, None]}),
        ("1,2\n2,3\n3,5\n", {"column_1": [1, 2, 3], "column_2": [2, 3, 5]}),
        ("a,1\nb,2\na,4\n", {"column_1": ["a", "b", "a"], "column_2": [1, 2, 4]}),
        ("x,y,2020\n1,2,3\n4,5,6\n", {"x": [1, 4], "y": [2, 5], "2020": [3, 6]}),
        ("x,x,,x_2\n1,2,3,4\n", {"x": [1], "x_3": [2], "column_3": [3], "x_2": [4]}),
        ('"",x\n"1",5\n"2",7\n', {"column_1": [1, 2], "x": [5, 7]}),
        ('"x" "y"\n"a" 5 1\n"b" 7 2\n', {"column_1": ["a", "b"], "x": [5, 7], "y": [1, 2]}),
        (
            "body mass   wing span\n      1.5          20\n      2.5          30\n",
            {"body mass": [1.5, 2.5], "wing span": [20, 30]},
        ),
        ("<b>x</b>,a + b\n1,2\n", {"<b>x</b>": [1], "a + b": [2]}),
        ('x,note\n1,"two\nlines, here"\n2,ok\n', {"x": [1, 2], "note": ["two\nlines, here", "ok"]}),
        ("g,h\na,b\nc,d\n", {"g": ["a", "c"], "h": ["b", "d"]}),
        ("g,x,y\na,,\nb,1,2\nc,,\n", {"g": ["a", "b", "c"], "x": [None, 1, None], "y": [None, 2, None]}),
        ("id,p\n007,8.2%\n120,100 %\n", {"id": ["007", "120"], "p": [0.082, 1]}),
        ("month,x\n01,1\n12,2\n", {"month": [1, 12], "x": [1, 2]}),
        (
            "id,x\n12345678901234567891,1\n12345678901234567892,2\n",
            {"id": ["12345678901234567891", "12345678901234567892"], "x": [1, 2]},
        ),
        ("model,x\n(1),1\n(2),2\n", {"model": ["(1)", "(2)"], "x": [1, 2]}),
        ("region,x\nEU,1\nNA,2\n", {"region": ["EU", "NA"], "x": [1, 2]}),
        ("sex,x\nmale,1\nNA,2\n", {"sex": ["male", None], "x": [1, 2]}),
        ("drug,x\nNone,1\nNa,None\nK,3\n", {"drug": ["None", "Na", "K"], "x": [1, None, 3]}),
        ("a,x\n+,1\n-,2\n", {"a": ["+", "-"], "x": [1, 2]}),
        ('"smoker","x"\n"SI",1\nNA,2\n"NO",3\n', {"smoker": ["SI", None, "NO"], "x": [1, 2, 3]}),
        ("smoker,x\nYES,1\nNA,2\nNO,3\n", {"smoker": ["YES", None, "NO"], "x": [1, 2, 3]}),
        ("region,x\nNA,1\nEMEA,2\n", {"region": ["NA", "EMEA"], "x": [1, 2]}),
        (
            "id\n9007199254740993\n9007199254740992\n5\n",
            {"id": ["9007199254740993", "9007199254740992", "5"]},
        ),
        ("gdp\n16000000000000000\n2500\n", {"gdp": [1.6e16, 2500]}),
        ('g,x\n5" pipe,1\n"a, b",2\n6" pipe,3\n', {"g": ['5" pipe', "a, b", '6" pipe'], "x": [1, 2, 3]}),
        ('a,b,x\n5",6",1\n7",8",2\n', {"a": ['5"', '7"'], "b": ['6"', '8"'], "x": [1, 2]}),
        ('"u" "v"\n"a" "b c"\n"d" "e"\n', {"u": ["a", "d"], "v": ["b c", "e"]}),
        ('"x"\n"85" 5\n"3" 7\n', {"column_1": [85, 3], "x": [5, 7]}),
        ("sex\nMale\nmale\nfemale\nMALE.\nmale\n", {"sex": ["male", "male", "female", "male", "male"]}),
        ("sex\nM\nF\nm\nM\nNA\n", {"sex": ["M", "F", "M", "M", None]}),
        ("gas\nCo\nCO\nCo\n", {"gas": ["Co", "CO", "Co"]}),
        ("genes\nAaBb\naabb\nAABB\naabb\n", {"genes": ["AaBb", "aabb", "AABB", "aabb"]}),
        ("word\nPolish\npolish\nrain\nsun\n", {"word": ["Polish", "polish", "rain", "sun"]}),
        ('"x" "y"\n"1" 5 1\n"2" 6 3\n"3" 7 4\n', {"column_1": [1, 2, 3], "x": [5, 6, 7], "y": [1, 3, 4]}),
        ("ok,x\nTRUE,1\nFALSE,#DIV/0!\n", {"ok": [True, False], "x": [1, None]}),
    ],
)
def test_small_files(text, expected):
    assert cells(text) == expected


@pytest.mark.parametrize(
    "dates",
    [
        "2024-02-01 2024-03-15",
        "01/02/2024 15/03/2024",
        "2/1/24 3/15/24",
        "1.2.2024 15.3.2024",
        "1-Feb-2024 15-Mar-2024",
        "1-Feb-24 15-MAR-24",
        "01feb2024 15mar2024",
        "01.02.24 15.03.24",
        "2024/2/1 2024/3/15",
    ],
)
def test_dates(dates):
    first, second = dates.split()
    expected = [pd.Timestamp(2024, 2, 1), None, pd.Timestamp(2024, 3, 15)]
    assert cells(f"day,x\n{first},1\nNA,2\n{second},3\n")["day"] == expected


def test_a_year_of_two_digits_that_has_not_come_yet_needs_its_century():
    text = "born,x\n15/03/65,1\n20/07/99,2\n01/01/05,3\n"
    years = [read_table(text.encode(), **fix).born.dt.year.tolist() for fix in refusal(text).fixes.values()]
    assert years == [[1965, 1999, 1905], [1965, 1999, 2005], [2065, 2099, 2005]]


@pytest.mark.parametrize(
    ("times", "seconds"),
    [
        ("09:00,13:15", [32400, 47700]),
        ("12:30 AM,1:30 pm", [1800, 48600]),
        ("2:03:59,26:00:00", [7439, 93600]),
        ("1:23.45,61:00.5", [83.45, 3660.5]),
    ],
)
def test_times(times, seconds):
    table = read_table("t,x\n{},1\n{},2\n".format(*times.split(",")).encode())
    assert table.t.dt.total_seconds().tolist() == seconds


@pytest.mark.parametrize(
    ("encoding", "word"), [("cp1251", "Рост"), ("shift_jis", "身長"), ("utf-16-le", "é")]
)
def test_an_encoding_that_is_given(encoding, word):
    assert cells(f"{word},x\n1,2\n".encode(encoding), encoding=encoding) == {word: [1], "x": [2]}


def test_rows_labelled_by_their_lines():
    table = read_table(b'Title\n\ng,x\n"a\nb",1\n\nc,2\nd,4\n', by_line=True)
    assert table.x.to_dict() == {4: 1, 7: 2, 8: 4}


FEB, JAN = pd.Timestamp(2024, 2, 1, 15, 30), pd.Timestamp(2024, 1, 2, 15, 30)


@pytest.mark.parametrize(
    ("text", "line", "quoted", "readings"),
    [
        ("x;y\n1;7\n2;1.234\n", 3, "1.234", [[7, 1.234], [7, 1234]]),
        ('x,y\n1,7\n2,"1,234"\n', 3, "1,234", [[7, 1234], [7, 1.234]]),
        ("x,y\n1,01/02/2024 3:30 PM\n", 2, "01/02/2024", [[FEB], [JAN]]),
        ("T\n\nx,y\n1,2\n2,oops\n3,4\n", 5, "oops", [[2, None, 4], ["2", "oops", "4"], [2, 4]]),
        ("x,y\n1,oops\n2,3\n3,4\n", 2, "oops", [[None, 3, 4], ["oops", "3", "4"], [3, 4], [3, 4]]),
        (
            'x,y\n1,1.125\n2,2.375\n3,"2,5"\n',
            4,
            "2,5",
            [[1.125, 2.375, None], ["1.125", "2.375", "2,5"], [1.125, 2.375]],
        ),
        ("x,y\n1,5%\n2,6%\n3,7\n", 4, "7", [[0.05, 0.06, None], ["5%", "6%", "7"], [0.05, 0.06]]),
        ("x,y\n1,$5\n2,$6\n3,€7\n", 4, "€7", [[5, 6, None], ["$5", "$6", "€7"], [5, 6]]),
        ("x,y\n1,5 g\n2,6 g\n3,7 kg\n", 4, "7 kg", [[5, 6, None], ["5 g", "6 g", "7 kg"], [5, 6]]),
        ("x,y\n1,DE\n2,NA\n", 3, "NA", [["DE", None], ["DE", "NA"]]),
        ("x,y\n1,1:10\n2,1:20\n", 2, "1:10", [["1:10", "1:20"]]),
        ("x,y\n1,<0.5\n2,<0.5\n3,0.7\n", 2, "<0.5", [[None, None, 0.7], ["<0.5", "<0.5", "0.7"]]),
        ("x,y\n1,EU\nNA,NA\n", 3, "NA", [["EU", None], ["EU", "NA"]]),
        ("g,2019,2020\na,1,2\nb,3,4\n", 1, "2019", [[2, 4], [2020, 2, 4]]),
        ("x,y\ncm,kg\n1,2\n3,4\n", 2, "cm", [[2, 4], [2, 4]]),
        ("g,y\na,1\nb,2\nTotal,3\n", 4, "Total", [[1, 2], [1, 2, 3]]),
        ("g,y\na,1\nb,4\nslope,1.5\nStd. dev,2\n", 4, "slope", [[1, 4], [1, 4, 1.5, 2]]),
        ("g,y\na,1\nb,4\n\nn,2\nMax,4\n", 5, "(n, 2)", [[1, 4], [1, 4, 2, 4]]),
        ("Results\n1,5\n2,25\n", 2, "1,5", [[1.5, 2.25], [5, 25]]),
        ("x,y\n1,2\n2,3\n4,5\n7,10\n", 5, "sums", [[2, 3, 5], [2, 3, 5, 10]]),
        ("x,z,y\n1,2,3\n4,5\n6,7,8\n", 3, "2 cells", [[3, 8], [3, None, 8]]),
        ("x,y\n1,2\n3,4,5\n6,7\n", 3, "3 cells", [[2, 7]]),
    ],
)
def test_a_doubt_names_its_line_and_each_way_out_works(text, line, quoted, readings):
    error = refusal(text)
    assert error.line == line
    assert f"line {line}" in str(error).lower()
    assert quoted in str(error)
    for options, expected in zip(error.fixes.values(), readings, strict=False):
        assert all(f"{name}={value!r}" in str(error) for name, value in options.items())
        assert list(cells(text, **options).values())[-1] == expected
    assert len(error.fixes) >= len(readings)


def test_a_stray_word_far_down_is_reported_by_column_and_line():
    rows = [f"{k},{k / 8}" for k in range(5000)]
    rows[4321] = "4321,see note"
    error = refusal("\n".join(["x,y", *rows]))
    assert isinstance(error, DataError)
    assert (error.column, error.word, error.line) == ("y", "see note", 4323)
    assert "line 4323" in str(error)


def test_numbers_outnumbered_by_one_word_do_not_become_levels():
    rows = [f"{k},{k / 8 if k % 3 == 0 else 'absent'}" for k in range(90)]
    assert refusal("\n".join(["x,y", *rows])).word == "absent"


def test_one_padded_number_does_not_make_a_column_of_codes():
    assert cells("x\n095\n" + "120\n" * 20) == {"x": [95] + [120] * 20}


def test_a_code_for_missing_matches_by_value():
    assert cells("x;y\n1;-999,0\n-999;2,5\n", missing=-999) == {"x": [1, None], "y": [None, 2.5]}


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("", {}, "empty"),
        ("x,y\n", {}, "no rows"),
        (",y\na,oops\nb,2\nc,3\n", {}, "'oops' on line 2"),
        ("g,h,y\na,b,1\nc,d,2\n\ne,f,lost\n", {}, "Line 5 (e, f, lost)"),
        ("age name\n30 Ann Lee\n40 Bob Ray\n", {}, "Line 2 has 3 cells"),
        ("g,y\na,2\nb,4\nc,7\nEveryone,13\n", {}, "Line 5 (Everyone, 13) holds the sums"),
        ('x,y\n1,2\n5",6",7\n3,4\n', {}, "Line 3 has 3 cells"),
        ("x,y\n1,$2\n2,$3%\n", {}, "'$3%' on line 3"),
        ("x,day\n1,2024-01-30\n2,2024-13-01\n", {}, "'2024-13-01' on line 3"),
        ("x,y\n1,5,2,5\n3,5,4,5\n", {}, "Line 2 has 4 cells"),
        ('x,g\n1,"a\n2,b\n3,c\n', {}, "Line 2 has a quote"),
        ('x,g\n1,a\n2,"\n3,"\n4,b\n', {}, "Line 3 has a quote"),
        ("x,y\n1,2\n3,4\nx,y\n5,6\n", {}, "Line 4 (x, y) repeats"),
        ("x,day\n1,13/01/2024\n2,01/13/2024\n", {}, "'01/13/2024' on line 3"),
        ("x,day\n1,2024-01-30\n2,2024-02-30\n", {}, "'2024-02-30' on line 3"),
        ('g,y\n"a,1\nb,2\nc",3\n', {}, "Line 2 has a quote"),
        ("name score\nAnn Lee 5\nBob Ray 6\n", {}, "Line 2 has 3 cells"),
        ("id t y\n1 2024-01-02 10:00 2.5\n2 2024-01-03 10:00 3.5\n", {}, "Line 2 has 4 cells"),
        ("x,t\n1,9:00\n2,10:75\n", {}, "'10:75' on line 3"),
        (PLAIN, {"skip": [0]}, "count from 1"),
        (PLAIN, {"first_year": 19}, "a year such as"),
        (PLAIN, {"encoding": "ascii"}, "cannot be read with encoding='ascii'"),
        (PLAIN, {"encoding": "klingon"}, "unknown encoding"),
        (PLAIN, {"text": ["Pay"]}, "the columns are"),
        (PLAIN, {"header": 0.5}, "count from 1"),
        (PLAIN, {"header": 0}, "count from 1"),
        (PLAIN, {"decimal": "comma"}, "decimal is"),
        (PLAIN, {"separator": "tab"}, "one character"),
    ],
)
def test_refusals_name_the_cause(text, options, cause):
    assert cause in str(refusal(text, **options))


def test_every_kind_of_source(tmp_path):
    raw = PLAIN.encode()
    path = tmp_path / "données (2).CSV"
    path.write_bytes(raw)
    upload = ipywidgets.FileUpload()
    with pytest.raises(ReadError, match="Upload one file"):
        read_table(upload)
    entry = {"name": "a.csv", "type": "text/csv", "size": len(raw), "last_modified": 0}
    upload.set_state({"value": [entry | {"content": memoryview(raw)}]})
    for source in (
        path,
        str(path),
        io.BytesIO(raw),
        io.StringIO(PLAIN),
        upload,
        upload.value,
        upload.value[0],
        {"a.csv": {"metadata": entry, "content": raw}},  # the value in ipywidgets 7
    ):
        assert read_table(source)["pay"].tolist() == PEOPLE["pay"]
    with pytest.raises(ReadError, match=r"Cannot open .*absent\.csv"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(ReadError, match="not int"):
        read_table(3)


def test_size_limits(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(refusals.MAX_MB * 10**6 + 1)
    with pytest.raises(ReadError, match="more than 100 MB"):
        read_table(path)
    assert "2,000,000 lines" in str(refusal("1\n" * (refusals.MAX_LINES + 1)))
    assert "10,000,000 cells" in str(refusal("x,y\n" + "1,2\n" * 1000 + "3,4" + "," * 15_000))
    assert "20,000 columns" in str(refusal("1," * 30_000))
    assert "10,000,000 cells" in str(refusal(("1," * 999 + "1\n") * 10_001))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8),
    st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("\t", "."), (" ", ".")]),
)
def test_every_digit_survives(values, style):
    separator, decimal = style
    lines = ["x y".replace(" ", separator)] + [
        f"0.5 {v!r}".replace(".", decimal).replace(" ", separator) for v in values
    ]
    assert np.array_equal(cells("\n".join(lines))["y"], values)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(
    st.lists(
        st.sampled_from([*',;\t\n\n\n  "1205.-%$(e)x', "NA", "1/2/2024", "Total", "a,b\n", "1,2\n"]),
        max_size=25,
    )
)
def test_any_text_gives_a_table_or_a_message(pieces):
    try:
        table = read_table("".join(pieces).encode())
    except ReadError as error:
        assert str(error)
    else:
        assert len(table) > 0
        assert table.columns.is_unique


@pytest.mark.parametrize("slip", ["1.5", "1234.567", "0.123", "1.2.345", "1.2345"])
def test_a_point_that_parts_no_thousands_is_never_ignored(slip):
    amounts = [1000 + 37 * k * k + 0.25 for k in range(3000)]
    typed = [f"{amount:,.2f}".translate(str.maketrans(",.", ".,")) for amount in amounts]
    lines = ["price;k", *(f"{cell};{k % 7}" for k, cell in enumerate(typed))]
    assert read_table("\n".join(lines).encode()).price.tolist() == amounts
    lines[1500] = f"{slip};1"
    assert refusal("\n".join(lines).encode()).word == slip


@pytest.mark.parametrize(
    "head",
    [b"id,x,y\nWho?,How old?,How tall?\nQID1,QID2,QID3\n", b"id,x,y\n,mean,max\ngroup,,\n"],
    ids=["a survey", "pandas' groupby"],
)
def test_three_lines_of_names_are_settled_by_one_fix(head):
    raw = head + b"a,20,170\nb,21,180\nc,25,160\n"
    table = read_table(raw, **refusal(raw).fixes["leave these 2 lines out"])
    assert table.to_dict("list") == {"id": list("abc"), "x": [20, 21, 25], "y": [170, 180, 160]}


def test_a_count_at_the_foot_is_no_row():
    assert refusal(b"g,x,y\na,1,2\nb,2,3\nc,4,7\nn = 3,,\n").line == 5


@pytest.mark.parametrize(
    ("column", "odd"),
    [("5 kg|6000|7 kg|8 kg", "6000"), ("9:00 AM|25:00 AM|10:00 AM|11:00 PM", "25:00 AM")],
)
def test_a_cell_without_the_unit_or_with_no_such_hour_is_refused(column, odd):
    rows = "".join(f"{k},{cell}\n" for k, cell in enumerate(column.split("|")))
    with pytest.raises(ReadError, match=f"'{odd}' on line 3"):
        read_table(f"a,b\n{rows}".encode())


@pytest.mark.parametrize("odd", ["2,5", "12,34,567,8", " 2,5", ",5", "1,234,5", "0,125", "1,234e1,0"])
def test_quoted_thousands_are_read_and_one_odd_cell_far_down_is_refused(odd):
    amounts = np.arange(5000) * 731.25
    lines = ["amount,k", *(f'"{amount:,.2f}",{k % 7}' for k, amount in enumerate(amounts))]
    assert read_table("\n".join(lines).encode())["amount"].tolist() == amounts.tolist()
    lines[3000] = f'"{odd}",1'
    with pytest.raises(ReadError, match="on line 3001"):
        read_table("\n".join(lines).encode())


def test_a_thousands_mark_in_one_column_costs_another_no_digit():
    values = np.random.default_rng(0).normal(size=200).tolist()
    lines = [f"1.234,5;{value!r}".replace(".", ",").replace(",", ".", 1) for value in values]
    table = read_table("\n".join(["a;b", *lines]).encode())
    assert table["b"].tolist() == values and set(table["a"]) == {1234.5}
