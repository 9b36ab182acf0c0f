"""Many rows go through a network a block at a time, which bounds memory and keeps the numbers in the CPU's cache."""

from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..core.model import Model
from ..core.network import Network

BLOCK_NUMBERS = 2**17
FEWEST_BLOCK_ROWS = 1024


def row_blocks(model: Model, rows: int) -> tuple[slice, ...]:
    """For training. They do not depend on the number of runs, so a sweep rounds exactly as a single run does."""
    # A product with one line of weights streams through the table, and gains nothing from having it in the cache.
    numbers = sum(model.sizes[1:]) + (model.inputs // 2 if model.sizes[1] > 1 else 0)
    count = rows // max(FEWEST_BLOCK_ROWS, BLOCK_NUMBERS // numbers)
    return _even_slices(rows, 1 if count < 2 or model.spans_rows else count)


@lru_cache(64)
def _even_slices(length: int, count: int) -> tuple[slice, ...]:
    return tuple(slice(*edges) for edges in pairwise(length * part // count for part in range(count + 1)))


def outputs(model: Model, parameters: np.ndarray, x: np.ndarray) -> np.ndarray:
    """runs x outputs x rows, for any number of parameter vectors. x is as in `Rows`, with its line of ones."""
    runs, rows, units = len(parameters), x.shape[1], sum(model.sizes[1:])
    found = np.empty((runs, model.outputs, rows), model.dtype)
    rows_at_once = max(1, min(rows, BLOCK_NUMBERS // units))
    runs_at_once = max(1, BLOCK_NUMBERS // (units * rows_at_once))
    with np.errstate(all="ignore"):
        for run in range(0, runs, runs_at_once):
            network = Network(model, parameters[run : run + runs_at_once].astype(model.dtype, copy=False))
            for row in range(0, rows, rows_at_once):
                block = slice(row, row + rows_at_once)
                found[run : run + runs_at_once, :, block] = network.forward(x[:-1, block])
    return found
