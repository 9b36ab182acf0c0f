"""The Playground's live run: its player, its ghost, and what the player's events do."""

from typing import Any

import streamlit as st

from engine import Experiment, InputError, Message
from lab.controls import rate
from lab.player import events, ghosts, single_run
from lab.session import family

from . import jobs, landscape_view, player, state
from .text import t
from .visitors import visitor

KEY = "player"
# Pixels of the window that the player leaves to the header and the card.
RESERVE, PROJECTOR_RESERVE = 200, 215


def play(experiment: Experiment) -> bool:
    """Returns whether playback has reached the end."""
    handlers = dict.fromkeys(events.offered(state.query()), _react)
    suggests, clickable = not state.is_hidden("suggest"), "click" in handlers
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
        handlers=handlers | ({"suggest": _ask_for_rate} if suggests else {}),
        rate=rate.control(visitor(), experiment, suggests=suggests) if "rate" in handlers else None,
        reserve=_reserve(),
    )


def _reserve() -> int:
    return (PROJECTOR_RESERVE if state.is_projector() else RESERVE) + player.LINE * landscape_view.is_open()


def _react(event: dict[str, Any]) -> None:
    try:
        reaction = events.reaction(state.experiment(), event)
    except InputError as problem:
        state.refuse(problem)
        return
    if state.edit(**reaction.changes):
        player.cue(KEY, reaction.cue)


def _ask_for_rate(_: object) -> None:
    """A callback cannot draw progress, so the page does the search."""
    st.session_state.wants_rate = True


def suggest_if_asked(experiment: Experiment) -> None:
    if not st.session_state.get("wants_rate"):
        return
    found = jobs.run_visibly(
        rate.suggestion(visitor(), experiment), t("ui.rate.searching"), ("rate", experiment)
    )
    del st.session_state.wants_rate
    if found:
        _react({"type": "rate", "rate": found})
        state.notify(Message("ui.rate.suggested", rate=found))
        st.rerun()


def ghost(experiment: Experiment, key: str) -> Experiment | None:
    shown, earlier = st.session_state.get(f"{key}-shown", (None, None))
    earlier = ghosts.after(visitor(), shown, earlier, experiment, player.has_played(key))
    st.session_state[f"{key}-shown"] = experiment, earlier
    return earlier


def forget_ghost(key: str) -> None:
    st.session_state.pop(f"{key}-shown", None)
