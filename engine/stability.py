"""How large may the learning rate be? On a bowl, a step of rate r multiplies the error by 1 - r * curvature.

So the error shrinks only while r < 2 / curvature, and the steepest direction sets the limit for all.
"""

from weakref import WeakKeyDictionary

import numpy as np

from .core.costs import Cost
from .data.dataset import Dataset
from .data.prepared import Prepared, prepare
from .runs.building import cost_for, rule_for
from .settings import Settings

# A table with more rows x inputs² than this is measured on a sample of its rows.
MOST_PRODUCTS = 10**10
# A block at a time, so that the table is not held again in float64.
BLOCK_ROWS = 4096

_MOMENTS: WeakKeyDictionary[Prepared, dict[Cost, np.ndarray]] = WeakKeyDictionary()


def stable_rate(data: Dataset, settings: Settings) -> float | None:
    """The rate above which descent is unstable. None for networks, adaptive optimizers and costs with a kink.

    Where the curvature changes with the weights, as for classes, it is taken at zero and gives a cautious rate.
    """
    reach, prepared = rule_for(settings).optimizer.reach, prepare(data, settings)
    cost = cost_for(prepared, settings)
    of_one_row = cost.curvature_at_zero(len(prepared.train.y))
    if settings.hidden or reach is None or of_one_row is None:
        return None
    hessian = of_one_row * _second_moments(prepared, cost)
    weights = np.arange(len(hessian) - 1)
    hessian[weights, weights] += settings.l2
    return reach / float(np.linalg.eigvalsh(hessian)[-1])


def is_exact(data: Dataset, settings: Settings) -> bool:
    """Whether every rate above `stable_rate` must blow up: only on one fixed bowl, with steps that nothing tames."""
    if settings.hidden or rule_for(settings).optimizer.reach is None:
        return False
    if settings.clip_norm or settings.schedule != "constant" or settings.warmup:
        return False
    prepared = prepare(data, settings)
    rows = prepared.train
    is_whole = (settings.batch_size or len(rows)) >= len(rows) and len(rows) * len(
        rows.x
    ) ** 2 <= MOST_PRODUCTS
    return is_whole and cost_for(prepared, settings).is_bowl


def _second_moments(prepared: Prepared, cost: Cost) -> np.ndarray:
    """The mean of x xᵀ over the training rows, with the bias's input of 1, and each row at its weight."""
    known, rows = _MOMENTS.setdefault(prepared, {}), prepared.train
    if cost not in known:
        rows = rows.sample(MOST_PRODUCTS // len(rows.x) ** 2)
        total = np.zeros((len(rows.x), len(rows.x)))
        for start in range(0, len(rows), BLOCK_ROWS):
            block = slice(start, start + BLOCK_ROWS)
            x = rows.x[:, block].astype(np.float64)
            if not np.isfinite(x).all():  # A raw value can be too large for float32.
                x = np.nan_to_num(x, posinf=1e39, neginf=-1e39)
            if (weights := cost.row_weights(rows.y[:, block])) is not None:
                x *= np.sqrt(weights)
            total += x @ x.T
        known[cost] = total / len(rows)
    return known[cost]
