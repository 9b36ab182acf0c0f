"""Stacked linear layers are still linear. An activation bends each unit's output, so that a network can curve.

Each one stands beside its slope. `apply` overwrites z with the output a, and `slope` writes da/dz into `out`,
working from a alone. Both reuse their buffers, which on small tables is most of the time saved.
"""

import numpy as np


class Activation:
    def __init__(self, dtype: np.dtype, shape: tuple[int, ...] = ()) -> None:
        # NumPy converts a Python number anew in every call. These are converted once.
        self.zero, self.one, self.leak = (np.array(number, dtype) for number in (0, 1, 0.01))
        # `maximum` is three times as fast against an array of z's shape as against one number.
        self.zeros = np.zeros(shape, dtype)

    def apply(self, z: np.ndarray, spare: np.ndarray) -> None:
        raise NotImplementedError

    def slope(self, a: np.ndarray, out: np.ndarray) -> None:
        raise NotImplementedError


class Relu(Activation):
    """a = max(z, 0). A unit whose z is negative on every row has no slope, and never learns again."""

    def apply(self, z: np.ndarray, spare: np.ndarray) -> None:
        np.maximum(z, self.zeros, out=z)

    def slope(self, a: np.ndarray, out: np.ndarray) -> None:
        out[...] = a > self.zero


class LeakyRelu(Activation):
    """a = max(z, 0.01 z). The small slope on the left lets a silent unit come back."""

    def apply(self, z: np.ndarray, spare: np.ndarray) -> None:
        np.maximum(z, np.multiply(z, self.leak, out=spare), out=z)

    def slope(self, a: np.ndarray, out: np.ndarray) -> None:
        out[...] = a > self.zero
        np.maximum(out, self.leak, out=out)


class Tanh(Activation):
    """a = tanh z, with slope 1 - a². It is flat, and learns slowly, far from zero."""

    def apply(self, z: np.ndarray, spare: np.ndarray) -> None:
        np.tanh(z, out=z)

    def slope(self, a: np.ndarray, out: np.ndarray) -> None:
        np.subtract(self.one, np.multiply(a, a, out=out), out=out)


class Sigmoid(Activation):
    """a = 1 / (1 + exp(-z)), with slope a (1 - a). That is 1/4 at most, so deep stacks starve."""

    def apply(self, z: np.ndarray, spare: np.ndarray) -> None:
        np.exp(np.negative(z, out=z), out=z)
        np.divide(self.one, np.add(z, self.one, out=z), out=z)

    def slope(self, a: np.ndarray, out: np.ndarray) -> None:
        np.multiply(a, np.subtract(self.one, a, out=out), out=out)


ACTIVATIONS = {"relu": Relu, "leaky_relu": LeakyRelu, "tanh": Tanh, "sigmoid": Sigmoid}
