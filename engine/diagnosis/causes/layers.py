"""Ways in which hidden layers fail to learn, most of them settled by the first weights."""

from dataclasses import replace

import numpy as np

from ...health import UNIT_ROWS, Condition, conditions, unit_stages
from ...runs.inspection import forward_pass
from ...runs.run import Run
from ...settings import Dense
from ...work import Work
from ..case import Case, Changes
from ..findings import Cause
from ..outcomes import FAR_LOWER
from ..trials import MOST_ROWS

# A layer with this share of its units dead is a suspect.
MOSTLY_DEAD = 0.5
# A cost that rose to this many times its start has thrown the weights far out.
THROWN = 5
# A first layer whose gradient is this share of the last one's hardly learns.
FAINT = 1e-3
# Standard normal weights multiply the signal's variance by a layer's width. This much in all is a suspect.
AMPLIFIED = 30
WIDE_ENOUGH = 8
NEW_START: Changes = {"init": "auto", "start": None, "start_norms": None}


def symmetric_start(case: Case) -> Work[None]:
    """Units that start alike get the same gradient, and so stay alike."""
    for number, (weights, biases) in enumerate(case.run.weights(0)[:-1], 1):
        units = np.vstack([weights, biases]).T
        if (units == units[0]).all() and (len(units) > 1 or not units.any()):
            return (
                yield from case.question(Cause("symmetric_start", layer=number), [NEW_START], glaring=True)
            )


def vanishing_gradient(case: Case) -> Work[None]:
    settings, hidden = case.settings, case.settings.hidden
    if len(hidden) < 2 or case.run.diverged_at is not None or "symmetric_start" in case.causes:
        return
    batch = case.run.settings.batch_size if len(case.run.prepared.train) > MOST_ROWS else None
    at_start = Run(
        case.run.data, replace(case.run.settings, l1=0, l2=0, clip_norm=None, batch_size=batch, steps=1)
    )
    (first_layer, _), *_, last_layer = at_start.gradients(0)
    first, last = float(np.abs(first_layer).mean()), float(np.abs(np.vstack(last_layer)).mean())
    sigmoids = sum(layer.activation == "sigmoid" for layer in hidden)
    if settings.init == "small" or sigmoids > 1 or first < FAINT * last:
        remedies = [NEW_START] * (settings.init == "small" or bool(settings.start))
        remedies += [{"hidden": _swapped(hidden, "sigmoid", "tanh"), "init": "auto"}] * bool(sigmoids)
        yield from case.question(Cause("vanishing_gradient", size=first, layers=len(hidden)), remedies)


def dead_units(case: Case) -> Work[None]:
    run = case.run
    if "symmetric_start" in case.causes or not (dead := _deadest_layer(run, None)):
        return
    layer, count, units = dead
    leaky = _swapped(case.settings.hidden, "relu", "leaky_relu")
    wider = tuple(replace(one, units=max(one.units, WIDE_ENOUGH)) for one in leaky)
    # A wide layer dies when too large a step throws it, and then the rate is to blame. A narrow one needs no push.
    was_alive = _deadest_layer(run, 0) is None
    thrown = was_alive and units > WIDE_ENOUGH / 2 and not case.own.left < 1 - FAR_LOWER and _was_thrown(run)
    remedies = [NEW_START] * bool(case.settings.start and not was_alive)
    remedies += [{"hidden": layers} for layers in dict.fromkeys((leaky, wider))]
    cause = Cause("dead_units", layer=layer, dead=count, units=units)
    yield from case.question(
        cause, remedies, glaring=count == units, needs_gain=thrown or (was_alive and count < units)
    )


def start_too_large(case: Case) -> Work[None]:
    settings = case.settings
    is_amplified = max(case.run.model.sizes[:-1]) ** len(settings.hidden) >= AMPLIFIED
    if is_amplified and settings.init == "normal" and not settings.start:
        yield from case.question(
            Cause("start_too_large", cost=case.own.ending.curve.first), [{"init": "auto"}]
        )


def _swapped(hidden: tuple[Dense, ...], old: str, new: str) -> tuple[Dense, ...]:
    return tuple(replace(layer, activation=new) if layer.activation == old else layer for layer in hidden)


def _was_thrown(run: Run) -> bool:
    return bool(np.nanmax(run.cost) > THROWN * run.cost[0])


def _deadest_layer(run: Run, step: int | None) -> tuple[int, int, int] | None:
    """(layer, dead, units) for the layer with the largest share of dead units, if that makes it a suspect."""
    if not any(layer.activation == "relu" for layer in run.settings.hidden):
        return None
    stages = forward_pass(run.model, run.parameters(step), run.prepared.train.sample(UNIT_ROWS).x)
    dead = [conditions(stage) == Condition.DEAD for stage in unit_stages(stages)[:-1]]
    number, worst = max(enumerate(dead, 1), key=lambda layer: layer[1].mean())
    return (number, int(worst.sum()), len(worst)) if worst.mean() >= MOSTLY_DEAD else None
