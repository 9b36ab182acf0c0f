"""One learning rate serves every weight, so the columns should be of one size. Scalers see to that.

Each maps x to (x - center) / spread. They differ only in how they measure those two numbers.
"""

from dataclasses import dataclass

import numpy as np

from .settings import Normalization

# Values that differ by less than this share of their size differ by rounding alone: 0.3 and 0.1 + 0.2.
ROUNDING = 32 * np.finfo(np.float64).eps


def none(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros(rows.shape[1]), np.ones(rows.shape[1])


def minmax(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The smallest value becomes 0 and the largest 1. One outlier squeezes all the others together."""
    return rows.min(axis=0), np.ptp(rows, axis=0)


def zscore(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean becomes 0 and the standard deviation 1. A skewed column stays skewed."""
    mean = rows.mean(axis=0)
    deviations = rows - mean
    return mean, np.sqrt(np.vecdot(deviations, deviations, axis=0) / len(rows))


def robust(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The median becomes 0 and the middle half of the values spans 1, whatever the outliers do."""
    # NumPy sorts faster than it searches unsorted values for percentiles.
    low, median, high = np.percentile(np.sort(rows, axis=0), [25, 50, 75], axis=0, overwrite_input=True)
    mostly_one_value = high - low <= ROUNDING * np.abs(median)
    return median, np.where(mostly_one_value, zscore(rows)[1], high - low)


MEASURES = {"none": none, "minmax": minmax, "zscore": zscore, "robust": robust}


@dataclass(frozen=True, eq=False)
class Scaler:
    center: np.ndarray
    spread: np.ndarray

    @classmethod
    def fit(cls, kind: Normalization, training_rows: np.ndarray) -> "Scaler":
        """Learn from rows x columns. Later rows reuse these numbers: they never get their own."""
        center, spread = MEASURES[kind](training_rows)
        low, high = training_rows.min(axis=0), training_rows.max(axis=0)
        # Dividing a constant column by its spread would give 0/0, or blow rounding noise up into a signal.
        constant = (high - low <= ROUNDING * np.abs(high)) | (spread == 0)
        return cls(center, np.where(constant, 1.0, spread))

    def transform(self, rows: np.ndarray) -> np.ndarray:
        scaled = rows - self.center
        scaled /= self.spread
        return scaled

    def inverse(self, scaled: np.ndarray) -> np.ndarray:
        return scaled * self.spread + self.center
