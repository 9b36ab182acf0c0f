"""A model is a shape: which layers, which cost, and where each weight lives.

All weights and biases sit in one flat vector, so an optimizer updates them in one operation. A layer is a view
of that vector, outputs x (inputs + 1): the bias is the weight of one more input that is always 1.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from ..messages import InputError
from ..settings import Settings
from .costs import Cost, SigmoidCrossEntropy, SoftmaxCrossEntropy, SquaredError
from .naive_costs import NaiveSigmoidCrossEntropy, NaiveSoftmaxCrossEntropy

MAX_PARAMETERS = 20_000_000


@dataclass(frozen=True)
class Model:
    sizes: tuple[int, ...]  # inputs, each hidden layer's units, outputs
    activations: tuple[str, ...]
    cost: type[Cost]
    dtype: np.dtype

    @classmethod
    def build(cls, inputs: int, classes: int, settings: Settings) -> "Model":
        """`classes` is 0 for regression. Two classes need only one output: the second's probability."""
        naive = settings.cost_form == "naive"
        cost: type[Cost] = SquaredError
        if classes == 2:
            cost = NaiveSigmoidCrossEntropy if naive else SigmoidCrossEntropy
        elif classes > 2:
            cost = NaiveSoftmaxCrossEntropy if naive else SoftmaxCrossEntropy
        sizes = (inputs, *(layer.units for layer in settings.hidden), classes if classes > 2 else 1)
        model = cls(
            sizes, tuple(layer.activation for layer in settings.hidden), cost, np.dtype(settings.precision)
        )
        if model.size > MAX_PARAMETERS:
            raise InputError("settings.too_many_parameters", count=model.size, limit=MAX_PARAMETERS)
        return model

    @cached_property
    def size(self) -> int:
        """How many weights and biases there are."""
        return sum((inputs + 1) * outputs for inputs, outputs in pairwise(self.sizes))

    def layers(self, flat: np.ndarray) -> list[np.ndarray]:
        """Views of `flat`, one a layer. Any leading axis, such as that of runs, is kept."""
        views, start = [], 0
        for inputs, outputs in pairwise(self.sizes):
            end = start + outputs * (inputs + 1)
            views.append(flat[..., start:end].reshape(*flat.shape[:-1], outputs, inputs + 1))
            start = end
        return views

    def unpack(self, flat: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        """One run's vector as [(W, b), ...], with W as inputs x outputs."""
        return [(layer[:, :-1].T.copy(), layer[:, -1].copy()) for layer in self.layers(flat)]

    def weight_mask(self) -> np.ndarray:
        """1 at each weight and 0 at each bias."""
        mask = np.ones(self.size, self.dtype)
        for layer in self.layers(mask):
            layer[:, -1] = 0
        return mask

    def effort(self, rows: int, runs: int = 1) -> float:
        """Roughly the seconds that one update takes. It sizes slices of work, and never changes a result."""
        per_row = self.size * 6e-11 + self.sizes[0] * 1.5e-10 + sum(self.sizes[1:]) * 3.5e-9
        arithmetic = rows * per_row + self.size * 2e-9
        return 1e-5 * len(self.sizes) + runs * arithmetic * self.dtype.itemsize / 4
