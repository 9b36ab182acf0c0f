"""One learning rate serves every weight, so the columns should be of one size. Scalers see to that.

Each maps x to (x - center) / spread. They differ only in how they measure those two numbers.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Normalization = Literal["zscore", "none", "minmax", "robust"]

# Values that differ by less than this share of their size differ by rounding alone: 0.3 and 0.1 + 0.2.
ROUNDING = 32 * np.finfo(np.float64).eps
# Arithmetic on this many numbers at a time stays in the CPU's cache.
BLOCK_NUMBERS = 2**16


def none(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros(rows.shape[1]), np.ones(rows.shape[1])


def minmax(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The smallest value becomes 0 and the largest 1. One outlier squeezes all the others together."""
    return rows.min(axis=0), np.ptp(rows, axis=0)


def zscore(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean becomes 0 and the standard deviation 1. A skewed column stays skewed."""
    mean = rows.mean(axis=0)
    deviations = (rows - mean).T
    return mean, np.sqrt(np.vecdot(deviations, deviations) / len(rows))


def robust(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median becomes 0 and the middle half of the values spans 1, whatever the outliers do."""
    # NumPy sorts faster than it searches unsorted values for percentiles.
    low, median, high = np.percentile(np.sort(rows, axis=0), [25, 50, 75], axis=0, overwrite_input=True)
    mostly_one_value = high - low <= ROUNDING * np.abs(median)
    return median, np.where(mostly_one_value, zscore(rows)[1], high - low)


MEASURES = {"none": none, "minmax": minmax, "zscore": zscore, "robust": robust}


def column_blocks(rows: np.ndarray) -> list[slice]:
    """Columns are scaled independently, so a large table can go a few columns at a time."""
    width = max(1, BLOCK_NUMBERS // max(1, len(rows)))
    return [slice(start, start + width) for start in range(0, rows.shape[1], width)]


@dataclass(frozen=True, eq=False)
class Scaler:
    center: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, kind: Normalization, training_rows: np.ndarray) -> Scaler:
        """Learn from rows x columns. Later rows reuse these numbers: they never get their own."""
        center, spread, low, high = np.empty((4, training_rows.shape[1]))
        for block in column_blocks(training_rows):
            rows = training_rows[:, block]
            center[block], spread[block] = MEASURES[kind](rows)
            low[block], high[block] = rows.min(axis=0), rows.max(axis=0)
        # Dividing a constant column by its spread would give 0/0, or blow rounding noise up into a signal.
        constant = (high - low <= ROUNDING * np.abs(high)) | (spread == 0)
        return cls(center, np.where(constant, 1.0, spread))

    def transform(self, rows: np.ndarray, columns: slice = slice(None)) -> np.ndarray:
        """`columns` says which ones `rows` holds, if not all."""
        scaled = rows - self.center[columns]
        scaled /= self.spread[columns]
        return scaled

    def inverse(self, scaled: np.ndarray) -> np.ndarray:
        return scaled * self.spread + self.center
