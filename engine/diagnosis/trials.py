"""To find a cause, change one thing and run again. Such a rerun is a trial.

Trials have training rows only, and hold some of them out to judge by. Test rows never choose a rate or a fix.
"""

import copy
import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.randomness import stream
from ..data.dataset import Dataset
from ..data.prepared import prepare
from ..data.remedies import DataChange
from ..runs.run import Run
from ..runs.sweep import chunks
from ..settings import Settings
from ..work import Work
from .candidates import candidate_rates
from .comparing import Answers
from .copies import copied_rows
from .curves import peak_cost
from .outcomes import HEALTHY, Ending, first_looks
from .sizing import RUN_WORK, SWEEP_WORK, affordable_rows, affordable_steps

MOST_ROWS, FEWEST_ROWS = 2000, 400
RATES_A_SWEEP = 8
# The rows are dealt into this many folds. Each can be held out in turn, until this many rows have been.
FOLDS, ENOUGH_HELD_OUT = 4, 700
# With fewer rows than the first figure, a single fold says nothing. With fewer than the second, nor do all four.
TINY_TABLE, TINIEST_TABLE = 40, 12
# A cost that rises to this many times its start has overshot.
OVERSHOOT = 1.5


@dataclass(frozen=True, eq=False)
class Trial:
    settings: Settings
    steps: int  # fewer than the settings ask for, if those would take too long
    ending: Ending
    fit: float  # accuracy or R² on the rows that it trained on; -inf for a dead model
    overshot: bool
    answers: Answers  # on the held-out rows or, where there are none, on the rows that it trained on
    held_out_left: float  # the cost on those rows, as a share of the baseline's
    is_held_out: bool
    folds: int = 1

    @property
    def rate(self) -> float:
        return self.settings.learning_rate

    @property
    def held_out(self) -> float:
        return self.answers.quality

    @property
    def left(self) -> float:
        """The training cost, as a share of the baseline's."""
        return math.inf if self.ending.outcome == "diverged" else self.ending.left

    @property
    def is_healthy(self) -> bool:
        return self.ending.outcome in HEALTHY

    @property
    def is_steady(self) -> bool:
        return self.ending.outcome not in ("diverged", "oscillating")


def measure(run: Run, settings: Settings, ended: Ending, by_class: bool = False) -> Trial:
    """A finished run as a trial of `settings`. Its test rows are the held-out ones."""
    train = run.prepared.train.sample(MOST_ROWS)
    judged = run.prepared.test.sample(MOST_ROWS) if run.prepared.test else train
    kind = Answers.kind_for(run.data, by_class)
    if ended.outcome == "diverged":
        fit, overshot, left, guesses = -math.inf, True, math.inf, np.full(len(judged), np.nan)
    else:
        trained = run.score(train)
        tested = trained if judged is train else run.score(judged)
        fit, guesses = Answers(kind, trained.answers, train.actual).quality, tested.answers
        overshot = peak_cost(run) > OVERSHOOT * ended.curve.first
        left = tested.cost / ended.baseline if math.isfinite(tested.cost) else math.inf
    answers = Answers(kind, guesses, judged.actual)
    return Trial(settings, run.settings.steps, ended, fit, overshot, answers, left, judged is not train)


