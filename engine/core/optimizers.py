"""The gradient says which way is uphill. An optimizer decides how far to go the other way.

Every update is `parameters -= rate * direction`, and they differ only in the direction. What an optimizer
remembers between updates is in `memory`, which a checkpoint saves. Formulas and constants are PyTorch's.
"""

from functools import cache, partial

import numpy as np

MOMENTUM = 0.9


class Sgd:
    """direction = g. Plain gradient descent, with no memory."""

    memories = 0

    def __init__(self, memory: np.ndarray) -> None:
        self.memory = list(memory)
        # NumPy converts a Python number anew in every call. `number` converts each one once.
        self.number = cache(partial(np.array, dtype=memory.dtype))

    def direction(self, gradient: np.ndarray, step: int) -> np.ndarray:
        return gradient

    def blend(self, running_mean: np.ndarray, latest: np.ndarray, keep: float) -> None:
        running_mean *= self.number(keep)
        running_mean += self.number(1 - keep) * latest


class Momentum(Sgd):
    """v = 0.9 v + g; direction = v. Steady slopes add up and zigzags cancel. (Polyak, 1964)"""

    memories = 1

    def direction(self, gradient: np.ndarray, step: int) -> np.ndarray:
        (velocity,) = self.memory
        velocity *= self.number(MOMENTUM)
        velocity += gradient
        return velocity


class Nesterov(Momentum):
    """v = 0.9 v + g; direction = g + 0.9 v. Momentum that looks one step ahead. (Nesterov, 1983)"""

    def direction(self, gradient: np.ndarray, step: int) -> np.ndarray:
        return gradient + self.number(MOMENTUM) * super().direction(gradient, step)


class Adagrad(Sgd):
    """s = s + g²; direction = g / (√s + ε). Each weight slows by its own history. (Duchi et al., 2011)"""

    memories = 1

    def direction(self, gradient: np.ndarray, step: int) -> np.ndarray:
        (squares,) = self.memory
        squares += np.square(gradient)
        return gradient / (np.sqrt(squares) + self.number(1e-10))


class RmsProp(Sgd):
    """s = 0.99 s + 0.01 g²; direction = g / (√s + ε). Adagrad that forgets. (Tieleman and Hinton, 2012)"""

    memories = 1

    def direction(self, gradient: np.ndarray, step: int) -> np.ndarray:
        (squares,) = self.memory
        self.blend(squares, np.square(gradient), keep=0.99)
        return gradient / (np.sqrt(squares) + self.number(1e-8))


class Adam(Sgd):
    """Running means m of g and s of g²; direction = m / (√s + ε). (Kingma and Ba, 2015)

    Both means start at zero, so early on they are scaled up to make up for it.
    """

    memories = 2

    def direction(self, gradient: np.ndarray, step: int) -> np.ndarray:
        mean, squares = self.memory
        self.blend(mean, gradient, keep=0.9)
        self.blend(squares, np.square(gradient), keep=0.999)
        mean_filled, squares_filled = 1 - 0.9 ** (step + 1), 1 - 0.999 ** (step + 1)
        return mean / mean_filled / (np.sqrt(squares / squares_filled) + self.number(1e-8))


OPTIMIZERS = {
    "sgd": Sgd,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": Adagrad,
    "rmsprop": RmsProp,
    "adam": Adam,
}
