"""A dataset's inputs and target as a CSV file, with every number in full."""

import csv
import io
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from ..work import Work
from .dataset import Dataset
from .inputs import GAP

CELLS_A_SLICE = 20_000


def csv_of(parts: Sequence[Dataset], cell: Callable[[object], str] = str) -> Work[bytes]:
    """The rows of each part in turn. `cell` writes a name or a label."""
    text, names = io.StringIO(), (*parts[0].inputs, parts[0].target)
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(cell, names))
    at_once = max(1, CELLS_A_SLICE // len(names))
    for rows in parts:
        labels = rows.labels | ({rows.target: rows.classes} if rows.classes else {})
        words = {name: dict(enumerate(map(cell, own))) | {GAP: ""} for name, own in labels.items()}
        columns = rows.columns | {rows.target: rows.actual}
        for start in range(0, len(rows), at_once):
            block = (
                _cells(column[start : start + at_once], words.get(name)) for name, column in columns.items()
            )
            writer.writerows(zip(*block, strict=True))
            yield start / len(rows)
    return text.getvalue().encode("utf-8-sig")


def _cells(values: np.ndarray, words: dict[int, str] | None) -> list[Any]:
    if words:
        return [words[code] for code in values.tolist()]
    return [value if value == value else "" for value in values.tolist()]
