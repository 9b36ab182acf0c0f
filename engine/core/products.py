"""NumPy has several names for a matrix product. They give the same numbers, but not equally fast.

On a classroom table, starting a call takes longer than its arithmetic, and `dot` starts three times as fast as
`matmul`. But `dot` knows no axis of runs, and on large arrays it makes needless copies.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

# Fewer than any block of a large batch has: `dot` would copy a block, and then round differently.
MOST_ROWS_FOR_DOT = 1000


class Products(NamedTuple):
    matrix: Callable[..., np.ndarray]  # (left, right, out)
    outer: Callable[..., np.ndarray]  # the same, for a column times a row
    inner: Callable[..., np.ndarray]  # (left, right): one number a run


def products_for(z: np.ndarray) -> Products:
    """For arrays that are shaped like z, which is [runs x] features x rows."""
    if z.ndim == 2 and z.shape[1] <= MOST_ROWS_FOR_DOT:
        return Products(np.ndarray.dot, np.ndarray.dot, np.ndarray.dot)
    return Products(np.matmul, np.multiply, np.vecdot)
