import datetime
import io

import openpyxl
import pandas as pd
import pytest

from engine.data.reading import ReadOptions, archives, read_table
from engine.messages import InputError


def saved(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    book.save(file := io.BytesIO())
    return file


@pytest.mark.parametrize("engine", ["openpyxl", "odf"])
def test_workbook_without_a_name_gives_its_table(engine):
    frame = pd.DataFrame({"이름": ["a, b", 'c "d"'], "2024": [1.234, None], "n": [3, 4]})
    frame.to_excel(file := io.BytesIO(), engine=engine, startrow=2, startcol=1)
    pd.testing.assert_frame_equal(read_table(file).frame, frame)


def test_sheet_can_be_chosen():
    file = saved(first={"A1": "a", "A2": 1}, second={"A1": "day", "A2": datetime.date(2024, 1, 31)}, bare={})
    table = read_table(file)
    assert (table.options.sheet, table.sheets) == ("first", ("first", "second", "bare"))
    assert read_table(file, ReadOptions(sheet="second")).frame["day"].tolist() == ["2024-01-31"]
    with pytest.raises(InputError, match="no sheet or table named third"):
        read_table(file, ReadOptions(sheet="third"))
    with pytest.raises(InputError, match="bare has no rows"):
        read_table(file, ReadOptions(sheet="bare"))


def test_stored_numbers_ignore_the_decimal_mark_of_typed_ones():
    file = saved(only={"A1": "a", "B1": "b", "C1": "c", "A2": 1.234, "B2": "1.234", "C2": "0,5"})
    assert read_table(file, ReadOptions(decimal_mark=",")).frame.iloc[0].tolist() == [1.234, 1234, 0.5]


@pytest.mark.parametrize("corner", ["XFD1048576", "Z1048576"])
def test_cell_in_a_far_corner_is_refused(corner):
    with pytest.raises(InputError, match="stray cell"):
        read_table(saved(only={"A1": 1, corner: 1}))


def test_unpacked_size_is_limited(monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="unpacked"):
        read_table(saved(only={"A1": 1}))
