"""Test rows and rows to predict are read as the first table was, and rows to predict are all kept."""

import io

import pandas as pd
import pytest

from engine import InputError, ReadOptions, Table, read_table

EURO = "Stadt;Fläche;Zimmer;Preis\nKöln;2.330;2,5;298\nKöln;910;3,0;128\nBonn;1.100;1,5;99\nBonn;800;2;80\n"
NO_NAMES = "53,3,22,481\n226,42,50,726\n32,4,10,281\n71,5,28,554\n"
PLAIN = "tag,a,b,y\nx,1,2,3\nx,4,5,6\nz,7,8,9\nz,1,1,1\n"


def read(text, encoding="utf-8", options=ReadOptions(), **more):  # noqa: B008
    return read_table(io.BytesIO(text.encode(encoding)), options, **more)


def cells(table):
    return {name: [None if pd.isna(c) else c for c in column] for name, column in table.frame.items()}


@pytest.mark.parametrize("to_predict", [False, True])
@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (EURO, "Fläche;Zimmer\n1.250;3\n", {"Fläche": [1250], "Zimmer": [3]}),
        (EURO, "\ufeffNeue Häuser\n\nFläche\tZimmer\n1.250\t3\n", {"Fläche": [1250], "Zimmer": [3]}),
        (EURO, "Fläche,Zimmer\n1.250,3\n", {"Fläche": [1250], "Zimmer": [3]}),
        (EURO, "Fläche,Zimmer\n1250.5,3.500\n", {"Fläche": [1250.5], "Zimmer": [3.5]}),
        ("x 1;y\n1,5;2\n2,5;3\n", "x 1\n1.250\n", {"x 1": [1250]}),
        ("a;b;lat\n1,5;2,5;48.13\n2,5;1,5;47.25\n", "a;lat\n1.250;48.137\n", {"a": [1250], "lat": [48.137]}),
        ("dept,x\nA1,1\n01,2\nB2,3\n", "dept,x\n01,5\n02,6\n", {"dept": ["01", "02"], "x": [5, 6]}),
        ("area,x\nUS,1\nNA,2\n", "area,x\nNA,5\n", {"area": ["NA"], "x": [5]}),
        ("area,x\nnorth,1\nNA,2\n", "area,x\nNA,5\nUS,6\n", {"area": [None, "US"], "x": [5, 6]}),
        ("n,2019,2020,2021\nx,1,2,3\n", "2019,2021\n5,6\n", {"2019": [5], "2021": [6]}),
        (PLAIN, "B,Tag\n1,x\n", {"b": [1], "tag": ["x"]}),
        ("body_mass,y\n1,2\n", "Body Mass\n3\n", {"body_mass": [3]}),
        (EURO, "Fläche;Zimmer\n1.250;3\ninf;3\n", {"Fläche": [1250, float("inf")], "Zimmer": [3, 3]}),
        (PLAIN, "a,b\nred,1\nblue,2\n", {"a": ["red", "blue"], "b": [1, 2]}),
    ],
)
def test_second_file_is_read_like_the_first(first, second, expected, to_predict):
    first = read(first)
    table = read(second, like=first, to_predict=to_predict)
    assert cells(table) == expected
    assert cells(read(second, options=table.options, to_predict=to_predict)) == expected


def test_corrections_carry_over_and_options_overrule_them():
    first = read("Temp °C;n\n1.200;1\n", "cp1252", ReadOptions(encoding="cp1252", decimal_mark=","))
    second = "Temp °C;n\n1.250;01\n"
    for encoding in ("cp1252", "utf-8", "utf-16"):
        table = read(second, encoding, like=first)
        assert cells(table) == {"Temp °C": [1250], "n": [1]}
        assert not [note for note in table.notes if "ambiguous" in note.code]
    options = ReadOptions(decimal_mark=".", text_columns=("n",))
    assert cells(read(second, options=options, like=first)) == {"Temp °C": [1.25], "n": ["01"]}


