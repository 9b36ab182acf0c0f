"""The learning rate over time, in a strip under the cost curve. It is there only if a rate changes."""

from collections.abc import Sequence

import numpy as np

from engine import Run
from engine.messages import format_number

# On the cost's own axis, whose ordinary part spans 0 to 1.
BOTTOM, TOP = -0.3, -0.11
POINTS = 200
# Rates that were set by hand, and lie this many times apart, get a log scale.
WIDE = 30


class RateStrip:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.lines = [_rates(run) for run in runs]
        self.is_shown = any(np.ptp(rates) > 0 for _, rates in self.lines)
        every = np.concatenate([rates for _, rates in self.lines])
        lowest, self.high = float(every.min()), float(every.max())
        chosen = [
            rate for run in runs for _, rate in ((0, run.settings.learning_rate), *run.settings.rate_changes)
        ]
        self.log = lowest > 0 and max(chosen) > WIDE * min(chosen)
        self.low = lowest if self.log else 0.0

    def heights(self, rates: np.ndarray) -> np.ndarray:
        shares = np.log(rates / self.low) / np.log(self.high / self.low) if self.log else rates / self.high
        return np.asarray(BOTTOM + (TOP - BOTTOM) * shares, np.float32)

    def ticks(self) -> dict[float, str]:
        return {BOTTOM: format_number(self.low), TOP: format_number(self.high)} if self.is_shown else {}


def _rates(run: Run) -> tuple[np.ndarray, np.ndarray]:
    """Steps and their rates, with both sides of each jump, so that it is drawn upright."""
    settings, last = run.settings, run.settings.steps - 1
    jumps = [step for step, _ in settings.rate_changes] + [settings.warmup]
    if settings.schedule == "step":
        jumps += range(0, last, settings.decay_steps)[:POINTS]
    even = np.linspace(0, last, POINTS).astype(int)
    steps = np.unique(np.concatenate([even, jumps, np.subtract(jumps, 1)]).clip(0, last))
    return steps, settings.rates(steps)
