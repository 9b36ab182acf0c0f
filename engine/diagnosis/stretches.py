"""A rate that is changed on the way cuts a run into stretches. The last one is not always the one to blame."""

import math
from dataclasses import dataclass
from itertools import pairwise

from ..runs.run import Run

# A stretch did damage if it multiplied the cost by this much, and added this share of the baseline to it.
DAMAGE, NOTABLE_DAMAGE = 2.0, 0.1


@dataclass(frozen=True)
class Stretch:
    """Updates `first` to `stop` - 1, which all have this rate, before any schedule."""

    first: int
    stop: int
    rate: float


def stretches(run: Run) -> list[Stretch]:
    """Those that were played before the cost stopped being finite."""
    settings = run.settings
    end = len(run.cost) if run.diverged_at is None else max(1, run.diverged_at)
    rates = {0: settings.learning_rate} | {step: rate for step, rate in settings.rate_changes if step < end}
    stops = [*list(rates)[1:], end]
    return [Stretch(first, stop, rate) for (first, rate), stop in zip(rates.items(), stops, strict=True)]


def damaging(run: Run) -> Stretch | None:
    """The first stretch that drove the cost up, never to come back. None if the rate was not changed."""
    played = stretches(run)
    if not any(0 < step < len(run.cost) for step, _ in run.settings.rate_changes):
        return None
    costs = [run.score(run.prepared.train, step).cost for step in (0, *(one.stop for one in played))]
    costs = [cost if math.isfinite(cost) else math.inf for cost in costs]
    if run.diverged_at is not None:
        costs[-1] = math.inf
    notable = NOTABLE_DAMAGE * run.baseline
    for index, (before, _) in enumerate(pairwise(costs)):
        if min(costs[index + 1 :]) > max(DAMAGE * before, before + notable):
            # A weight that was set by hand is no fault of the rate.
            edits = (step for step, _, _ in run.settings.weight_edits)
            return (
                None
                if any(played[index].first < step <= played[index].stop for step in edits)
                else played[index]
            )
    return None


def at_fault(run: Run) -> Stretch:
    """The stretch whose rate is on trial: the one that did the damage, or else the one that the run ended on."""
    return damaging(run) or stretches(run)[-1]