def test_a_frame_can_be_the_first_table():
    first = Table(pd.DataFrame({"code": ["A", "01"], "x": [1.5, 2]}))
    assert cells(read("code,x\n01,3\n", like=first)) == {"code": ["01"], "x": [3]}


@pytest.mark.parametrize(
    ("second", "places"),
    [
        ("60,10,20,555\n", "1234"),
        ("10,20,555\n", "234"),
        ("200,10,20\n", "123"),
        ("10,20\n", "23"),
        ("p,q\n10,20\n", "23"),
    ],
)
def test_columns_without_names_are_matched_by_place_and_values(second, places):
    table = read(second, like=read(NO_NAMES), target="column 1", left_out=["column 4"])
    assert list(table.frame) == [f"column {place}" for place in places]
    assert table.frame[["column 2", "column 3"]].to_numpy().tolist() == [[10, 20]]


def test_columns_that_fit_in_two_ways_raise_a_question_that_names_answer():
    first = read("1,2,3\n4,5,6\n7,8,9\n")
    with pytest.raises(InputError, match="which columns") as question:
        read("4,5\n", like=first, target="column 1", left_out=["column 3"])
    choices = question.value.values["choices"]
    assert choices == [("column 2", "column 3"), ("column 1", "column 2")]
    assert cells(read("4,5\n", options=ReadOptions(names=choices[0]), like=first)) == {
        "column 2": [4],
        "column 3": [5],
    }
    with pytest.raises(InputError, match="which columns"):
        read("4,5\n", like=first)


def test_first_row_of_words_is_not_taken_for_names():
    first = read("cap,smell,class\n" + "flat,foul,bad\nbell,none,good\n" * 3)
    assert cells(read("flat,none\nbell,foul\n", like=first, target="class")) == {
        "cap": ["flat", "bell"],
        "smell": ["none", "foul"],
    }


@pytest.mark.parametrize(
    "rows",
    [
        ["x,1,2", "NA,NA,NA", ",,", "z,3,4", ",,"],
        [",,", "x,1,2", "P4,,"],
        ["P1,,", "x,1,2", "z,2,3"],
        ["x,1,2", "z,2,3", "Total,3,5"],
        ["Total,3,5", "x,1,2", "z,2,3"],
        ["x,1,2", "#4,,", "# 5,1,2"],
        [",unknown,unknown", "x,1,2", "x,2,3", "z,3,4"],
        ['123456789012345678,01,"1,200.50"', "-,+3,1e2"],
    ],
)
def test_rows_to_predict_come_back_one_for_one_as_written(rows):
    text = "\n".join(["tag,a,b", *rows, "", ""])
    table = read(text, like=read(PLAIN), to_predict=True)
    assert len(table.frame) == len(rows)
    assert table.written.to_csv(index=False, lineterminator="\n") == text[:-1]


def test_blank_line_is_a_gap_only_in_a_single_column():
    assert cells(read("a\n1\n\n2\n\n", like=read(PLAIN), to_predict=True)) == {"a": [1, None, 2]}
    assert cells(read("a,b\n1,2\n\n  \n3,4\n", like=read(PLAIN), to_predict=True)) == {
        "a": [1, 3],
        "b": [2, 4],
    }


def test_rows_without_names_keep_first_rows_of_gaps_but_no_title():
    first = read(PLAIN)
    assert len(read(",,\nz,,\nx,1,2\nx,2,3\n", like=first, target="y", to_predict=True).frame) == 4
    assert len(read("New rows,,\n,,\nx,1,2\nx,2,3\n", like=first, target="y", to_predict=True).frame) == 2


def test_row_numbers_come_back_too():
    table = read(",a\n0,5\n1,6\n", like=read(PLAIN), to_predict=True)
    assert (list(table.frame), table.written.to_dict("list")) == (["a"], {"": ["0", "1"], "a": ["5", "6"]})
