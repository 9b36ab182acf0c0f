"""Stacked linear layers are still linear. An activation bends each unit's output, so that a network can curve."""

import numpy as np

from .layers import Layer

LEAK = 0.01


def sigmoid(z: np.ndarray) -> np.ndarray:
    return 1 / (1 + np.exp(-z))


class Activation(Layer):
    formula: str
    halves_signal = False  # whether it silences negative inputs, which the first weights should make up for


class Relu(Activation):
    """A unit whose z is negative on every row has no slope, and never learns again."""

    formula, halves_signal = r"a = \max(z, 0)", True

    def forward(self, z: np.ndarray) -> np.ndarray:
        self.a = np.maximum(z, 0)
        return self.a

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        return gradient * (self.a > 0)


class LeakyRelu(Activation):
    """The small slope on the left lets a silent unit come back."""

    formula, halves_signal = rf"a = \max(z, {LEAK}\,z)", True

    def forward(self, z: np.ndarray) -> np.ndarray:
        self.a = np.maximum(z, LEAK * z)
        return self.a

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        is_positive = (self.a > 0).astype(gradient.dtype)
        return gradient * np.maximum(is_positive, LEAK)


class Tanh(Activation):
    """It is flat, and learns slowly, far from zero."""

    formula = r"a = \tanh z"

    def forward(self, z: np.ndarray) -> np.ndarray:
        self.a = np.tanh(z)
        return self.a

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        return gradient * (1 - self.a**2)


class Sigmoid(Activation):
    """Its slope is 1/4 at most, so deep stacks starve."""

    formula = r"a = \frac{1}{1 + e^{-z}}"

    def forward(self, z: np.ndarray) -> np.ndarray:
        self.a = sigmoid(z)
        return self.a

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        return gradient * (self.a * (1 - self.a))


class Identity(Activation):
    """No bend at all. However many such layers there are, the model stays linear."""

    formula = "a = z"

    def forward(self, z: np.ndarray) -> np.ndarray:
        return z

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        return gradient


ACTIVATIONS: dict[str, type[Activation]] = {
    "relu": Relu,
    "leaky_relu": LeakyRelu,
    "tanh": Tanh,
    "sigmoid": Sigmoid,
    "linear": Identity,
}
