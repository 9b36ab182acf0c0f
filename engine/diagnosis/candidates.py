"""Which rates are worth a trial: a spread around the stable limit, where the model has one."""

import math
from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..data.prepared import prepare
from ..settings import HIGHEST_RATE, LOWEST_RATE, Settings
from ..stability import stable_rate

ADAPTIVE_RATES = (1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1, 1)
# An adaptive step is about as long as the rate, so a target with a larger spread than this needs larger rates.
WIDE_TARGET = 10
# Shares of the linear model's limit. For classes that limit is cautious, so they reach past it.
NETWORK_SHARES = (1e-3, 0.01, 0.03, 0.1, 0.3, 1)
CLASS_SHARES = (0.01, 0.1, 0.3, 0.8, 3, 10, 100)
REGRESSION_SHARES = (0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 0.9)
# A network's steepness comes from its own weights too, so its rates stay below this.
NETWORK_TOP, NETWORK_TOP_WITH_MOMENTUM = 1.0, 0.3
# One outlier makes the cautious rate tiny, though cross-entropy shrugs it off once it is on the right side.
TINY_LIMIT, USUAL_RATES = 0.01, (0.1, 1.0)


def candidate_rates(data: Dataset, settings: Settings) -> list[float]:
    limit = stable_rate(data, replace(settings, hidden=()))
    rows = prepare(data, settings).train
    if limit is None:
        spread = float(np.nan_to_num(rows.y).std(dtype=np.float64))
        rates = [*ADAPTIVE_RATES, *([spread / 100, spread / 10] if spread > WIDE_TARGET else [])]
    elif settings.hidden:
        top = min(limit, 1.0) * (NETWORK_TOP if settings.optimizer == "sgd" else NETWORK_TOP_WITH_MOMENTUM)
        rates = [top * share for share in NETWORK_SHARES]
    elif data.classes:
        rates = [limit * share for share in CLASS_SHARES]
    else:
        rates = [limit * share for share in REGRESSION_SHARES]
    if limit is not None and data.classes and limit < TINY_LIMIT:
        rates += USUAL_RATES
    if limit is not None and settings.batch_size and not data.classes:
        # The limit holds for the mean of all rows. A batch with the steepest row in it has a lower one.
        steepest = float(np.square(np.nan_to_num(rows.x), dtype=np.float64).sum(axis=0).max())
        rates += [rate for rate in [settings.batch_size / steepest / 2] if rate < rates[0]]
    return sorted({allowed(rate) for rate in rates})


def allowed(rate: float) -> float:
    """To one digit, and within the range that the controls have."""
    return round_down(min(HIGHEST_RATE, max(LOWEST_RATE, rate)))


def round_down(rate: float) -> float:
    """To one digit: 0.0374 becomes 0.03."""
    power = math.floor(math.log10(rate * 1.001))
    return float(f"{int(rate * 1.001 / 10.0**power)}e{power}")
