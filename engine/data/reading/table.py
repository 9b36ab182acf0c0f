"""From a file to a table: guess the form from the first rows, read the rest, and write down every guess."""

import csv
import io
import os
import re
from dataclasses import dataclass, replace
from functools import partial
from typing import BinaryIO

import pandas as pd

from ...messages import InputError, Message
from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from . import text, tidying, workbook
from .body import Body
from .layout import Row, Sample, join_header, unique_names
from .numerals import NUMBER_GAPS, decimal_mark_shown
from .options import DecimalMark, ReadOptions, checked

_SEPARATOR_NAMES = {",": "comma", ";": "semicolon", "\t": "tab", "|": "pipe", " ": "spaces"}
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
                return _read_file(file, options)
        return _read_file(source, options)
    except OSError as error:
        raise InputError("reading.cannot_open", reason=error.strerror or str(error)) from None
    except csv.Error:
        raise InputError("reading.long_cell", limit=csv.field_size_limit()) from None


def _read_file(file: BinaryIO, options: ReadOptions) -> Table:
    if not hasattr(file, "read") or not isinstance(file.read(0), bytes):
        raise InputError("reading.not_a_file")
    if not (isinstance(file, io.BufferedIOBase) and file.seekable()):
        file = io.BytesIO(file.read(MAX_FILE_BYTES + 1))
    if file.seek(0, os.SEEK_END) > MAX_FILE_BYTES:
        raise InputError("reading.file_too_large", limit=MAX_FILE_BYTES // 2**20)
    if not workbook.is_workbook(file):
        return _read_text(file, replace(options, sheet=None), [])

    file, sheet, sheets = workbook.sheet_as_text(file, options.sheet)
    notes = [Message("reading.sheet", sheet=sheet, sheets=sheets)] if len(sheets) > 1 else []
    as_text = replace(options, encoding="utf-8", separator=",", decimal_mark=options.decimal_mark or ".")
    try:
        table = _read_text(file, as_text, notes)
    except InputError as error:
        if len(sheets) > 1 and error.code in ("reading.empty", "reading.no_rows"):
            raise InputError("reading.empty_sheet", sheet=sheet, sheets=sheets) from None
        raise
    return replace(
        table, options=replace(table.options, sheet=sheet, encoding=None, separator=None), sheets=sheets
    )


def _read_text(file: BinaryIO, options: ReadOptions, notes: list[Message]) -> Table:
    line_count, telling_bytes = text.survey(file)
    encoding = options.encoding or text.guess_encoding(telling_bytes)
    if not options.encoding:
        notes.append(Message("reading.encoding", encoding=encoding.upper()))
    open_text = partial(text.decoded, file, encoding)
    with open_text() as opened:
        lines = text.first_lines(opened, options.skip_rows or 0)
    declared = text.declared_separator(lines)
    separator = options.separator or declared or text.guess_separator(lines[options.skip_rows :])
    if not options.separator:
        notes.append(Message(f"reading.separator.{_SEPARATOR_NAMES.get(separator, 'other')}", sign=separator))
    if declared:
        lines[0] = "\n"
    if max((line.count(separator) for line in lines if separator != " "), default=0) > 10 * MAX_COLUMNS:
        raise InputError("reading.too_many_columns", limit=MAX_COLUMNS)

    parsed = list(text.records(lines, separator))
    rows, starts = [row for row, _ in parsed], [0] + [end for _, end in parsed]
    if not any(map(any, rows)):
        raise InputError("reading.empty")
    if max(map(len, rows)) > MAX_COLUMNS:
        raise InputError("reading.too_many_columns", limit=MAX_COLUMNS)
    skip_comments = options.skip_comments is not False
    skip, header, data = _divide(rows, separator, options, notes)
    start = starts[skip + len(header)]

    width = Sample(data, separator, skip_comments).width
    room = max(map(len, header + data))
    if line_count - start > MAX_ROWS or (line_count - start) * room > MAX_CELLS:
        raise InputError("reading.too_many_rows", rows=MAX_ROWS, cells=MAX_CELLS)
    names = _names(header, data, width, room, starts[skip + len(header) :], notes)
    shown = decimal_mark_shown(cell for row in data for cell in row[:100])
    mark = options.decimal_mark or shown or "."
    if shown and not options.decimal_mark:
        notes.append(Message("reading.decimal_comma" if mark == "," else "reading.decimal_point"))

    body = Body(open_text, start, separator, width, skip_comments, mark)
    frame = body.read(set() if options.text_columns else _plain_columns(data, room, mark), room, notes)
    used = replace(
        options,
        encoding=encoding,
        separator=separator,
        skip_rows=skip,
        header_rows=len(header),
        skip_comments=skip_comments,
        decimal_mark=mark,
    )
    return _finish(frame, names, used, notes)


def _divide(
    rows: list[Row], separator: str, options: ReadOptions, notes: list[Message]
) -> tuple[int, list[Row], list[Row]]:
    """The number of rows above the table, its header, and the first of its data."""
    given = options.skip_rows or 0
    sample = Sample(rows[given:], separator, options.skip_comments is not False)
    top, count = sample.find_header(search=options.skip_rows is None)
    if options.header_rows is not None:
        if options.header_rows and not count and sample.used and options.skip_rows is None:
            top = max(top, sample.used[0])
        count = options.header_rows
    header, data = [list(row) for row in sample.written[top : top + count]], sample.rows[top + count :]
    if not any(map(any, data)):
        raise InputError("reading.no_rows")

    if above := [row for row in rows[: given + top] if any(row)]:
        notes.append(Message("reading.skipped_top", count=given + top, text=" ".join(above[0]).strip()))
    if header and header[0] and re.match(r"#+\s*[^#\s]", header[0][0]) and options.skip_comments is not False:
        header[0][0] = header[0][0].lstrip("# ")
        notes.append(Message("reading.names_in_comment"))
    elif options.header_rows is None:
        notes.append(
            Message("reading.header" if count else "reading.no_header", count=count, row=given + top + 1)
        )
    return given + top, header, data


def _names(
    header: list[Row], data: list[Row], width: int, room: int, starts: list[int], notes: list[Message]
) -> list[str]:
    """A value beyond both the header and the other rows has no column: its row is broken."""
    named = max(map(len, header), default=0)
    if named == width - 1 > 0 and all(row[-1] for row in data if len(row) == width):
        firsts = [row[0] for row in data if any(row)]
        if len(set(firsts)) == len(firsts) > 1 and all(len(row) == width for row in data if any(row)):
            header, named = [["", *row] for row in header], width  # R leaves the row names without a name.
            notes.append(Message("reading.names_shifted"))
    for row, start in zip(data, starts, strict=False):
        if any(row[named or width :]):
            raise InputError("reading.long_row", line=start + 1, count=len(row), width=named or width)
    return join_header(header, room)


def _plain_columns(data: list[Row], room: int, mark: DecimalMark) -> set[int]:
    """Columns that pandas can turn into numbers itself, which is several times faster."""
    plain = re.compile(rf"[-+]?(0|[1-9]\d{{0,15}})?([{mark}]\d*)?([eE][-+]?\d+)?").fullmatch
    odd = {at for row in data for at, cell in enumerate(row) if not plain(cell) and cell not in NUMBER_GAPS}
    return {at for row in data for at, cell in enumerate(row) if cell not in NUMBER_GAPS} - odd


def _finish(frame: pd.DataFrame, names: list[str], options: ReadOptions, notes: list[Message]) -> Table:
    footer = options.footer_rows
    if footer is None:
        footer = tidying.count_footer_rows(frame) if len(frame) else 0
    if len(frame) <= footer:
        raise InputError("reading.no_rows")
    if footer:
        remark = " ".join(map(str, frame.iloc[-footer].dropna()))
        notes.append(Message("reading.skipped_bottom", count=footer, text=remark))
        frame = frame.iloc[:-footer]

    kept = [at for at, name in enumerate(names) if name or frame[at].count()]
    if len(kept) < len(names):
        notes.append(Message("reading.empty_columns", count=len(names) - len(kept)))
    unnamed = len(kept) > 1 and any(names) and names[kept[0]] in ("", "Unnamed: 0")
    drop_index = unnamed and (
        tidying.counts_rows(frame[kept[0]]) if options.drop_index is None else options.drop_index
    )
    if drop_index:
        notes.append(Message("reading.index"))
        del kept[0]
    names = unique_names([names[at] for at in kept], notes)
    tidying.require_columns(names, options)

    written = frame[kept].set_axis(names, axis=1)
    columns = {name: tidying.typed(written[name], options, options.decimal_mark, notes) for name in names}
    frame = pd.DataFrame(columns, copy=False)
    notes += tidying.note_totals(written, frame)
    return Table(frame, notes, replace(options, footer_rows=footer, drop_index=drop_index))
