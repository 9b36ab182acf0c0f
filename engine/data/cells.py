"""CSV text, a whole column at a time. It is what `csv.writer` gives with QUOTE_NONNUMERIC, several times sooner."""

from collections.abc import Iterable, Sequence
from numbers import Number

import numpy as np
import pyarrow as pa
from pyarrow import compute

_TEXT = pa.large_string()
# Between these, Arrow and Python both write a number without an exponent.
_SMALLEST_PLAIN, _LARGEST_PLAIN = 1e-4, 1e10


def of_values(values: Iterable[object]) -> pa.Array:
    """Cell by cell, for the few that are names, labels or answers. None is empty."""
    return pa.array(map(_field, values), _TEXT)


def _field(value: object) -> str:
    if isinstance(value, Number):
        return str(value)
    return '"' + ("" if value is None else str(value)).replace('"', '""') + '"'


def of_numbers(values: np.ndarray) -> pa.Array:
    """Each float64 in the fewest digits that read back as itself. NaN is empty."""
    cells, sizes = pa.array(values).cast(_TEXT), np.abs(values)
    # Without its ".0", a column would be read as integers, whose powers overflow.
    if (whole := values == np.trunc(values)).any():
        cells = _joined([cells, compute.if_else(whole, _text(".0"), _text(""))], "")
    if (gaps := np.isnan(values)).any():
        cells = compute.if_else(gaps, _text('""'), cells)
    if (extreme := (sizes >= _LARGEST_PLAIN) | ((sizes < _SMALLEST_PLAIN) & (sizes > 0))).any():
        cells = compute.replace_with_mask(cells, extreme, pa.array(map(str, values[extreme].tolist()), _TEXT))
    return cells


def of_texts(texts: pa.Array) -> pa.Array:
    return _joined([_text(""), compute.replace_substring(texts, '"', '""'), _text("")], '"')


def in_columns(cells: pa.Array, rows: int) -> list[pa.Array]:
    """A wide table is quicker to convert as one long column, which this cuts up again."""
    return [cells.slice(start, rows) for start in range(0, len(cells), rows)]


def header(names: Iterable[str], separator: str = ",") -> bytes:
    """Without the byte order mark, Excel garbles every letter outside ASCII."""
    return f"{separator.join(map(_field, names))}\r\n".encode("utf-8-sig")


def lines(columns: Sequence[pa.Array], separator: str = ",") -> bytes:
    rows = _joined([*columns[:-1], _joined([columns[-1], _text("\r\n")], "")], separator)
    whole = compute.binary_join(pa.LargeListArray.from_arrays([0, len(rows)], rows), _text(""))
    return bytes(whole[0].as_buffer())


def _joined(pieces: Sequence[pa.Array | pa.Scalar], between: str) -> pa.Array:
    return compute.binary_join_element_wise(*pieces, _text(between))


def _text(text: str) -> pa.Scalar:
    return pa.scalar(text, _TEXT)
