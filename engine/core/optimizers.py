"""The gradient g says which way is uphill. An optimizer decides how far to go the other way.

Every update is `parameters -= rate * direction`, and they differ only in the direction. What an optimizer
remembers between updates is in `memory`, which starts at zero. Formulas and constants are PyTorch's.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

type Memory = Sequence[np.ndarray]
_STEP = r"w \leftarrow w - \text{rate} \cdot "


@dataclass(frozen=True)
class Optimizer:
    momentum: float = 0.9
    given_beta2: float | None = None

    memories: ClassVar[tuple[str, ...]] = ()  # the letter of each, as in the formula
    uses_momentum: ClassVar[bool] = False
    usual_beta2: ClassVar[float | None] = None  # None if it has no use for one
    epsilon: ClassVar[float] = 1e-8  # keeps a division from dividing by zero
    formula: ClassVar[str]

    @property
    def beta2(self) -> float:
        return (self.usual_beta2 or 0.0) if self.given_beta2 is None else self.given_beta2

    @property
    def reach(self) -> float | None:
        """On a bowl, rates below reach / curvature are stable. Those that rescale their steps have no such limit."""
        return None

    def direction(self, gradient: np.ndarray, memory: Memory, k: int) -> np.ndarray:
        raise NotImplementedError

    def size(self, squares: np.ndarray, k: int) -> np.ndarray:
        """What the adaptive ones divide by: √s + ε."""
        return np.sqrt(squares) + self.epsilon


class Sgd(Optimizer):
    """Plain gradient descent, with no memory."""

    formula = _STEP + "g"

    def direction(self, gradient: np.ndarray, memory: Memory, k: int) -> np.ndarray:
        return gradient

    @property
    def reach(self) -> float:
        return 2.0


class Momentum(Optimizer):
    """Steady slopes add up and zigzags cancel. (Polyak, 1964)"""

    memories, uses_momentum = ("v",), True
    formula = r"v \leftarrow \beta\,v + g \qquad " + _STEP + "v"

    def direction(self, gradient: np.ndarray, memory: Memory, k: int) -> np.ndarray:
        (velocity,) = memory
        velocity[...] = self.momentum * velocity + gradient
        return velocity

    @property
    def reach(self) -> float:
        return 2 * (1 + self.momentum)


class Nesterov(Optimizer):
    """Momentum that looks one step ahead. (Nesterov, 1983)"""

    memories, uses_momentum = ("v",), True
    formula = r"v \leftarrow \beta\,v + g \qquad " + _STEP + r"(g + \beta\,v)"

    def direction(self, gradient: np.ndarray, memory: Memory, k: int) -> np.ndarray:
        (velocity,) = memory
        velocity[...] = self.momentum * velocity + gradient
        return gradient + self.momentum * velocity

    @property
    def reach(self) -> float:
        return 2 * (1 + self.momentum) / (1 + 2 * self.momentum)


class Adagrad(Optimizer):
    """Each weight slows by its own history. (Duchi et al., 2011)"""

    memories, epsilon = ("s",), 1e-10
    formula = r"s \leftarrow s + g^2 \qquad " + _STEP + r"\frac{g}{\sqrt{s} + \varepsilon}"

    def direction(self, gradient: np.ndarray, memory: Memory, k: int) -> np.ndarray:
        (squares,) = memory
        squares += gradient**2
        return gradient / self.size(squares, k)


class RmsProp(Optimizer):
    """Adagrad that forgets. (Tieleman and Hinton, 2012)"""

    memories, usual_beta2 = ("s",), 0.99
    formula = (
        r"s \leftarrow \beta_2\,s + (1 - \beta_2)\,g^2 \qquad " + _STEP + r"\frac{g}{\sqrt{s} + \varepsilon}"
    )

    def direction(self, gradient: np.ndarray, memory: Memory, k: int) -> np.ndarray:
        (squares,) = memory
        squares[...] = self.beta2 * squares + (1 - self.beta2) * gradient**2
        return gradient / self.size(squares, k)


class Adam(Optimizer):
    """Momentum and RMSProp at once. (Kingma and Ba, 2015)"""

    memories, uses_momentum, usual_beta2 = ("m", "s"), True, 0.999
    formula = (
        r"\begin{gathered} m \leftarrow \beta\,m + (1 - \beta)\,g \qquad"
        r" s \leftarrow \beta_2\,s + (1 - \beta_2)\,g^2 \\ "
        + _STEP
        + r"\frac{m / (1 - \beta^t)}{\sqrt{s / (1 - \beta_2^t)} + \varepsilon} \end{gathered}"
    )

    def direction(self, gradient: np.ndarray, memory: Memory, k: int) -> np.ndarray:
        mean, squares = memory
        mean[...] = self.momentum * mean + (1 - self.momentum) * gradient
        squares[...] = self.beta2 * squares + (1 - self.beta2) * gradient**2
        # Both start at zero, so early on they are scaled up to make up for it.
        full_mean = mean / (1 - self.momentum ** (k + 1))
        full_squares = squares / (1 - self.beta2 ** (k + 1))
        return full_mean / self.size(full_squares, k)


OPTIMIZERS: dict[str, type[Optimizer]] = {
    "sgd": Sgd,
    "momentum": Momentum,
    "nesterov": Nesterov,
    "adagrad": Adagrad,
    "rmsprop": RmsProp,
    "adam": Adam,
}
