"""A row that is in the table twice can land on both sides of the split, and then the test rewards memory."""

from collections.abc import Callable, Iterable

import numpy as np

# Odd, with well-mixed bits: 2**64 divided by the golden ratio.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def repeated(columns: Callable[[], Iterable[np.ndarray]], rows: int) -> np.ndarray:
    """For each row, whether an earlier one is the same in every column. Gaps equal each other.

    Sorting one hash a row finds the suspects. Comparing them makes sure.
    """
    hashes = np.zeros(rows, np.uint64)
    for column in columns():
        hashes ^= _bits(column)
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    originals = firsts[groups]
    suspects = np.flatnonzero(originals != np.arange(rows))
    for column in columns() if len(suspects) else ():
        suspects = suspects[_bits(column[suspects]) == _bits(column[originals[suspects]])]
    found = np.zeros(rows, bool)
    found[suspects] = True
    return found


def _bits(column: np.ndarray) -> np.ndarray:
    """Equal values get equal bits: -0 becomes 0, and every NaN the same one."""
    return np.where(np.isnan(column), np.nan, column + 0.0).view(np.uint64)
