"""One seed, and a separate stream for each use of chance.

A bigger layer then draws more first weights without moving the split or the batches, so comparisons are fair.
"""

from typing import Literal, get_args

import numpy as np

Use = Literal["split", "weights", "batches", "sample", "dropout"]


def stream(seed: int, use: Use, part: int = 0, *parts: int) -> np.random.Generator:
    return np.random.default_rng([seed, get_args(Use).index(use), part, *parts])
