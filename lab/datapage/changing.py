"""Other choices for the table that is open: its reading, target, columns or derived inputs."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from engine import BuiltIn, Experiment, InputError, Message, ReadOptions, Table, Upload
from engine.data import suggestions

from .. import edits
from ..session import Session
from . import additions
from .opening import Opening, guessed_columns, tried, upload_of


def change(session: Session, current: Experiment, **changes: Any) -> Opening:
    """Change the columns' roles or the task."""
    if isinstance(current.source, BuiltIn):
        edit = edits.of_source(session, current, **changes)
        return Opening(edit.target, edit.news)
    return tried(session, replace(current.source, **changes), current.settings)


def change_settings(session: Session, current: Experiment, **changes: Any) -> Opening:
    """Change settings that make the model's inputs or target. An upload gets a rate that suits the new ones."""
    if isinstance(current.source, BuiltIn):
        edit = edits.of_settings(session, current, **changes)
        return Opening(edit.target, edit.news)
    return tried(session, current.source, current.settings.changed(**changes))


def change_target(session: Session, current: Experiment, target: tuple[str, ...]) -> Opening:
    source = upload_of(current)
    frame = session.table(source).frame
    if not target:
        raise InputError("data.no_target")
    suggestions.check_target(frame, target)
    freed = [name for name in suggestions.unfit_inputs(frame) if name in source.target]
    opening = change(
        session,
        current if target == source.target else current.changed(log_target=False),
        target=target,
        task=suggestions.suggest_task(frame, target),
        left_out=tuple(name for name in (*source.left_out, *freed) if name in frame and name not in target),
        categorical=tuple(name for name in source.categorical if name in frame),
    )
    confirm_target(session, source)
    return opening


def confirm_target(session: Session, source: Upload) -> None:
    if file := session.files.get(source.digest):
        file.doubted_target = ()


def change_reading(session: Session, current: Experiment, reading: ReadOptions) -> Opening:
    """The column choices stay if they still fit the table. Otherwise they are guessed afresh."""
    before, settings = upload_of(current), current.settings
    old, source = session.table(before), replace(before, reading=reading)
    file, new, news = session.files[source.digest], session.table(source), list[Message]()
    if not new.frame.columns.equals(old.frame.columns):
        if _only_respelled(old, new) and not file.doubted_target:
            names = dict(zip(old.frame.columns, new.frame.columns, strict=True))
            source, settings = source.renamed(names), additions.renamed(settings, names)
        else:
            (source, news), settings = (
                guessed_columns(session, file, source),
                replace(settings, log_target=False),
            )
    elif any(
        new.frame[name].dtype.kind != old.frame[name].dtype.kind
        for name in source.target
        if name in new.frame
    ):
        source = replace(source, task=suggestions.suggest_task(new.frame, source.target))
    if source.test_digest:
        # The test file follows the new reading, or else keeps its own, or else has to go.
        following = ReadOptions(sheet=source.test_reading.sheet)
        for test_reading in (following, source.test_reading):
            with suppress(InputError):
                with_test = replace(source, test_reading=test_reading)
                return tried(session, with_test, settings).telling(*news)
        news.append(Message("datapage.split.dropped", file=source.test_file))
    return tried(session, source.without_test(), settings).telling(*news)


def _only_respelled(old: Table, new: Table) -> bool:
    return old.options.encoding != new.options.encoding and old.frame.shape == new.frame.shape
