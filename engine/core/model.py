"""A model is a shape: which layers, which cost, and where each number lives.

All parameters sit in one flat vector, so an optimizer updates them in one operation. Layers hold views of it. The
linear layers come first, and then the norms. Their running averages are there too, with a gradient of zero.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .costs import Cost
from .keras_conventions import NORMS_OF
from .norms import NORMS, Norm


class Hidden(NamedTuple):
    """A hidden layer's parts, in their order: linear, norm, activation, dropout."""

    units: int
    activation: str
    norm: str = "none"
    dropout: float = 0.0


@dataclass(frozen=True)
class Model:
    inputs: int
    hidden: tuple[Hidden, ...]
    outputs: int
    cost: Cost
    dtype: np.dtype
    conventions: str = "pytorch"

    @cached_property
    def sizes(self) -> tuple[int, ...]:
        return self.inputs, *(layer.units for layer in self.hidden), self.outputs

    @cached_property
    def norm_kinds(self) -> list[tuple[type[Norm], int]]:
        """Each norm, with its units."""
        return [
            (NORMS_OF[self.conventions][layer.norm], layer.units)
            for layer in self.hidden
            if layer.norm in NORMS
        ]

    @cached_property
    def linear_size(self) -> int:
        """How many weights and biases there are."""
        return sum((inputs + 1) * outputs for inputs, outputs in pairwise(self.sizes))

    @cached_property
    def size(self) -> int:
        """The length of the flat vector."""
        return self.linear_size + sum(len(norm.starts) * units for norm, units in self.norm_kinds)

    @property
    def spans_rows(self) -> bool:
        return any(norm.spans_rows for norm, _ in self.norm_kinds)

    def layers(self, flat: np.ndarray) -> list[np.ndarray]:
        """Views of `flat`, one a linear layer: outputs x (inputs + 1), with the biases in the last column."""
        return _views(flat, 0, [(outputs, inputs + 1) for inputs, outputs in pairwise(self.sizes)])

    def norms(self, flat: np.ndarray) -> list[np.ndarray]:
        """Views of `flat`, one a norm: its scale, shift and any running mean and variance, by units."""
        return _views(flat, self.linear_size, [(len(norm.starts), units) for norm, units in self.norm_kinds])

    def unpack(self, flat: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """One run's vector as [(W, b), ...], with W as inputs x outputs."""
        return [(layer[:, :-1].T.copy(), layer[:, -1].copy()) for layer in self.layers(flat)]

    def weight_mask(self) -> np.ndarray:
        """1 at each weight of a linear layer, and 0 elsewhere."""
        mask = np.zeros(self.size, self.dtype)
        for layer in self.layers(mask):
            layer[:, :-1] = 1
        return mask


def _views(flat: np.ndarray, start: int, shapes: Sequence[tuple[int, int]]) -> list[np.ndarray]:
    """Any leading axis, such as that of runs, is kept."""
    views = []
    for lines, columns in shapes:
        views.append(flat[..., start : start + lines * columns].reshape(*flat.shape[:-1], lines, columns))
        start += lines * columns
    return views
