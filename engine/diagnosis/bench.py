"""To find a cause, change one thing and run again. The bench is where those reruns happen.

It has training rows only, and holds some of them out to judge by. Test rows never choose a rate or a fix.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Dataset
from ..data.prepared import prepare
from ..data.splitting import split
from ..runs.run import Run
from ..runs.sweep import sweeping
from ..settings import Settings
from ..stability import stable_rate
from ..work import Work
from .outcomes import HEALTHY, Ending, ending

LOWEST_RATE, HIGHEST_RATE = 1e-15, 1000.0
MOST_ROWS, FEWEST_ROWS = 2000, 400
TINY_TABLE = 40
# What one sweep of rates may take. A larger problem gets fewer rows, and then fewer steps.
SWEEP_SECONDS = 1.0
RATES_A_SWEEP = 8
# Scores this close, in accuracy or R², count as equal.
CLOSE = 0.02


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Settings
    ending: Ending
    fit: float  # accuracy or R² on the rows that it trained on; -inf for a dead model
    held_out: float
    left: float  # the training cost, as a share of the baseline's
    overshot: bool  # whether the cost ever rose well above its start
    held_out_cost: float | None = None  # None where no rows were held out, or the model is dead

    @property
    def is_healthy(self) -> bool:
        return self.ending.outcome in HEALTHY

    @property
    def is_steady(self) -> bool:
        return self.ending.outcome not in ("diverged", "oscillating")


class Bench:
    def __init__(
        self,
        data: Dataset,
        settings: Settings,
        wild_rows: np.ndarray | None = None,
        draw: int = 0,
        tiny: int = TINY_TABLE,
    ) -> None:
        """`wild_rows` are outliers. They always train, since one of them would swamp a held-out score.

        Each `draw` holds out other rows. A table of fewer than `tiny` rows holds out none.
        """
        probe, wild = Run(data, settings), np.empty(0, int) if wild_rows is None else wild_rows
        affordable = SWEEP_SECONDS / settings.steps / probe.model.effort(1000, RATES_A_SWEEP) * 1000
        rows = MOST_ROWS if settings.batch_size else int(min(MOST_ROWS, max(FEWEST_ROWS, affordable)))
        sample = probe.prepared.train.sample(rows)
        ordinary = ~np.isin(sample.positions, wild)
        positions, fraction = sample.positions[ordinary], 0.25 if len(sample) >= tiny else 0
        fit, held_out = split(
            sample.actual[ordinary], bool(data.classes), fraction, True, settings.seed + draw
        )
        self.fit_rows, self.held_out_rows = positions[fit], positions[held_out] if len(held_out) else None
        self.data = data.select(np.sort(np.concatenate([self.fit_rows, wild])), self.held_out_rows)
        self._swept: dict[Settings, Trial] = {}

    def attempt(self, settings: Settings, rates: list[float] | None = None) -> Work[list[Trial]]:
        """A trial for each rate, by default only the settings' own."""
        wanted = [replace(settings, learning_rate=rate) for rate in rates or [settings.learning_rate]]
        if new := [one for one in wanted if one not in self._swept]:
            here = replace(settings, test_fraction=0)
            probe = Run(self.data, here)
            most_steps = max(50, int(SWEEP_SECONDS / probe.model.effort(probe.batches.size, RATES_A_SWEEP)))
            here = replace(here, steps=min(settings.steps, most_steps))
            runs = yield from sweeping(self.data, here, [one.learning_rate for one in new])
            for one, run in zip(new, runs, strict=True):
                self._swept[one] = measure(run, one)
                yield 1.0
        return [self._swept[one] for one in wanted]

    def sweep(self, settings: Settings) -> Work[list[Trial]]:
        """The settings' own rate first, then a spread of rates that suit the model."""
        rates = [settings.learning_rate, *candidate_rates(self.data, replace(settings, test_fraction=0))]
        return (yield from self.attempt(settings, list(dict.fromkeys(rates))))


def measure(run: Run, settings: Settings) -> Trial:
    ended, train = ending(run), run.prepared.train.sample(MOST_ROWS)
    if ended.outcome == "diverged":
        return Trial(settings, ended, -math.inf, -math.inf, math.inf, True)
    trained, tested = run.score(train), run.score(run.prepared.test) if run.prepared.test else None
    fit = trained.quality if math.isfinite(trained.quality) else -math.inf
    held_out = tested.quality if tested and math.isfinite(tested.quality) else fit
    overshot = bool(run.cost.max() > 1.5 * run.cost[0])
    return Trial(settings, ended, fit, held_out, ended.left, overshot, tested.cost if tested else None)


def best_of(trials: list[Trial]) -> Trial:
    """The steady trial that fits its rows best. The cost tells apart those whose scores are close."""
    steady = [trial for trial in trials if trial.is_steady] or trials
    top = max(trial.fit for trial in steady)
    return min((trial for trial in steady if trial.fit >= top - CLOSE), key=lambda trial: trial.left)


def candidate_rates(data: Dataset, settings: Settings) -> list[float]:
    limit = stable_rate(data, replace(settings, hidden=()))
    if limit is None:
        rates = [1e-4, 1e-3, 0.003, 0.01, 0.03, 0.1, 1]
        spread = float(prepare(data, settings).train.y.std())
        rates += [spread / 100, spread / 10] if spread > 10 else []
    elif settings.hidden:
        top = min(limit, 1.0) * (0.3 if settings.optimizer != "sgd" else 1)
        rates = [top * share for share in (1e-3, 0.01, 0.03, 0.1, 0.3, 1)]
    else:
        shares = (
            (0.01, 0.1, 0.3, 0.8, 3, 10, 100) if data.classes else (0.003, 0.01, 0.03, 0.1, 0.25, 0.5, 0.9)
        )
        # One outlier makes the cautious rate tiny, though cross-entropy shrugs it off once it is on the right side.
        rates = [limit * share for share in shares] + [0.1, 1.0] * (bool(data.classes) and limit < 0.01)
    return sorted({min(HIGHEST_RATE, max(LOWEST_RATE, round_down(rate))) for rate in rates})


def round_down(rate: float) -> float:
    """To one digit: 0.0374 becomes 0.03."""
    power = math.floor(math.log10(rate * 1.001))
    return float(f"{int(rate * 1.001 / 10.0**power)}e{power}")
