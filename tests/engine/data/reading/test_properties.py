import io
import warnings

import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.data.reading import read_table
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
