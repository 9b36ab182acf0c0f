"""One seed, and a separate stream for each use of chance.

A bigger layer then draws more first weights without moving the split or the batches, so comparisons are fair.
"""

from typing import Literal

import numpy as np

_STREAMS = {"split": 0, "weights": 1, "batches": 2, "sample": 3}


def stream(
    seed: int, use: Literal["split", "weights", "batches", "sample"], part: int = 0
) -> np.random.Generator:
    return np.random.default_rng([seed, _STREAMS[use], part])
