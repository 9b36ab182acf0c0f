"""Test rows and rows to predict are too few to guess from: alone, 01 is a number and 1.250 a fraction.

So the table that they go with decides. Only what the second file proves about itself counts for more.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from ...messages import InputError, Message
from ..spelling import folded
from .layout import Row, Sample, usual_width
from .names import join_header
from .numerals import NUMBER_GAPS, kind_of_cell, read_numbers
from .options import NUMBERS, OTHER_MARK, TEXT, DecimalMark, other_mark

if TYPE_CHECKING:
    from .table import Table

_ROWS_SEARCHED = 30
_MOST_LEVELS = 3
_ROWS_COMPARED = 10_000


@dataclass(frozen=True, eq=False)
class Precedent:
    table: Table
    target: tuple[str, ...]
    left_out: tuple[str, ...]

    @cached_property
    def types(self) -> dict[str, str]:
        """A table that came from no file has only its frame to go by."""
        dtypes = self.table.frame.dtypes.items()
        return self.table.types or {str(name): NUMBERS if d.kind in "iuf" else TEXT for name, d in dtypes}

    @property
    def decimal_mark(self) -> DecimalMark:
        return self.table.options.decimal_mark or "."

    @property
    def separator(self) -> str:
        return self.table.options.separator or (";" if self.decimal_mark == "," else ",")

    def spelled_alike(self, names: list[str]) -> list[str]:
        """A name that was typed again as "Sale Price" is still the first table's sale_price."""
        lacking = {_bare(name): name for name in self.types.keys() - set(names)}
        if len(lacking) < len(self.types.keys() - set(names)):
            return names
        return [name if name in self.types else lacking.pop(_bare(name), name) for name in names]

    def count_known(self, names: list[str]) -> int:
        return len(self._bare_names.intersection(_bare(name.lstrip("# ")) for name in names))

    def find_header(self, sample: Sample, guess: tuple[int, int], search: bool) -> tuple[int, int]:
        """The rows that hold the first table's names, or none if the guessed ones hold its values."""

        def known(place: tuple[int, int]) -> int:
            header = sample.written[place[0] : sum(place)]
            names = [name for name in join_header(header, max(map(len, header), default=0)) if name]
            count = self.count_known(names)
            return count if 2 * count >= min(len(names), len(self.types)) else 0

        tops = sample.used[:_ROWS_SEARCHED] if search else [0]
        levels = range(1, min(self.table.options.header_rows or 1, _MOST_LEVELS) + 1)
        best = max([guess, *((top, count) for top in tops for count in levels)], key=known)
        if known(best) or not guess[1] or not self._is_data(sample.written[guess[0]]):
            return best
        return sample.start_of_data() if search else 0, 0

    def match_by_place(self, names: list[str], data: list[Row]) -> tuple[str, ...]:
        """Names for a file that has none of its own, if just one choice of columns fits its values."""
        if any(names) and (self.table.options.header_rows != 0 or self.count_known(names)):
            return ()
        rows, width = [row for row in data if any(row)], usual_width(data)
        filled = max(at for row in rows for at, cell in enumerate(row, 1) if cell)
        lacking = ((), self.target, self.target + self.left_out, self.left_out)
        orders = dict.fromkeys(tuple(name for name in self.types if name not in gone) for gone in lacking)
        # Empty cells at the end of every row may be spare separators, or a target that is still to be filled.
        choices = [order for order in orders if filled <= len(order) <= max(width, filled)]
        fitting = [
            order
            for order in choices
            if all(self._fits(name, [row[at] for row in rows if row[at:]]) for at, name in enumerate(order))
        ]
        if len({order[:filled] for order in fitting}) != 1:
            raise InputError("reading.which_columns", width=filled, choices=choices, columns=list(self.types))
        return fitting[0]

    def without_settled_doubts(self, notes: list[Message]) -> list[Message]:
        """1.250 is not ambiguous once the first table has shown its mark."""
        if self.decimal_mark == "." and all(n.code != "reading.decimal_point" for n in self.table.notes):
            return notes
        return [
            Message("reading.retyped", **note.values) if note.code == "reading.ambiguous_number" else note
            for note in notes
            if note.code != "reading.ambiguous_point"
        ]

    @cached_property
    def _bare_names(self) -> set[str]:
        return set(map(_bare, self.types))

    def _labels(self, name: str) -> set[str]:
        return {folded(str(label)) for label in self.table.frame[name].head(_ROWS_COMPARED).dropna().unique()}

    def _is_data(self, row: Row) -> bool:
        words = {folded(cell) for cell in row if kind_of_cell(cell) == "word"}
        texts = (name for name, letter in self.types.items() if letter not in (NUMBERS, OTHER_MARK))
        return not words or any(words & self._labels(name) for name in texts)

    def _fits(self, name: str, cells: list[str]) -> bool:
        """Whether these could be more values of that column."""
        column, cells = self.table.frame[name], [cell for cell in cells if cell not in NUMBER_GAPS]
        if not cells or not column.count():
            return True
        if self.types[name] not in (NUMBERS, OTHER_MARK):
            labels = self._labels(name)
            repeats = len(labels) <= min(len(column), _ROWS_COMPARED) / 2
            return not repeats or bool(labels.intersection(map(folded, cells)))
        mark = self.decimal_mark if self.types[name] == NUMBERS else other_mark(self.decimal_mark)
        numbers = read_numbers(pd.Series(cells, dtype="str"), mark)[0]
        low, high = float(column.min()), float(column.max())
        return numbers is not None and bool(2 * low - high <= numbers.median() <= 2 * high - low)


def _bare(name: str) -> str:
    return folded(name).replace("_", "").casefold()
