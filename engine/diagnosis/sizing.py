"""How much a trial may do. The measure is a fixed count of work, not time, so a faster engine gives the same advice.

Its unit is one multiplication in a matrix product. The other figures say what else a step does, in that unit.
"""

from ..runs.run import Run

PER_INPUT, PER_UNIT, PER_WEIGHT, PER_LAYER = 2.5, 60, 33, 170_000
# One sweep of rates; the folds of one trial together; and the check of a fix on the whole table.
SWEEP_WORK, RUN_WORK, CHECK_WORK = 6e9, 4e9, 2.5e10
FEWEST_STEPS = 50


def affordable_steps(run: Run, work: float, runs: int = 1, longer: bool = False) -> int:
    """How many of the run's steps `work` pays for, with `runs` rates at once. `longer` allows more than it has."""
    steps = max(FEWEST_STEPS, int(work / step_work(run, run.batches.size, runs)))
    return steps if longer else min(steps, run.settings.steps)


def step_work(run: Run, rows: int, runs: int = 1) -> float:
    return PER_LAYER * len(run.model.sizes) + runs * (rows * _per_row(run) + PER_WEIGHT * run.model.size)


def affordable_rows(run: Run, runs: int) -> int:
    """On how many rows a sweep can take all of the run's steps."""
    return int(SWEEP_WORK / (run.settings.steps * runs * _per_row(run)))


def _per_row(run: Run) -> float:
    inputs, *units = run.model.sizes
    return run.model.size + PER_INPUT * inputs + PER_UNIT * sum(units)
