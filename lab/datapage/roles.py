"""Which columns can be chosen for what, and what became of each."""

import numpy as np

from engine import BuiltIn, Dataset, InputError, Message, Upload
from engine.data import suggestions
from engine.data.columns import kind_of
from engine.experiment import Source

from ..session import Session

NOTES_BYTES = 200_000


def usable_inputs(session: Session, source: Source) -> list[str]:
    """The columns that are inputs unless they are left out."""

    def find() -> list[str]:
        frame = session.table(source).frame
        if isinstance(source, BuiltIn):
            return list(frame.columns[:-1])
        others = [name for name in frame.columns if name not in source.target]
        kinds = ("numbers", "categories")
        return [name for name in others if name in source.categorical or kind_of(frame[name]) in kinds]

    return session.remembered(source, ("usable", source), find, NOTES_BYTES)


def explained(session: Session, source: Source) -> list[Message]:
    """The target, the reason for each column that is left out, and what is done to those that are used."""
    return session.remembered(source, ("roles", source), lambda: _explain(session, source), NOTES_BYTES)


def _explain(session: Session, source: Source) -> list[Message]:
    data = session.dataset(source)
    found, unfit = [_describe_target(data)], dict[str, Message]()
    if isinstance(source, Upload):
        frame = session.table(source).frame
        unfit = suggestions.unfit_inputs(frame)
        try:
            guess = suggestions.suggest(frame)
        except InputError:  # The visitor's own choices made a dataset where no guess could.
            guess = None
        # A target that is only the last column is asked about instead.
        if guess and guess.target == source.target and (guess.passed_over or not guess.is_blind):
            found.append(guess.passed_over or guess.reason)
    found += [unfit[name] for name in source.left_out if name in unfit]
    if chosen := [name for name in source.left_out if name not in unfit]:
        found.append(Message("datapage.roles.by_choice", count=len(chosen), columns=chosen))
    # The reader's notes on a column are beside the preview already.
    found += [note for note in data.notes if not note.code.startswith("reading.")]
    for name, values in data.labels.items():
        found.append(Message("datapage.roles.encoded", column=name, count=len(values), values=values))
    return found


def _describe_target(data: Dataset) -> Message:
    if not data.classes:
        low, high = data.actual.min(), data.actual.max()
        return Message("datapage.roles.number", column=data.target, low=low, high=high)
    sizes = np.bincount(data.actual.astype(int), minlength=len(data.classes))
    classes = [
        Message("datapage.roles.class_size", name=str(name), count=size)
        for name, size in zip(data.classes, sizes, strict=True)
    ]
    return Message("datapage.roles.classes", column=data.target, count=len(classes), classes=classes)
