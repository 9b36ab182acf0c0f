"""The first rows settle a file's form, so a table that is too large is refused before the rest is parsed."""

import re
from dataclasses import dataclass, replace
from typing import BinaryIO

from ...messages import InputError, Message
from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS
from . import text
from .body import Body
from .encodings import guess_encoding, likely_encodings
from .layout import Row, Sample, usual_width
from .names import join_header, unique_names
from .numerals import NUMBER_GAPS, decimal_mark_shown, kind_of_cell
from .options import NUMBERS, OTHER_MARK, SPACES, WIDE_SPACES, DecimalMark, ReadOptions
from .precedent import Precedent

SEPARATOR_NAMES = {
    ",": "comma",
    ";": "semicolon",
    "\t": "tab",
    "|": "pipe",
    SPACES: "spaces",
    WIDE_SPACES: "wide",
}


@dataclass(frozen=True)
class Form:
    body: Body  # The rows still to be read.
    names: list[str]  # For each of their columns, or "".
    types: list[str]  # Likewise, where the type is settled already.
    options: ReadOptions  # With the guesses so far.
    encodings: dict[str, tuple[str, ...]]


def find_form(
    file: BinaryIO, options: ReadOptions, like: Precedent | None, every_row: bool, notes: list[Message]
) -> Form:
    text.refuse_other_formats(file)
    line_count, telling_bytes = text.survey(file)
    encoding = options.encoding or guess_encoding(
        telling_bytes, like.table.options.encoding if like else None
    )
    notes.append(Message("reading.encoding", encoding=encoding.upper()))
    with text.decoded(file, encoding) as opened:
        lines = text.first_lines(opened, options.skip_rows or 0)
    separator = (
        options.separator
        or text.declared_separator(lines)
        or _guess_separator(lines[options.skip_rows :], like)
    )
    notes.append(Message(f"reading.separator.{SEPARATOR_NAMES.get(separator, 'other')}", sign=separator))
    # A spreadsheet that expects commas pads the lines of a file with semicolons when it saves it again.
    padded = separator == ";" and lines[0].endswith(",\n") if lines else False
    rows, starts = _rows(list(map(text.unpadded, lines)) if padded else lines, separator)
    skip, header, data = _divide(rows, separator, options, like, every_row, notes)

    starts = starts[skip + len(header) :]
    room = max(map(len, header + data))
    if line_count - starts[0] > MAX_ROWS or (line_count - starts[0]) * room > MAX_CELLS:
        raise InputError("reading.too_many_rows", rows=MAX_ROWS, cells=MAX_CELLS)
    # Files that were joined end to end repeat their header.
    repeat = lines[starts[0] - 1] if len(header) == 1 and room > 1 and rows[skip] == header[0] else ""
    data = [[] if repeat and row == header[0] else row for row in data]
    names = _names(header, data, room, starts, notes)
    given = options.names or (like.match_by_place(names, data) if like else ())
    if given:
        names = _renamed(data, room, given, notes)
    elif like and (respelled := like.spelled_alike(names)) != names:
        names, given = respelled, tuple(respelled)
    types = _settled_types(names, options, like)
    mark = _decimal_mark(data, types, options, like)
    notes += _note_decimal_mark(data, names, separator, mark)
    if like and not options.column_types and (options.decimal_mark or mark != like.decimal_mark):
        types = [NUMBERS if letter == OTHER_MARK else letter for letter in types]
    plain = set() if every_row or mark == separator else _plain_columns(data, mark)
    body = Body(
        file,
        encoding,
        above=lines[: starts[0]],
        line_count=line_count - starts[0],
        separator=separator,
        width=max([usual_width(data)] + [place for place, name in enumerate(names, 1) if name]),
        room=room,
        plain={at for at in plain - _kept_as_text(names, options) if types[at] in ("", NUMBERS)},
        header_line=repeat,
        skip_comments=options.skip_comments is not False,
        decimal_mark=mark,
        every_row=every_row,
        padded=padded,
    )
    used = replace(options, encoding=encoding, separator=separator, skip_rows=skip, header_rows=len(header))
    used = replace(used, skip_comments=body.skip_comments, decimal_mark=mark, names=given)
    return Form(body, names, types, used, likely_encodings(telling_bytes, encoding, separator))


