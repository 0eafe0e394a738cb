"""Files as people save them give the table that was meant."""

import io

import ipywidgets
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import load, read_table
from helpers.data import ReadError
from helpers.data.bundled import catalogue
from tests.data.tables import PLAIN, cells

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


def test_one_padded_number_does_not_make_a_column_of_codes():
    assert cells("x\n095\n" + "120\n" * 20) == {"x": [95] + [120] * 20}


def test_a_code_for_missing_matches_by_value():
    assert cells("x;y\n1;-999,0\n-999;2,5\n", missing=-999) == {"x": [1, None], "y": [None, 2.5]}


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


def test_a_thousands_mark_in_one_column_costs_another_no_digit():
    values = np.random.default_rng(0).normal(size=200).tolist()
    lines = [f"1.234,5;{value!r}".replace(".", ",").replace(",", ".", 1) for value in values]
    table = read_table("\n".join(["a;b", *lines]).encode())
    assert table["b"].tolist() == values and set(table["a"]) == {1234.5}
