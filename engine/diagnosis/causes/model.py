"""A noisy target and a model that is too simple look alike, until a better model has had a go."""

from dataclasses import replace

import numpy as np

from ...data.prepared import prepare
from ...derived import MAX_DERIVED
from ...messages import Message
from ...work import Work
from ..case import Case
from ..comparing import CLEAR, WORTHWHILE, gain
from ..derived_inputs import promising_terms
from ..findings import Cause
from ..rates import ranked
from ..trials import Trial
from ..yardsticks import LARGER_LAYERS, careful, larger, normalized

# The skewness from which a target has a heavy tail.
HEAVY_TAIL = 1.5
# Derived inputs are offered if they bring this share of what a network does.
MOST_OF_THE_GAIN = 0.7


def skewed_target(case: Case) -> Work[None]:
    """A few huge values rule a squared cost. Their logs are no longer huge, and factors have become sums."""
    data, values = case.run.data, case.run.prepared.train.actual
    has_log = not data.classes and all(rows.actual.min() > 0 for rows in (data, data.test) if rows)
    if case.settings.log_target or not has_log:
        return
    if _skewness(values) < HEAVY_TAIL or abs(_skewness(np.log(values))) > _skewness(values) / 2:
        return
    now = yield from case.trials.thoroughly((yield from case.at_its_best()))
    if not now.is_held_out or now.held_out > 1 - WORTHWHILE:
        return
    if not (offers := ranked((yield from case.sweep(log_target=True)))):
        return
    gained = gain(now.answers, (yield from case.trials.thoroughly(offers[0].settings)).answers)
    if gained.reaches(WORTHWHILE):
        network = yield from case.trials.thoroughly(larger(case.settings))
        if gained.size > gain(now.answers, network.answers).size:
            cause = Cause(
                "skewed_target", target=data.target, median=float(np.median(values)), most=float(values.max())
            )
            case.convict(cause, {"log_target": True}, offers=offers)


def _skewness(values: np.ndarray) -> float:
    return float(np.mean(((values - values.mean()) / (values.std() or 1)) ** 3))


def model_too_simple(case: Case) -> Work[None]:
    """A derived input keeps the model readable, so it is preferred to a network that does only a little better."""
    hidden = case.settings.hidden
    bending = sum(layer.units for layer in hidden if layer.activation != "linear")
    if bending >= sum(layer.units for layer in LARGER_LAYERS) or case.own.fit > 1 - CLEAR:
        return
    if case.own.ending.reach is not None and not case.causes:
        return  # These very layers can do far better.
    now = yield from case.trials.thoroughly((yield from case.at_its_best()))
    if not now.is_held_out and (now.ending.beats_guessing or case.causes):
        return  # Any network fits so few rows.
    network = yield from case.trials.thoroughly(larger(case.settings))
    if now.is_held_out:
        # What these very layers can reach, when trained with care, is no gain of another model's.
        now = max(
            now,
            (yield from case.trials.thoroughly(careful(case.settings, hidden))),
            key=lambda trial: trial.held_out,
        )
    by_network = _sure_gain(now, network)
    derived = [] if bending else (yield from _with_derived_inputs(case))
    by_derived = _sure_gain(now, (yield from case.trials.thoroughly(derived[0].settings))) if derived else 0
    if max(by_network, by_derived) < WORTHWHILE:
        return
    wording = "network" if bending else "linear_layers" if hidden else "linear"
    if by_derived >= max(MOST_OF_THE_GAIN * by_network, by_network - WORTHWHILE):
        cause = Cause("model_too_simple", wording, remedy=Message("diagnosis.model_too_simple.derived"))
        case.convict(cause, {"derived": derived[0].settings.derived}, offers=derived)
    else:
        cause = Cause("model_too_simple", wording, remedy=Message("diagnosis.model_too_simple.larger"))
        case.convict(cause, {"hidden": LARGER_LAYERS}, offers=[network])


def _sure_gain(now: Trial, other: Trial) -> float:
    gained = gain(now.answers, other.answers)
    return gained.size if gained.is_sure or not now.is_held_out else 0.0


def _with_derived_inputs(case: Case) -> Work[list[Trial]]:
    """The candidates for a fix, the best first."""
    settings = normalized(case.settings)
    exact = replace(settings, test_fraction=0, validation_fraction=0, patience=None, precision="float64")
    terms = yield from promising_terms(case.run.data, prepare(case.trials.table(), exact))
    if not terms or len(settings.derived) + len(terms) > MAX_DERIVED:
        return []
    return (yield from case.given_time(settings.changed(derived=(*settings.derived, *terms))))
