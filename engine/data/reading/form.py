"""The first rows settle a file's form, so a table that is too large is refused before the rest is parsed."""

import re
from dataclasses import replace
from typing import BinaryIO

from ...messages import InputError, Message
from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from . import text
from .body import Body
from .layout import Row, Sample, usual_width
from .names import join_header
from .numerals import NUMBER_GAPS, decimal_mark_shown
from .options import SPACES, WIDE_SPACES, DecimalMark, ReadOptions

SEPARATOR_NAMES = {
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    "|": "pipe",
    SPACES: "spaces",
    WIDE_SPACES: "wide",
}


def find_form(
    file: BinaryIO, options: ReadOptions, notes: list[Message]
) -> tuple[Body, list[str], ReadOptions]:
    """The rows still to be read, a name (or "") for each of their columns, and the options that were used."""
    line_count, telling_bytes = text.survey(file)
    encoding = options.encoding or text.guess_encoding(telling_bytes)
    if not options.encoding:
        notes.append(Message("reading.encoding", encoding=encoding.upper()))
    with text.decoded(file, encoding) as opened:
        lines = text.first_lines(opened, options.skip_rows or 0)
    separator = _choose_separator(lines, options, notes)
    rows, starts = _rows(lines, separator)
    skip, header, data = _divide(rows, separator, options, notes)

    starts = starts[skip + len(header) :]
    room = max(map(len, header + data))
    if line_count - starts[0] > MAX_ROWS or (line_count - starts[0]) * room > MAX_CELLS:
        raise InputError("reading.too_many_rows", rows=MAX_ROWS, cells=MAX_CELLS)
    # Files that were joined end to end repeat their header.
    repeat = lines[starts[0] - 1] if len(header) == 1 and room > 1 and rows[skip] == header[0] else ""
    data = [[] if repeat and row == header[0] else row for row in data]
    names = _names(header, data, room, starts, notes)
    mark = options.decimal_mark or _guess_decimal_mark(data, names, separator, notes)
    body = Body(
        file,
        encoding,
        above=lines[: starts[0]],
        line_count=line_count - starts[0],
        separator=separator,
        width=max([usual_width(data)] + [place for place, name in enumerate(names, 1) if name]),
        room=room,
        plain=_plain_columns(data, mark) - _kept_as_text(names, options),
        header_line=repeat,
        skip_comments=options.skip_comments is not False,
        decimal_mark=mark,
    )
    used = replace(options, encoding=encoding, separator=separator, skip_rows=skip, header_rows=len(header))
    return body, names, replace(used, skip_comments=body.skip_comments, decimal_mark=mark)


def _choose_separator(lines: list[str], options: ReadOptions, notes: list[Message]) -> str:
    if options.separator:
        return options.separator
    separator = text.declared_separator(lines) or text.guess_separator(lines[options.skip_rows :])
    notes.append(Message(f"reading.separator.{SEPARATOR_NAMES.get(separator, 'other')}", sign=separator))
    return separator


def _rows(lines: list[str], separator: str) -> tuple[list[Row], list[int]]:
    """The rows, and the line on which each starts."""
    rows, starts = [], [0]
    for row, end in text.records(["\n", *lines[1:]] if text.declared_separator(lines) else lines, separator):
        if len(row) > MAX_COLUMNS:
            raise InputError("reading.too_many_columns", limit=MAX_COLUMNS)
        rows.append(row)
        starts.append(end)
    if not any(map(any, rows)):
        raise InputError("reading.empty")
    return rows, starts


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
    header: list[Row], data: list[Row], room: int, starts: list[int], notes: list[Message]
) -> list[str]:
    """A value beyond the header, or without one beyond the other rows, has no column: its row is broken."""
    width, named = usual_width(data), max(map(len, header), default=0)
    filled = [row for row in data if any(row)]
    one_more = (
        named == width - 1 > 0 and all(len(row) == width for row in filled) and any(row[-1] for row in filled)
    )
    if one_more and len({row[0] for row in filled}) == len(filled) > 1:
        header, named = [["", *row] for row in header], width  # R leaves its row names without a name.
        notes.append(Message("reading.names_shifted"))
    for row, start in zip(data, starts, strict=False):
        if any(row[named or width :]):
            raise InputError("reading.long_row", line=start + 1, count=len(row), width=named or width)
    return join_header(header, room)


def _guess_decimal_mark(
    data: list[Row], names: list[str], separator: str, notes: list[Message]
) -> DecimalMark:
    if shown := decimal_mark_shown(cell for row in data for cell in row[:100]):
        notes.append(Message("reading.decimal_comma" if shown == "," else "reading.decimal_point"))
    elif separator == ";":  # Usual where 1.234 is a thousand and more.
        grouped = re.compile(r"-?[1-9]\d{0,2}\.\d{3}").fullmatch
        doubts = {at: cell for row in data for at, cell in enumerate(row[:100]) if grouped(cell)}
        for at, cell in doubts.items():
            notes.append(Message("reading.ambiguous_point", column=names[at] or at + 1, value=cell))
    return shown or "."


def _plain_columns(data: list[Row], mark: DecimalMark) -> set[int]:
    """Columns that pandas can turn into numbers itself, which is several times faster."""
    plain = re.compile(rf"[-+]?(0|[1-9]\d{{0,15}})?([{mark}]\d*)?([eE][-+]?\d+)?").fullmatch
    odd = {at for row in data for at, cell in enumerate(row) if not plain(cell) and cell not in NUMBER_GAPS}
    return {at for row in data for at, cell in enumerate(row) if cell not in NUMBER_GAPS} - odd


def _kept_as_text(names: list[str], options: ReadOptions) -> set[int]:
    """A name that is made up later, such as "column 3", could turn out to be any column's."""
    sure = set(options.text_columns) <= set(names)
    return {at for at, name in enumerate(names) if name in options.text_columns or not sure}
