"""A cost may fall to 1e-12 or explode to 1e38. On one plain axis, an explosion would flatten all that came before.

So costs far above the start go into a squeezed band at the top, and infinity and NaN sit on its upper edge.
"""

import math

import numpy as np

from engine.messages import format_number

BAND_SHARE = 0.3
DEEPEST_DECADES = 40
STEADY_DECADES = 2


class CostAxis:
    """Turns costs into heights. The ordinary part spans 0 to 1, and the band lies above it."""

    def __init__(self, costs: np.ndarray, ordinary: float, log: bool, steady: bool = False) -> None:
        """`ordinary` is a cost that is no explosion, such as the first.

        A `steady` axis has room for most runs from that start, so that one after another can be seen on it.
        """
        if steady:
            lowest = costs.min(initial=ordinary / 2, where=costs > 0)
            depth = STEADY_DECADES * math.ceil((math.log10(ordinary) - math.log10(lowest)) / STEADY_DECADES)
            # Float32 and float64 overflow just past these.
            highest = 1e38 if costs.max(initial=0, where=np.isfinite(costs)) < 1e39 else 1e308
            costs = np.array([ordinary * 10.0 ** -min(depth, DEEPEST_DECADES), highest, math.inf])
        finite = costs[np.isfinite(costs) & (costs > 0)]
        self.log, self.largest = log, float(finite.max(initial=ordinary))
        self.exploded = self.largest > ordinary * (1000 if log else 5) or not np.isfinite(costs).all()
        self.high = min(self.largest, ordinary * (10 if log else 2)) if self.exploded else self.largest
        self.high = _round_125(self.high * 1.02, up=True) if log else self.high * 1.05
        smallest = max(float(finite.min(initial=ordinary)), self.high / 10.0**DEEPEST_DECADES)
        self.low = _round_125(smallest / 1.02, up=False) if log else 0.0
        self.band_decades = max(1, math.ceil(math.log10(self.largest) - math.log10(self.high)))
        self.top = 1 + BAND_SHARE * 1.25 if self.exploded else 1.0

    def heights(self, costs: np.ndarray) -> np.ndarray:
        with np.errstate(all="ignore"):
            above = np.log10(costs, dtype=np.float64) - math.log10(self.high)
            inside = 1 + above / math.log10(self.high / self.low) if self.log else costs / self.high
            heights = np.where(above > 0, 1 + BAND_SHARE * above / self.band_decades, np.maximum(inside, 0))
        return np.where(np.isfinite(costs), heights, self.top).astype(np.float32)

    def ticks(self) -> dict[float, str]:
        if not self.log:
            gap = _round_125(self.high / 6, up=True)
            costs = [gap * index for index in range(int(self.high / gap) + 1)]
        else:
            powers = range(math.floor(math.log10(self.low)), math.floor(math.log10(self.high)) + 1)
            costs = [
                digit * 10.0**power for power in powers for digit in ((1, 2, 5) if len(powers) < 4 else (1,))
            ]
            costs = [cost for cost in costs if self.low * 0.999 <= cost <= self.high * 1.001]
            costs = costs[:: -math.ceil(len(costs) / 7)]
        if self.exploded and self.largest > self.high * 10:
            start = math.floor(math.log10(self.high))
            powers_above = {start + math.ceil(self.band_decades / 2), start + self.band_decades}
            costs += [10.0 ** min(power, 308) for power in powers_above]
        ticks = dict(zip(self.heights(np.array(costs)).tolist(), map(format_number, costs), strict=True))
        return ticks | ({self.top: "∞"} if self.exploded else {})


def _round_125(value: float, up: bool) -> float:
    power = 10.0 ** math.floor(math.log10(max(value, 1e-300)))
    if up:
        return next(digit * power for digit in (1, 2, 5, 10, 20) if digit * power >= value)
    return next((digit * power for digit in (5, 2) if digit * power <= value), power)


def thinned(costs: np.ndarray, bucket: int) -> np.ndarray:
    """The steps worth drawing: each bucket's lowest and highest, so that a spike always survives."""
    if bucket <= 2 or len(costs) < bucket:
        return np.arange(len(costs))
    whole = costs[: len(costs) // bucket * bucket].reshape(-1, bucket)
    starts, rest = np.arange(len(whole)) * bucket, costs[whole.size - 1 :]
    ends = np.array([0, whole.size - 1 + rest.argmin(), whole.size - 1 + rest.argmax(), len(costs) - 1])
    return np.unique(np.concatenate([starts + whole.argmin(axis=1), starts + whole.argmax(axis=1), ends]))
