"""A test score tells how new rows will do only if the test rows are like the training rows, and yet new.

These symptoms look at the test rows. Their remedies are fixed, so the test rows still choose nothing.
"""

import numpy as np

from ...data.prepared import Rows
from ...data.remedies import DataChange
from ...runs.run import Run
from ...work import Work
from ..case import Case
from ..comparing import CLEAR, Answers
from ..copies import copied_rows
from ..findings import Cause
from ..trials import MOST_ROWS

FEWEST_TEST_ROWS = 8
# A difference of this many standard errors is far more than chance.
FAR_FROM_CHANCE = 4
# The share of the test rows that would have to change class, and a column's shift in standard deviations.
OTHER_CLASSES, SHIFTED = 0.15, 1.0
# Shifted inputs do no harm while the test score stays this close to the training score.
HARMED = 0.1
# With this share of the test rows among the training rows, the test means little whatever the model.
MOSTLY_SEEN = 0.5


def unlike_test_rows(case: Case) -> Work[None]:
    """A shuffled split cannot differ by more than chance, so only the others are looked at."""
    run, test = case.run, case.run.prepared.test
    is_given = run.data.test is not None
    if test is None or len(test) < FEWEST_TEST_ROWS or (run.settings.shuffle_split and not is_given):
        return
    yield 0.0
    how, chance = "given" if is_given else "sorted", np.sqrt(1 / len(test) + 1 / len(run.prepared.train))
    cause = _other_classes(run, test, how, chance) or _shifted_values(run, test, how, chance)
    if cause and is_given:
        case.convict(cause, offers=[])
    elif cause:
        case.convict(cause, {"shuffle_split": True})
        case.split_anew()


def _other_classes(run: Run, test: Rows, how: str, chance: float) -> Cause | None:
    if not (classes := run.data.classes):
        return None
    seen, tested = (
        np.bincount(rows.actual.astype(int), minlength=len(classes)) / len(rows)
        for rows in (run.prepared.train, test)
    )
    label = int((tested - seen).argmax())
    # A share's standard deviation is at most a half.
    if np.abs(tested - seen).sum() / 2 <= max(OTHER_CLASSES, FAR_FROM_CHANCE * chance / 2):
        return None
    return Cause(
        "unlike_test_rows", f"{how}_classes", label=str(classes[label]), test=tested[label], train=seen[label]
    )


def _shifted_values(run: Run, test: Rows, how: str, chance: float) -> Cause | None:
    both = run.prepared.train.sample(MOST_ROWS), test.sample(MOST_ROWS)
    with np.errstate(all="ignore"):
        seen, tested = (np.vstack([rows.x[:-1], rows.actual * (not run.data.classes)]) for rows in both)
        shifts = np.abs(np.median(tested, axis=1) - np.median(seen, axis=1)) / seen.std(axis=1)
    shifts = np.nan_to_num(shifts, posinf=0)
    # The median of a 0/1 column jumps by 1 at the slightest change.
    shifts[:-1] *= [category is None for _, category in run.prepared.transform.encoder.features]
    trained, scored = (run.score(rows).quality for rows in both)
    if shifts.max() <= max(SHIFTED, FAR_FROM_CHANCE * chance) or scored >= trained - HARMED:
        return None
    column = [*run.prepared.transform.names, run.data.target][int(shifts.argmax())]
    return Cause("unlike_test_rows", f"{how}_values", column=column, shift=float(shifts.max()))


def duplicate_rows(case: Case) -> Work[None]:
    run, test = case.run, case.run.prepared.test
    if test is None or run.data.drops_repeats or not (seen := _also_in_training(run, test)).any():
        return
    yield 0.5
    everything = np.arange(len(run.data))
    # A given test file can repeat a training file that has no repeats of its own.
    are_copies = copied_rows(run.data, everything).any() or (
        run.data.test is not None and not run.data.repeats().any()
    )
    if (
        are_copies
        and (seen.mean() >= MOSTLY_SEEN or _is_flattered(run, test, seen))
        and not (run.data.test and seen.all())
    ):
        cause = Cause("duplicate_rows", seen=int(seen.sum()), rows=len(test))
        case.convict_score(cause, DataChange(drop_repeats=True))


def _also_in_training(run: Run, test: Rows) -> np.ndarray:
    train = run.prepared.train
    # Equal rows have equal sums, whatever the weights of the sum. Sums by row round alike wherever the row stands.
    weights = np.random.default_rng(0).uniform(1, 2, len(train.x))
    known, asked = (
        sum((weight * line for weight, line in zip(weights, rows.x, strict=True)), rows.actual)
        for rows in (train, test)
    )
    return np.isin(asked, known)


def _is_flattered(run: Run, test: Rows, seen: np.ndarray) -> bool:
    """Whether the model does clearly better on the test rows that it trained on than on the others."""
    misses = Answers(Answers.kind_for(run.data, False), run.score(test).answers, test.actual).misses
    old, new = misses[seen], misses[~seen]
    luck = misses.std() * np.sqrt(1 / len(old) + 1 / len(new))
    return bool(new.mean() - misses.mean() > CLEAR and new.mean() - old.mean() > FAR_FROM_CHANCE * luck)
