"""Keras has the same optimizers and norms, with other constants and with ε in other places.

A model that is brought in from Keras trains with these, so that it follows its own curve.
"""

import numpy as np

from .norms import NORMS, BatchNorm, LayerNorm
from .optimizers import OPTIMIZERS, Adagrad, Adam, RmsProp


class KerasAdagrad(Adagrad):
    """Its sum of squares starts at 0.1."""

    epsilon = 0.1 + 1e-7
    formula = Adagrad.formula.replace(r"\sqrt{s} + \varepsilon", r"\sqrt{s + \varepsilon}")

    def size(self, squares: np.ndarray, k: int) -> np.ndarray:
        return np.sqrt(squares + self.epsilon)


class KerasRmsProp(RmsProp):
    epsilon = 1e-7
    formula = RmsProp.formula.replace(r"\sqrt{s} + \varepsilon", r"\sqrt{s + \varepsilon}")

    def size(self, squares: np.ndarray, k: int) -> np.ndarray:
        return np.sqrt(squares + self.epsilon)


class KerasAdam(Adam):
    """It adds ε before scaling up."""

    epsilon = 1e-7
    formula = Adam.formula.replace(r"+ \varepsilon", r"+ \varepsilon / \sqrt{1 - \beta_2^t}")

    def size(self, squares: np.ndarray, k: int) -> np.ndarray:
        return np.sqrt(squares) + self.epsilon / (1 - self.beta2 ** (k + 1)) ** 0.5


class KerasLayerNorm(LayerNorm):
    epsilon = 1e-3


class KerasBatchNorm(BatchNorm):
    epsilon, renewal, lost_rows = 1e-3, 0.01, 0


OPTIMIZERS_OF = {
    "pytorch": OPTIMIZERS,
    "keras": OPTIMIZERS | {"adagrad": KerasAdagrad, "rmsprop": KerasRmsProp, "adam": KerasAdam},
}
NORMS_OF = {"pytorch": NORMS, "keras": NORMS | {"batch": KerasBatchNorm, "layer": KerasLayerNorm}}
