"""The two ways in: train one run to the end, or many learning rates at once through the very same loop."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from ..data.dataset import Dataset
from ..settings import Settings
from ..work import Work, finish, part
from .run import Run, training

# Runs trained together share each NumPy call. Past this many numbers, that only costs memory and cache.
SWEEP_NUMBERS = 2**19


def train(data: Dataset, settings: Settings | None = None, start: Any = None) -> Run:
    """`start=[(W, b), ...]` is shorthand for `settings.start`."""
    settings = settings or Settings()
    run = Run(data, settings if start is None else replace(settings, start=start))
    finish(training([run]))
    return run


def sweep(data: Dataset, settings: Settings, learning_rates: Iterable[float]) -> list[Run]:
    """A run for each rate, each equal to what `train` gives for it."""
    return finish(sweeping(data, settings, learning_rates))


def sweeping(data: Dataset, settings: Settings, learning_rates: Iterable[float]) -> Work[list[Run]]:
    """`sweep`, in slices."""
    rates, runs = list(learning_rates), list[Run]()
    for chunk in chunks(data, settings, rates):
        yield from part(training(chunk), len(runs) / len(rates), (len(runs) + len(chunk)) / len(rates))
        runs += chunk
    return runs


def chunks(data: Dataset, settings: Settings, learning_rates: Iterable[float]) -> Iterator[list[Run]]:
    """Untrained runs, one a rate, in groups that are small enough to train together."""
    chunk: list[Run] = []
    for rate in learning_rates:
        run = chunk[0].at_rate(rate) if chunk else Run(data, replace(settings, learning_rate=rate))
        chunk.append(run)
        # Recorded costs are rarely read, so they weigh less than the numbers that every update touches.
        numbers = run.batches.size * sum(run.model.sizes[1:]) + run.model.size + settings.steps // 16
        if len(chunk) * numbers >= SWEEP_NUMBERS:
            yield chunk
            chunk = []
    if chunk:
        yield chunk
