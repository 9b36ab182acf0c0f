"""Training can succeed and still mislead: a score may say little, or not hold for new rows."""

from dataclasses import replace

import numpy as np

from ..runs.run import Run
from ..work import Work
from .bench import MOST_ROWS, Bench, Trial
from .findings import Cause

FEWEST_ROWS = 20


def unlike_test_rows(run: Run) -> Cause | None:
    """Test rows that differ from the training rows by far more than chance. A shuffled split cannot."""
    train, test = run.prepared.train, run.prepared.test
    if test is None or len(test) < 8 or (run.settings.shuffle_split and run.data.test is None):
        return None
    how, chance = "sorted" if run.data.test is None else "given", 4 * np.sqrt(1 / len(test) + 1 / len(train))
    if classes := run.data.classes:
        seen, tested = (
            np.bincount(rows.actual.astype(int), minlength=len(classes)) / len(rows) for rows in (train, test)
        )
        label = int((tested - seen).argmax())
        if np.abs(tested - seen).sum() / 2 > max(0.3, chance / 2):
            return Cause(
                "unlike_test_rows",
                f"{how}_classes",
                label=str(classes[label]),
                test=tested[label],
                train=seen[label],
            )
    names = [*run.prepared.transform.names, run.data.target]
    with np.errstate(all="ignore"):
        seen, tested = (
            np.vstack([rows.x[:-1], rows.actual * (not classes)])
            for rows in (train.sample(MOST_ROWS), test.sample(MOST_ROWS))
        )
        shifts = np.nan_to_num(
            np.abs(np.median(tested, axis=1) - np.median(seen, axis=1)) / seen.std(axis=1), posinf=0
        )
    # Shifted inputs do no harm while the model still gets the test rows right.
    harmed = not run.score(test.sample(MOST_ROWS)).quality >= run.score(train.sample(MOST_ROWS)).quality - 0.1
    if shifts.max() > max(1.0, chance) and harmed:
        return Cause(
            "unlike_test_rows", f"{how}_values", column=names[int(shifts.argmax())], shift=float(shifts.max())
        )
    return None


def class_imbalance(run: Run) -> Cause | None:
    """A fine accuracy that comes from nearly always guessing the commonest class."""
    rows = run.prepared.train.sample(MOST_ROWS)
    if not run.data.classes or len(rows) < FEWEST_ROWS:
        return None
    commonest, answers = int(np.bincount(rows.actual.astype(int)).argmax()), run.score(rows).answers
    others = rows.actual != commonest
    share, found = 1 - others.mean(), int((answers == rows.actual)[others].sum())
    if share < 0.75 or not others.any() or found > 0.25 * others.sum():
        return None
    return Cause(
        "class_imbalance",
        label=str(run.data.classes[commonest]),
        share=share,
        found=found,
        others=int(others.sum()),
    )


def overfitting(run: Run) -> Cause | None:
    """The test rows do far worse than the training rows, by more than so few rows could by luck."""
    if (test := run.prepared.test) is None or len(test) < 5:
        return None
    test, steps = test.sample(MOST_ROWS), run.settings.steps
    trained, tested = run.score(run.prepared.train.sample(MOST_ROWS)), run.score(test)
    luck = (
        2 * np.sqrt(max(tested.quality * (1 - tested.quality), 0.05) / len(test))
        if run.data.classes
        else 1 / np.sqrt(len(test))
    )
    gap, worse = trained.quality - tested.quality, tested.cost / max(trained.cost, 1e-12)
    # A model with far more rows than weights has nowhere to keep them.
    if not (gap > 0.08 and worse > 2 and run.model.size > len(run.prepared.train) / 10):
        return None
    lowest = min(
        run.score(test, run.checkpoints.before(steps // 2**halvings)[0] or steps // 2**halvings).cost
        for halvings in range(7, 0, -1)
    )
    if gap > max(0.15, luck) or tested.cost > 1.5 * lowest:
        return Cause(
            "overfitting",
            "accuracy" if run.data.classes else "fit",
            train=trained.quality,
            test=tested.quality,
        )
    return None


def restraints(run: Run) -> Work[list[Trial]]:
    """The best remedy for overfitting, weight decay or stopping sooner, if any beats the run.

    A table that overfits is small, and so are its held-out rows. Several draws of them steady the choice.
    """
    settings = replace(run.settings, rate_changes=())
    benches = [Bench(run.data, settings, draw=draw, tiny=12) for draw in range(3)]
    candidates = [settings, *(replace(settings, l2=l2) for l2 in (0.003, 0.02, 0.1, 0.4) if l2 > settings.l2)]
    candidates += [replace(settings, steps=max(1, settings.steps // share)) for share in (5, 25, 125)]
    averaged = []
    for candidate in candidates:
        trials: list[Trial] = []
        for bench in benches:
            trials += yield from bench.attempt(candidate)
        averaged.append(replace(trials[0], held_out=float(np.mean([trial.held_out for trial in trials]))))
    best = max(averaged, key=lambda trial: trial.held_out)
    return [] if best is averaged[0] else [best]
