"""The one training loop: the core's step, replayed from a tape. It can start from any state, with one run or many.

Runs that differ only in their rates share each NumPy call. A state is (1 + memories) x runs x size: the parameters,
then what the optimizer remembers.
"""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from cachetools import LRUCache

from ..core.descent import Descent, Rule
from ..core.model import Model
from .batches import Batch
from .blocks import row_blocks
from .tape.recording import Tape
from .tape.replay import SLOTS, Replay
from .tape.stand_ins import StepNumber

# Recording takes as long as a hundred steps or more, so steppers are kept for the next run of the same shape.
KEPT_BYTES = 64 * 2**20
TAPE_BYTES = 100_000  # for its calls, beside its arrays

_IDLE: LRUCache[Any, Stepper] = LRUCache(KEPT_BYTES, lambda stepper: stepper.nbytes)
_LOCK = threading.Lock()


@dataclass(frozen=True, eq=False)
class Stretch:
    """What some steps in a row came to. Each array begins with steps x runs."""

    costs: np.ndarray  # each batch's mean cost, before its update
    lengths: np.ndarray  # of the gradient before clipping, where there is clipping
    trail: np.ndarray | None  # the parameters after each update, if asked for


class Stepper:
    def __init__(self, model: Model, rule: Rule, runs: int) -> None:
        self.model, self.rule, self.runs = model, rule, runs
        self.state = np.zeros((1 + len(rule.optimizer.memories), runs, model.size), model.dtype)
        self.gradient = np.zeros((runs, model.size), model.dtype)
        self.rates, self.block_cost = np.zeros((runs, 1), model.dtype), np.zeros(runs, model.dtype)
        self.tapes: dict[tuple[int, bool, bool], Replay] = {}

    @property
    def nbytes(self) -> int:
        return 2 * self.state.nbytes + sum(tape.nbytes + TAPE_BYTES for tape in self.tapes.values())

    def advance(
        self, batches: Iterable[Batch], steps: np.ndarray, rates: np.ndarray, with_trail: bool
    ) -> Stretch:
        """Make these steps from `self.state`, each with its batch and its line of `rates`."""
        costs, lengths = np.full((2, len(steps), self.runs), np.nan, self.model.dtype)
        reports = {"cost": costs, "length": lengths}
        trail = np.full((len(steps), *self.gradient.shape), np.nan, self.model.dtype) if with_trail else None
        # Once every weight is NaN, nothing can ever change again.
        if not np.isnan(self.state[0]).all():
            with np.errstate(all="ignore"):
                self._descend(batches, steps, rates.astype(self.model.dtype)[..., None], reports, trail)
        return Stretch(costs, lengths, trail)

    def _descend(
        self,
        batches: Iterable[Batch],
        steps: np.ndarray,
        rates: np.ndarray,
        reports: dict[str, np.ndarray],
        trail: np.ndarray | None,
    ) -> None:
        self.gradient[...], self.rates[...] = 0, rates[0]
        varies, bound, numbers = (rates != rates[0]).any(), None, None
        for index, batch in enumerate(batches):
            if batch is not bound:
                bound, blocks = batch, row_blocks(self.model, batch[1].shape[1])
                in_blocks = len(blocks) > 1
                tape = self._tape(() if in_blocks else batch, updates=True)
                step, waiting = tape.step, tape.waiting
                if numbers is None and tape.step_numbers:
                    numbers = np.zeros((len(steps), len(tape.numbers)), self.model.dtype)
                    numbers.T[: len(tape.step_numbers)] = [one.of_steps(steps) for one in tape.step_numbers]
            if in_blocks:
                reports["cost"][index] = self._backpropagate_in_blocks(batch, blocks)
            if varies:
                self.rates[...] = rates[index]
            if numbers is not None:
                tape.numbers[...] = numbers[index]
            step(slot := len(waiting))
            waiting.append(index)
            if slot == SLOTS - 1:
                tape.report(reports)
            if trail is not None:
                trail[index] = self.state[0]
        for tape in self.tapes.values():
            tape.report(reports)

    def _backpropagate_in_blocks(self, batch: Batch, blocks: tuple[slice, ...]) -> np.ndarray:
        """The batch's cost and gradient are the means of its blocks', weighted by their rows."""
        gradient, total_cost, rows = (
            np.zeros_like(self.gradient),
            np.zeros_like(self.block_cost),
            blocks[-1].stop,
        )
        for block in blocks:
            self._tape(tuple(array[:, block] for array in batch), updates=False).step(0)
            gradient += self.gradient * ((block.stop - block.start) / rows)
            total_cost += self.block_cost * (block.stop - block.start)
        self.gradient[...] = gradient
        return total_cost / rows

    def _tape(self, batch: Batch, updates: bool) -> Replay:
        """A whole step on this batch; or only its backward pass; or, with no batch, only an update."""
        key = (batch[0].shape[1], batch[0].flags.f_contiguous, updates) if batch else (0, False, updates)
        if (tape := self.tapes.get(key)) is None:
            tape = self.tapes[key] = self._record(*key)
        if tape.bound is not batch:
            tape.bind(batch)
        return tape

    def _record(self, rows: int, by_rows: bool, updates: bool) -> Replay:
        model, tape = self.model, Tape(self.model.dtype)
        # A single run drops the axis of runs, which NumPy handles faster.
        own = 0 if self.runs == 1 else slice(None)
        parameters, *memory = (tape.given(line[own]) for line in self.state)
        descent = Descent(model, self.rule, parameters, tape.given(self.gradient[own]), memory)
        rate = tape.given(self.rates.reshape(()) if self.runs == 1 else self.rates)
        k: Any = StepNumber()
        if rows:
            x, y = tape.table(model.inputs, rows, by_rows), tape.input(model.outputs, rows)
            masks = [tape.input(layer.units, rows) for layer in model.hidden if layer.dropout]
            if updates:
                tape.report("cost", descent.step(x, y, rate, k, masks))
            else:
                tape.given(self.block_cost[own, ...])[...] = descent.backpropagate(x, y, masks)
        else:
            descent.update(rate, k)
        if updates and self.rule.clip_norm:
            tape.report("length", descent.unclipped_length)
        return Replay(tape)


@contextmanager
def borrowed(model: Model, rule: Rule, runs: int) -> Iterator[Stepper]:
    """A stepper that no other thread is using."""
    with _LOCK:
        stepper = _IDLE.pop((model, rule, runs), None)
    stepper = stepper or Stepper(model, rule, runs)
    yield stepper
    for tape in stepper.tapes.values():
        tape.bind(None)
    if stepper.nbytes <= KEPT_BYTES // 2:
        with _LOCK:
            _IDLE[model, rule, runs] = stepper