def _guess_separator(lines: list[str], like: Precedent | None) -> str:
    guess = text.guess_separator(lines)
    if like is None or guess == like.separator:
        return guess
    if guess == like.decimal_mark and all(kind_of_cell(line.strip()) != "word" for line in lines):
        return like.separator  # One column of numbers such as 12,5.

    def known_names(separator: str) -> int:
        return max((like.count_known(row) for row, _ in text.records(lines[:30], separator)), default=0)

    return max(guess, like.separator, key=known_names)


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
    rows: list[Row],
    separator: str,
    options: ReadOptions,
    like: Precedent | None,
    every_row: bool,
    notes: list[Message],
) -> tuple[int, list[Row], list[Row]]:
    """The number of rows above the table, its header, and the first of its data."""
    given = options.skip_rows or 0
    sample = Sample(rows[given:], separator, options.skip_comments is not False)
    top, count = sample.find_header(search=options.skip_rows is None)
    if like and sample.used and options.header_rows is None:
        top, count = like.find_header(sample, (top, count), search=options.skip_rows is None)
    if options.header_rows is not None:
        if options.header_rows and not count and sample.used and options.skip_rows is None:
            top = max(top, sample.used[0])
        count = options.header_rows
    if (
        every_row
        and not count
        and all(len(row) == sample.width and " " not in row[0] for row in sample.rows[:top])
    ):
        top = 0  # These are rows with gaps, and no titles.
    header, data = [list(row) for row in sample.written[top : top + count]], sample.rows[top + count :]
    if not any(map(any, data)):
        raise InputError("reading.no_rows")

    if above := [row for row in rows[: given + top] if any(row)]:
        notes.append(Message("reading.skipped_top", count=given + top, text=" ".join(above[0]).strip()))
    if header and header[0] and re.match(r"#+\s*[^#\s]", header[0][0]) and options.skip_comments is not False:
        header[0][0] = header[0][0].lstrip("# ")
        notes.append(Message("reading.names_in_comment"))
    else:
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


def _renamed(data: list[Row], room: int, names: tuple[str, ...], notes: list[Message]) -> list[str]:
    if len(names) > room or any(any(row[len(names) :]) for row in data):
        raise InputError("reading.names_do_not_fit", count=len(names), width=usual_width(data))
    notes.append(Message("reading.matched_by_place", columns=names))
    return [*names, *[""] * (room - len(names))]


def _settled_types(names: list[str], options: ReadOptions, like: Precedent | None) -> list[str]:
    if len(options.column_types) == len(names):
        return list(options.column_types)
    return [like.types.get(name, "") if like else "" for name in unique_names(names, [])]


def _decimal_mark(
    data: list[Row], types: list[str], options: ReadOptions, like: Precedent | None
) -> DecimalMark:
    """A second file has the first one's mark, unless the very columns that had it now prove the other."""
    cells = (
        cell
        for row in data
        for cell, letter in zip(row[:100], types, strict=False)
        if not like or letter == NUMBERS
    )
    return options.decimal_mark or decimal_mark_shown(cells) or (like.decimal_mark if like else ".")


def _note_decimal_mark(data: list[Row], names: list[str], separator: str, mark: DecimalMark) -> list[Message]:
    if mark == ",":
        return [Message("reading.decimal_comma")]
    if decimal_mark_shown(cell for row in data for cell in row[:100]):
        return [Message("reading.decimal_point")]
    if separator != ";":  # Semicolons are usual where 1.234 is a thousand and more.
        return []
    grouped = re.compile(r"-?[1-9]\d{0,2}\.\d{3}").fullmatch
    doubts = {at: cell for row in data for at, cell in enumerate(row[:100]) if grouped(cell)}
    return [
        Message("reading.ambiguous_point", column=names[at] or at + 1, value=cell)
        for at, cell in doubts.items()
    ]


def _plain_columns(data: list[Row], mark: DecimalMark) -> set[int]:
    """Columns that pandas can turn into numbers itself, which is several times faster."""
    plain = re.compile(rf"[-+]?(0|[1-9]\d{{0,15}})?([{mark}]\d*)?([eE][-+]?\d+)?").fullmatch
    odd = {at for row in data for at, cell in enumerate(row) if not plain(cell) and cell not in NUMBER_GAPS}
    return {at for row in data for at, cell in enumerate(row) if cell not in NUMBER_GAPS} - odd


def _kept_as_text(names: list[str], options: ReadOptions) -> set[int]:
    """A name that is made up later, such as "column 3", could turn out to be any column's."""
    sure = set(options.text_columns) <= set(names)
    return {at for at, name in enumerate(names) if name in options.text_columns or not sure}
