"""How large a table may be. Each limit is checked before the memory that it protects is taken."""

from ..messages import InputError

MAX_FILE_BYTES = 200 * 2**20
MAX_ROWS = 2_000_000
MAX_CELLS = 100_000_000
MAX_INPUTS = 2_000
# Room for targets and ids. Any more could only be refused for their inputs, after the wait to parse them.
MAX_COLUMNS = MAX_INPUTS + 200
# A workbook is compressed, and a sheet is held as one full rectangle, so a tiny file can stand for a huge one.
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_SHEET_CELLS = 10_000_000
# Among many classes, each one takes a cell in the one-hot target and another in the model's scores.
CELLS_A_CLASS = 2
# That of float32. In float64 there is room for half as many cells.
CELL_BYTES = 4


def check_table_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise InputError("data.too_large", rows=MAX_ROWS, cells=MAX_CELLS)


def check_encoded_size(
    rows: int, inputs: int, classes: int, problem: str | None = None, cell_bytes: int = CELL_BYTES
) -> None:
    """What a table becomes can be far larger than its file: a column for each category, and for each class."""
    if inputs > MAX_INPUTS:
        raise InputError("data.too_many_inputs", count=inputs, limit=MAX_INPUTS)
    for_classes = CELLS_A_CLASS * classes if classes > 2 else 0
    most = MAX_CELLS * CELL_BYTES // cell_bytes // max(1, inputs + for_classes)
    if rows > most:
        cause = "data.too_many_class_cells" if for_classes > inputs else "data.too_many_cells"
        cause = cause if cell_bytes == CELL_BYTES else "data.too_many_wide_cells"
        raise InputError(problem or cause, rows=rows, inputs=inputs, classes=classes, most=most)
