"""A layer turns its input into an output, and turns the output's gradient back into the input's.

Arrays are features x rows. They may have one more axis in front, which carries several runs through the same lines.
`.mT` swaps the last two axes, and "gradient" is always that of the cost.
"""

import numpy as np


class Layer:
    def forward(self, x: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        """The chain rule: from the gradient by this layer's output to the gradient by its input."""
        raise NotImplementedError


class Linear(Layer):
    """z = W x + b. Every output is a weighted sum of every input."""

    def __init__(self, parameters: np.ndarray, gradient: np.ndarray) -> None:
        """Both are outputs x (inputs + 1), with the biases in the last column."""
        self.weights, self.biases = parameters[..., :-1], parameters[..., -1:]
        self.weight_gradient, self.bias_gradient = gradient[..., :-1], gradient[..., -1:]

    def forward(self, x: np.ndarray) -> np.ndarray:
        self.x = x
        return self.weights @ x + self.biases

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        self.weight_gradient[...] = gradient @ self.x.mT
        self.bias_gradient[...] = gradient.sum(axis=-1, keepdims=True)
        return self.weights.mT @ gradient


class Dropout(Layer):
    """Silences random outputs in each step, so that no unit can lean on another. (Srivastava et al., 2014)

    The others are scaled up to keep the mean, so scoring simply leaves this layer out.
    """

    mask: np.ndarray  # 1 for each output that this step keeps, else 0

    def __init__(self, share: float) -> None:
        self.kept = 1 - share

    def forward(self, x: np.ndarray) -> np.ndarray:
        return x * self.mask / self.kept

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        return gradient * self.mask / self.kept
