"""A cost says in one number how wrong the model is. Its gradient says which way is less wrong.

A cost is bound to the last layer's outputs z, shaped [runs x] outputs x rows. `measure` returns each run's cost,
summed over the rows, and overwrites z with the gradient of the *mean* cost.
"""

import numpy as np

from .products import products_for


class Cost:
    def __init__(self, z: np.ndarray) -> None:
        *runs, outputs, rows = z.shape
        self.z, self.per_row = z, np.empty((*runs, 1, rows), z.dtype)
        # A product with ones is the quickest way to add up.
        self.times, _, self.inner = products_for(z)
        self.all_rows, self.all_outputs = np.ones(rows, z.dtype), np.ones((1, outputs), z.dtype)
        # The same memory with one line a run, for inner products.
        self.z_flat, self.per_row_flat = z.reshape(*runs, -1), self.per_row.reshape(*runs, -1)
        self.one, self.row_share, self.two_row_shares = (
            np.array(number, z.dtype) for number in (1, 1 / rows, 2 / rows)
        )

    def measure(self, y: np.ndarray) -> np.ndarray:
        raise NotImplementedError


class SquaredError(Cost):
    """cost = mean((z - y)²), and its gradient is 2 (z - y) / rows."""

    def measure(self, y: np.ndarray) -> np.ndarray:
        z = self.z
        z -= y
        total = self.inner(self.z_flat, self.z_flat)
        z *= self.two_row_shares
        return total


class SigmoidCrossEntropy(Cost):
    """Two classes. With p = sigmoid(z), cost = mean(-log of the right class's probability).

    Let m be how far z points the wrong way: -z where y is 1, and z where y is 0. Then a row costs
    log(1 + exp(m)), which never takes the log of zero. The gradient is (p - y) / rows.
    """

    def __init__(self, z: np.ndarray) -> None:
        super().__init__(z)
        self.cap = np.full_like(z, 40)

    def measure(self, y: np.ndarray) -> np.ndarray:
        z, loss = self.z, self.per_row
        sign = self.one - y - y
        z *= sign
        # Past the cap, log(1 + exp(m)) is m to the last digit, and exp would only overflow.
        odds = np.exp(np.minimum(z, self.cap))
        odds_plus_one = odds + self.one
        np.maximum(np.log(odds_plus_one), z, out=loss)
        odds /= odds_plus_one  # now the wrong class's probability
        sign *= self.row_share
        np.multiply(odds, sign, out=z)
        return self.inner(self.per_row_flat, self.all_rows)


class SoftmaxCrossEntropy(Cost):
    """Three or more classes. With p = exp(z) / sum(exp(z)), cost = mean(-log of the right class's p).

    The log-sum-exp form, -log p = log(sum(exp(z))) - z, never takes the log of a tiny probability.
    The gradient is (p - y) / rows.
    """

    def measure(self, y: np.ndarray) -> np.ndarray:
        z, per_row = self.z, self.per_row
        # Shifting a row's outputs changes no probability, and keeps exp from overflowing.
        z -= np.maximum.reduce(z, axis=-2, keepdims=True, out=per_row)
        right_class_total = self.inner(self.z_flat, y.ravel())
        np.exp(z, out=z)
        z /= self.times(self.all_outputs, z, per_row)  # now p
        np.log(per_row, out=per_row)
        z -= y
        z *= self.row_share
        return self.inner(self.per_row_flat, self.all_rows) - right_class_total
