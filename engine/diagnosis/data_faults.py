"""Training can succeed and still mislead: a score may be too good to be true, or not hold for new rows."""

from dataclasses import replace

import numpy as np

from ..run import Run
from ..work import Work
from .bench import MOST_ROWS, Bench, Trial
from .findings import Cause

FEWEST_ROWS = 20


def target_leak(run: Run) -> Cause | None:
    """An input that is the target under another name: its labels recoded, or its values in other units."""
    rows, features = run.prepared.train.sample(MOST_ROWS), run.prepared.transform.encoder.features
    if len(rows) < FEWEST_ROWS or len(run.data.inputs) < 2:
        return None
    frame, classes = run.data.frame.iloc[rows.positions], len(run.data.classes)
    for name in run.data.inputs if classes else ():
        codes, values = frame[name].factorize(use_na_sentinel=False)
        if 1 < len(values) <= classes + 1:
            table = np.zeros((len(values), classes))
            np.add.at(table, (codes, rows.actual.astype(int)), 1)
            # It must settle all but a sliver of what guessing the commonest class gets wrong.
            if len(rows) - table.max(axis=1).sum() <= 0.03 * (len(rows) - table.sum(axis=0).max()):
                return Cause("target_leak", column=name, target=run.data.target)
    # One huge row, such as a total, makes every column look like a copy of every other.
    low, high = (-np.inf, np.inf) if classes else np.percentile(rows.actual, [5, 95])
    ordinary = (low <= rows.actual) & (rows.actual <= high)
    x, y = rows.x[:-1, ordinary], rows.actual[ordinary]
    with np.errstate(all="ignore"):
        x, y = x - x.mean(axis=1, keepdims=True, dtype=np.float64), y - y.mean()
        explained = np.nan_to_num((x @ y) ** 2 / np.square(x).sum(axis=1) / (y @ y))
    best = int(explained.argmax())
    if explained[best] > (0.97 if classes else 0.9995) and (
        classes or not _others_add_the_rest(x, y, explained[best])
    ):
        return Cause("target_leak", column=features[best][0], target=run.data.target)
    return None


def _others_add_the_rest(x: np.ndarray, y: np.ndarray, explained: float) -> bool:
    """One input may dominate an honest formula. The others then explain what it leaves, which a copy's never do."""
    x = x / np.maximum(np.abs(x).max(axis=1, keepdims=True), 1e-300)
    if len(x) > len(y) / 4 or not np.isfinite(x).all():
        return False
    left = y - np.linalg.lstsq(x.T, y)[0] @ x
    return bool(1 - explained > 1e-9 and left @ left < 0.5 * (1 - explained) * (y @ y))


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
    benches = [Bench(run.data, settings, draw=draw) for draw in range(3)]
    candidates = [settings, *(replace(settings, l2=l2) for l2 in (0.003, 0.02, 0.1, 0.4) if l2 > settings.l2)]
    candidates += [replace(settings, steps=max(1, settings.steps // share)) for share in (5, 25)]
    averaged = []
    for candidate in candidates:
        trials: list[Trial] = []
        for bench in benches:
            trials += yield from bench.attempt(candidate)
        averaged.append(replace(trials[0], held_out=float(np.mean([trial.held_out for trial in trials]))))
    best = max(averaged, key=lambda trial: trial.held_out)
    return [] if best is averaged[0] else [best]
