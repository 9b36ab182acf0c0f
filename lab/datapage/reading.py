"""How one file was read, and the ways to correct that: the likely ones by a click, and all of them in a form."""

from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from engine import Message, ReadOptions, Table
from engine.data.reading.encodings import OFFERED
from engine.data.reading.form import SEPARATOR_NAMES
from engine.data.reading.options import MAX_HEADER_ROWS, MAX_SKIPPED_ROWS

from ..built_in_names import in_both
from ..files import UploadedFile

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60
RAW_LINES, RAW_WIDTH, RAW_BYTES = 12, 200, 2**14
_MENUS: dict[str, dict[Any, str]] = {
    "separator": SEPARATOR_NAMES,
    "encoding": dict.fromkeys(("utf-8", "utf-16", "utf-16-le", *OFFERED), ""),
    "decimal_mark": {".": "point", ",": "decimal_comma"},
    "skip_comments": {True: "yes", False: "no"},
    "drop_index": {True: "yes", False: "no"},
    "drop_first_row": {True: "yes", False: "no"},
}
_TEXT_ONLY = ("separator", "encoding")
_COUNTS = {"skip_rows": MAX_SKIPPED_ROWS, "header_rows": MAX_HEADER_ROWS, "footer_rows": MAX_SKIPPED_ROWS}


@dataclass(frozen=True)
class Grid:
    """A table to look at, with every cell as text."""

    header: list[str]
    rows: list[list[str]]
    caption: Message | None = None

    @classmethod
    def preview(cls, frame: pd.DataFrame, rows: int | None = None) -> Grid:
        """The start of a table. `rows` is its full length, where `frame` is only its start."""
        shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
        rows, columns = rows or len(frame), frame.shape[1]
        caption = Message(
            "datapage.preview.whole" if shown.shape == (rows, columns) else "datapage.preview.part",
            rows=rows,
            columns=columns,
            shown_rows=len(shown),
            shown_columns=shown.shape[1],
        )
        cells = shown.astype(object).where(shown.notna(), "").to_numpy().tolist()
        written = [
            [f"{cell:.12g}" if isinstance(cell, float) else str(cell) for cell in row] for row in cells
        ]
        return cls(list(map(str, shown.columns)), written, caption)

    def of_built_in(self, language: str) -> Grid:
        header, *rows = ([in_both(cell, language) for cell in row] for row in (self.header, *self.rows))
        return Grid(header, rows, self.caption)


@dataclass(frozen=True)
class Field:
    """One option of the form. An empty one is guessed."""

    option: str
    kind: Literal["menu", "count", "columns"]
    value: Any
    choices: tuple[Any, ...] = ()
    most: int = 0
    takes_typed: bool = False

    def named(self, value: Any, language: str) -> str:
        """A separator or encoding that no menu lists is shown as it is."""
        name = _MENUS.get(self.option, {}).get(value)
        return Message(f"datapage.choice.{name}").sentence(language) if name else str(value)


@dataclass(frozen=True, eq=False)
class Reading:
    file: UploadedFile
    asked: ReadOptions
    table: Table | None  # None if it could not be read
    problem: Message | None = None
    follows: bool = False  # whether it is a second file, whose columns' types are the training table's

    @property
    def options(self) -> ReadOptions:
        return self.table.options if self.table else self.asked

    def corrected(self, **changes: Any) -> ReadOptions:
        return self.options.corrected(**changes)

    @property
    def sheets(self) -> tuple[str, ...]:
        """Empty where there is nothing to choose."""
        sheets = self.table.sheets if self.table else self._offered("sheets")
        return sheets if len(sheets) > 1 else ()

    @property
    def spellings(self) -> dict[str, tuple[str, ...]]:
        """Where the encoding is in doubt: the words that differ, under each likely one.

        A second file that fits the training table has shown that its encoding is right.
        """
        is_settled = self.follows and not self.problem
        return self.table.encodings if self.table and not is_settled else {}

    @property
    def column_orders(self) -> tuple[tuple[str, ...], ...]:
        """What the columns of a file without names may be."""
        return self._offered("choices") if self._asks_for_names else ()

    @property
    def _asks_for_names(self) -> bool:
        return self.problem is not None and self.problem.code == "reading.which_columns"

    def _offered(self, name: str) -> tuple[Any, ...]:
        return tuple(self.problem.values.get(name, ())) if self.problem else ()

    def first_lines(self) -> list[str]:
        """For a file that could not be read. A binary one has none."""
        start = self.file.content[:RAW_BYTES]
        lines = [] if b"\0" in start else start.decode("utf-8", "replace").splitlines()
        return [line[:RAW_WIDTH] for line in lines[:RAW_LINES]]

    def fields(self, training_columns: tuple[str, ...] = ()) -> list[Field]:
        options, found = self.options, []
        is_workbook = self.table is not None and options.encoding is None
        for option, menu in _MENUS.items():
            if not (is_workbook and option in _TEXT_ONLY):
                value = getattr(options, option)
                choices = tuple(dict.fromkeys([*menu, *[value] * (value is not None)]))
                found.append(Field(option, "menu", value, choices, takes_typed=option in _TEXT_ONLY))
        found += [
            Field(option, "count", getattr(options, option), most=most) for option, most in _COUNTS.items()
        ]
        if not self.follows:
            found += [
                self.columns_field(name, getattr(options, name))
                for name in ("text_columns", "number_columns")
            ]
        elif options.names or options.header_rows == 0 or self._asks_for_names:
            choices = tuple(dict.fromkeys([*training_columns, *options.names]))
            found.append(Field("names", "columns", options.names, choices, takes_typed=True))
        return [field for field in found if field.kind != "columns" or field.choices]

    def columns_field(self, option: str, chosen: tuple[str, ...]) -> Field:
        names = list(self.table.frame.columns) if self.table else []
        return Field(option, "columns", chosen, tuple(dict.fromkeys([*names, *chosen])))
