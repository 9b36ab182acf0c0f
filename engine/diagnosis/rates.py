"""The plain way to find a learning rate: try many, and take a good one that is not on the edge of blowing up."""

from collections.abc import Callable
from dataclasses import replace
from threading import Lock
from typing import Literal
from weakref import WeakKeyDictionary

from cachetools import LRUCache

from ..data.dataset import Dataset
from ..messages import InputError
from ..runs.run import Run, training
from ..settings import Settings
from ..stability import stable_rate
from ..work import Work, finish, part
from .candidates import allowed
from .comparing import CLOSE
from .outcomes import ending, judging
from .sizing import CHECK_WORK, affordable_steps
from .trials import Trial, Trials
from .wild_values import WildValues

# A larger rate must earn its risk, by a cost that is lower by this share of its own or of the baseline's.
# Least squares has one right answer, which is worth reaching to the last digit. Cross-entropy can fall for ever.
SLIVER = 0.002
EXACT, ROUGH = 1e-12, 0.04
# Trials have only some of the rows, so their limit can be higher than the whole table's.
NEAR_LIMIT, UNDER_LIMIT = 0.95, 0.9
MOST_CHECKS, KEPT_CHECKS = 4, 32

Check = Literal["holds", "steady", "fails"]
type Trained = dict[float, Run]  # by rate
_CHECKS: WeakKeyDictionary[Dataset, LRUCache[Settings, Check]] = WeakKeyDictionary()
_KEEPING = Lock()


def suggest_rate(data: Dataset, settings: Settings | None = None) -> float:
    return finish(suggesting_rate(data, settings or Settings()))


def suggesting_rate(data: Dataset, settings: Settings, trained: Trained | None = None) -> Work[float]:
    """`trained` receives the runs that were trained on the whole table, for a caller that is about to show one."""
    settings = replace(settings, rate_changes=())
    trials = Trials(data, settings, WildValues.find(data, settings).rows)
    swept = yield from part(trials.at_rates(settings, trials.candidates(settings)), 0, 0.6)
    order = [trial.settings for trial in ranked(swept)]
    chosen = yield from part(first_that_holds(data, order, trained), 0.6, 1)
    return chosen.learning_rate if chosen else min(trial.rate for trial in swept)


def best_of(trials: list[Trial]) -> Trial:
    """The steady trial that fits its rows best. The cost tells apart those whose scores are close."""
    steady = [trial for trial in trials if trial.is_steady] or trials
    return min(_near_top(steady, lambda trial: trial.fit), key=lambda trial: trial.left)


def ranked(trials: list[Trial]) -> list[Trial]:
    """The steady trials, the most advisable first."""
    rest, order = [trial for trial in trials if trial.is_steady], []
    while rest:
        order.append(_advisable(rest))
        rest.remove(order[-1])
    return order


def _advisable(good: list[Trial]) -> Trial:
    """The calmest of the best."""
    if good[0].settings.hidden and good[0].is_held_out:
        # A network can always fit its own rows better, so held-out rows come first.
        good = [trial for trial in good if trial.is_healthy] or good
        good = _near_top(good, lambda trial: trial.held_out)
    good = _near_top(good, lambda trial: trial.fit)
    good = [trial for trial in good if trial.is_healthy and not trial.ending.noisy] or good
    good = [trial for trial in good if not trial.overshot] or good
    good = _near_top(good, lambda trial: trial.held_out)
    slack = EXACT if good[0].answers.measure == "fit" and not good[0].settings.hidden else ROUGH
    lowest = min(trial.left for trial in good)
    good = [trial for trial in good if trial.left <= lowest * (1 + SLIVER) + slack]
    return min(good, key=lambda trial: (trial.settings.steps, trial.rate))


def _near_top(trials: list[Trial], score: Callable[[Trial], float]) -> list[Trial]:
    top = max(map(score, trials))
    return [trial for trial in trials if score(trial) >= top - CLOSE]


def first_that_holds(
    data: Dataset, candidates: list[Settings], trained: Trained | None = None
) -> Work[Settings | None]:
    """The first that the judge finds healthy on the whole table or, failing that, the first that stays steady."""
    steady = None
    for candidate in candidates[:MOST_CHECKS]:
        settings = _below_limit(data, candidate)
        found = yield from _remembered_check(data, settings, {} if trained is None else trained)
        if found == "holds":
            return settings
        if found == "steady":
            steady = steady or settings
    return steady


def _remembered_check(data: Dataset, settings: Settings, trained: Trained) -> Work[Check]:
    """An upload's first rate, its races and its fixes mostly end at the same settings."""
    with _KEEPING:
        known = _CHECKS.setdefault(data, LRUCache(KEPT_CHECKS))
        found = known.get(settings)
    found = found or (yield from _check(data, settings, trained))
    if not settings.start:  # Given weights can be too large to keep.
        with _KEEPING:
            known[settings] = found
    return found


def _check(data: Dataset, settings: Settings, trained: Trained) -> Work[Check]:
    try:
        run = Run(data, settings)
    except InputError:
        return "fails"  # Such as a batch size that leaves batch normalization with one row.
    # A long run is checked only at its start, which is where a rate blows up.
    if (steps := affordable_steps(run, CHECK_WORK)) == settings.steps:
        ended = yield from judging(run)
    else:
        run = Run(data, replace(settings, steps=steps))
        yield from training([run])
        ended = ending(run)
    trained[settings.learning_rate] = run
    if ended.outcome in ("diverged", "oscillating"):
        return "fails"
    return "steady" if steps == settings.steps and (ended.outcome == "stalled" or ended.noisy) else "holds"


def _below_limit(data: Dataset, settings: Settings) -> Settings:
    limit = None if data.classes else stable_rate(data, settings)
    if limit is None or settings.learning_rate < NEAR_LIMIT * limit:
        return settings
    return replace(settings, learning_rate=allowed(UNDER_LIMIT * limit))
