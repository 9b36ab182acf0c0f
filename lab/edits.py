"""A change to the experiment is tried before it is made. One that cannot run raises InputError, and changes nothing."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from engine import Experiment, Message
from engine.stored import limits, links

from .session import MissingFile, Session


@dataclass(frozen=True)
class Edit:
    target: Experiment
    news: tuple[Message, ...] = ()  # what else changed with it


def of_experiment(session: Session, target: Experiment) -> Edit:
    """A file that is still to be uploaded is no obstacle: the page asks for it."""
    for name in links.SETTINGS:
        limits.check_field(name, getattr(target.settings, name))
    with suppress(MissingFile):
        session.run(target)
    return Edit(target)


def of_settings(session: Session, current: Experiment, **changes: Any) -> Edit:
    edit = of_experiment(session, current.changed(**changes))
    return edit if "start" in changes else _telling_of_start(current, edit)


def of_source(session: Session, current: Experiment, **changes: Any) -> Edit:
    """Change the data's parameters or columns. Explicit first weights may no longer fit, so they go."""
    target = Experiment(replace(current.source, **changes), current.settings.with_drawn_weights())
    return _telling_of_start(current, of_experiment(session, target))


def _telling_of_start(current: Experiment, edit: Edit) -> Edit:
    is_cleared = current.settings.start and not edit.target.settings.start
    return replace(edit, news=(Message("ui.start.cleared"),)) if is_cleared else edit
