"""Some targets cannot be told from the inputs at all. Then no setting is to blame, and none is offered."""

from dataclasses import replace

import numpy as np

from ...work import Work
from ..case import Case
from ..comparing import CLEAR, gain
from ..findings import Cause
from ..outcomes import LIKE_GUESSING
from ..trials import Trial
from ..yardsticks import careful, larger

# Luck alone can lower a held-out cost by about this much over the number of rows.
LUCK_IN_ROWS = 5
# Weight decay that lets a faint signal show through many inputs.
FAINT_SIGNAL_PENALTIES = (0.0, 0.3, 3.0)
# A fit is beyond chance by this many standard deviations. With fewer rows for each input, that cannot be told.
FAR_FROM_CHANCE, ROWS_AN_INPUT = 3, 3


def nothing_learned(case: Case) -> Work[None]:
    """Neither this model, nor a restrained one, nor a larger one beats guessing on rows that it has not seen."""
    run, own = case.run, case.own
    # A model gains about this much on its own rows by chance. Far more is real, though a sample may not show it.
    by_chance = run.model.size / len(run.prepared.train)
    if own.left < LIKE_GUESSING - FAR_FROM_CHANCE * by_chance or _beats_guessing_on_test_rows(case):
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


def at_guessing(case: Case) -> Work[None]:
    """The last word on a run that came to rest where guessing is, if nothing else explains that."""
    yield 0.0
    if not case.causes and case.own.is_healthy and not case.own.ending.beats_guessing:
        case.convict(Cause("nothing_learned", "training", target=case.run.data.target), offers=[])
