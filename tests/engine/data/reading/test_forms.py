"""Each form in which people save a table, and each note that tells them what was done."""

import io
import warnings
from math import inf

import pandas as pd
import pytest
from pydantic import TypeAdapter

from engine.data.reading import ReadOptions, read_numbers, read_table
from engine.data.reading.body import MANY_ROWS

AB = {"a": [1, 3], "b": [2, 4]}
UNNAMED = {"column 1": [1, 3], "column 2": [2, 4]}


def read(text, encoding="utf-8", **options):
    with warnings.catch_warnings(action="error"):
        return read_table(io.BytesIO(text.encode(encoding)), ReadOptions(**options))


def cells(table):
    return {
        name: [None if pd.isna(cell) else cell for cell in column] for name, column in table.frame.items()
    }


def note(table, code):
    (found,) = [note for note in table.notes if note.code == f"reading.{code}"]
    return found


FORMS = [
    ("a,b\r1,2\r3,4", AB, "separator.comma"),
    ("sep=:\na:b\n1:2\n3:4\n", AB, "separator.other"),
    (" a   b\n 1\t 2 \n 3   4\n", AB, "separator.spaces"),
    ("```\n| a | b |\n|--:|---|\n| 1 | 2 |\n| 3 | 4 |\n```\n", AB, "separator.pipe"),
    (
        "home town   n\nNew York    1\nRome       22\n",
        {"home town": ["New York", "Rome"], "n": [1, 22]},
        "separator.wide",
    ),
    ("A survey of 2020\na b\n1 2\n3 4\n", AB, "skipped_top"),
    ("a b\n1 2\n# hm\n3 4\n", AB, "comments"),
    ("1,2\n3,4\n", UNNAMED, "no_header"),
    ('# from "x\n# a,b\n1,2\n3,4\n', AB, "names_in_comment"),
    ('# legs (0",2\n1,2\n3,4\n', UNNAMED, "skipped_top"),
    ('a,b\n1,2\n# hm, "odd\n3,4\n', AB, "comments"),
    ("One\nTwo\nThree\nFour\na;b\n1;2\n3;4\n", AB, "skipped_top"),
    ("Rows,2\nBy,me\n\na,b\n1,2\n3,4\n", AB, "skipped_top"),
    ("a,b\n1,2\n3,4\n\nSource: a survey\n", AB, "skipped_bottom"),
    ("a,b\n1,2\n \n,\n3,4\n", AB, "empty_rows"),
    ("a,b\n1,2\na,b\n3,4\n", AB, "repeated_header"),
    (",a,b,\n,1,2,\n,3,4,\n", AB, "empty_columns"),
    (",a,b\n0,1,2\n1,3,4\n", AB, "index"),
    ('"a" "b"\n"1" 1 2\n"2" 3 4\n', AB, "names_shifted"),
    (",a\nx,1\ny,3\n", {"column 1": ["x", "y"], "a": [1, 3]}, "unnamed_column"),
    ("a,a\n1,2\n3,4\n", {"a": [1, 3], "a (2)": [2, 4]}, "repeated_name"),
    ("a,b\ncm,kg\n1,2\n3,4\n", {"a cm": [1, 3], "b kg": [2, 4]}, "header"),
    ("n,size,\n,w,h\nx,1,2\n", {"n": ["x"], "size w": [1], "size h": [2]}, "header"),
    ("n,2019,2020\nx,1,2\n", {"n": ["x"], "2019": [1], "2020": [2]}, "header"),
    ("#,c\n1,#ff0000\n", {"#": [1], "c": ["#ff0000"]}, "header"),
    ("c,n\n#ff0000,1\n", {"c": ["#ff0000"], "n": [1]}, "header"),
    ("a,b\n1\n3,4\n", {"a": [1, 3], "b": [None, 4]}, "short_rows"),
    ('a,b\n1,"x\n# y"\n', {"a": [1], "b": ["x\n# y"]}, "line_breaks"),
    ("a\n1,5\n2,25\n", {"a": [1.5, 2.25]}, "decimal_comma"),
    ("a;b\n1.200;0,5\n", {"a": [1200], "b": [0.5]}, "retyped"),
    ('a,b\n"1,200",1\n', {"a": [1200], "b": [1]}, "ambiguous_number"),
    ("a;b\n1.200;1\n", {"a": [1.2], "b": [1]}, "ambiguous_point"),
    ("a,b\n?,1\n..,2\nnull,3\n5,4\n", {"a": [None, None, None, 5], "b": [1, 2, 3, 4]}, "gaps"),
    ("a,b\nx,oops\ny,2\nz,inf\n", {"a": ["x", "y", "z"], "b": [None, 2, inf]}, "stray_words"),
    ("a,b\nNone,1\nNA,2\nlow,3\n", {"a": ["None", None, "low"], "b": [1, 2, 3]}, "text_gaps"),
    ("a,b\nUS,1\nNA,2\n", {"a": ["US", "NA"], "b": [1, 2]}, "na_kept"),
    ("a,b\n007,2024-01-31\n", {"a": [7], "b": ["2024-01-31"]}, "codes"),
    ("a,b\nx,1\ny,2\nTotal,3\n", {"a": ["x", "y"], "b": [1, 2]}, "skipped_bottom"),
    ("a,b\n7,$1\n8,$2\nTotal,$3\nSource: a survey\n", {"a": [7, 8], "b": [1, 2]}, "skipped_bottom"),
    ("a,b\nShell,1\nBP,2\nTotal,9\n", {"a": ["Shell", "BP", "Total"], "b": [1, 2, 9]}, "totals"),
    ("a,b\nTotal,3\nx,1\ny,2\n", {"a": ["x", "y"], "b": [1, 2]}, "skipped_total"),
    ("a,b\nTotal,9\nShell,1\nBP,2\n", {"a": ["Total", "Shell", "BP"], "b": [9, 1, 2]}, "totals"),
    ("a;b\n1.831,-;1\n541,-;2\n", {"a": [1831, 541], "b": [1, 2]}, "decimal_comma"),
    ("a;b,,\n1;2,,\n3,0;4,\n;,,\n", AB, "empty_rows"),
    ("Price,a,b\nTicker,X,X\nDay,,\nMon,1,2\nTue,3,4\n", {"Day": ["Mon", "Tue"], **AB}, "header"),
    ("Price,a,b\nTicker,X,Y\nDay,,\nMon,1,2\n", {"Day": ["Mon"], "a X": [1], "b Y": [2]}, "header"),
    ("Marks,,2024-05-03\nn,a,b\nx,1,2\ny,3,4\n", {"n": ["x", "y"], **AB}, "skipped_top"),
    (",Exam results 2024,\nn,a,b\nx,1,2\ny,3,4\n", {"n": ["x", "y"], **AB}, "skipped_top"),
]


