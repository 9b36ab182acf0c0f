import datetime
import io

import openpyxl
import pandas as pd
import pytest

from engine.data.reading import ReadOptions, archives, read_table
from engine.messages import InputError


def saved(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for place, value in cells.items():
            sheet[place] = value
    for span in merged:
        sheet.merge_cells(span)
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


def grid(*rows, top=1, left="A"):
    return {
        f"{chr(ord(left) + across)}{top + down}": cell
        for down, row in enumerate(rows)
        for across, cell in enumerate(row)
    }


def test_merged_cells_give_their_value_to_each_row_and_a_merged_title_stays_a_title():
    rows = [["Trial"], ["group", "before", "after", "y"], ["A", 1, None, 5], [None, 2, 3, 6], ["B", 4, 4, 7]]
    table = read_table(saved(["B2:E2", "B4:B5", "C4:D4"], only=grid(*rows, top=2, left="B")))
    assert table.frame.to_dict("list") == {
        "group": list("AAB"),
        "before": [1, 2, 4],
        "after": [1, 3, 4],
        "y": [5, 6, 7],
    }


def test_merged_names_over_two_rows():
    rows = [["n", "size"], [None, "w", "h"], ["x", 1, 2], ["y", 3, 4]]
    assert list(read_table(saved(["A1:A2", "B1:C1"], only=grid(*rows))).frame) == ["n", "size w", "size h"]


def test_first_sheet_that_holds_a_table_is_opened():
    about = grid(["Author", "Kim"], ["Source", "A survey"], ["Year", 2024])
    file = saved(
        bare={},
        cover=grid(["Survey"], ["Read me"]),
        about=about,
        data=grid("ab", [1, 2], [3, 4]),
        more=grid("cd", [1, 2]),
    )
    assert read_table(file).options.sheet == "data"


def test_another_sheet_serves_as_rows_to_predict():
    file = saved(
        train=grid(["Title"], ["code", "x", "y"], ["01", 1, 2], ["A", 2, 3], ["B", 3, 4]),
        new=grid(["code", "x"], ["01", 1.234], [], ["01", 2]),
    )
    new = read_table(file, ReadOptions(sheet="new"), like=read_table(file), to_predict=True)
    assert new.written.to_dict("list") == {"code": ["01", "", "01"], "x": ["1.234", "", "2"]}
    assert new.frame.iloc[0].tolist() == ["01", 1.234]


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
