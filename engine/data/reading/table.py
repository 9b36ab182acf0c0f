"""From a file to a table: guess the form from the first rows, read the rest, and write down every guess."""

import csv
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import BinaryIO

import pandas as pd

from ...messages import InputError, Message
from ..limits import MAX_FILE_BYTES
from . import archives, records, workbook
from .form import find_form
from .options import ReadOptions
from .precedent import Precedent
from .tidying import name_columns, trim_rows, type_columns

_GUESS_ALL = ReadOptions()


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: list[Message] = field(default_factory=list)
    options: ReadOptions = _GUESS_ALL  # With every guess filled in.
    sheets: tuple[str, ...] = ()  # Of a workbook, or the tables in a zip file.
    # If the encoding is in doubt: the likely ones, and how the names read in each.
    encodings: dict[str, tuple[str, ...]] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)  # Each column's letter of `options.column_types`.
    written: pd.DataFrame | None = None  # For rows to predict: every cell as text, row for row with `frame`.


def read_table(
    source: str | os.PathLike[str] | BinaryIO,
    options: ReadOptions = _GUESS_ALL,
    *,
    like: Table | None = None,
    target: str | Sequence[str] = (),
    left_out: Sequence[str] = (),
    to_predict: bool = False,
) -> Table:
    """Reads a table from a path or a binary file. Bad input raises InputError.

    `like` is the table that this one goes with: it settles the encoding, the marks and each column's type.
    Its `target` and `left_out` columns are those that a file without names may lack. With `to_predict`, no
    row is left out, and the cells are also kept as they were written.
    """
    precedent = None
    if like is not None:
        targets = (target,) if isinstance(target, str) else tuple(target)
        precedent = Precedent(like, targets, tuple(left_out))
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                return _read_file(file, options, precedent, to_predict)
        return _read_file(source, options, precedent, to_predict)
    except OSError as error:
        raise InputError("reading.cannot_open", reason=error.strerror or str(error)) from None
    except csv.Error:
        raise InputError("reading.long_cell", limit=csv.field_size_limit()) from None


def _read_file(file: BinaryIO, options: ReadOptions, like: Precedent | None, to_predict: bool) -> Table:
    if not hasattr(file, "read") or not isinstance(file.read(0), bytes):
        raise InputError("reading.not_a_file")
    if not (isinstance(file, io.BufferedIOBase) and file.seekable()):
        file = io.BytesIO(file.read(MAX_FILE_BYTES + 1))
    if file.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
        raise InputError("reading.file_too_large", limit=MAX_FILE_BYTES // 2**20)
    file, sheet, sheets = archives.unpacked(file, options.sheet)
    notes = [Message("reading.member", sheet=sheet, sheets=sheets)] if sheets else []
    try:
        if workbook.is_workbook(file):
            file, inner, inner_sheets = workbook.sheet_as_text(file, None if sheets else options.sheet)
            if len(inner_sheets) > 1:
                notes.append(Message("reading.sheet", sheet=inner, sheets=inner_sheets))
            sheet, sheets = sheet or inner, sheets or inner_sheets
            table = _read_converted(file, options, like, to_predict, notes)
            if table.written is not None:
                table = replace(table, written=workbook.as_stored(table.written))
        elif converted := records.as_text(file):
            table = _read_converted(converted, records.settled(options), like, to_predict, notes)
        else:
            table = _read_text(file, options, like, to_predict, notes)
    except InputError as error:
        if len(sheets) > 1:
            if error.code in ("reading.empty", "reading.no_rows"):
                raise InputError("reading.empty_sheet", sheet=sheet, sheets=sheets) from None
            error.values.setdefault("sheets", sheets)  # Another one may be readable.
        raise
    return replace(table, options=replace(table.options, sheet=sheet), sheets=sheets)


def _read_converted(
    file: BinaryIO, options: ReadOptions, like: Precedent | None, to_predict: bool, notes: list[Message]
) -> Table:
    """The text was written here, so its encoding and separator are neither options nor news."""
    table = _read_text(file, replace(options, encoding="utf-8", separator=","), like, to_predict, notes)
    notes = [note for note in notes if note.code not in ("reading.encoding", "reading.separator.comma")]
    return replace(table, notes=notes, options=replace(table.options, encoding=None, separator=None))


def _read_text(
    file: BinaryIO, options: ReadOptions, like: Precedent | None, to_predict: bool, notes: list[Message]
) -> Table:
    form = find_form(file, options, like, to_predict, notes)
    cells, short_rows = form.body.read(notes)
    cells, options = trim_rows(cells, form.options, to_predict, notes)
    names, index, options = name_columns(cells, form.names, options, notes)
    frame, types, options = type_columns(cells, names, form.types, options, notes)
    if rows := [row + 1 for row in short_rows.tolist() if row in cells.index]:
        rows = [row - cells.index[0] for row in rows]
        notes.append(Message("reading.short_rows", count=len(rows), rows=rows[:9], width=form.body.width))
    written = None
    if to_predict:
        shown = index | names
        written = cells[list(shown)].set_axis(list(shown.values()), axis=1).fillna("").reset_index(drop=True)
    notes = like.without_settled_doubts(notes) if like else notes
    return Table(frame, notes, options, encodings=form.encodings, types=types, written=written)
