"""A user's rows, every cell as it was written, with the model's answers beside them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from engine import Message, Run, Table
from engine.data.spreadsheets import PLAINLY_HARMLESS, as_text
from engine.work import Work

from ..datapage.notes import needs_a_look
from ..datapage.reading import PREVIEW_ROWS, Grid
from ..predicting import answered, shown
from ..threshold import Threshold
from .sheets import CELLS_A_SLICE, written

# Other separators, such as runs of spaces, do not survive a spreadsheet.
_KEPT_SEPARATORS = (";", "\t")
# With more classes than this, a row gets only the probability of its answer.
MOST_CLASSES_LISTED = 20
PROBABILITY_DIGITS = 6


@dataclass(frozen=True, eq=False)
class Predictions:
    run: Run
    cells: pd.DataFrame  # as written
    inputs: pd.DataFrame  # as read, row for row
    separator: str
    decimal_mark: str
    notes: list[Message]
    threshold: Threshold | None

    @classmethod
    def of(cls, run: Run, table: Table, threshold: Threshold | None = None) -> "Predictions":
        """`table` was read with `to_predict`. Raises InputError if its rows do not fit the model."""
        assert table.written is not None
        # Whether a column holds numbers is settled on the whole of it, so that slices cannot disagree.
        columns, notes = run.prepared.transform.encoder.read(table.frame)
        inputs = pd.DataFrame(columns)
        if blank := int(inputs.isna().all(axis=1).sum()):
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
        return len(self.cells)

    def added(self, rows: slice, language: str) -> dict[str, list[Any]]:
        """The new columns for these rows, by names that overwrite none of the user's."""
        none = Message("predict.none").sentence(language)
        answers, probabilities = answered(self.run, self.inputs.iloc[rows], self.threshold)
        names = [f"probability_{label}" for label in self.run.data.classes]
        if len(names) > MOST_CLASSES_LISTED:
            names, probabilities = ["probability"], probabilities.max(axis=1, keepdims=True)
        shares = probabilities.round(PROBABILITY_DIGITS).T
        columns = dict(zip(names, np.where(np.isnan(shares), np.array(None), shares).tolist(), strict=True))
        columns[f"predicted_{self.run.data.target}"] = [none if one is None else one for one in answers]
        return {self._unused(name): column for name, column in columns.items()}

    def _unused(self, name: str) -> str:
        return self._unused(f"{name}_") if name in self.cells.columns else name

    def preview(self, language: str) -> Grid:
        """The answer comes first here, where a wide table would push it out of sight."""
        *shares, (name, answers) = self.added(slice(PREVIEW_ROWS), language).items()
        # Beside cells such as 1.250, an answer of 176,752 would be read as 176.752.
        marks = str.maketrans(",.", ".,") if self.decimal_mark == "," and not self.run.data.classes else {}
        added = {name: [shown(self.run, one).translate(marks) for one in answers]}
        added |= {name: ["" if one is None else f"{one:.1%}" for one in column] for name, column in shares}
        cells = self.cells.head(PREVIEW_ROWS).reset_index(drop=True)
        return Grid.preview(pd.concat([pd.DataFrame(added), cells], axis="columns"), len(self))

    def sheet(self, language: str) -> Work[bytes]:
        header = [*self.cells.columns, *self.added(slice(1), language)]
        return written(header, self._rows(language), len(self), self.separator, is_safe=True)

    def _rows(self, language: str) -> Iterator[list[Any]]:
        model = self.run.model
        at_once = max(500, 20 * CELLS_A_SLICE // (model.sizes[0] + self.cells.shape[1] + model.size // 100))
        for start in range(0, len(self), at_once):
            rows = slice(start, start + at_once)
            answers = zip(*self.added(rows, language).values(), strict=True)
            for cells, added in zip(_as_text(self.cells.iloc[rows]), answers, strict=True):
                yield [*cells, *map(self._marked, added)]

    def _marked(self, value: Any) -> Any:
        if self.decimal_mark == "," and isinstance(value, float):
            value = str(value).replace(".", ",")
        return as_text(value) if isinstance(value, str) else value


def _as_text(cells: pd.DataFrame) -> list[list[str]]:
    flat = pd.concat([column for _, column in cells.items()], ignore_index=True).astype("str")
    texts, doubtful = flat.to_numpy(object, copy=True), ~flat.str.contains(PLAINLY_HARMLESS).to_numpy(bool)
    texts[doubtful] = [as_text(cell) for cell in texts[doubtful]]
    rows: list[list[str]] = texts.reshape(-1, len(cells)).T.tolist()
    return rows