@pytest.mark.parametrize(("text", "expected", "code"), FORMS)
def test_form_is_read_and_reported(text, expected, code):
    table = read(text)
    assert cells(table) == expected
    assert note(table, code)
    assert all(str(each) for each in table.notes)
    links = TypeAdapter(ReadOptions)
    again = read(text, **vars(links.validate_json(links.dump_json(table.options))))
    assert (cells(again), again.options) == (expected, table.options)
    assert list(map(str, again.notes)) == list(map(str, table.notes))


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("a,b\n1,2\n", {"header_rows": 0}, {"column 1": ["a", "1"], "column 2": ["b", "2"]}),
        ("7,9\n1,2\n", {"header_rows": 1}, {"7": [1], "9": [2]}),
        ("7,9\na,b\n1,2\n3,4\n", {"skip_rows": 1}, AB),
        ("a,b\n1,2\n3,4\n4,6\n", {"footer_rows": 1}, AB),
        ("a,b;c\n1,2;3\n", {"separator": ","}, {"a": [1], "b;c": ["2;3"]}),
        ("a;b\n1,200;1\n", {"decimal_mark": ","}, {"a": [1.2], "b": [1]}),
        ("a,b\n007,1\nNA,2\n", {"text_columns": ("a",)}, {"a": ["007", "NA"], "b": [1, 2]}),
        ("a\n1\nx\ny\n", {"number_columns": ("a",), "header_rows": 1}, {"a": [1, None, None]}),
        (",a\n0,5\n1,7\n", {"drop_index": False}, {"column 1": [0, 1], "a": [5, 7]}),
        ("a,b\n# 1,2\n", {"skip_comments": False}, {"a": ["# 1"], "b": [2]}),
    ],
)
def test_guess_can_be_overruled(text, options, expected):
    assert cells(read(text, **options)) == expected


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("몸무게", "cp949"), ("Größe", "cp1252"), ("颁壕稼俩", "utf-8"), ("키", "utf-8-sig"), ("é", "utf-16")],
)
def test_encodings(name, encoding):
    assert cells(read(f"{name},b\n1,2\n", encoding)) == {name: [1], "b": [2]}


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("цена,возраст", "cp1251"),
        ("面積,部屋数", "cp932"),
        ("身高,体重", "gb18030"),
        ("José,Preis €", "cp1252"),
        ("temp °C,a", "cp1252"),
        ("size µm,a", "cp1252"),
        ("面积,房间,价格", "gb18030"),
        ("フォルダー,カテゴリー,サイズ", "cp932"),
        ("면적,rooms", "cp949"),
        ("BMI,나이", "cp949"),
        ("cena,piętro", "cp1250"),
    ],
)
def test_windows_code_pages(names, encoding):
    assert list(read(f"{names}\n1,2\n3,4\n", encoding).frame) == names.split(",")


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("temp °C", "cp1252"), ("µg/m³", "cp1252"), ("面积", "gb18030"), ("piętro", "cp1250")],
)
def test_ambiguous_encoding_is_offered_with_its_names(name, encoding):
    content = f"{name},b\n1,2\n".encode(encoding)
    table = read_table(io.BytesIO(content))
    assert table.encodings[encoding] == (name,) and table.options.encoding in table.encodings
    assert list(read_table(io.BytesIO(content), table.options.corrected(encoding=encoding)).frame) == [
        name,
        "b",
    ]
    assert read(f"{name},b\n1,2\n").encodings == {}


