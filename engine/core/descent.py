"""Gradient descent itself: measure the cost, find its gradient, step the other way, and repeat.

It never warns or lowers the rate by itself: blowing up is a result worth seeing.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .model import Model
from .network import Network
from .optimizers import Optimizer
from .penalties import clipped, length, penalized


@dataclass(frozen=True)
class Rule:
    """All that shapes an update, apart from its rate."""

    optimizer: Optimizer
    l1: float = 0.0
    l2: float = 0.0
    clip_norm: float | None = None


class Descent:
    """It changes the arrays that it is given: the parameters, their gradient, and the optimizer's memory."""

    def __init__(
        self,
        model: Model,
        rule: Rule,
        parameters: np.ndarray,
        gradient: np.ndarray,
        memory: Sequence[np.ndarray],
    ) -> None:
        self.rule, self.cost, self.is_weight = rule, model.cost, model.weight_mask()
        self.parameters, self.gradient, self.memory = parameters, gradient, memory
        self.network = Network(model, parameters, gradient, training=True)

    def step(
        self, x: np.ndarray, y: np.ndarray, rate: np.ndarray, k: int, masks: Sequence[np.ndarray] = ()
    ) -> np.ndarray:
        """Step number k. Training is this, over and over. Returns the cost before the update."""
        cost = self.backpropagate(x, y, masks)
        self.update(rate, k)
        return cost

    def update(self, rate: np.ndarray, k: int) -> None:
        self.restrain()
        direction = self.rule.optimizer.direction(self.gradient, self.memory, k)
        self.parameters -= rate * direction

    def backpropagate(self, x: np.ndarray, y: np.ndarray, masks: Sequence[np.ndarray] = ()) -> np.ndarray:
        """Returns the cost of these rows, and leaves its gradient in `self.gradient`."""
        z = self.network.forward(x, masks)
        cost, gradient = self.cost.measure(z, y)
        self.network.backward(gradient)
        return cost

    def restrain(self) -> None:
        if self.rule.l1 or self.rule.l2:
            weights = self.parameters * self.is_weight
            self.gradient[...] = penalized(self.gradient, weights, self.rule.l1, self.rule.l2)
        if self.rule.clip_norm:
            self.unclipped_length = length(self.gradient)
            self.gradient[...] = clipped(self.gradient, self.unclipped_length, self.rule.clip_norm)
