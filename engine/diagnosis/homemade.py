"""The engine's safe defaults hide a learner's bug. These trials take them away, one at a time."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Dataset
from ..data.prepared import prepare
from ..messages import Message
from ..runs.run import Run, training
from ..runs.scores import judge
from ..settings import Settings
from ..work import Work, part
from .bench import MOST_ROWS

TRIAL_SECONDS = 1.0
REPAIRS = {
    "as_is": "learning_rate = learning_rate / 10",
    "unscaled": "X = (X - X.mean(axis=0)) / X.std(axis=0)",
    "naive_log": "log_p = z - np.logaddexp.reduce(z, axis=1, keepdims=True)",
    "naive_binary_log": "cost = np.mean(np.logaddexp(0, z) - y * z)",
    "gaps": "X = np.where(np.isnan(X), np.nanmedian(X, axis=0), X)",
    "constant": "X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)",
}


@dataclass(frozen=True)
class Trial:
    name: str
    failed: bool
    message: Message

    @property
    def repair(self) -> str:
        """A line of NumPy."""
        return REPAIRS[self.name]


def homemade_trials(data: Dataset, settings: Settings) -> Work[list[Trial]]:
    positions = prepare(data, settings).train.positions
    sample = data.select(prepare(data, settings).train.sample(MOST_ROWS).positions)
    kind = "zscore" if settings.normalization == "none" else settings.normalization
    safe = replace(settings, normalization=kind, cost_form="stable", test_fraction=0)
    variants = {"as_is": safe, "unscaled": replace(safe, normalization="none")}
    if data.classes:
        name = "naive_log" if len(data.classes) > 2 else "naive_binary_log"
        variants[name] = replace(safe, normalization=settings.normalization, cost_form="naive")
    trials = []
    for index, (name, variant) in enumerate(variants.items()):
        steps = min(variant.steps, max(20, int(TRIAL_SECONDS / Run(sample, variant).effort)))
        run = Run(sample, replace(variant, steps=steps))
        yield from part(training([run]), index / len(variants), (index + 1) / len(variants))
        trials.append(_trial(name, run.diverged_at is not None, step=run.diverged_at, steps=steps))
    return trials + _careless_preparation(
        data.select(positions), Run(sample, replace(safe, normalization="zscore"))
    )


def _careless_preparation(data: Dataset, run: Run) -> list[Trial]:
    """Faults in the table break the very first cost, so one forward pass is the whole trial."""
    numeric = [name for name in data.inputs if name not in data.categorical]
    values = data.frame[numeric].to_numpy(np.float64)
    with np.errstate(all="ignore"):
        filled = np.where(
            np.isnan(values), [run.prepared.transform.encoder.fillers[name] for name in numeric], values
        )
        spoiled = {"gaps": values, "constant": (filled - filled.min(axis=0)) / np.ptp(filled, axis=0)}
    trials, row = [], run.prepared.train.sample(1)
    for name, table in spoiled.items():
        columns = [
            column for column, broken in zip(numeric, np.isnan(table).any(axis=0), strict=True) if broken
        ]
        x = row.x.copy()
        x[[run.prepared.transform.names.index(column) for column in columns]] = np.nan
        (score,) = judge(run.model, run.prepared.transform, run.parameters(0)[None], replace(row, x=x))
        trials.append(_trial(name, bool(np.isnan(score.cost)), columns=columns))
    return trials


def _trial(name: str, failed: bool, **facts: object) -> Trial:
    topic = "naive_log" if name == "naive_binary_log" else name
    return Trial(
        name, failed, Message(f"diagnosis.homemade.{topic}_{'fails' if failed else 'works'}", **facts)
    )
