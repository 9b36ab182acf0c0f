"""The input columns of some rows, as plain arrays: those of a dataset, or of new rows to predict."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from ..messages import InputError
from .spelling import respelled

GAP = -1  # the code of a missing category
# Squares of anything larger overflow even float64, so no scaler could measure it.
LARGEST_VALUE = 1e150

# Pairs of a column and a value that stands for "not known" in it, such as ("temp", -9999).
Gaps = tuple[tuple[str, float | str], ...]


@dataclass(frozen=True, eq=False)
class Inputs:
    # float64 with NaN for gaps, or for categories each one's place in `labels`
    columns: Mapping[str, np.ndarray]
    labels: dict[str, tuple[str, ...]]  # sorted, for each column of categories
    row_numbers: np.ndarray  # where each row stands in its table, counting from 1

    def __len__(self) -> int:
        return len(self.row_numbers)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @cached_property
    def categorical(self) -> tuple[str, ...]:
        """The inputs that get one column for each category."""
        return tuple(name for name in self.columns if name in self.labels)

    def part(self, rows: slice) -> Inputs:
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Inputs(columns, self.labels, self.row_numbers[rows])

    def missing(self, name: str) -> np.ndarray:
        return self.columns[name] == GAP if name in self.labels else np.isnan(self.columns[name])

    def present(self, name: str) -> set[str]:
        """The categories that these rows have in this column."""
        return {self.labels[name][code] for code in np.unique(self.columns[name]) if code != GAP}

    def holds(self, name: str, value: float | str) -> np.ndarray:
        """For each row, whether this column has this number or category."""
        if name not in self.labels:
            return self.columns[name] == as_number(value)
        labels, label = self.labels[name], as_label(value)
        code = bisect_left(labels, label)
        return (
            self.columns[name] == code if labels[code : code + 1] == (label,) else np.zeros(len(self), bool)
        )

    def spelled_as(self, known: Mapping[str, Collection[str]]) -> Inputs:
        """These rows with "yes" written as "Yes", if that is how the training rows have it."""
        columns, labels = dict(self.columns), dict(self.labels)
        for name in labels.keys() & known.keys():
            columns[name], labels[name] = respelled(columns[name], labels[name], known[name])
        return replace(self, columns=columns, labels=labels)

    def emptied(self, gaps: Iterable[tuple[str, float | str]]) -> dict[str, np.ndarray]:
        """The columns, with these values made gaps."""
        columns = dict(self.columns)
        for name, value in gaps:
            if name in columns:
                gap = GAP if name in self.labels else np.nan
                columns[name] = np.where(self.holds(name, value), gap, columns[name])
        return columns


class Picked(Mapping[str, np.ndarray]):
    """Some rows of each column. They are picked when the column is asked for, and only the latest is kept."""

    def __init__(self, columns: Mapping[str, np.ndarray], rows: np.ndarray) -> None:
        self._columns = columns
        self._picked = lru_cache(1)(lambda name: columns[name].take(rows))

    def __getitem__(self, name: str) -> np.ndarray:
        return self._picked(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def as_label(value: object) -> str:
    """3.0 is written as 3: a gap elsewhere in a column must not rename its categories."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def as_number(value: float | str) -> float:
    """NaN for a word, which equals no cell."""
    try:
        return float(value)
    except ValueError:
        return np.nan


def measurable(name: str, values: np.ndarray) -> np.ndarray:
    """Infinite values are refused: they would be mistaken for a run that blew up."""
    if (wild := np.abs(values) > LARGEST_VALUE).any():
        row = int(wild.argmax())
        raise InputError("data.infinite", column=name, row=row + 1, value=values[row])
    return values
