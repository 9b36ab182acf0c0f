"""The rows can be millions, so pandas parses them. It pads short rows in silence, so we check."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from ...messages import InputError, Message
from .buffers import NumberBuffer, TextBuffer
from .numerals import NUMBER_GAPS
from .options import SPACES, WIDE_SPACES, DecimalMark
from .stream import Stream
from .text import count_separators, decoded, split

CHUNK_CELLS = 2**19
MANY_ROWS = 10_000
_TEXT = "large_string[pyarrow]"  # Parsed without a Python object for each cell.


@dataclass(frozen=True)
class Body:
    """Where the rows are, and how they are written."""

    file: BinaryIO
    encoding: str
    above: list[str]  # The lines before the first row.
    line_count: int  # The lines from there on.
    separator: str
    width: int  # Cells in a complete row.
    room: int  # Cells in the longest of the first rows, which may end in spare separators.
    plain: set[int]  # Columns that start with plain numbers.
    header_line: str
    skip_comments: bool
    decimal_mark: DecimalMark
    every_row: bool  # Whether a row of nothing but gaps is a row.
    padded: bool  # Whether lines end in commas that mean nothing.

    def read(self, notes: list[Message]) -> tuple[pd.DataFrame, np.ndarray]:
        """Columns by position, as numbers if plain throughout and else as text; and the short rows."""
        frame, stream = self._parse()
        emptied = stream.emptied.total()
        notes += [
            Message(code, count=n, text=stream.first_comment) for code, n in stream.emptied.items() if n
        ]
        frame = frame.astype({at: "str" for at in range(self.room) if frame[at].dtype.kind not in "if"})

        empty = np.ones(len(frame), bool)
        for at in sorted(range(self.room), key=lambda at: at not in self.plain):
            if empty.any():
                empty &= frame[at].isna().to_numpy()
        if self.every_row and empty.any():
            empty &= self._no_rows(len(frame), emptied)
        if (count := int(empty.sum()) - emptied) > 0:
            notes.append(Message("reading.empty_rows", count=count))
        if self.line_count > len(frame) + 1 or (self.line_count > len(frame) and not emptied):
            notes.append(Message("reading.line_breaks"))
        short = np.zeros(0, int)
        if (frame[self.width - 1].isna() & ~empty).any() and (
            emptied or self._may_lack_cells(int((~empty).sum()))
        ):
            short = np.flatnonzero((np.resize(self._widths(), len(frame)) < self.width)[~empty])
        return frame[~empty].reset_index(drop=True) if empty.any() else frame, short

    def _no_rows(self, count: int, emptied: int) -> np.ndarray:
        """An empty line is no row, except between the values of a single column, where it is a gap."""
        blank = np.resize(self._widths(), count) < min(self.width, 2)
        if self.width > 1 or emptied or blank[::2].all():  # The last is a file with doubled line ends.
            return blank
        return np.logical_and.accumulate(blank[::-1])[::-1]

    def _parse(self) -> tuple[pd.DataFrame, Stream]:
        try:
            columns, stream = self._parse_in_chunks(self.plain)
            if len(columns) < self.room:
                still_plain = self.plain & set(columns)
                columns.clear()
                columns = self._parse_in_chunks(still_plain)[0]
        except pd.errors.ParserError as error:
            first_line = len(self.above) + 1
            if place := re.search(r"EOF inside string starting at row (\d+)", str(error)):
                raise InputError("reading.open_quote", line=first_line + int(place[1])) from None
            widths = self._widths()
            row = int((widths > self.room).argmax())
            raise InputError(
                "reading.long_row", line=first_line + row, count=widths[row], width=self.width
            ) from None
        return pd.DataFrame(columns, copy=False), stream

    def _parse_in_chunks(self, plain: set[int]) -> tuple[dict[int, pd.Series], Stream]:
        """Leaves out any column that was not plain after all."""
        buffers = [NumberBuffer(self.line_count) if at in plain else TextBuffer() for at in range(self.room)]
        rows, chunk = max(CHUNK_CELLS // self.room, 2_000), None
        with self._stream() as stream:
            for chunk in pd.read_csv(stream, chunksize=rows, low_memory=False, **self._settings(plain)):
                if self._overflows(chunk):
                    raise pd.errors.ParserError
                for at, buffer in enumerate(buffers):
                    buffer.add(chunk[at])
        if chunk is None:
            raise InputError("reading.no_rows")
        columns = (buffer.whole() for buffer in buffers)
        return {at: column for at, column in enumerate(columns) if column is not None}, stream

    def _settings(self, plain: set[int]) -> dict[str, Any]:
        return {
            "header": None,
            # One column to spare, since pandas cuts the first row of a chunk to fit.
            "names": list(range(self.room + 1)),
            "sep": {SPACES: r"\s+", WIDE_SPACES: "\t"}.get(self.separator, self.separator),
            "decimal": self.decimal_mark if plain else ".",
            "dtype": {at: _TEXT for at in range(self.room) if at not in plain},
            "na_values": {at: NUMBER_GAPS if at in plain else [""] for at in range(self.room + 1)},
            "keep_default_na": False,
            "skip_blank_lines": False,
            "skipinitialspace": True,
        }

    def _overflows(self, frame: pd.DataFrame) -> bool:
        return frame[self.room].count() > 0 or not isinstance(frame.index, pd.RangeIndex)

    def _may_lack_cells(self, rows: int) -> bool:
        """Counting each row's cells is slow. Counting all separators is quick, and mostly shows no need."""
        if rows < MANY_ROWS or self.separator in (SPACES, WIDE_SPACES):
            return True
        above = count_separators(io.BytesIO("".join(self.above).encode()), self.separator)
        return count_separators(self.file, self.separator) - above != rows * (self.width - 1)

    def _widths(self) -> np.ndarray:
        with self._stream() as stream:
            lines = (line for block in iter(stream.read, "") for line in io.StringIO(block))
            return np.fromiter(map(len, split(lines, self.separator)), np.int32)

    @contextmanager
    def _stream(self) -> Iterator[Stream]:
        with decoded(self.file, self.encoding) as text:
            for _ in self.above:
                text.readline()
            yield Stream(text, self)
