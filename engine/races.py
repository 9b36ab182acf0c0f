"""A comparison is fair only if one thing changes. These make the line-ups for races, and measure the finish."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .checking import choices
from .data.dataset import Dataset
from .diagnosis import suggesting_rate
from .diagnosis.bench import Bench, round_down
from .diagnosis.outcomes import Word, judging
from .rate_map import NORMALIZATIONS
from .runs.run import Run, first_true
from .runs.scores import Score
from .settings import HIGHEST_RATE, LOWEST_RATE, Dense, Settings
from .work import Work, part

# "Near the best" is this share of the way from the best cost back up to the baseline.
NEAR = 0.02


def rates(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """Too small, right, and the first larger rate that really fails."""
    right = yield from part(suggesting_rate(data, settings), 0, 0.5)
    larger = sorted(
        {min(HIGHEST_RATE, round_down(right * factor)) for factor in (2, 4, 10, 30, 100, 1000, 1e6)}
    )
    trials = yield from part(Bench(data, settings).attempt(settings, larger), 0.5, 1)
    too_large = next((trial.settings.learning_rate for trial in trials if not trial.is_steady), larger[-1])
    too_small = max(LOWEST_RATE, round_down(right / 300))
    return [replace(settings, learning_rate=rate) for rate in dict.fromkeys((too_small, right, too_large))]


def normalizations(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """All at the rate that suits z-score."""
    rate = yield from suggesting_rate(data, replace(settings, normalization="zscore"))
    return [replace(settings, normalization=kind, learning_rate=rate) for kind in NORMALIZATIONS]


def optimizers(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """Each at a rate of its own, since one rate means quite different steps to them."""
    names, lineup = choices(Settings, "optimizer"), []
    for index, name in enumerate(names):
        own = settings.changed(optimizer=name)
        rate = yield from part(suggesting_rate(data, own), index / len(names), (index + 1) / len(names))
        lineup.append(replace(own, learning_rate=rate))
    return lineup


def initializations(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """A linear model ends in the same place from any start, so it is given hidden layers."""
    layered = replace(
        settings.with_drawn_weights(), init="he", hidden=settings.hidden or (Dense(12), Dense(12))
    )
    rate = yield from suggesting_rate(data, layered)
    return [layered.changed(init=init, learning_rate=rate) for init in ("zeros", "small", "normal", "he")]


LINEUPS = {lineup.__name__: lineup for lineup in (rates, normalizations, optimizers, initializations)}


@dataclass(frozen=True)
class Standing:
    outcome: Word
    cost: float  # in the target's original units
    train: Score
    test: Score | None
    steps_to_best: int | None


def standings(runs: Sequence[Run]) -> Work[list[Standing]]:
    endings, curves = [], []
    for index, run in enumerate(runs):
        endings.append((yield from part(judging(run), index / len(runs), (index + 1) / len(runs))))
        curves.append(_by_epoch(run) * run.cost_unit)
    baseline = endings[0].baseline * runs[0].cost_unit
    best = min(float(curve.min(initial=baseline, where=np.isfinite(curve))) for curve in curves)
    found = []
    for run, ended, curve in zip(runs, endings, curves, strict=True):
        arrived = first_true(curve <= best + NEAR * (baseline - best)) if best < baseline else None
        train, test = (
            run.score(run.prepared.train),
            run.score(run.prepared.test) if run.prepared.test else None,
        )
        steps = None if arrived is None else arrived * min(run.batches.per_epoch, len(run.cost))
        cost = ended.cost * run.cost_unit
        found.append(Standing(ended.word, cost, train, test, steps))
        yield 1.0
    return found


def _by_epoch(run: Run) -> np.ndarray:
    """One lucky batch must not count as arriving."""
    length = min(run.batches.per_epoch, len(run.cost))
    with np.errstate(all="ignore"):
        return run.cost[: len(run.cost) // length * length].reshape(-1, length).mean(axis=1, dtype=np.float64)
