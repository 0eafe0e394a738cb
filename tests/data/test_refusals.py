"""A doubtful, faulty or oversized file gets a message that names the cause, and its fixes work."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import read_table
from helpers.data import ReadError, refusals
from helpers.errors import DataError
from tests.data.tables import PLAIN, cells, refusal


def test_a_year_of_two_digits_that_has_not_come_yet_needs_its_century():
    text = "born,x\n15/03/65,1\n20/07/99,2\n01/01/05,3\n"
    years = [read_table(text.encode(), **fix).born.dt.year.tolist() for fix in refusal(text).fixes.values()]
    assert years == [[1965, 1999, 1905], [1965, 1999, 2005], [2065, 2099, 2005]]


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
    assert f"'{odd}' on line 3" in str(refusal(f"a,b\n{rows}"))


@pytest.mark.parametrize("odd", ["2,5", "12,34,567,8", " 2,5", ",5", "1,234,5", "0,125", "1,234e1,0"])
def test_quoted_thousands_are_read_and_one_odd_cell_far_down_is_refused(odd):
    amounts = np.arange(5000) * 731.25
    lines = ["amount,k", *(f'"{amount:,.2f}",{k % 7}' for k, amount in enumerate(amounts))]
    assert read_table("\n".join(lines).encode())["amount"].tolist() == amounts.tolist()
    lines[3000] = f'"{odd}",1'
    assert "on line 3001" in str(refusal("\n".join(lines)))
