"""Which rows teach the model, and which are kept back to judge it."""

import numpy as np

from engine import Dataset, Message, Run, Settings
from engine.data.prepared import DECIDED_BY


def preparation(settings: Settings) -> tuple[object, ...]:
    """The settings that decide the rows and columns, as a key for what is worked out from those."""
    return tuple(getattr(settings, name) for name in DECIDED_BY)


def held_out(run: Run) -> Dataset:
    """The raw test rows."""
    test = run.prepared.test
    return run.data.test or run.data.view(test.positions if test else np.array([], int))


def explain(run: Run) -> list[Message]:
    data, prepared, test = run.data, run.prepared, held_out(run)
    how = "own" if data.test else "shuffled" if run.settings.shuffle_split else "last"
    if not test:
        how = "no_test" if prepared.validation else "none"
    found = [Message(f"datapage.split.{how}", train=len(prepared.train), test=len(test))]
    if prepared.validation:
        use = "early_stopping" if run.settings.patience else "validation"
        found.append(Message(f"datapage.split.{use}", count=len(prepared.validation)))
    for name, known in prepared.transform.encoder.categories.items():
        met = {test.labels[name][code] for code in np.unique(test.columns[name][~test.missing(name)])}
        if unseen := met - set(known):
            note = Message("data.unseen_category", column=name, values=sorted(unseen))
            found.append(Message("data.in_test_rows", note=note))
    if data.classes:
        taught = set(np.unique(prepared.train.actual).astype(int).tolist())
        if untaught := [str(name) for index, name in enumerate(data.classes) if index not in taught]:
            found.append(Message("datapage.split.untaught", classes=untaught))
    return found
