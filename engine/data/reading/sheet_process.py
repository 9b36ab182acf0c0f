"""The process that workbook.py starts. In: a line of JSON, then a workbook. Out: a line of JSON, then CSV."""

import csv
import io
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}").fullmatch
_ROWS_SEEN = 200
_MOST_ROWS_OF_REMARKS = 20
_NOTHING, _ONE_COLUMN, _REMARKS, _TABLE = range(4)


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A crash must not leave the upload on disk.
        resource.setrlimit(resource.RLIMIT_AS, (request["memory"], request["memory"]))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))

    def opened(name: str) -> CalamineSheet:
        sheet = book.get_sheet_by_name(name, load_merged_cells=request["merges"])
        if sheet.height * sheet.width > request["cells"]:
            raise MemoryError
        return sheet

    name, sheet = (request["sheet"], None) if request["sheet"] else _first_table(book, opened)
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="") as out:
        print(json.dumps([name, book.sheet_names]), file=out)
        if name in book.sheet_names:
            rows = _unmerged(sheet or opened(name), request["merges"])
            csv.writer(out).writerows(map(_as_shown, row) for row in rows)


def _first_table(book: CalamineWorkbook, opened: Callable[[str], CalamineSheet]) -> tuple[str, CalamineSheet]:
    """A chart, a cover or a "Read me" often comes first."""
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    best: dict[int, tuple[str, CalamineSheet]] = {}
    for name in visible or book.sheet_names:
        sheet = opened(name)
        best.setdefault(_holds(sheet), (name, sheet))
        if _TABLE in best:
            break
    return best[max(best)]


def _holds(sheet: CalamineSheet) -> int:
    if sheet.start is None:
        return _NOTHING
    filled = ([cell for cell in row if cell != ""] for row in sheet.iter_rows())
    wide = [row for row in islice(filter(None, filled), _ROWS_SEEN) if len(row) > 1]
    if len(wide) < 2:
        return _ONE_COLUMN
    with_numbers = sum(any(map(_is_number, row)) for row in wide)
    return _TABLE if len(wide) > _MOST_ROWS_OF_REMARKS or with_numbers >= len(wide) / 2 else _REMARKS


def _unmerged(sheet: CalamineSheet, has_merges: bool) -> Iterator[list[Any]]:
    """A merged cell is stored once, but its value belongs to every row that it spans.

    It belongs to every column only in a row of data: a title that spans the table is not a row of names.
    """
    if sheet.start is None:
        return
    left = sheet.start[1]  # Rows start at the top of the sheet, but cells at its first filled column.
    starting = defaultdict(list)
    for (top, first), (bottom, last) in (has_merges and sheet.merged_cell_ranges) or ():
        if 0 <= first - left < sheet.width:
            starting[top].append((bottom, first - left, min(last - left + 1, sheet.width)))
    spans: list[tuple[int, int, int, Any]] = []
    for at, row in enumerate(sheet.iter_rows()):
        spans = [span for span in spans if span[0] >= at]
        spans += [(bottom, first, end, row[first]) for bottom, first, end in starting.get(at, ())]
        for _, first, end, value in spans:
            if end > first + 1 and any(map(_is_number, row[:first] + row[end:])):
                row[first:end] = [value] * (end - first)
            row[first] = value
        yield row


def _is_number(cell: object) -> bool:
    return isinstance(cell, int | float)


def _as_shown(cell: object) -> object:
    """A workbook stores 2024 as 2024.0. And a stored 1.234 is certain: as 1.2340 it cannot pass for 1,234."""
    if not isinstance(cell, float):
        return cell
    if cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return f"{text}0" if _LIKE_THOUSANDS(text := repr(cell)) else text


if __name__ == "__main__":
    main()
