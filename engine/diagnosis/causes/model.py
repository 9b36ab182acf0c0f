"""A noisy target and a model that is too simple look alike, until a better model has had a go."""

from dataclasses import replace

import numpy as np

from ...data.prepared import prepare
from ...derived import MAX_DERIVED
from ...messages import Message
from ...work import Work
from ..case import Case
from ..comparing import CLEAR, CLOSE, gain
from ..derived_inputs import promising_terms
from ..findings import Cause
from ..outcomes import FAR_LOWER, LIKE_GUESSING
from ..rates import ranked
from ..trials import Trial
from ..yardsticks import ADAM_RATE, LARGER_LAYERS, careful, larger, normalized, unhindered

# The gain on held-out rows that is worth another model.
WORTHWHILE = 0.08
# A patient run has Adam and this many steps. It is tried on a network that leaves this share of the cost.
PATIENT_STEPS, HALF_LEARNED = 2000, 0.5
# Luck alone can lower a held-out cost by about this much over the number of rows.
LUCK_IN_ROWS = 5
# Weight decay that lets a faint signal show through many inputs.
FAINT_SIGNAL_PENALTIES = (0.0, 0.3, 3.0)
# With this many rows for each weight, a model cannot memorize them.
ROWS_A_WEIGHT = 10
# A fit is beyond chance by this many standard deviations. With fewer rows for each input, that cannot be told.
FAR_FROM_CHANCE, ROWS_AN_INPUT = 3, 3
# The skewness from which a target has a heavy tail.
HEAVY_TAIL = 1.5
# Derived inputs are offered if they bring this share of what a network does.
MOST_OF_THE_GAIN = 0.7


def stuck(case: Case) -> Work[None]:
    """No rate gets these layers off a plateau. The experiment is to give them Adam, or time, or both."""
    own, settings = case.own, case.settings
    is_unexplained = not case.causes and own.ending.outcome == "stalled"
    if not (is_unexplained or (settings.hidden and own.left > HALF_LEARNED)):
        return
    now = yield from case.trials.thoroughly((yield from case.at_its_best()))
    patient = replace(unhindered(settings), steps=max(settings.steps, PATIENT_STEPS))
    best = ranked((yield from case.trials.at_rates(patient, [ADAM_RATE / 4, ADAM_RATE])))
    for trial in best[:1]:
        tried = yield from case.trials.thoroughly(trial.settings)
        gained = gain(now.answers, tried.answers)
        if gained.reaches(FAR_LOWER) or (
            is_unexplained and tried.left < own.left - CLOSE and gained.size > -CLOSE
        ):
            return case.convict(Cause("stuck", "plateau"), offers=best)


def skewed_target(case: Case) -> Work[None]:
    """A few huge values rule a squared cost. Their logs are no longer huge, and factors have become sums."""
    data, values = case.run.data, case.run.prepared.train.actual
    if (
        data.classes
        or case.settings.log_target
        or any(rows.actual.min() <= 0 for rows in (data, data.test) if rows)
    ):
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
    if not now.is_held_out and now.ending.beats_guessing:
        return  # Any network fits so few rows.
    network = yield from case.trials.thoroughly(larger(case.settings))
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


def nothing_learned(case: Case) -> Work[None]:
    """Neither this model, nor a restrained one, nor a larger one beats guessing on rows that it has not seen."""
    run, own = case.run, case.own
    cannot_memorize = run.model.size * ROWS_A_WEIGHT < len(run.prepared.train)
    if (cannot_memorize and own.left < 1 - FAR_LOWER) or _beats_guessing_on_test_rows(case):
        return
    if not case.trials.can_hold_out:
        return
    models = [(yield from case.at_its_best())]
    models += [replace(careful(case.settings), l2=l2) for l2 in FAINT_SIGNAL_PENALTIES]
    for settings in [*models, larger(case.settings)]:
        trial = yield from case.trials.thoroughly(settings)
        if trial.held_out_left < min(LIKE_GUESSING, 1 - LUCK_IN_ROWS / len(trial.answers.actual)):
            return
    if not _fits_beyond_chance(case, (yield from case.trials.thoroughly(careful(case.settings)))):
        case.convict(Cause("nothing_learned", target=run.data.target), offers=[])


def _fits_beyond_chance(case: Case, linear: Trial) -> bool:
    """On few rows a real pattern can fail to show when held out. Chance gains about 1 of this measure a weight."""
    inputs, *_, outputs = case.run.model.sizes
    rows, weights = len(case.trials.table(0)), inputs * outputs
    a_row = 2 * linear.ending.baseline * (1 - linear.left) if case.run.data.classes else linear.fit
    gained = rows * a_row
    return bool(gained > weights + FAR_FROM_CHANCE * np.sqrt(2 * weights) and ROWS_AN_INPUT * inputs < rows)


def _beats_guessing_on_test_rows(case: Case) -> bool:
    """Then the card would contradict itself, whatever the trials made of fewer rows."""
    answers, trained = case.own.answers, case.run.prepared.train.actual
    if not case.own.is_held_out:
        return False
    if not case.run.data.classes:
        return answers.quality >= 2 * CLEAR
    guesses = np.full(len(answers.actual), float(np.bincount(trained.astype(int)).argmax()))
    return gain(replace(answers, given=guesses), answers).reaches(2 * CLEAR)


def unexplained(case: Case) -> Work[None]:
    """A run that is not healthy is never left without a word."""
    yield 0.0
    if case.causes or case.own.ending.is_healthy:
        return
    if case.own.is_healthy:
        case.convict(Cause("nothing_learned", "training", target=case.run.data.target), offers=[])
    else:
        case.convict(Cause("stuck", "unexplained"))
