"""What a unit computes, as a few bytes: its picture over two inputs, its curve over one, or its outputs' spread.

A byte runs from 0 for the most negative value, through 127 for zero, to 254. 255 is no number at all.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Kind = Literal["plane", "curve", "spread", "none"]
Size = Literal["small", "result", "large"]

ZERO, NO_NUMBER = 127, 255
# Points along a side, or bars.
SIDES: dict[Kind, dict[Size, int]] = {
    "plane": {"small": 12, "result": 32, "large": 40},
    "curve": {"small": 32, "result": 96, "large": 96},
    "spread": {"small": 12, "result": 24, "large": 24},
    "none": {"small": 0, "result": 0, "large": 0},
}


@dataclass(frozen=True)
class Sketcher:
    kind: Kind
    ranges: tuple[list[float], ...] = ()  # of the one or two plain inputs, in original units

    def points(self, size: Size) -> np.ndarray:
        """points x plain inputs, line by line from the top left."""
        across, *up = (np.linspace(low, high, SIDES[self.kind][size]) for low, high in self.ranges)
        return np.column_stack([line.ravel() for line in np.meshgrid(across, *(line[::-1] for line in up))])

    def drawn(self, values: np.ndarray, size: Size, limit: float | None = None) -> np.ndarray:
        """From [frames x] units x points (or rows, for a spread). Without a `limit`, the largest value is it.

        Spreads share one scale, so that a column in the millions dwarfs its neighbours as it does in the model.
        """
        if self.kind == "none":
            return np.zeros((*values.shape[:-1], 0), np.uint8)
        with np.errstate(all="ignore"):
            axes = (-2, -1) if self.kind == "spread" else -1
            largest = limit or np.fmax.reduce(np.abs(values), axis=axes, keepdims=True)
            shares = np.clip(values / np.where(largest > 0, largest, 1).astype(values.dtype), -1, 1)
            found = (shares * ZERO + (ZERO + 0.5)).astype(np.uint8)
        found[np.isnan(shares)] = NO_NUMBER
        return _bars(found, SIDES["spread"][size]) if self.kind == "spread" else found

    def places(self, plain: np.ndarray) -> list[np.ndarray]:
        """Where rows x plain inputs lie in a picture, from 0 to 1 along each input."""
        return [(line - low) / (high - low) for line, (low, high) in zip(plain.T, self.ranges, strict=True)]


def _bars(shades: np.ndarray, count: int) -> np.ndarray:
    """A histogram of the last axis, with the tallest bar at 254. Zero counts in the first bar right of the middle."""
    bar_of = np.minimum((np.arange(256) + 1) * count // 256, count - 1)
    bar_of[NO_NUMBER] = count
    lines = bar_of[shades.reshape(-1, shades.shape[-1])]
    lines += (count + 1) * np.arange(len(lines))[:, None]
    counts = np.bincount(lines.ravel(), minlength=len(lines) * (count + 1)).reshape(len(lines), -1)[:, :-1]
    heights = np.ceil(counts * (2 * ZERO) / np.maximum(counts.max(axis=1, keepdims=True), 1))
    return heights.astype(np.uint8).reshape(*shades.shape[:-1], count)
