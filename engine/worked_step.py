"""One update, slowly: the core's own pass and the core's own update, with every number on the way kept."""

from dataclasses import dataclass, replace

import numpy as np

from .core.descent import Descent, Rule
from .runs.blocks import row_blocks
from .runs.inspection import Stage, training_pass
from .runs.run import Run
from .work import Work


@dataclass(frozen=True, eq=False)
class Update:
    """From the cost's gradient to the next parameters. Each array is a flat vector, or one for each memory."""

    penalized: np.ndarray
    length: float | None  # of the penalized gradient, where there is clipping
    clipped: np.ndarray
    memory_before: np.ndarray
    memory: np.ndarray
    direction: np.ndarray
    rate: float
    parameters: np.ndarray


@dataclass(frozen=True, eq=False)
class WorkedStep:
    step: int
    parameters: np.ndarray
    rows: np.ndarray  # the batch, as places among the training rows
    stages: list[Stage]  # of the batch's first block, which is all of it unless it is very large
    y: np.ndarray  # of that block
    cost: float
    gradient: np.ndarray  # with no penalty or clipping
    update: Update


def working(run: Run, step: int) -> Work[WorkedStep]:
    """At the run's last step, it is the update that would come next."""
    step = min(step, run.planned_end)
    yield from run.visiting([step])
    model, state, batch = run.model, run.state(step), run.batches.at(step)
    rows, cost, gradient = next(run.batches.chosen_rows(step, step + 1)), 0.0, np.zeros_like(state[0])
    stages: list[Stage] = []
    for block in (blocks := row_blocks(model, len(rows))):
        share = (block.stop - block.start) / len(rows)
        done = training_pass(model, state[0], tuple(part[:, block] for part in batch), share)
        with np.errstate(all="ignore"):
            stages, cost, gradient = stages or done.stages, cost + float(done.cost), gradient + done.gradient
        yield block.stop / len(rows)
    update = _update(run, step, state, gradient)
    return WorkedStep(step, state[0], rows, stages, batch[1][:, blocks[0]], cost, gradient, update)


def _update(run: Run, step: int, state: np.ndarray, gradient: np.ndarray) -> Update:
    def descent(rule: Rule) -> Descent:
        parameters, *memory = state.copy()
        return Descent(run.model, rule, parameters, gradient.copy(), memory)

    unclipped, whole, rate = (
        descent(replace(run.rule, clip_norm=None)),
        descent(run.rule),
        run.settings.rate_at(step),
    )
    with np.errstate(all="ignore"):
        unclipped.restrain()
        whole.update(np.array(rate, run.model.dtype), step)
        direction = run.rule.optimizer.direction(whole.gradient, list(state[1:].copy()), step)
    length = float(whole.unclipped_length[0]) if run.rule.clip_norm else None
    return Update(
        unclipped.gradient,
        length,
        whole.gradient,
        state[1:],
        np.array(whole.memory),
        direction,
        rate,
        whole.parameters,
    )
