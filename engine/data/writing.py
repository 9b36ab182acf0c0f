"""A dataset's inputs and target as a CSV file, with every number in full."""

from collections.abc import Callable, Sequence

import numpy as np

from ..work import Work
from .dataset import Dataset

CELLS_A_SLICE = 100_000


def csv_of(parts: Sequence[Dataset], cell: Callable[[object], str] = str) -> Work[bytes]:
    """The rows of each part in turn. `cell` writes a name or a label."""
    from . import cells  # It needs pyarrow, and `import engine` must not.

    names = (*parts[0].inputs, parts[0].target)
    pieces, at_once = [cells.header(map(cell, names))], max(1, CELLS_A_SLICE // len(names))
    for rows in parts:
        labels = rows.labels | ({rows.target: rows.classes} if rows.classes else {})
        # A gap's code is -1, so its cell comes first.
        words = {name: cells.of_values([None, *map(cell, own)]) for name, own in labels.items()}
        columns = {**rows.columns, rows.target: rows.actual}
        for start in range(0, len(rows), at_once):
            block = {name: column[start : start + at_once] for name, column in columns.items()}
            numbers = np.array([block[name] for name in block if name not in words], np.float64).ravel()
            written = iter(cells.in_columns(cells.of_numbers(numbers), len(block[rows.target])))
            in_order = [
                words[name].take(values.astype(int) + 1) if name in words else next(written)
                for name, values in block.items()
            ]
            pieces.append(cells.lines(in_order))
            yield start / len(rows)
    return b"".join(pieces)
