import io
import warnings
from unittest.mock import patch

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data.reading import body, numerals, read_table
from engine.messages import InputError

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=100)
CELLS = [
    st.integers(-(10**6), 10**6),
    st.integers(-(10**6), 10**6).map(lambda cents: cents / 100),
    st.sampled_from(["cat", "Lee, Ann", 'a "b"', "x; y", "New York", "None"]),
]
PIECES = [
    *',,;\t| \n\n\r"#.-%$(e\0',
    "1",
    "25",
    "1,234",
    "1e999",
    "9" * 30,
    "a",
    "é",
    "٣",
    "NA",
    "inf",
    "True",
]


@st.composite
def frames(draw):
    rows = draw(st.integers(3, 12))
    kinds = draw(st.permutations([CELLS[1], *draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4))]))
    columns = [draw(st.lists(kind, min_size=rows, max_size=rows)) for kind in kinds]
    return pd.DataFrame(dict(zip(["size", "body mass", "n", "Price ($)", "x1"], columns, strict=False)))


@SEEDED
@given(
    frames(),
    st.sampled_from(",;\t| "),
    st.sampled_from(".,"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.sampled_from(["", "Survey\n\n", "# made by a script, today\n"]),
    st.booleans(),
)
def test_saved_forms_give_the_same_table(frame, separator, decimal, line_end, encoding, top, index):
    text = top + frame.to_csv(sep=separator, decimal=decimal, index=index, lineterminator="\n")
    table = read_table(io.BytesIO(text.replace("\n", line_end).encode(encoding)))
    pd.testing.assert_frame_equal(table.frame, frame, check_dtype=False)


@settings(SEEDED, max_examples=200)
@given(
    st.binary() | st.lists(st.sampled_from(PIECES), max_size=40).map(lambda parts: "".join(parts).encode())
)
def test_any_bytes_give_a_table_or_a_message(content):
    try:
        with warnings.catch_warnings(action="error"):
            table = read_table(io.BytesIO(content))
    except InputError as error:
        assert str(error)
    else:
        assert table.frame.size and table.frame.columns.is_unique
        assert isinstance(table.frame.index, pd.RangeIndex)
        assert all(str(note) for note in table.notes)


@SEEDED
@given(
    st.lists(st.sampled_from(["12", "-0.5", "3.", "1e-5", "0", "NA", "-", None]), min_size=1, max_size=6),
    st.lists(st.sampled_from(["007", "9" * 17, " 1", "1,5", "inf", "5%", "cat"]), max_size=1),
    st.booleans(),
)
def test_the_quick_way_through_clean_numbers_changes_nothing(usual, odd, force):
    # The odd cell stands where the sample does not look.
    column = pd.Series([usual[0], *odd, *usual * 120], dtype="str", name="size")
    numbers, notes, _ = numerals.read_with_mark(column, ".", force)
    with patch.object(numerals, "_clean_numbers", return_value=None):
        expected, expected_notes, _ = numerals.read_with_mark(column, ".", force)
    assert list(map(str, notes)) == list(map(str, expected_notes))
    if numbers is not None or expected is not None:
        pd.testing.assert_series_equal(numbers, expected, check_exact=True)


def test_a_column_may_change_its_kind_after_many_rows_whatever_ends_the_lines(monkeypatch):
    monkeypatch.setattr(body, "CHUNK_CELLS", 1)
    frame = pd.DataFrame(
        {"whole": [2**53 + 1 + row for row in range(7000)], "late": [*range(6999), 0.5]}, dtype=object
    )
    lines = frame.to_csv(index=False).splitlines()
    # Lone carriage returns among line feeds make for more rows than the count of lines expects.
    for ends in ("\n\n", "\r\n"):
        content = "".join(line + ends[row % 2] for row, line in enumerate(lines))
        read = read_table(io.BytesIO(content.encode())).frame
        pd.testing.assert_frame_equal(read, frame.astype({"whole": int, "late": float}), check_exact=True)
