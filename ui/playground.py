"""The Playground's parts: the live run with its ghost, and the row of things to do with it."""

from typing import Any

import streamlit as st

from engine import Experiment, InputError, Run
from lab import limits
from lab.player import single_run
from lab.session import family

from . import landscape_view, player, state
from .visitors import visitor

KEY = "player"


def play(experiment: Experiment, reserve: int) -> bool:
    """Returns whether playback has reached the end."""
    settings = experiment.settings

    def change_rate(event: dict[str, Any]) -> None:
        earlier = tuple(change for change in settings.rate_changes if change[0] < event["step"])
        state.edit(rate_changes=(*earlier, (event["step"], event["rate"])))

    handlers: dict[str, player.Handler] = {
        "more": lambda _: state.edit(steps=min(2 * settings.steps, limits.MAX_STEPS))
    }
    if not state.is_hidden("learning_rate"):
        handlers["rate"] = change_rate
    if clickable := not state.is_hidden("settings"):
        handlers["click"] = landscape_view.start_at
    earlier = ghost(experiment, KEY)
    if landscape_view.is_open():
        show = landscape_view.show(experiment, clickable)
    else:
        show = single_run.show(visitor(), experiment, earlier, clickable)
    return player.draw(
        show,
        key=KEY,
        identity=experiment,
        family=family(experiment),
        handlers=handlers,
        reserve=reserve,
    )


def ghost(experiment: Experiment, key: str) -> Experiment | None:
    """The run that this player last played, as long as it predicted the same thing."""
    shown, earlier = st.session_state.get(f"{key}-shown", (None, None))
    if shown not in (None, experiment):
        only_longer = shown.changed(steps=experiment.settings.steps) == experiment
        if player.has_played(key) and not only_longer:
            earlier = shown
        if earlier == experiment or (earlier and not _comparable(earlier, experiment)):
            earlier = None
    st.session_state[f"{key}-shown"] = experiment, earlier
    return earlier


def _comparable(one: Experiment, other: Experiment) -> bool:
    def subject(run: Run, experiment: Experiment) -> tuple[Any, ...]:
        table = getattr(experiment.source, "digest", None) or getattr(experiment.source, "name", None)
        return table, run.data.target, run.data.classes

    try:
        return subject(visitor().run(one), one) == subject(visitor().run(other), other)
    except InputError:
        return False
