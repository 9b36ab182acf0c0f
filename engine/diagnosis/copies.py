"""Equal rows can be copies, or can be different people who happen to agree in a few coarse columns."""

import numpy as np

from ..data.dataset import Dataset

# Fewer repeats than this share of the rows change no score.
FEW_REPEATS = 0.05
FEWEST_ORIGINALS = 20
# Rows that agree by chance come with rows that differ in only one input. Copies do not.
NEAR_REPEATS = 0.25
# Chance also leaves many rows alone, unless the rows fill every combination, and then all have near repeats.
FEW_ALONE, ALL_NEAR_REPEATS = 0.2, 0.98
# A column with this many values for each distinct row is too fine for rows to agree by chance.
FINE_COLUMN = 0.7
SEEN_ROWS = 5000


def copied_rows(data: Dataset, positions: np.ndarray) -> np.ndarray:
    """For each of these rows, whether it is a copy of an earlier one. None is, where chance explains them."""
    rows = data.view(positions)
    repeats = rows.repeats()
    originals = np.flatnonzero(~repeats)
    if repeats.mean() < FEW_REPEATS or len(originals) < FEWEST_ORIGINALS:
        return np.zeros_like(repeats)
    # A row that has a twin is the first of its kind from one end of the table, but not from the other.
    is_alone = ~repeats & ~data.view(positions[::-1]).repeats()[::-1]
    near = NEAR_REPEATS if is_alone.sum() > FEW_ALONE * len(originals) else ALL_NEAR_REPEATS
    return repeats & (_near_repeats(data.view(positions[originals[:SEEN_ROWS]])) < near)


def _near_repeats(rows: Dataset) -> float:
    """The share of these distinct rows that differ from another in one input only."""
    codes = np.array([np.unique(column, return_inverse=True)[1] for column in rows.columns.values()])
    if max(int(codes.max()) + 1, len(np.unique(rows.actual))) >= FINE_COLUMN * len(rows):
        return 0.0
    # A row's hash is the sum of a random number for each cell, so taking one away ignores that column.
    chance = np.random.default_rng(0)
    cells = np.array([chance.integers(2**40, size=line.max() + 1)[line] for line in codes])
    has_neighbour = np.zeros(len(rows), bool)
    for others in cells.sum(axis=0) - cells:
        _, groups, sizes = np.unique(others, return_inverse=True, return_counts=True)
        has_neighbour |= sizes[groups] > 1
    return float(has_neighbour.mean())
