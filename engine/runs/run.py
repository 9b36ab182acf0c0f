"""A run is the record of one descent: every cost, and a way back to the weights of any step.

It trains only as far as it is asked about, so a player can show the start of a long run at once.
"""

from __future__ import annotations  # A notebook's help would fail on names that only mypy imports.

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.costs import CrossEntropy
from ..data.dataset import Dataset
from ..data.prepared import Rows, prepare
from ..messages import InputError
from ..printing import run_html, run_text
from ..settings import Settings
from ..work import Work, finish, part
from .batches import Batches
from .blocks import outputs
from .building import first_parameters, model_for, rule_for
from .checkpoints import Checkpoints
from .effort import effort_of, effort_per_run
from .scores import Score, costs_of, judge
from .slices import SLICE_SECONDS, TRAIL_NUMBERS, advance, slice_end
from .stepper import Stretch, borrowed
from .validation import Validation

if TYPE_CHECKING:
    from pandas import DataFrame

MAX_BATCH_NUMBERS = 200_000_000


class Run:
    def __init__(self, data: Dataset, settings: Settings, like: Run | None = None) -> None:
        """Nothing is trained yet. Steps that this run has in common with `like` are not trained again."""
        self.data, self.settings = data, settings
        self.prepared = prepare(data, settings)
        self.model, self.rule = model_for(self.prepared, settings), rule_for(settings)
        self.batches = Batches(self.prepared.train, settings.batch_size, settings.seed, self.model)
        self._check()
        self.effort = self.effort_with(1)
        state = np.zeros((1 + len(self.rule.optimizer.memories), self.model.size), self.model.dtype)
        state[0] = first_parameters(self.model, settings)
        self._begin(state)
        if like is not None and like.data is data and (shared := steps_in_common(settings, like.settings)):
            self.checkpoints.inherit(like.checkpoints, min(shared, like.trained))
            known = slice(self.trained)
            self._costs[known], self._clipped[known] = like._costs[known], like._clipped[known]
            if self.validation and like.validation:
                self.validation.record(0, like.validation.costs[: self.trained + 1])

    def _begin(self, state: np.ndarray) -> None:
        settings = self.settings
        self.checkpoints = Checkpoints(state, self.effort)
        self._costs = np.full(settings.steps, np.nan, self.model.dtype)
        self._clipped = np.zeros(settings.steps, bool)
        self._kept = np.empty((0, self.model.size), self.model.dtype)
        self.validation = Validation(settings.steps, settings.patience) if self.prepared.validation else None
        self._validate(0, state[:1])

    def at_rate(self, learning_rate: float) -> Run:
        """An untrained run from the same start, which is quicker to make than a new one."""
        other = copy(self)
        other.settings = replace(self.settings, learning_rate=learning_rate)
        other._begin(self.checkpoints.before(0)[1])
        return other

    def __repr__(self) -> str:
        return run_text(self)

    def _repr_html_(self) -> str:
        return run_html(self)

    def _check(self) -> None:
        units = sum(self.model.sizes[1:])
        if self.batches.size * units > MAX_BATCH_NUMBERS:
            raise InputError("settings.batch_too_large", limit=MAX_BATCH_NUMBERS // units)
        if self.model.spans_rows and self.batches.last_size == 1:
            which = "batch" if self.batches.size == 1 else "last_batch"
            raise InputError(
                f"settings.one_row_{which}", rows=len(self.prepared.train), size=self.batches.size
            )
        if self.settings.patience and not self.prepared.validation:
            raise InputError("settings.patience_alone")

    def effort_with(self, runs: int) -> float:
        """Roughly the seconds that an update takes, for this many runs like this one together."""
        validating = len(self.prepared.validation or ()) // 2
        return effort_of(self.model, self.batches.size + validating, runs)

    @property
    def planned_end(self) -> int:
        """The last step as far as is known: early stopping brings it forward once it has happened."""
        return (self.validation and self.validation.stopped_at) or self.settings.steps

    @property
    def trained(self) -> int:
        """How many updates have been made so far."""
        return min(self.checkpoints.furthest[0], self.planned_end)

    @property
    def last_step(self) -> int:
        """How many updates the whole run makes."""
        return len(self.cost) if self.settings.patience else self.settings.steps

    @property
    def best_step(self) -> int | None:
        """The step with the lowest validation cost, if there are validation rows."""
        if self.validation is None:
            return None
        finish(training([self]))
        return self.validation.best_step

    @property
    def final_step(self) -> int:
        """The step whose weights answer when none is named: the best with early stopping, and else the last."""
        return (self.best_step or 0) if self.settings.patience else self.settings.steps

    @property
    def cost_so_far(self) -> np.ndarray:
        costs = self._costs[: self.trained]
        costs.flags.writeable = False
        return costs

    @property
    def cost(self) -> np.ndarray:
        """One value a step: cost[k] is the mean cost of update k's batch, before that update."""
        finish(training([self]))
        return self.cost_so_far

    @property
    def clipped_so_far(self) -> np.ndarray:
        """The updates whose gradient was shortened."""
        return np.flatnonzero(self._clipped[: self.trained])

    @property
    def diverged_at(self) -> int | None:
        """The first step whose cost is not finite."""
        return first_true(~np.isfinite(self.cost))

    @property
    def cost_is_training_cost(self) -> bool:
        """Whether each step measures all training rows, just as a score would."""
        drops_out = any(layer.dropout for layer in self.model.hidden)
        return self.batches.per_epoch == 1 and not drops_out and not self.model.spans_rows

    @cached_property
    def baseline(self) -> float:
        """The training cost of the best guess that ignores the inputs. No cost means much without it."""
        with np.errstate(all="ignore"):
            return self.model.cost.baseline(self.prepared.train.y)

    @property
    def cost_unit(self) -> float:
        """Multiply a cost by this to undo the target's normalization. 1 for a cost that has no unit."""
        return float(self.prepared.transform.target_scaler.spread[0]) ** (self.model.cost.unit_power or 0)

    def training_cost(self, step: int | None = None) -> float:
        """The cost of all training rows with that step's weights."""
        return float(finish(self.training_costs([self._checked(step)]))[0])

    def training_costs(self, steps: Sequence[int]) -> Work[np.ndarray]:
        return self.costs_on(self.prepared.train, steps)

    def costs_on(self, rows: Rows, steps: Sequence[int]) -> Work[np.ndarray]:
        """The cost of these rows at each of these steps, given in rising order."""
        yield from training([self], max(steps, default=0))
        at, found = np.minimum(steps, self.planned_end).astype(int), np.empty(len(steps), self.model.dtype)
        is_recorded = (at < self.trained) & (rows is self.prepared.train and self.cost_is_training_cost)
        found[is_recorded] = self._costs[at[is_recorded]]
        others, each = np.flatnonzero(~is_recorded), effort_per_run(self.model, len(rows))
        at_once = max(1, min(int(2 * SLICE_SECONDS / each), TRAIL_NUMBERS // self.model.size))
        for start in range(0, len(others), at_once):
            places = others[start : start + at_once]
            share = start / len(others)
            parameters = yield from part(self.visiting(at[places].tolist()), share, share)
            found[places] = costs_of(self.model, parameters, rows)
            yield share
        return found

    def visiting(self, steps: Sequence[int]) -> Work[np.ndarray]:
        """steps x size: the parameters at these steps, given in rising order, by training or replay as needed.

        A step past the run's end gives its last.
        """
        if len(steps) and steps[-1] < len(self._kept):
            return self._kept.take(steps, axis=0)
        return (yield from self._replaying(steps))

    def keeping(self, until: int) -> Work[None]:
        """Train this far. If there is room, keep each step's parameters, for a run that will be gone over at once."""
        if until * self.model.size <= TRAIL_NUMBERS:
            self._kept = yield from self._replaying(range(until + 1))
        yield from training([self], until)

    def _replaying(self, steps: Sequence[int]) -> Work[np.ndarray]:
        found, done = np.empty((len(steps), self.model.size), self.model.dtype), 0
        while done < len(steps):
            wanted = min(steps[done], self.planned_end)
            at, state = self.checkpoints.before(wanted)
            if at == wanted:
                found[done], done = state[0], done + 1
                continue
            reach = slice_end([self], at, min(steps[-1], self.planned_end), with_trail=True)
            # Going further than the last step that is wanted from this slice would be wasted.
            stop = min(reach, steps[max(done, bisect_right(steps, reach, done) - 1)])
            trail = advance([self], [state], at, stop, with_trail=True).trail
            assert trail is not None
            while done < len(steps) and steps[done] <= min(stop, self.planned_end):
                found[done], done = trail[steps[done] - at - 1, 0], done + 1
            yield stop / max(1, steps[-1])
        return found

    def parameters(self, step: int | None = None) -> np.ndarray:
        """The flat vector after `step` updates."""
        return finish(self.visiting([self._checked(step)]))[0]

    def state(self, step: int) -> np.ndarray:
        """(1 + memories) x size: the parameters, and what the optimizer remembers, after `step` updates."""
        finish(self._replaying([self._checked(step)]))
        at, state = self.checkpoints.before(step := min(step, self.planned_end))
        return state.copy() if at == step else self.state(step)

    def weights(self, step: int | None = None) -> list[tuple[np.ndarray, np.ndarray]]:
        """[(W, b), ...] after `step` updates, with W as inputs x outputs."""
        return self.model.unpack(self.parameters(step))

    def norms(self, step: int | None = None) -> list[np.ndarray]:
        """For each layer with a norm, lines x units: scale, shift, and a batch norm's running mean and variance."""
        return self.model.norms(self.parameters(step))

    def gradients(self, step: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """The gradient of update `step`, after any penalty and clipping, shaped like the weights."""
        return self.model.unpack(self.gradient_at(step, self.parameters(step)))

    def gradient_at(self, step: int, parameters: np.ndarray) -> np.ndarray:
        """The same as a flat vector, for a caller that has that step's parameters already."""
        if np.isnan(parameters).all():
            return parameters.copy()
        with borrowed(self.model, self.rule, 1) as stepper:
            stepper.state[0] = parameters
            stepper.advance([self.batches.at(step)], np.array([step]), np.zeros((1, 1)), with_trail=False)
            return stepper.gradient[0].copy()

    def score(self, rows: Rows, step: int | None = None) -> Score:
        """How well the model does on `prepared.train`, `prepared.test` or other prepared rows."""
        return judge(self.model, self.prepared.transform, self.parameters(step)[None], rows)[0]

    def predict(
        self, frame: DataFrame | Mapping[str, Any] | np.ndarray | Dataset, step: int | None = None
    ) -> np.ndarray:
        """Raw rows in, original units or class labels out. A dead model gives NaN, or None for a class."""
        transform = self.prepared.transform
        return transform.labelled(transform.answers(self._outputs(frame, step))[0])

    def probabilities(self, frame: DataFrame | Rows, step: int | None = None) -> np.ndarray:
        """rows x classes, in the order of `data.classes`. A dead model gives NaN."""
        if not isinstance(self.model.cost, CrossEntropy):
            raise InputError("settings.no_probabilities", target=self.data.target)
        z = self._outputs(frame, step)[0].astype(np.float64)
        with np.errstate(all="ignore"):
            p = np.where(np.isfinite(z).all(axis=0), self.model.cost.probabilities(z), np.nan)
        return (np.vstack([1 - p, p]) if len(p) == 1 else p).T

    def _outputs(self, frame: Any, step: int | None) -> np.ndarray:
        x = frame.x if isinstance(frame, Rows) else self.prepared.transform.inputs(frame)
        return outputs(self.model, self.parameters(step)[None], x)

    def _checked(self, step: int | None) -> int:
        if step is None:
            return self.final_step
        if not 0 <= step <= self.settings.steps or step != int(step):
            raise InputError("settings.no_such_step", step=step, steps=self.settings.steps)
        return int(step)

    def record(self, first: int, stretch: Stretch, index: int, state: np.ndarray) -> None:
        """Keep this run's share of a stretch that began at step `first`, and its state at the end of it."""
        stop = first + len(stretch.costs)
        self._costs[first:stop] = stretch.costs[:, index]
        if self.rule.clip_norm:
            self._clipped[first:stop] = stretch.lengths[:, index] > self.rule.clip_norm
        if stretch.trail is not None:
            self._validate(first + 1, stretch.trail[:, index])
        self.checkpoints.save(stop, state)

    def _validate(self, first: int, parameters: np.ndarray) -> None:
        if self.validation and self.prepared.validation and first + len(parameters) > self.validation.known:
            self.validation.record(first, costs_of(self.model, parameters, self.prepared.validation))


def training(runs: Sequence[Run], until: int | None = None) -> Work[None]:
    """Train runs that differ only in their learning rates together, in short slices."""
    lead, with_trail = runs[0], runs[0].validation is not None
    until = lead.settings.steps if until is None else until
    while True:
        # Read once, since another thread may be training a shared run too.
        starts = [run.checkpoints.furthest for run in runs]
        at, end = starts[0][0], min(until, max(run.planned_end for run in runs))
        if at >= end:
            return
        stop = slice_end(runs, at, end, with_trail)
        advance(runs, [state for _, state in starts], at, stop, with_trail)
        yield stop / until


def steps_in_common(one: Settings, other: Settings) -> int:
    """For how many updates two settings give the same run. More steps extend it; a new rate or weight forks it."""
    if replace(other, steps=one.steps, rate_changes=one.rate_changes, weight_edits=one.weight_edits) != one:
        return 0
    forks = [step for step, _ in set(one.rate_changes) ^ set(other.rate_changes)]
    # A step's saved state has that step's edits in it.
    forks += [max(0, step - 1) for step, _, _ in set(one.weight_edits) ^ set(other.weight_edits)]
    return min(one.steps, other.steps, *forks)


def first_true(flags: np.ndarray) -> int | None:
    return int(flags.argmax()) if flags.any() else None
