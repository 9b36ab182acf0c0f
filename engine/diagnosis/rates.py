"""The plain way to find a learning rate: try many, and take a good one that is not on the edge of blowing up."""

from dataclasses import replace

from ..data.dataset import Dataset
from ..settings import Settings
from ..stability import stable_rate
from ..work import Work, finish
from .bench import CLOSE, LOWEST_RATE, Bench, best_of, candidate_rates, round_down
from .symptoms import find_outlier


def suggest_rate(data: Dataset, settings: Settings | None = None) -> float:
    return finish(suggesting_rate(data, settings or Settings()))


def suggesting_rate(data: Dataset, settings: Settings) -> Work[float]:
    settings = replace(settings, rate_changes=())
    outlier = find_outlier(data, settings)
    bench = Bench(data, settings, outlier.rows if outlier else None)
    trials = yield from bench.attempt(
        settings, candidate_rates(bench.data, replace(settings, test_fraction=0))
    )
    best = best_of(trials)
    good = [trial for trial in trials if trial.is_steady and trial.fit >= best.fit - CLOSE] or [best]
    good = [trial for trial in good if not trial.overshot] or good
    top = max(trial.held_out for trial in good)
    good = [trial for trial in good if trial.held_out >= top - CLOSE]
    # A larger rate must earn its risk, by a clearly lower cost.
    lowest = min(trial.left for trial in good)
    rate = next(
        trial for trial in good if trial.left <= lowest * 1.002 + 0.02 * bool(data.classes) + 1e-6
    ).settings.learning_rate
    return below_limit(rate, data, settings)


def below_limit(rate: float, data: Dataset, settings: Settings) -> float:
    """The bench has only some of the rows, so its limit can be higher than the whole table's."""
    limit = None if data.classes else stable_rate(data, settings)
    return rate if limit is None or rate < 0.95 * limit else max(LOWEST_RATE, round_down(0.9 * limit))
