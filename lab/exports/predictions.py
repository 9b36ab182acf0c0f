"""A user's rows, every cell as it was written, with the model's answers beside them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from engine import Message, Run, Table
from engine.data import cells
from engine.data.inputs import Inputs
from engine.data.spreadsheets import PLAINLY_HARMLESS, as_text
from engine.messages import formatted
from engine.work import Work

from ..datapage.notes import needs_a_look
from ..datapage.reading import PREVIEW_ROWS, Grid
from ..predicting import answered, shown
from ..threshold import Threshold

# Other separators, such as runs of spaces, do not survive a spreadsheet.
_KEPT_SEPARATORS = (";", "\t")
# With more classes than this, a row gets only the probability of its answer.
MOST_CLASSES_LISTED = 20
PROBABILITY_DIGITS = 6
CELLS_A_SLICE = 200_000


@dataclass(frozen=True, eq=False)
class Predictions:
    run: Run
    written: pd.DataFrame
    inputs: Inputs  # as read, row for row
    separator: str
    decimal_mark: str
    notes: list[Message]
    threshold: Threshold | None

    @classmethod
    def of(cls, run: Run, table: Table, threshold: Threshold | None = None) -> Predictions:
        """`table` was read with `to_predict`. Raises InputError if its rows do not fit the model."""
        assert table.written is not None
        # Whether a column holds numbers is settled on the whole of it, so that slices cannot disagree.
        inputs, notes = run.prepared.transform.encoder.read(table.frame)
        if blank := int(np.all([inputs.missing(name) for name in inputs.inputs], axis=0).sum()):
            notes.insert(0, Message("predict.blank_rows", count=blank))
        # The cells keep the file's own marks, so the answers take them too.
        separator = table.options.separator if table.options.separator in _KEPT_SEPARATORS else None
        decimal_mark = (separator and table.options.decimal_mark) or "."
        # The other columns come back as they were written, however they were read.
        others = set(table.frame.columns) - set(run.data.inputs)
        doubts = [
            note for note in table.notes if needs_a_look(note) and note.values.get("column") not in others
        ]
        return cls(
            run,
            table.written,
            inputs,
            separator or ",",
            decimal_mark,
            [*notes, *doubts],
            threshold,
        )

    def __len__(self) -> int:
        return len(self.written)

    def added(self, rows: slice, language: str) -> dict[str, list[Any]]:
        """The new columns for these rows, by names that overwrite none of the user's."""
        none = Message("predict.none").sentence(language)
        answers, probabilities = answered(self.run, self.inputs.part(rows), self.threshold)
        names = [f"probability_{label}" for label in self.run.data.classes]
        if len(names) > MOST_CLASSES_LISTED:
            names, probabilities = ["probability"], probabilities.max(axis=1, keepdims=True)
        shares = probabilities.round(PROBABILITY_DIGITS).T
        columns = dict(zip(names, np.where(np.isnan(shares), np.array(None), shares).tolist(), strict=True))
        columns[f"predicted_{self.run.data.target}"] = [none if one is None else one for one in answers]
        return {self._unused(name): column for name, column in columns.items()}

    def _unused(self, name: str) -> str:
        return self._unused(f"{name}_") if name in self.written.columns else name

    def preview(self, language: str) -> Grid:
        """The answer comes first here, where a wide table would push it out of sight."""
        *shares, (name, answers) = self.added(slice(PREVIEW_ROWS), language).items()
        # Beside cells such as 1.250, an answer of 176,752 would be read as 176.752.
        marks = str.maketrans(",.", ".,") if self.decimal_mark == "," and not self.run.data.classes else {}
        added = {name: [shown(self.run, one).translate(marks) for one in answers]}
        added |= {
            name: ["" if one is None else formatted(one, ".1%") for one in column] for name, column in shares
        }
        given = self.written.head(PREVIEW_ROWS).reset_index(drop=True)
        return Grid.preview(pd.concat([pd.DataFrame(added), given], axis="columns"), len(self))

    def sheet(self, language: str) -> Work[bytes]:
        names, model = [*self.written.columns, *self.added(slice(1), language)], self.run.model
        pieces = [cells.header(map(as_text, names), self.separator)]
        at_once = max(500, CELLS_A_SLICE // (model.sizes[0] + self.written.shape[1] + model.size // 100))
        columns = [pa.chunked_array(column, pa.large_string()) for _, column in self.written.items()]
        for start in range(0, len(self), at_once):
            given = _as_text([column.slice(start, at_once) for column in columns])
            added = self.added(slice(start, start + at_once), language).values()
            pieces.append(cells.lines([*given, *map(self._answer_cells, added)], self.separator))
            yield start / len(self)
        return b"".join(pieces)

    def _answer_cells(self, values: list[Any]) -> pa.Array:
        if self.decimal_mark == "." and set(map(type, values)) == {float}:
            return cells.of_numbers(np.array(values))
        places = {value: place for place, value in enumerate(set(values))}
        return cells.of_values(map(self._marked, places)).take([places[value] for value in values])

    def _marked(self, value: Any) -> Any:
        if self.decimal_mark == "," and isinstance(value, float):
            value = str(value).replace(".", ",")
        return as_text(value) if isinstance(value, str) else value


def _as_text(columns: list[pa.ChunkedArray]) -> list[pa.Array]:
    flat = pa.concat_arrays([chunk for column in columns for chunk in column.chunks])
    doubtful = compute.invert(compute.match_substring_regex(flat, PLAINLY_HARMLESS))
    guarded = pa.array(map(as_text, flat.filter(doubtful).to_pylist()), flat.type)
    return cells.in_columns(
        cells.of_texts(compute.replace_with_mask(flat, doubtful, guarded)), len(columns[0])
    )
