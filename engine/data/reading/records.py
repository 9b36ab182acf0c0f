"""Parquet and JSON are turned into text, so that one set of rules gives every table its types and notes."""

import io
import json
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any, BinaryIO

import pandas as pd

from ...messages import InputError
from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_SHEET_CELLS
from .archives import check_unpacked_size
from .options import ReadOptions

# Parsed JSON takes about ten times its size.
MAX_JSON_BYTES = 50 * 2**20
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?[\[\s]*\{\s*"[^"]*"\s*:')
_BATCH_CELLS = 2**19


def as_text(file: BinaryIO) -> BinaryIO | None:
    """Comma-separated UTF-8 under one row of names, or None if the file is in neither format."""
    file.seek(0)
    start = file.read(4096)
    file.seek(0)
    if start.startswith(b"PAR1\x15"):
        return _from_parquet(file)
    return _from_json(file) if _JSON_START.match(start) else None


def settled(options: ReadOptions) -> ReadOptions:
    """These formats say where their names and rows are, and how their numbers are written."""
    mark = options.decimal_mark or "."
    return replace(options, skip_rows=0, header_rows=1, skip_comments=False, decimal_mark=mark)


def _from_parquet(file: BinaryIO) -> BinaryIO:
    """In batches, since a few bytes can stand for a million copies of a long value."""
    import pyarrow as pa  # Here, to spare every other file the time that these take to load.
    from pyarrow import compute, csv, parquet

    text = io.BytesIO()
    try:
        facts = parquet.read_metadata(file)
        _check_shape(facts.num_rows, facts.num_columns, MAX_CELLS)
        check_unpacked_size(sum(facts.row_group(at).total_byte_size for at in range(facts.num_row_groups)))
        schema = facts.schema.to_arrow_schema()
        if nested := [column.name for column in schema if pa.types.is_nested(column.type)]:
            raise InputError("reading.nested", columns=nested)
        names = [name for name in schema.names if not name.startswith("__index_level_")]
        reader = parquet.ParquetFile(file, metadata=facts, read_dictionary=names)
        for batch in reader.iter_batches(_BATCH_CELLS // max(len(names), 1), columns=names):
            coded = [column for column in batch.columns if pa.types.is_dictionary(column.type)]
            lengths = [compute.binary_length(c.dictionary).take(c.indices).sum().as_py() or 0 for c in coded]
            check_unpacked_size(text.tell() + sum(lengths))
            csv.write_csv(batch, text, csv.WriteOptions(include_header=not text.tell()))
            check_unpacked_size(text.tell())
    except pa.ArrowException, OSError:
        raise InputError("reading.bad_records") from None
    return text


def _from_json(file: BinaryIO) -> BinaryIO:
    if len(content := file.read(MAX_JSON_BYTES + 1)) > MAX_JSON_BYTES:
        raise InputError("reading.json_too_large", limit=MAX_JSON_BYTES // 2**20)
    try:
        rows = [_flat(record) for record in _records(content.decode("utf-8-sig"))]
    except ValueError, RecursionError, AttributeError:
        raise InputError("reading.bad_records") from None
    _check_shape(len(rows), len({name for row in rows for name in row}), MAX_SHEET_CELLS)
    if nested := {name: None for row in rows for name, value in row.items() if isinstance(value, list)}:
        raise InputError("reading.nested", columns=list(nested))
    return io.BytesIO(pd.DataFrame(rows, dtype=object).to_csv(index=False).encode(errors="replace"))


def _records(text: str) -> list[Any]:
    """A list of records, one record a line, or the one such list in an object. Numbers stay as written."""
    decode = json.JSONDecoder(parse_float=str, parse_int=str).decode
    lines = re.match(r"\s*\{.*\}\s*\n\s*\{", text)
    whole = [decode(line) for line in text.split("\n") if line.strip()] if lines else decode(text)
    if isinstance(whole, list):
        return whole
    if not any(isinstance(value, list | dict) for value in whole.values()):
        return [whole]
    if all(isinstance(value, dict) for value in whole.values()):  # By column, as pandas saves by default.
        rows: defaultdict[str, dict[str, Any]] = defaultdict(dict)
        for name, column in whole.items():
            for row, value in column.items():
                rows[row][name] = value
        by_record = all(map(str.isdecimal, whole)) and not all(map(str.isdecimal, rows))
        return list((whole if by_record else rows).values())
    (records,) = (v for v in whole.values() if isinstance(v, list) and v and isinstance(v[0], dict))
    return records


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    """{"size": {"width": 2}} gives the column size.width."""
    flat: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            flat |= _flat(value, f"{prefix}{name}.")
        else:
            flat[prefix + name] = value
    return flat


def _check_shape(rows: int, columns: int, most_cells: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError("reading.too_many_columns", limit=MAX_COLUMNS)
    if rows > MAX_ROWS or rows * columns > most_cells:
        raise InputError("reading.too_many_rows", rows=MAX_ROWS, cells=most_cells)
