"""A run is the record of one descent: every cost, and a way back to the weights of any step.

It trains only as far as it is asked about, so a player can show the start of a long run at once.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from ..core.descent import Descent
from ..core.initializers import first_parameters
from ..core.model import Model
from ..core.network import outputs
from ..core.optimizers import OPTIMIZERS
from ..data.dataset import Dataset
from ..data.prepared import Rows, prepare
from ..messages import InputError
from ..settings import Settings
from ..work import Work, finish
from .batches import Batches
from .checkpoints import Checkpoints
from .scores import Score, judge

if TYPE_CHECKING:
    from pandas import DataFrame

SLICE_SECONDS = 0.01
MAX_BATCH_NUMBERS = 200_000_000


class Run:
    def __init__(self, data: Dataset, settings: Settings, like: "Run | None" = None) -> None:
        """Nothing is trained yet. Steps that this run has in common with `like` are not trained again."""
        self.data, self.settings = data, settings
        self.prepared = prepare(data, settings)
        self.model = Model.build(len(self.prepared.transform.names), len(data.classes), settings)
        self.batches = Batches(self.prepared.train, settings.batch_size, settings.seed)
        if self.batches.size * sum(self.model.sizes[1:]) > MAX_BATCH_NUMBERS:
            raise InputError("settings.batch_too_large", limit=MAX_BATCH_NUMBERS // sum(self.model.sizes[1:]))
        self.effort = self.model.effort(self.batches.size)
        state = np.zeros((1 + OPTIMIZERS[settings.optimizer].memories, self.model.size), self.model.dtype)
        state[0] = first_parameters(self.model, settings)
        self.checkpoints = Checkpoints(state, self.effort)
        self._costs = np.full(settings.steps, np.nan, self.model.dtype)
        if like is not None and like.data is data and (shared := steps_in_common(settings, like.settings)):
            self.checkpoints.inherit(like.checkpoints, shared)
            self._costs[: self.trained] = like._costs[: self.trained]

    @property
    def trained(self) -> int:
        """How many updates have been made so far."""
        return self.checkpoints.furthest[0]

    @property
    def cost_so_far(self) -> np.ndarray:
        costs = self._costs[: self.trained]
        costs.flags.writeable = False
        return costs

    @property
    def cost(self) -> np.ndarray:
        """One value a step: cost[k] is the mean cost of update k's batch, before that update."""
        if self.trained < self.settings.steps:
            finish(training([self]))
        return self.cost_so_far

    @property
    def diverged_at(self) -> int | None:
        """The first step whose cost is not finite."""
        return first_true(~np.isfinite(self.cost))

    def replay(self, steps: Iterable[int]) -> Iterator[Descent]:
        """The descent as it stood at each of these steps, in rising order. Copy whatever you keep."""
        return _walk([self], (self._checked(step) for step in steps))

    def parameters(self, step: int | None = None) -> np.ndarray:
        """The flat vector after `step` updates, or after the last."""
        step = self._checked(step)
        at, state = self.checkpoints.before(step)
        return (state if at == step else next(self.replay([step])).parameters)[0].copy()

    def weights(self, step: int | None = None) -> list[tuple[np.ndarray, np.ndarray]]:
        """[(W, b), ...] after `step` updates, with W as inputs x outputs."""
        return self.model.unpack(self.parameters(step))

    def gradients(self, step: int) -> list[tuple[np.ndarray, np.ndarray]]:
        """The gradient of update `step`, shaped like the weights."""
        return self.model.unpack(next(self.replay([step])).gradient()[0])

    def score(self, rows: Rows, step: int | None = None) -> Score:
        """How well the model does on `prepared.train`, `prepared.test` or other prepared rows."""
        return judge(self.model, self.prepared.transform, self.parameters(step)[None], rows)[0]

    def predict(self, frame: "DataFrame", step: int | None = None) -> np.ndarray:
        """Raw rows in, original units or class labels out. A dead model gives NaN, or None for a class."""
        transform = self.prepared.transform
        z = outputs(self.model, self.parameters(step)[None], transform.inputs(frame))
        return transform.labelled(transform.answers(z)[0])

    def _checked(self, step: int | None) -> int:
        if step is None:
            return self.settings.steps
        if not 0 <= step <= self.settings.steps or step != int(step):
            raise InputError("settings.no_such_step", step=step, steps=self.settings.steps)
        return int(step)


def training(runs: Sequence[Run], until: int | None = None) -> Work[None]:
    """Train runs that differ only in their learning rates together, in short slices."""
    lead = runs[0]
    until = lead.settings.steps if until is None else until
    if lead.trained >= until:
        return
    stride = max(1, int(SLICE_SECONDS / lead.model.effort(lead.batches.size, len(runs))))
    for descent in _walk(runs, (*range(lead.trained + stride, until, stride), until)):
        yield descent.step / until


def _walk(runs: Sequence[Run], stops: Iterable[int]) -> Iterator[Descent]:
    """Drive the loop from the nearest checkpoint to each stop, recording costs and states on the way."""
    lead, descent = runs[0], None
    for stop in stops:
        at = lead.checkpoints.before(stop)[0]
        if descent is None or not at <= descent.step <= stop:
            state = np.stack([run.checkpoints.before(at)[1] for run in runs], axis=1)
            descent = Descent(lead.model, lead.batches, [run.settings for run in runs], at, state)
        while descent.step < stop:
            first, spacing = descent.step, lead.checkpoints.spacing
            costs = descent.advance(min(stop, first - first % spacing + spacing))
            for index, run in enumerate(runs):
                run._costs[first : descent.step] = costs[:, index]
                run.checkpoints.save(descent.step, descent.state[:, index].copy())
        yield descent


def steps_in_common(one: Settings, other: Settings) -> int:
    """For how many updates two settings give the same run: more steps extend it, and a rate change forks it."""
    if replace(other, steps=one.steps, rate_changes=one.rate_changes) != one:
        return 0
    forks = [step for step, _ in set(one.rate_changes) ^ set(other.rate_changes)]
    return min(one.steps, other.steps, *forks)


def first_true(flags: np.ndarray) -> int | None:
    return int(flags.argmax()) if flags.any() else None
