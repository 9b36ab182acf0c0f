"""The rows under the header can be millions, so pandas parses them. It pads short rows in silence: we check."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, TextIO

import numpy as np
import pandas as pd

from ...messages import InputError, Message
from .layout import is_comment
from .numerals import NUMBER_GAPS
from .options import SPACES, DecimalMark
from .text import BLOCK, records, split

CHUNK_CELLS = 2**19


@dataclass(frozen=True)
class Body:
    """Where the rows are, and how they are written."""

    open_text: Callable[[], AbstractContextManager[TextIO]]
    start: int
    separator: str
    width: int  # Cells in a complete row.
    room: int  # Cells in the longest of the first rows, which may end in spare separators.
    plain: set[int]  # Columns that start with plain numbers.
    header_line: str
    skip_comments: bool
    decimal_mark: DecimalMark

    def read(self, notes: list[Message]) -> tuple[pd.DataFrame, np.ndarray]:
        """Columns by position, as numbers if they are plain throughout and else as text; and the short rows."""
        try:
            columns, stream = self._parse(self.plain)
            if mixed := {at for at, column in columns.items() if column is None}:
                columns.clear()
                columns = self._parse(self.plain - mixed)[0]
        except pd.errors.ParserError as error:
            if place := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                raise InputError("reading.open_quote", line=self.start + int(place[1]) + 1) from None
            raise self._long_row() from None
        frame = pd.DataFrame(columns, copy=False)

        empty = np.ones(len(frame), bool)
        for at in sorted(range(self.room), key=lambda at: at not in self.plain):
            if empty.any():
                empty &= frame[at].isna().to_numpy()
        notes += stream.notes(len(frame), int(empty.sum()))
        # Counting each row's cells is slow, so it is done only if some seem to be lacking.
        lacking = self.separator == SPACES or stream.separators != (~empty).sum() * (self.width - 1)
        short = np.zeros(0, int)
        if lacking and (frame[self.width - 1].isna() & ~empty).any():
            short = np.flatnonzero((np.resize(self._widths(), len(frame)) < self.width)[~empty])
        return frame[~empty].reset_index(drop=True) if empty.any() else frame, short

    def _parse(self, plain: set[int]) -> tuple[dict[int, pd.Series | None], "_Stream"]:
        """None stands for a column that was not plain after all."""
        room = self.room
        pieces: dict[int, list[pd.Series]] = {at: [] for at in range(room)}
        # One column to spare, since pandas cuts the first row of a chunk to fit.
        layout: dict[str, Any] = {
            "names": range(room + 1),
            "sep": r"\s+" if self.separator == SPACES else self.separator,
            "dtype": {at: "str" for at in range(room) if at not in plain},
            "na_values": {at: NUMBER_GAPS if at in plain else [""] for at in range(room + 1)},
            "decimal": "." if self.decimal_mark == self.separator else self.decimal_mark,
            "chunksize": max(CHUNK_CELLS // room, 2_000),
        }
        exactly = {"keep_default_na": False, "skip_blank_lines": False, "low_memory": False}
        with self._stream() as stream:
            for chunk in pd.read_csv(stream, header=None, skipinitialspace=True, **layout, **exactly):
                if chunk[room].notna().any() or not isinstance(chunk.index, pd.RangeIndex):
                    raise pd.errors.ParserError
                for at in range(room):
                    pieces[at].append(chunk[at])
        columns: dict[int, pd.Series | None] = {}
        for at in range(room):
            parts = pieces.pop(at)
            if not parts:
                raise InputError("reading.no_rows")
            failed = at in plain and any(part.dtype.kind not in "if" for part in parts)
            columns[at] = None if failed else pd.concat(parts, ignore_index=True)
        return columns, stream

    @contextmanager
    def _stream(self) -> Iterator["_Stream"]:
        with self.open_text() as text:
            for _ in range(self.start):
                text.readline()
            yield _Stream(text, self)

    def _widths(self) -> np.ndarray:
        with self._stream() as stream:
            lines = (line for block in iter(stream.read, "") for line in io.StringIO(block))
            return np.fromiter(map(len, split(lines, self.separator)), np.int32)

    def _long_row(self) -> InputError:
        widths = self._widths()
        row = int((widths > self.room).argmax())
        return InputError("reading.long_row", line=self.start + row + 1, count=widths[row], width=self.width)


class _Stream(io.TextIOBase):
    """Hands pandas the text in blocks of whole lines, with comments emptied, and counts what goes by."""

    def __init__(self, text: TextIO, body: Body) -> None:
        self.text, self.body = text, body
        self.lines = self.separators = self.comments = self.headers = 0
        self.first_comment = ""
        self.quoted = False

    def read(self, size: int | None = -1) -> str:
        block = (self.text.read(BLOCK) + self.text.readline()).replace("\0", "").removesuffix("\x1a")
        if block and not block.endswith("\n"):
            block += "\n"
        if self.body.skip_comments and ("#" in block or "`" in block):
            block = self._without_comments(block)
        if (header := self.body.header_line) and header in block:
            block, count = re.subn(f"(?m)^\ufeff?{re.escape(header)}", "\n", block)
            self.headers += count
        outside = block
        if self.quoted or '"' in block:
            parts = block.split('"')
            outside = "".join(parts[self.quoted :: 2])
            self.quoted ^= len(parts) % 2 == 0
        self.lines += block.count("\n")
        self.separators += outside.count(self.body.separator)
        return block

    def notes(self, rows: int, empty_rows: int) -> list[Message]:
        counts = {
            "reading.comments": self.comments,
            "reading.repeated_header": self.headers,
            "reading.empty_rows": empty_rows - self.comments - self.headers,
            "reading.line_breaks": self.lines - rows,
        }
        return [
            Message(code, count=count, text=self.first_comment) for code, count in counts.items() if count > 0
        ]

    def _without_comments(self, block: str) -> str:
        quoted, checked = self.quoted, 0

        def replace(line: re.Match[str]) -> str:
            nonlocal quoted, checked
            quoted ^= block.count('"', checked, line.start()) % 2 == 1
            checked = line.start()
            if quoted or not is_comment(next(records([line[0]], self.body.separator))[0], self.body.width):
                return line[0]
            checked = line.end()
            self.comments += 1
            self.first_comment = self.first_comment or line[0]
            return ""

        return re.sub(r"(?m)^ *(?:#|```).*", replace, block)
