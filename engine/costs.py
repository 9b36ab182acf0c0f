"""A cost says in one number how wrong the model is. Its gradient says which way is less wrong.

A cost is bound to the last layer's outputs z, shaped runs x outputs x rows. `measure` writes each run's cost,
summed over the rows, into `total`, and overwrites z with the gradient of the *mean* cost.
"""

import numpy as np


class Cost:
    def __init__(self, z: np.ndarray) -> None:
        runs, _, rows = z.shape
        self.z, self.spare = z, np.empty_like(z)
        self.per_row = np.empty((runs, 1, rows), z.dtype)
        self.ones = np.ones(rows, z.dtype)
        # The same memory with one line a run, for dot products.
        self.z_flat, self.per_row_flat = z.reshape(runs, -1), self.per_row.reshape(runs, -1)
        self.one, self.row_share, self.two_row_shares = (
            np.array(number, z.dtype) for number in (1, 1 / rows, 2 / rows)
        )

    def measure(self, y: np.ndarray, total: np.ndarray) -> None:
        raise NotImplementedError


class SquaredError(Cost):
    """cost = mean((z - y)²), and its gradient is 2 (z - y) / rows."""

    def measure(self, y: np.ndarray, total: np.ndarray) -> None:
        error = np.subtract(self.z, y, out=self.z)
        np.vecdot(self.z_flat, self.z_flat, out=total)
        np.multiply(error, self.two_row_shares, out=error)


class SigmoidCrossEntropy(Cost):
    """Two classes. With p = sigmoid(z), cost = mean(-log of the right class's probability).

    Let m be how far z points the wrong way: -z where y is 1, and z where y is 0. Then a row costs
    log(1 + exp(m)), which never takes the log of zero. The gradient is (p - y) / rows.
    """

    def __init__(self, z: np.ndarray) -> None:
        super().__init__(z)
        self.cap = np.full_like(z, 40)

    def measure(self, y: np.ndarray, total: np.ndarray) -> None:
        z, sign, loss = self.z, self.spare, self.per_row
        np.subtract(np.subtract(self.one, y, out=sign), y, out=sign)
        np.multiply(z, sign, out=z)
        # Past the cap, log(1 + exp(m)) is m to the last digit, and exp would only overflow.
        odds = np.exp(np.minimum(z, self.cap))
        odds_plus_one = np.add(odds, self.one)
        np.maximum(np.log(odds_plus_one, out=loss), z, out=loss)
        np.vecdot(self.per_row_flat, self.ones, out=total)
        wrong_probability = np.divide(odds, odds_plus_one, out=z)
        np.multiply(wrong_probability, np.multiply(sign, self.row_share, out=sign), out=z)


class SoftmaxCrossEntropy(Cost):
    """Three or more classes. With p = exp(z) / sum(exp(z)), cost = mean(-log of the right class's p).

    The log-sum-exp form, -log p = log(sum(exp(z))) - z, never takes the log of a tiny probability.
    The gradient is (p - y) / rows.
    """

    def measure(self, y: np.ndarray, total: np.ndarray) -> None:
        z, per_row = self.z, self.per_row
        # Shifting a row's outputs changes no probability, and keeps exp from overflowing.
        np.subtract(z, np.maximum.reduce(z, axis=1, keepdims=True, out=per_row), out=z)
        right_class_total = np.vecdot(self.z_flat, y.ravel())
        np.exp(z, out=z)
        p = np.divide(z, np.add.reduce(z, axis=1, keepdims=True, out=per_row), out=z)
        np.log(per_row, out=per_row)
        np.subtract(np.vecdot(self.per_row_flat, self.ones), right_class_total, out=total)
        np.multiply(np.subtract(p, y, out=z), self.row_share, out=z)
