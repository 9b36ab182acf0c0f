"""A model with large weights can fit noise. Penalties pull the weights, but not the biases, towards zero."""

import numpy as np

from .model import Model


class Penalty:
    """Adds l1 sign(W) + l2 W to the gradient. L2 shrinks every weight; L1 drives the useless ones to zero."""

    def __init__(self, model: Model, l1: float, l2: float) -> None:
        self.l1 = l1 * model.weight_mask() if l1 else None
        self.l2 = l2 * model.weight_mask() if l2 else None

    def add_to(self, gradient: np.ndarray, parameters: np.ndarray) -> None:
        if self.l1 is not None:
            gradient += self.l1 * np.sign(parameters)
        if self.l2 is not None:
            gradient += self.l2 * parameters
