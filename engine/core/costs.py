"""A cost says in one number how wrong the model is. Its gradient says which way is less wrong.

z is the last layer's output and y the target, both outputs x rows.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .activations import sigmoid

type Pair = tuple[np.ndarray, np.ndarray]
MEAN = r"\text{cost} = \frac{1}{n} \sum_{\text{rows}} "


@dataclass(frozen=True)
class Cost:
    formula: ClassVar[str]
    # The most that a row's cost bends as z changes, which limits the rate. None where it has a kink instead.
    curvature: ClassVar[float | None]
    # Whether it bends alike everywhere. A linear model's cost is then one fixed bowl.
    is_bowl: ClassVar[bool] = False
    # A cost is in the target's units to this power. None where it has no such unit.
    unit_power: ClassVar[int | None] = None

    def measure(self, z: np.ndarray, y: np.ndarray) -> Pair:
        """The mean cost of the rows, and its gradient by z."""
        costs, slopes = self.of_rows(z, y)
        if (weights := self.row_weights(y)) is not None:
            costs, slopes = weights * costs, weights * slopes
        return costs.mean(axis=(-2, -1)), slopes / y.shape[-1]

    def of_rows(self, z: np.ndarray, y: np.ndarray) -> Pair:
        """Each row's cost, and that cost's slope by z."""
        raise NotImplementedError

    def row_weights(self, y: np.ndarray) -> np.ndarray | None:
        return None

    def baseline(self, y: np.ndarray) -> float:
        """The lowest cost of a model that ignores its inputs."""
        y = y.astype(np.float64)
        return float(self.measure(np.full_like(y, self.best_guess(y)), y)[0])

    def best_guess(self, y: np.ndarray) -> float:
        return float(y.mean())

    def curvature_at_zero(self, outputs: int) -> float | None:
        return self.curvature


class SquaredError(Cost):
    """Large errors count most."""

    formula, curvature, is_bowl, unit_power = MEAN + "(z - y)^2", 2.0, True, 2

    def of_rows(self, z: np.ndarray, y: np.ndarray) -> Pair:
        error = z - y
        return error**2, 2 * error


class HalfSquaredError(Cost):
    """The half cancels the 2 in the slope. So the same descent needs twice the rate."""

    formula, curvature, is_bowl, unit_power = MEAN + r"\tfrac{1}{2} (z - y)^2", 1.0, True, 2

    def of_rows(self, z: np.ndarray, y: np.ndarray) -> Pair:
        error = z - y
        return error**2 / 2, error


class AbsoluteError(Cost):
    """Every row pulls equally hard, however far off it is. That tames outliers, but never slows near the goal."""

    formula, curvature, unit_power = MEAN + r"\lvert z - y \rvert", None, 1

    def of_rows(self, z: np.ndarray, y: np.ndarray) -> Pair:
        error = z - y
        return np.abs(error), np.sign(error)

    def best_guess(self, y: np.ndarray) -> float:
        return float(np.median(y))


class Huber(Cost):
    """Half the squared error up to an error of 1, and a straight line beyond. (Huber, 1964)"""

    formula = MEAN + (
        r"\begin{cases} \tfrac{1}{2} (z - y)^2 & \lvert z - y \rvert \le 1 \\"
        r" \lvert z - y \rvert - \tfrac{1}{2} & \text{otherwise} \end{cases}"
    )
    curvature = 1.0

    def of_rows(self, z: np.ndarray, y: np.ndarray) -> Pair:
        error = z - y
        slope = np.minimum(np.maximum(error, -1), 1)
        return slope * (error - slope / 2), slope

    def best_guess(self, y: np.ndarray) -> float:
        """It lies within 1 of the median. Halving that stretch finds where the slopes cancel."""
        guess = float(np.median(y))
        for halvings in range(1, 25):
            guess -= float(np.sign(np.clip(guess - y, -1, 1).sum())) / 2**halvings
        return guess


@dataclass(frozen=True)
class CrossEntropy(Cost):
    """For classes: minus the log of the probability that the model gives to the right one."""

    class_weights: tuple[float, ...] | None = None  # how much a row of each class counts

    def probabilities(self, z: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def row_weights(self, y: np.ndarray) -> np.ndarray | None:
        if self.class_weights is None:
            return None
        if y.shape[-2] == 1:
            return self.class_weights[0] * (1 - y) + self.class_weights[1] * y
        return np.array([self.class_weights], y.dtype) @ y

    def baseline(self, y: np.ndarray) -> float:
        """That of always giving each class its share of the rows."""
        shares = y.mean(axis=-1, dtype=np.float64)
        shares = np.append(1 - shares, shares) if len(shares) == 1 else shares
        shares = (shares * (self.class_weights or 1))[shares > 0]
        return float(-(shares * np.log(shares / shares.sum())).sum())


class SigmoidCrossEntropy(CrossEntropy):
    """Two classes, with p = sigmoid(z) for the second. This form of the cost never takes the log of zero."""

    formula, curvature = MEAN + r"\bigl(\log(1 + e^{z}) - y\,z\bigr)", 0.25

    def probabilities(self, z: np.ndarray) -> np.ndarray:
        return sigmoid(z)

    def of_rows(self, z: np.ndarray, y: np.ndarray) -> Pair:
        # log(1 + exp(z)) is max(z, 0) + log(1 + exp(-|z|)), in which exp cannot overflow.
        costs = np.maximum(z, 0) - y * z + np.log(1 + np.exp(-np.abs(z)))
        return costs, sigmoid(z) - y


class SoftmaxCrossEntropy(CrossEntropy):
    """More classes, with p = exp(z) / sum(exp(z)). Here -log p is log(sum(exp(z))) - z, with no log of a tiny p."""

    formula, curvature = MEAN + r"\Bigl(\log \sum_c e^{z_c} - z_y\Bigr)", 0.5

    def probabilities(self, z: np.ndarray) -> np.ndarray:
        powers = np.exp(z - z.max(axis=-2, keepdims=True))
        return powers / powers.sum(axis=-2, keepdims=True)

    def of_rows(self, z: np.ndarray, y: np.ndarray) -> Pair:
        z = z - z.max(axis=-2, keepdims=True)  # It changes no p, and keeps exp from overflowing.
        right = (y * z).sum(axis=-2, keepdims=True)
        powers = np.exp(z)
        total = powers.sum(axis=-2, keepdims=True)
        p = powers / total
        return np.log(total) - right, p - y

    def curvature_at_zero(self, outputs: int) -> float:
        return 1 / outputs


REGRESSION_COSTS: dict[str, type[Cost]] = {
    "squared": SquaredError,
    "half_squared": HalfSquaredError,
    "absolute": AbsoluteError,
    "huber": Huber,
}


def balanced_weights(rows_of_class: np.ndarray) -> tuple[float, ...]:
    """Rare classes count for more, so that each class weighs the same in all."""
    return tuple((rows_of_class.sum() / (len(rows_of_class) * np.maximum(rows_of_class, 1))).tolist())
