"""Cross-entropy as textbook code writes it: first the probability p, then log(p).

On paper these equal the costs in costs.py. In a computer a very small p becomes exactly 0. Then 0 * log(0) is
NaN, and so is the gradient, which passes through 1/p. This is the NaN that most learners meet first.
"""

import numpy as np

from .costs import MEAN, Pair, SigmoidCrossEntropy, SoftmaxCrossEntropy


def flush_to_zero(p: np.ndarray) -> np.ndarray:
    """TensorFlow on a CPU rounds numbers below about 1e-38 (in float32) to 0. NumPy would hold on longer."""
    return p * (p >= np.finfo(p.dtype).tiny)


class NaiveSigmoidCrossEntropy(SigmoidCrossEntropy):
    formula = MEAN + r"\bigl(-y \log p - (1 - y) \log(1 - p)\bigr)"

    def probabilities(self, z: np.ndarray) -> np.ndarray:
        return flush_to_zero(super().probabilities(z))

    def of_rows(self, z: np.ndarray, y: np.ndarray) -> Pair:
        p = self.probabilities(z)
        costs = -y * np.log(p) - (1 - y) * np.log(1 - p)
        by_p = (1 - y) / (1 - p) - y / p
        return costs, by_p * p * (1 - p)


class NaiveSoftmaxCrossEntropy(SoftmaxCrossEntropy):
    formula = MEAN + r"\Bigl(-\sum_c y_c \log p_c\Bigr)"

    def probabilities(self, z: np.ndarray) -> np.ndarray:
        return flush_to_zero(super().probabilities(z))

    def of_rows(self, z: np.ndarray, y: np.ndarray) -> Pair:
        p = self.probabilities(z)
        costs = -(y * np.log(p)).sum(axis=-2, keepdims=True)
        by_p = -y / p
        return costs, (by_p - (by_p * p).sum(axis=-2, keepdims=True)) * p
