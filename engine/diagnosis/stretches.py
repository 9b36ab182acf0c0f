"""A rate that is changed on the way cuts a run into stretches. The last one is not always the one to blame."""

import math
from dataclasses import dataclass

from ..runs.run import Run

# A stretch did damage if it multiplied the cost by this much, and left it above where the run began.
DAMAGE = 2.0


@dataclass(frozen=True)
class Stretch:
    """Updates `first` to `stop` - 1, which all have this rate, before any schedule."""

    first: int
    stop: int
    rate: float


def stretches(run: Run) -> list[Stretch]:
    """Those that were played with finite weights."""
    settings = run.settings
    end = len(run.cost) if run.diverged_at is None else max(1, run.diverged_at)
    rates = {0: settings.learning_rate} | {step: rate for step, rate in settings.rate_changes if step < end}
    stops = [*list(rates)[1:], end]
    return [Stretch(first, stop, rate) for (first, rate), stop in zip(rates.items(), stops, strict=True)]


def damaging(run: Run) -> Stretch | None:
    """The stretch that raised the cost most, if the rate was changed and the cost never came back down."""
    played = stretches(run)
    if len(played) == 1:
        return None
    costs = [run.score(run.prepared.train, step).cost for step in (0, *(one.stop for one in played))]
    costs = [cost if math.isfinite(cost) else math.inf for cost in costs]
    rises = {
        one: after / max(before, costs[0], 1e-300)
        for one, before, after in zip(played, costs, costs[1:], strict=False)
        if DAMAGE * max(before, costs[0]) < after and costs[-1] > before
    }
    return max(rises, key=rises.__getitem__, default=None)


def at_fault(run: Run) -> Stretch:
    """The stretch whose rate is on trial: the one that did the damage, or else the one that the run ended on."""
    return damaging(run) or stretches(run)[-1]
