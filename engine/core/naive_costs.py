"""Cross-entropy as textbook code writes it: first the probability p, then log(p).

On paper these equal the costs in costs.py. In a computer a very small p becomes exactly 0. Then 0 * log(0) is
NaN, and so is the gradient, which passes through 1/p. This is the NaN that most learners meet first.
"""

import numpy as np

from .costs import Cost


def flush_to_zero(p: np.ndarray) -> np.ndarray:
    """TensorFlow on a CPU rounds numbers below about 1e-38 (in float32) to 0. NumPy would hold on longer."""
    return np.where(p < np.finfo(p.dtype).tiny, 0, p)


class NaiveSigmoidCrossEntropy(Cost):
    """cost = mean(-y log(p) - (1 - y) log(1 - p))"""

    @staticmethod
    def probabilities(z: np.ndarray) -> np.ndarray:
        return flush_to_zero(1 / (1 + np.exp(-z)))

    def measure(self, y: np.ndarray) -> np.ndarray:
        p = self.probabilities(self.z)
        by_p = ((1 - y) / (1 - p) - y / p) * self.row_share
        self.z[:] = by_p * p * (1 - p)
        return -(y * np.log(p) + (1 - y) * np.log(1 - p)).sum(axis=(-2, -1))


class NaiveSoftmaxCrossEntropy(Cost):
    """cost = mean(-sum(y log(p)))"""

    @staticmethod
    def probabilities(z: np.ndarray) -> np.ndarray:
        powers = np.exp(z - z.max(axis=-2, keepdims=True))
        return flush_to_zero(powers / powers.sum(axis=-2, keepdims=True))

    def measure(self, y: np.ndarray) -> np.ndarray:
        p = self.probabilities(self.z)
        by_p = -y * self.row_share / p
        self.z[:] = (by_p - (by_p * p).sum(axis=-2, keepdims=True)) * p
        return -(y * np.log(p)).sum(axis=(-2, -1))
