"""How large may the learning rate be? On a bowl, a step of rate r multiplies the error by 1 - r * curvature.

So the error shrinks only while r < 2 / curvature, and the steepest direction sets the limit for all.
"""

from weakref import WeakKeyDictionary

import numpy as np

from .core.optimizers import MOMENTUM
from .data.dataset import Dataset
from .data.prepared import Prepared, prepare
from .settings import Settings

# The limit is this number over the curvature. Adaptive optimizers rescale their steps, and have no such limit.
_REACH = {"sgd": 2.0, "momentum": 2 * (1 + MOMENTUM), "nesterov": 2 * (1 + MOMENTUM) / (1 + 2 * MOMENTUM)}
# A table with more rows x inputs² than this is measured on a sample of its rows.
MOST_PRODUCTS = 10**10

_MOMENTS: WeakKeyDictionary[Prepared, np.ndarray] = WeakKeyDictionary()


def stable_rate(data: Dataset, settings: Settings) -> float | None:
    """The rate above which descent is unstable. None for networks and adaptive optimizers.

    For classes, the curvature changes with the weights. It is taken at zero weights, and gives a cautious rate.
    """
    if settings.hidden or settings.optimizer not in _REACH:
        return None
    return _REACH[settings.optimizer] / float(curvatures(prepare(data, settings), settings.l2)[-1])


def is_exact(data: Dataset, settings: Settings) -> bool:
    """Whether `stable_rate` is a true limit: only the full-batch cost of linear regression is one fixed bowl."""
    if data.classes or settings.hidden or settings.optimizer not in _REACH:
        return False
    rows = prepare(data, settings).train
    return (settings.batch_size or len(rows)) >= len(rows) and len(rows) * len(rows.x) ** 2 <= MOST_PRODUCTS


def curvatures(prepared: Prepared, l2: float = 0.0) -> np.ndarray:
    """The eigenvalues of a linear model's Hessian at zero weights, smallest first."""
    classes = len(prepared.transform.classes)
    of_one_row = 2.0 if not classes else 0.25 if classes == 2 else 1 / classes
    hessian = of_one_row * _second_moments(prepared)
    weights = np.arange(len(hessian) - 1)
    hessian[weights, weights] += l2
    return np.linalg.eigvalsh(hessian)


def _second_moments(prepared: Prepared) -> np.ndarray:
    """The mean of x xᵀ over the training rows, with the bias's input of 1."""
    if prepared not in _MOMENTS:
        x = prepared.train.sample(MOST_PRODUCTS // len(prepared.train.x) ** 2).x.astype(np.float64)
        # A raw value can be too large for float32, and is then infinite.
        x = np.nan_to_num(x, copy=False, posinf=1e39, neginf=-1e39)
        _MOMENTS[prepared] = x @ x.T / x.shape[1]
    return _MOMENTS[prepared]
