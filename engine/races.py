"""A comparison is fair only if one thing changes. These make the line-ups for races."""

import math
from dataclasses import replace

from .checking import choices
from .data.dataset import Dataset
from .data.prepared import prepare
from .diagnosis import suggesting_rate
from .diagnosis.candidates import round_down
from .diagnosis.outcomes import HEALTHY, Ending, first_looks
from .diagnosis.trials import Trials
from .rate_map import NORMALIZATIONS
from .runs.run import Run
from .settings import HIGHEST_RATE, LOWEST_RATE, Dense, Settings
from .work import Work, part

# The smallest batch of a race leaves at most this many batches in an epoch.
MOST_BATCHES, EPOCHS = 256, 20
SMALL_BATCH, DECAY = 8, 0.3
QUICK_SECONDS = 1.0
DEEP = 3  # hidden layers
SIGMOID_LAYERS, RELU_LAYERS = (Dense(8, "sigmoid"),) * 4, (Dense(24),) * 4


def rates(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """Too small, right, and the first larger rate that really fails, or else makes the cost leap."""
    right = yield from part(suggesting_rate(data, settings), 0, 0.5)
    larger = sorted(
        {min(HIGHEST_RATE, round_down(right * factor)) for factor in (2, 4, 10, 30, 100, 1000, 1e6)}
    )
    endings = yield from part(_endings(data, settings, larger), 0.5, 1)
    failed = [
        rate
        for rate, ended in zip(larger, endings, strict=True)
        if ended.outcome in ("diverged", "oscillating")
    ]
    leapt = [rate for rate, ended in zip(larger, endings, strict=True) if ended.overshot]
    too_large = (failed or leapt or larger[-1:])[0]
    too_small = max(LOWEST_RATE, round_down(right / 300))
    return [replace(settings, learning_rate=rate) for rate in dict.fromkeys((too_small, right, too_large))]


def _endings(data: Dataset, settings: Settings, tried: list[float]) -> Work[list[Ending]]:
    """Of the very runs that would race, where that is quick: a rate can fail on some rows, yet not on all."""
    runs = [Run(data, replace(settings, learning_rate=rate)) for rate in tried]
    if runs[0].effort_with(len(runs)) * settings.steps < QUICK_SECONDS:
        return (yield from first_looks(runs))
    return [trial.ending for trial in (yield from Trials(data, settings).at_rates(settings, tried))]


def normalizations(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """All at the rate that suits z-score."""
    rate = yield from suggesting_rate(data, replace(settings, normalization="zscore"))
    return [replace(settings, normalization=kind, learning_rate=rate) for kind in NORMALIZATIONS]


def optimizers(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """Each at a rate of its own, since one rate means quite different steps to them."""
    names, lineup = choices(Settings, "optimizer"), []
    for index, name in enumerate(names):
        own = settings.changed(optimizer=name)
        rate = yield from part(suggesting_rate(data, own), index / len(names), (index + 1) / len(names))
        lineup.append(replace(own, learning_rate=rate))
    return lineup


def initializations(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """A shallow model learns from tiny and large weights alike, so it is replaced by a deep one."""
    layers = settings.hidden if len(settings.hidden) >= DEEP else RELU_LAYERS
    layered = replace(settings.with_drawn_weights(), init="he", hidden=layers)
    rate = yield from suggesting_rate(data, layered)
    return [layered.changed(init=init, learning_rate=rate) for init in ("zeros", "small", "normal", "he")]


def batch_sizes(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """For the same epochs and at one rate, which even the smallest batch can bear."""
    plain = replace(settings, schedule="constant", warmup=0, patience=None, weight_edits=())
    rows = len(prepare(data, plain).train)
    smallest = math.ceil(rows / MOST_BATCHES)
    sizes = sorted({_trainable(size, rows, plain) for size in (smallest, 8 * smallest, 32 * smallest, rows)})
    lineup = [
        replace(plain, batch_size=size if size < rows else None, steps=EPOCHS * math.ceil(rows / size))
        for size in sizes
    ]
    suggested = yield from part(suggesting_rate(data, replace(plain, batch_size=None)), 0, 0.4)
    lower = [max(LOWEST_RATE, round_down(suggested / divisor)) for divisor in (1, 3, 10, 30, 100)]
    endings = yield from part(_endings(data, lineup[0], lower), 0.4, 1)
    borne = (
        rate for rate, one in zip(lower, endings, strict=True) if one.outcome in HEALTHY and not one.overshot
    )
    rate = next(borne, lower[-1])
    return [replace(one, learning_rate=rate) for one in lineup]


def schedules(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """A falling rate calms the jitter of small batches, so the race has those, and a rate that jitters."""
    rows, quarter = len(prepare(data, settings).train), max(1, settings.steps // 4)
    size = settings.batch_size or _trainable(min(SMALL_BATCH, max(1, rows // 4)), rows, settings)
    base = replace(settings, batch_size=size, decay_steps=quarter, decay=DECAY)
    cosine = replace(base, schedule="cosine", decay_steps=settings.steps)
    suggested = yield from part(suggesting_rate(data, replace(base, schedule="constant")), 0, 0.4)
    higher = [min(HIGHEST_RATE, float(f"{suggested * factor:.2g}")) for factor in (1, 2, 3, 5, 10, 30)]
    constant = yield from part(_endings(data, replace(base, schedule="constant"), higher), 0.4, 0.7)
    falling = yield from part(_endings(data, cosine, higher), 0.7, 1)
    calmed = (
        rate
        for rate, without, under in zip(higher, constant, falling, strict=True)
        if without.outcome == "oscillating" and under.is_healthy
    )
    rate = next(calmed, suggested)
    lineup = [*(replace(base, schedule=name) for name in ("constant", "step", "exponential")), cosine]
    return [replace(one, learning_rate=rate) for one in lineup]


def batch_norm(data: Dataset, settings: Settings) -> Work[list[Settings]]:
    """It matters in deep networks, so a shallower model is replaced. The rate suits the run without it."""
    layers = settings.hidden if len(settings.hidden) >= DEEP else SIGMOID_LAYERS
    without, normed = (
        settings.changed(hidden=tuple(replace(layer, norm=norm) for layer in layers)).with_drawn_weights()
        for norm in ("none", "batch")
    )
    size = settings.batch_size and _trainable(settings.batch_size, len(prepare(data, settings).train), normed)
    rate = yield from suggesting_rate(data, replace(without, batch_size=size))
    return [replace(one, batch_size=size, learning_rate=rate) for one in (without, normed)]


def _trainable(size: int, rows: int, settings: Settings) -> int:
    """Batch normalization cannot take a batch of one row, not even an epoch's last."""
    spans_rows = any(layer.norm == "batch" for layer in settings.hidden)
    while spans_rows and size < rows and (size == 1 or rows % size == 1):
        size += 1
    return min(size, rows)


LINEUPS = {
    lineup.__name__: lineup
    for lineup in (rates, normalizations, optimizers, initializations, batch_sizes, schedules, batch_norm)
}