class Trials:
    """The rows that one diagnosis experiments on, and every trial made on them so far."""

    def __init__(self, data: Dataset, settings: Settings, wild_rows: np.ndarray | None = None) -> None:
        """`wild_rows` always train, since one of them would swamp a held-out score."""
        run = Run(data, settings)
        rows = MOST_ROWS if settings.batch_size else affordable_rows(run, RATES_A_SWEEP)
        positions = run.prepared.train.positions
        # A copy among the held-out rows would reward memory.
        positions = positions[~copied_rows(data, positions)]
        chance, most = stream(settings.seed, "sample", 1), min(MOST_ROWS, max(FEWEST_ROWS, rows))
        sample = chance.permutation(positions)[:most]
        wild = np.empty(0, int) if wild_rows is None else wild_rows
        ordinary = sample[~np.isin(sample, wild)]
        # Dealing the rows in the order of their targets makes the folds alike.
        self._dealt = ordinary[np.argsort(data.actual[ordinary], kind="stable")]
        self._wild = np.union1d(np.intersect1d(sample, wild), wild[:1])
        self._whole, self._change = data, DataChange()
        self._tables: dict[int | None, Dataset] = {}
        self._made: dict[tuple[Settings, int | None, int], Trial] = {}
        self._others: dict[DataChange, Trials] = {self._change: self}
        self.rows, self.is_sample = len(sample), len(sample) < len(positions)
        self.by_class = settings.class_weights == "balanced"
        self._names = run.prepared.transform.names
        self._first_fold = 0 if len(ordinary) >= TINY_TABLE else None

    @property
    def can_hold_out(self) -> bool:
        return len(self._dealt) >= TINIEST_TABLE

    def with_data(self, change: DataChange) -> Trials:
        """The same rows and folds, with the original data changed so."""
        change = replace(change, drop_repeats=False)  # The copies are gone already.
        if change not in self._others:
            other = self._others[change] = copy.copy(self)
            other._change, other._tables, other._made = change, {}, {}
        return self._others[change]

    def table(self, fold: int | None = None) -> Dataset:
        """All the rows, with those of `fold` as its test rows."""
        if fold not in self._tables:
            held_out = None if fold is None else np.sort(self._dealt[fold::FOLDS])
            kept = np.union1d(np.setdiff1d(self._dealt, [] if held_out is None else held_out), self._wild)
            self._tables[fold] = self._change.tried_on(self._whole.select(kept.astype(int), held_out))
        return self._tables[fold]

    def sweep(self, settings: Settings) -> Work[list[Trial]]:
        """The settings' own rate first, then a spread of rates that suit the model."""
        return (yield from self.at_rates(settings, [settings.learning_rate, *self.candidates(settings)]))

    def candidates(self, settings: Settings) -> list[float]:
        return candidate_rates(self.table(self._first_fold), self._fitted(settings, self._first_fold))

    def at_rates(self, settings: Settings, rates: list[float]) -> Work[list[Trial]]:
        steps = affordable_steps(self._run(settings, self._first_fold), SWEEP_WORK, RATES_A_SWEEP)
        return (yield from self._trials(settings, list(dict.fromkeys(rates)), self._first_fold, steps))

    def once(self, settings: Settings) -> Work[Trial]:
        """One trial that can stand beside those of a sweep."""
        return (yield from self.at_rates(settings, [settings.learning_rate]))[0]

    def thoroughly(self, settings: Settings, folds: int | None = None) -> Work[Trial]:
        """One trial, repeated with other rows held out, since a few rows can differ by luck."""
        run = self._run(settings, 0 if self.can_hold_out else None)
        steps = affordable_steps(run, SWEEP_WORK)
        if not self.can_hold_out:
            return (yield from self._trials(settings, [settings.learning_rate], None, steps))[0]
        if folds is None:
            wanted = math.ceil(ENOUGH_HELD_OUT * FOLDS / len(self._dealt))
            folds = max(1, min(FOLDS, wanted, affordable_steps(run, RUN_WORK, longer=True) // steps))
        each: list[Trial] = []
        for fold in range(folds):
            each += yield from self._trials(settings, [settings.learning_rate], fold, steps)
        worst = next((trial for trial in each if trial.ending.outcome == "diverged"), each[0])
        return replace(
            worst,
            fit=float(np.mean([trial.fit for trial in each])),
            answers=Answers.joined([trial.answers for trial in each]),
            held_out_left=float(np.mean([trial.held_out_left for trial in each])),
            folds=folds,
        )

    def _run(self, settings: Settings, fold: int | None) -> Run:
        return Run(self.table(fold), self._fitted(settings, fold))

    def _fitted(self, settings: Settings, fold: int | None) -> Settings:
        """The settings as they apply to fewer rows."""
        validation = settings.validation_fraction if settings.patience else 0
        here = replace(settings, test_fraction=0, validation_fraction=validation, shuffle_split=True)
        prepared = prepare(self.table(fold), here)
        if not prepared.validation:
            here = replace(here, patience=None)
        # Batch normalization refuses a last batch of one row.
        spans_rows = any(layer.norm == "batch" for layer in here.hidden)
        while (
            spans_rows
            and here.batch_size
            and 1 < here.batch_size < len(prepared.train)
            and len(prepared.train) % here.batch_size == 1
        ):
            here = replace(here, batch_size=here.batch_size + 1)
        if (names := prepared.transform.names) != self._names:
            # A rare category may be missing from these rows, and its weights go with it.
            here = replace(
                here, weight_edits=(), start=here.start and _start_for(here.start, self._names, names)
            )
        return here

    def _trials(
        self, settings: Settings, rates: list[float], fold: int | None, steps: int
    ) -> Work[list[Trial]]:
        wanted = [replace(settings, learning_rate=rate) for rate in rates]
        if new := [one for one in wanted if (one, fold, steps) not in self._made]:
            here = replace(self._fitted(settings, fold), steps=steps)
            for runs in chunks(self.table(fold), here, [one.learning_rate for one in new]):
                for run, ended in zip(runs, (yield from first_looks(runs)), strict=True):
                    one = replace(settings, learning_rate=run.settings.learning_rate)
                    self._made[one, fold, steps] = measure(run, one, ended, self.by_class)
                    yield 1.0
        return [self._made[one, fold, steps] for one in wanted]


def _start_for(start: tuple[Any, ...], given_names: list[str], names: list[str]) -> tuple[Any, ...]:
    (weights, biases), *later = start
    by_name = dict(zip(given_names, weights, strict=True))
    return ((tuple(by_name.get(name, (0.0,) * len(biases)) for name in names), biases), *later)
