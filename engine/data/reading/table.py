"""From a file to a table: guess the form from the first rows, read the rest, and write down every guess."""

import csv
import io
import os
from dataclasses import dataclass, replace
from typing import BinaryIO

import pandas as pd

from ...messages import InputError, Message
from ..limits import MAX_FILE_BYTES
from . import workbook
from .form import find_form
from .options import ReadOptions, checked
from .tidying import tidy

_GUESS_ALL = ReadOptions()


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: list[Message]
    options: ReadOptions  # With the guesses filled in.
    sheets: tuple[str, ...] = ()


def read_table(source: str | os.PathLike[str] | BinaryIO, options: ReadOptions = _GUESS_ALL) -> Table:
    """Reads delimited text or a workbook, from a path or a binary file. Bad input raises InputError."""
    options = checked(options)
    try:
        if isinstance(source, str | os.PathLike):
            with open(source, "rb") as file:
                return _read_file(file, options, os.fspath(source))
        return _read_file(source, options)
    except OSError as error:
        raise InputError("reading.cannot_open", reason=error.strerror or str(error)) from None
    except csv.Error:
        raise InputError("reading.long_cell", limit=csv.field_size_limit()) from None


def _read_file(file: BinaryIO, options: ReadOptions, path: str | None = None) -> Table:
    if not hasattr(file, "read") or not isinstance(file.read(0), bytes):
        raise InputError("reading.not_a_file")
    if not (isinstance(file, io.BufferedIOBase) and file.seekable()):
        file = io.BytesIO(file.read(MAX_FILE_BYTES + 1))
    if file.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
        raise InputError("reading.file_too_large", limit=MAX_FILE_BYTES // 2**20)
    if not workbook.is_workbook(file):
        return _read_text(file, replace(options, sheet=None), [], path)

    file, sheet, sheets = workbook.sheet_as_text(file, options.sheet)
    notes = [Message("reading.sheet", sheet=sheet, sheets=sheets)] if len(sheets) > 1 else []
    as_text = replace(options, encoding="utf-8", separator=",")
    try:
        table = _read_text(file, as_text, notes)
    except InputError as error:
        if len(sheets) > 1 and error.code in ("reading.empty", "reading.no_rows"):
            raise InputError("reading.empty_sheet", sheet=sheet, sheets=sheets) from None
        raise
    return replace(
        table, options=replace(table.options, sheet=sheet, encoding=None, separator=None), sheets=sheets
    )


def _read_text(file: BinaryIO, options: ReadOptions, notes: list[Message], path: str | None = None) -> Table:
    body, names, options = find_form(file, options, notes)
    frame, short_rows = body.read(path, notes)
    frame, options = tidy(frame, names, options, notes)
    if rows := [row + 1 for row in short_rows.tolist() if row < len(frame)]:
        notes.append(Message("reading.short_rows", count=len(rows), rows=rows[:9], width=body.width))
    return Table(frame, notes, options)
