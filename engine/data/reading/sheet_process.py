"""The process that workbook.py starts. In: a line of JSON, then a workbook. Out: a line of JSON, then CSV."""

import csv
import io
import json
import re
import sys

from python_calamine import CalamineWorkbook, SheetVisibleEnum

_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}").fullmatch


def main() -> None:
    request = json.loads(sys.stdin.buffer.readline())
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A crash must not leave the upload on disk.
        resource.setrlimit(resource.RLIMIT_AS, (request["memory"], request["memory"]))
    book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
    visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    name = request["sheet"] or (visible or book.sheet_names)[0]
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="") as out:
        print(json.dumps([name, book.sheet_names]), file=out)
        if name not in book.sheet_names:
            return
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height * sheet.width > request["cells"]:
            raise MemoryError
        if sheet.start is not None:
            csv.writer(out).writerows(map(_as_shown, row) for row in sheet.iter_rows())


def _as_shown(cell: object) -> object:
    """A workbook stores 2024 as 2024.0. And a stored 1.234 is certain: as 1.2340 it cannot pass for 1,234."""
    if not isinstance(cell, float):
        return cell
    if cell.is_integer() and abs(cell) < 2**53:
        return int(cell)
    return f"{text}0" if _LIKE_THOUSANDS(text := repr(cell)) else text


if __name__ == "__main__":
    main()
