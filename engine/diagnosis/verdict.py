"""From a finished run to its diagnosis: how it ended, why, and what was tried that mends it."""

from collections.abc import Sequence

from ..frameworks.advice import with_advice
from ..runs.run import Run
from ..work import Work, finish, part
from . import causes
from .case import Case
from .findings import Cause, Diagnosis
from .fixes import with_fix
from .outcomes import LITTLE_LEARNED, judging
from .summary import summary
from .tracing import trace

# A healthy run with this R², or with this accuracy at this share of the baseline's cost, has plainly learned.
PLAIN_FIT, PLAIN_ACCURACY, PLAIN_COST = 0.95, 0.93, 0.4


def diagnose(run: Run) -> Diagnosis:
    return with_advice(finish(diagnosing(run)), run)


def diagnosing(run: Run) -> Work[Diagnosis]:
    """`diagnose`, in slices."""
    ended = yield from part(judging(run), 0, 0.1)
    case = Case(run, ended)
    yield 0.1
    yield from part(_investigating(case), 0.1, 0.8)
    diagnosis = Diagnosis(ended, summary(run, ended), _root_first(case), trace(run))
    return (yield from part(with_fix(diagnosis, case), 0.8, 1)) if case.causes else diagnosis


def _investigating(case: Case) -> Work[None]:
    yield from part(_in_turn(causes.IN_THE_VALUES, case), 0, 0.1)
    if case.causes or not _has_plainly_learned(case):
        yield from part(_in_turn(causes.IN_TRAINING, case), 0.1, 0.6)
    yield from part(_in_turn(causes.IN_THE_SCORE, case), 0.6, 0.65)
    if not case.causes or (yield from _learns_little_at_any_rate(case)):
        yield from part(_in_turn(causes.IN_THE_MODEL, case, until_found=True), 0.65, 1)


def _in_turn(checks: Sequence[causes.Check], case: Case, until_found: bool = False) -> Work[None]:
    known = len(case.causes)
    for index, check in enumerate(checks):
        yield from part(check(case), index / len(checks), (index + 1) / len(checks))
        if until_found and len(case.causes) > known:
            return


def _root_first(case: Case) -> list[Cause]:
    """They were found in that order, except that no fault of the test rows or the table explains a blow-up."""
    later = case.side_effects | (set() if case.own.is_steady else {"unlike_test_rows", "missing_value_code"})
    return sorted(case.causes, key=lambda cause: cause in later)


def _has_plainly_learned(case: Case) -> bool:
    """Then no experiment could do clearly better, and none is needed."""
    own = case.own
    if not own.is_healthy or own.ending.noisy:
        return False
    return (
        own.fit >= PLAIN_ACCURACY and own.left <= PLAIN_COST
        if case.run.data.classes
        else own.fit >= PLAIN_FIT
    )


def _learns_little_at_any_rate(case: Case) -> Work[bool]:
    if (
        case.offers is not None
        or case.data_fix
        or case.settings.shuffle_split != case.run.settings.shuffle_split
    ):
        return False
    return all(trial.left > LITTLE_LEARNED for trial in (yield from case.given_time(case.settings)))
