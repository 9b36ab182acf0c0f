"""Arithmetic needs a number in every cell. So gaps are filled, and each category becomes a 0/1 column."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..messages import Message
from .dataset import Dataset, read_inputs, with_columns

# Numbers may come as plain arrays, which spares each column a trip through pandas.
Columns = pd.DataFrame | Mapping[str, pd.Series | np.ndarray]


@dataclass(frozen=True, eq=False)
class Encoder:
    fillers: dict[str, float | str]  # by input: the training rows' median, or their commonest category
    categories: dict[str, list[str]]

    @classmethod
    def fit(cls, data: Dataset, training_rows: Columns) -> "Encoder":
        fillers, categories = dict[str, float | str](), {}
        for name in data.inputs:
            if name in data.categorical:
                counts = pd.Series(training_rows[name]).value_counts().sort_index()
                categories[name] = counts.index.tolist() or [""]
                fillers[name] = str(counts.idxmax()) if len(counts) else ""
            else:
                fillers[name] = _median(np.asarray(training_rows[name]))
        return cls(fillers, categories)

    @cached_property
    def features(self) -> list[tuple[str, str | None]]:
        """For each encoded column: the input that it comes from, and its category if it stands for one."""
        return [(name, category) for name in self.fillers for category in self.categories.get(name, [None])]

    def encode(self, columns: Columns) -> np.ndarray:
        """rows x features. A category that training never met is 0 in all of its input's columns."""
        features: list[np.ndarray] = []
        for name, filler in self.fillers.items():
            if name in self.categories:
                column = pd.Series(columns[name]).fillna(filler)
                codes = pd.Index(self.categories[name]).get_indexer(pd.Index(column))
                features += [codes == code for code in range(len(self.categories[name]))]
            else:
                values = np.asarray(columns[name], np.float64)
                gaps = np.isnan(values)
                features.append(np.where(gaps, filler, values) if np.count_nonzero(gaps) else values)
        return np.array(features, np.float64).T

    def read(self, frame: pd.DataFrame) -> tuple[dict[str, pd.Series], list[Message]]:
        """The input columns of new, raw rows, with a note on each value that had to be worked around."""
        inputs, notes = list(self.fillers), list[Message]()
        columns = read_inputs(
            with_columns(frame, inputs, "data.rows_lack"), inputs, list(self.categories), notes
        )
        for name, column in columns.items():
            if gaps := int(column.isna().sum()):
                notes.append(Message("data.filled.with", count=gaps, column=name, value=self.fillers[name]))
            if name in self.categories and (
                unseen := set(column.dropna().unique()) - set(self.categories[name])
            ):
                notes.append(Message("data.unseen_category", column=name, values=sorted(unseen)))
        return columns, notes


def _median(values: np.ndarray) -> float:
    """Of the values that are present, or 0 if none is. One partition is several times faster than np.median."""
    present = len(values) - np.count_nonzero(np.isnan(values))
    if not present:
        return 0.0
    middle = present // 2
    parted = np.partition(values, middle)  # NaN counts as the largest value
    return float(parted[middle] if present % 2 else (parted[:middle].max() + parted[middle]) / 2)
