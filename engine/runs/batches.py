"""A gradient from a few rows is noisy but cheap. An epoch is one pass through all the rows, in a new order.

The order depends only on the seed and the epoch, and dropout's masks on the seed, step and layer. So any step's
batch can be found without the steps before it.
"""

import math
from collections.abc import Iterator
from itertools import repeat
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from ..core.model import Model
from ..core.randomness import stream
from ..data.prepared import Rows

# x with its line of ones, y, and a mask for each layer with dropout. All are features x rows.
type Batch = tuple[np.ndarray, ...]

# Starting a random stream costs more than an update, so small tables draw for many steps at once.
# A change to either number changes every stored run.
ROWS_SHUFFLED_AT_ONCE = 8192
MASK_NUMBERS_AT_ONCE = 2**16
# Shuffling a large table takes as long as hundreds of its batches, and races and replays need the same orders.
KEPT_ORDER_BYTES = 32 * 2**20


class Batches:
    def __init__(self, rows: Rows, batch_size: int | None, seed: int, model: Model) -> None:
        self.rows, self.seed = rows, seed
        self.size = min(batch_size or len(rows), len(rows))
        self.per_epoch = math.ceil(len(rows) / self.size)
        self.last_size = len(rows) - (self.per_epoch - 1) * self.size
        self._dropouts = [(number, layer) for number, layer in enumerate(model.hidden) if layer.dropout]
        self._shuffled = (-1, np.empty((0, 0), int))

    def at(self, step: int) -> Batch:
        return next(self.between(step, step + 1))

    def between(self, first: int, stop: int) -> Iterator[Batch]:
        """Those of updates `first` to `stop` - 1. A later one may overwrite the arrays of an earlier one."""
        if self.per_epoch == 1:
            batches: Iterator[Batch] = repeat((self.rows.x, self.rows.y), stop - first)
        else:
            batches = self._gathered(first, stop)
        return self._with_masks(batches, first) if self._dropouts else batches

    def chosen_rows(self, first: int, stop: int) -> Iterator[np.ndarray]:
        """The places among the training rows that each update uses."""
        if self.per_epoch == 1:
            yield from repeat(np.arange(self.size), stop - first)
            return
        size, order = self.size, self.order(first // self.per_epoch)
        for step in range(first, stop):
            start = step % self.per_epoch * size
            if start == 0:
                order = self.order(step // self.per_epoch)
            yield order[start : start + size]

    def _gathered(self, first: int, stop: int) -> Iterator[Batch]:
        x, x_by_rows, y = self.rows.x, self.rows.x_by_rows, self.rows.y
        room = {}
        for size in {self.size, self.last_size}:
            x_room, y_room = np.empty((size, len(x)), y.dtype), np.empty((len(y), size), y.dtype)
            room[size] = x_room, y_room, (x_room.T, y_room)
        for chosen in self.chosen_rows(first, stop):
            x_room, y_room, batch = room[len(chosen)]
            # With "clip", NumPy writes straight to the array that it is given.
            if x_by_rows is None:
                x_room[...] = x.take(chosen, 1).T
            else:
                x_by_rows.take(chosen, 0, x_room, "clip")
            y.take(chosen, 1, y_room, "clip")
            yield batch

    def order(self, epoch: int) -> np.ndarray:
        count = len(self.rows)
        epochs_at_once = ROWS_SHUFFLED_AT_ONCE // count or 1
        group, member = divmod(epoch, epochs_at_once)
        held, orders = self._shuffled
        if held != group:
            orders = _orders(self.seed, count, epochs_at_once, group)
            self._shuffled = group, orders
        return orders[member]

    def _with_masks(self, batches: Iterator[Batch], first: int) -> Iterator[Batch]:
        layers = [self._kept(number, layer.units, layer.dropout, first) for number, layer in self._dropouts]
        masked: dict[int, Batch] = {}
        for x, y in batches:
            if (rows := y.shape[1]) not in masked:
                masked[rows] = x, y, *(np.empty((layer.units, rows), y.dtype) for _, layer in self._dropouts)
            for mask, kept in zip(masked[rows][2:], layers, strict=True):
                mask[...] = next(kept)[:, :rows]
            yield masked[rows]

    def _kept(self, layer: int, units: int, share: float, step: int) -> Iterator[np.ndarray]:
        """Which outputs of one layer each step keeps, from `step` on."""
        steps_at_once = MASK_NUMBERS_AT_ONCE // (units * self.size) or 1
        count, (group, member) = steps_at_once * units * self.size, divmod(step, steps_at_once)
        while True:
            # Sixteen bits a number are fine enough, and several times as quick to draw as floats.
            bits = stream(self.seed, "dropout", layer, group).bit_generator.random_raw(math.ceil(count / 4))
            draws = bits.astype("<u8", copy=False).view("<u2")[:count].reshape(-1, units, self.size)
            yield from draws[member:] >= int(share * 2**16)
            group, member = group + 1, 0


@cached(LRUCache(KEPT_ORDER_BYTES, lambda orders: orders.nbytes), lock=Lock())
def _orders(seed: int, rows: int, epochs: int, group: int) -> np.ndarray:
    orders = stream(seed, "batches", group).permuted(np.tile(np.arange(rows), (epochs, 1)), axis=1)
    orders.flags.writeable = False
    return orders