def test_stored_types_outlast_the_guess():
    assert cells(read("a,b\n01,NA\n02,x\n", column_types="tk")) == {"a": ["01", "02"], "b": ["NA", "x"]}


def test_a_correction_reopens_the_guesses_that_rested_on_it():
    text = "a,b;c\n1,2;3\n4,5;6\n"
    stored = read(text, separator=",", encoding="cp1252").options
    corrected = stored.corrected(separator=";", encoding="cp1252")
    assert corrected.encoding == "cp1252" and stored.corrected(separator=",") == stored
    assert cells(read(text, **vars(corrected))) == {"a,b": [1.2, 4.5], "c": [3, 6]}


@pytest.mark.parametrize("word", ["José", "µm", "d’Or"])
def test_first_accent_far_down_the_file(word):
    assert read("a,b\n" + "plain,1\n" * 50_000 + f"{word},2\n", "cp1252").frame["a"].iloc[-1] == word


@pytest.mark.parametrize(
    ("written", "number"),
    {
        "$1,200.50": 1200.5,
        "-1.200,5 €": -1200.5,
        "1\u00a0234,5": 1234.5,
        "12,34,567": 1234567,
        "29.86K": 29860,
        "0.29%": 0.29,
        "(15)": -15,
        "15-": -15,
        "12,– €": 12,
        "CHF 1'200.-": 1200,
        "-12,--": -12,
        "−3": -3,
        "１２": 12,
        "3,000원": 3000,
    }.items(),
)
def test_written_numbers(written, number):
    assert read_numbers(pd.Series([written]))[0].tolist() == [number]


def test_stray_word_is_named_by_position_whatever_the_index():
    numbers, (stray,) = read_numbers(pd.Series(["1", "oops", "3"], index=[9, 9, 4], name="age"))
    assert numbers.index.tolist() == [9, 9, 4]
    assert numbers.isna().tolist() == [False, True, False]
    assert str(stray) == "Column age holds numbers, but row 2 says “oops”, so that cell became a gap."


@pytest.mark.parametrize(
    "values",
    [
        [f"PC {n}" if n % 4 == 0 else str(n) for n in range(100)],
        ["2", "4", "more"] * 9,
        ["0", "1", "2"] * 20 + ["3+"] * 4,
        ["2024-01-31", "31.01.2024", "1/2/24"],
    ],
)
def test_codes_categories_and_dates_stay_text(values):
    assert read_numbers(pd.Series(values))[0] is None


@pytest.mark.parametrize("last", ["x,1,2", "x,oops,2", "x,1", "# note", "n,a,b", ' "x",1,2', '"x\ny",1,', ""])
def test_odd_row_far_down_a_long_file(last):
    table = read("Title\nn,a,b\n" + '"x, y",1.5,NA\nz,2,7\n' * MANY_ROWS + f"{last}\nz,3,4\n")
    assert len(table.frame) == 2 * MANY_ROWS + 1 + ("x" in last)
    assert table.frame["a"].iloc[-1] == 3
    if last == "x,1":
        assert note(table, "short_rows").values["rows"] == [2 * MANY_ROWS + 1]
