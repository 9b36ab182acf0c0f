"""Carries out a choice from `lab.datapage`: its experiment goes into the URL, and its news onto the page."""

from collections.abc import Callable
from typing import Any

from lab.datapage.opening import Opening

from .. import state
from ..visitors import visitor
from . import tasks

# It is called with the session, the current experiment, and then its own arguments.
type Choice = Callable[..., Opening]


def make(choice: Choice, /, *arguments: Any, **named: Any) -> None:
    """From a task, which shows the InputError of a refusal."""
    current = state.experiment()
    opening = choice(visitor(), current, *arguments, **named)
    race = {} if opening.keeps_race(current) else {"race": None}
    if opening.experiment is None or state.open_experiment(opening.experiment, **race):
        for news in opening.news:
            state.notify(news)


def later(choice: Choice, /, *arguments: Any, **named: Any) -> None:
    """From a widget's callback."""
    tasks.later(make, choice, *arguments, **named)
