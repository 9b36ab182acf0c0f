"""Scaling the inputs helps the first layer alone. These layers z-score the signal again inside the network.

A learned scale and shift follow, so that nothing is lost. Constants are PyTorch's.
"""

import numpy as np

from .layers import Layer


class Norm(Layer):
    formula = r"\hat z = \frac{z - \mu}{\sqrt{\sigma^2 + \varepsilon}} \qquad \gamma\,\hat z + \beta"
    epsilon = 1e-5
    axis: int  # along which the mean and variance are taken
    starts: tuple[float, ...] = (1, 0)  # the first value of each line of its parameters
    spans_rows = False  # whether a row's output depends on the other rows of its batch

    def __init__(self, parameters: np.ndarray, gradient: np.ndarray, training: bool) -> None:
        """Both are lines x units. The lines are the scale, the shift, and any running averages."""
        self.training = training
        self.scale, self.shift, *self.running = (
            parameters[..., line, :, None] for line in range(len(self.starts))
        )
        self.scale_gradient, self.shift_gradient = gradient[..., 0, :, None], gradient[..., 1, :, None]

    def forward(self, z: np.ndarray) -> np.ndarray:
        centered, variance = self.statistics(z)
        self.deviation = np.sqrt(variance + self.epsilon)
        self.standard = centered / self.deviation
        return self.scale * self.standard + self.shift

    def backward(self, gradient: np.ndarray) -> np.ndarray:
        self.scale_gradient[...] = (gradient * self.standard).sum(axis=-1, keepdims=True)
        self.shift_gradient[...] = gradient.sum(axis=-1, keepdims=True)
        direct = gradient * self.scale
        if self.spans_rows and not self.training:
            return direct / self.deviation
        # Each z also moves the mean and the variance, and through them all the others.
        self.through_mean = self.mean(direct)
        self.through_variance = self.standard * self.mean(direct * self.standard)
        return (direct - self.through_mean - self.through_variance) / self.deviation

    def statistics(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """z less its mean, and its variance."""
        self.center = self.mean(z)
        centered = z - self.center
        return centered, self.mean(centered**2)

    def mean(self, values: np.ndarray) -> np.ndarray:
        return values.mean(axis=self.axis, keepdims=True)


class LayerNorm(Norm):
    """Each row, over the layer's units. (Ba et al., 2016)"""

    axis = -2


class BatchNorm(Norm):
    """Each unit, over the rows of a batch. Predictions use running averages. (Ioffe and Szegedy, 2015)"""

    axis, starts, spans_rows = -1, (1, 0, 0, 1), True
    renewal = 0.1  # the share of a running average that each batch replaces
    lost_rows = 1  # the running variance divides by the rows less this

    def statistics(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        running_mean, running_variance = self.running
        if not self.training:
            return z - running_mean, running_variance
        centered, variance = super().statistics(z)
        rows = z.shape[-1]
        running_mean += self.renewal * (self.center - running_mean)
        running_variance += self.renewal * (variance * rows / (rows - self.lost_rows) - running_variance)
        return centered, variance


NORMS: dict[str, type[Norm]] = {"batch": BatchNorm, "layer": LayerNorm}
