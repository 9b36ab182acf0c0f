"""A gradient from a few rows is noisy but cheap. An epoch is one pass through all the rows, in a new order.

The order depends only on the seed and the epoch, so any step's batch can be found without the steps before it.
"""

import math
from collections.abc import Iterator
from itertools import repeat

import numpy as np

from ..core.randomness import stream
from ..data.prepared import Rows

# Starting a random stream costs more than an update, so small tables shuffle many epochs at once.
ROWS_SHUFFLED_AT_ONCE = 8192


class Batches:
    def __init__(self, rows: Rows, batch_size: int | None, seed: int) -> None:
        self.rows, self.seed = rows, seed
        self.size = min(batch_size or len(rows), len(rows))
        self.per_epoch = math.ceil(len(rows) / self.size)
        self.last_size = len(rows) - (self.per_epoch - 1) * self.size
        self._shuffled = (-1, np.empty((0, 0), int))

    def between(self, first: int, stop: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The inputs and targets of updates `first` to `stop` - 1, as features x rows."""
        if self.per_epoch == 1:
            yield from repeat((self.rows.x, self.rows.y), stop - first)
            return
        x_by_rows, y = self.rows.x_by_rows, self.rows.y
        for chosen in self._choices(first, stop):
            yield x_by_rows.take(chosen, axis=0).T, y.take(chosen, axis=1)

    def indexes(self, step: int) -> np.ndarray:
        """Which rows a step uses, when there are several batches an epoch."""
        return next(self._choices(step, step + 1))

    def _choices(self, first: int, stop: int) -> Iterator[np.ndarray]:
        size, order = self.size, self._order(first // self.per_epoch)
        for step in range(first, stop):
            start = step % self.per_epoch * size
            if start == 0:
                order = self._order(step // self.per_epoch)
            yield order[start : start + size]

    def _order(self, epoch: int) -> np.ndarray:
        count = len(self.rows)
        epochs_at_once = ROWS_SHUFFLED_AT_ONCE // count or 1
        group, member = divmod(epoch, epochs_at_once)
        held, orders = self._shuffled
        if held != group:
            in_order = np.tile(np.arange(count), (epochs_at_once, 1))
            orders = stream(self.seed, "batches", group).permuted(in_order, axis=1)
            self._shuffled = group, orders
        return orders[member]

    def sizes(self, first: int, stop: int) -> np.ndarray:
        """How many rows each of those updates uses: an epoch's last batch takes what is left."""
        is_last = np.arange(first + 1, stop + 1) % self.per_epoch == 0
        return np.where(is_last, self.last_size, self.size)
