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
    width: int
    skip_comments: bool
    decimal_mark: DecimalMark

    def read(self, plain: set[int], room: int, notes: list[Message]) -> pd.DataFrame:
        """`room` columns, by position. The `plain` ones come as numbers if they are that throughout."""
        try:
            columns, stream = self._parse(plain, room)
            if mixed := {at for at, column in columns.items() if column is None}:
                columns |= self._parse(plain - mixed, room)[0]
        except pd.errors.ParserError as error:
            if place := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                raise InputError("reading.open_quote", line=self.start + int(place[1]) + 1) from None
            raise self._long_row(room) from None
        frame = pd.DataFrame(columns, copy=False)

        empty = np.ones(len(frame), bool)
        for at in sorted(frame.columns, key=lambda at: at not in plain):
            if empty.any():
                empty &= frame[at].isna().to_numpy()
        if stream.comments:
            notes.append(Message("reading.comments", count=stream.comments, text=stream.first_comment))
        if count := int(empty.sum()) - stream.comments:
            notes.append(Message("reading.empty_rows", count=count))
        if stream.lines > len(frame):
            notes.append(Message("reading.line_breaks"))
        # Counting each row's cells is slow, so it is done only if some seem to be lacking.
        lacking = stream.separators != (len(frame) - empty.sum()) * (self.width - 1)
        if lacking and (frame[self.width - 1].isna() & ~empty).any():
            short = np.flatnonzero((self._widths()[: len(frame)] < self.width)[~empty]) + 1
            if len(short):
                rows = short[:9].tolist()
                notes.append(Message("reading.short_rows", count=len(short), rows=rows, width=self.width))
        return frame[~empty].reset_index(drop=True) if empty.any() else frame

    def _parse(self, plain: set[int], room: int) -> tuple[dict[int, pd.Series | None], "_Stream"]:
        """None stands for a column that was not plain after all."""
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

    def _long_row(self, room: int) -> InputError:
        widths = self._widths()
        row = int((widths > room).argmax())
        return InputError("reading.long_row", line=self.start + row + 1, count=widths[row], width=self.width)


class _Stream(io.TextIOBase):
    """Hands pandas the text in blocks of whole lines, with comments emptied, and counts what goes by."""

    def __init__(self, text: TextIO, body: Body) -> None:
        self.text, self.body = text, body
        self.lines = self.separators = self.comments = 0
        self.first_comment = ""
        self.quoted = False

    def read(self, size: int | None = -1) -> str:
        block = (self.text.read(BLOCK) + self.text.readline()).replace("\0", "").removesuffix("\x1a")
        if block and not block.endswith("\n"):
            block += "\n"
        if self.body.skip_comments and ("#" in block or "`" in block):
            block = self._without_comments(block)
        outside = block
        if self.quoted or '"' in block:
            parts = block.split('"')
            outside = "".join(parts[self.quoted :: 2])
            self.quoted ^= len(parts) % 2 == 0
        self.lines += block.count("\n")
        self.separators += outside.count(self.body.separator)
        return block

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
