"""A model can memorize its rows. Only rows that it never saw show whether it learned, so some are held out."""

import numpy as np

from ..core.randomness import stream

FEWEST_TRAINING_ROWS = 2


def split(
    target: np.ndarray, are_classes: bool, fraction: float, shuffle: bool, seed: int, part: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the training rows and of the test rows, each in the table's own order.

    A second split, for validation rows, draws on another `part` of the seed's chance.
    """
    rows = len(target)
    wanted = min(max(1, round(rows * fraction)), rows - FEWEST_TRAINING_ROWS) if fraction else 0
    held_out = np.zeros(rows, bool)
    if not shuffle or not wanted:
        held_out[rows - wanted :] = True
    else:
        order = stream(seed, "split", part).permutation(rows)
        if are_classes:
            order = _stratified(order, target[order])
        held_out[order[:wanted]] = True
    return np.flatnonzero(~held_out), np.flatnonzero(held_out)


def _stratified(order: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """Interleave the classes, so that any first part of the order has each one's share.

    Each class's last row is left off: it always stays for training.
    """
    depth = np.empty(len(order))
    for label in np.unique(classes):
        members = np.flatnonzero(classes == label)
        depth[members] = (np.arange(len(members)) + 0.5) / len(members)
        depth[members[-1]] = np.inf
    return order[np.argsort(depth, kind="stable")[: np.isfinite(depth).sum()]]
