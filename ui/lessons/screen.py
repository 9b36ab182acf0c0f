"""Lays out any part of any lesson, on a student's screen or on the projector."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine import InputError
from lab.lessons import contents, controls, narration, shows
from lab.lessons.lesson import Challenge
from lab.lessons.place import Place
from lab.player import events

from .. import jobs, player, playground, state
from ..controls import fields
from ..text import literal, say, t
from ..visitors import visitor
from . import sources, words
from .moving import edit, go

KEY = "lesson-player"
# Pixels of the window that the player leaves to the rest of the page, and to a row of controls above it.
RESERVE, PROJECTOR_RESERVE, CONTROLS_RESERVE = 175, 180, 84
CONTROL_WIDTH = 210


def draw(place: Place) -> None:
    projector, rows = state.is_projector(), controls.rows(visitor(), place.part, place.edits)
    # A challenge is about its controls, so there they stay in view.
    is_folded = projector and not isinstance(place.part, Challenge)
    _title_bar(place)
    with st.container(key="lesson-projected" if projector else "lesson-body"):
        beside, live = st.columns([1, 1.9], gap="medium")
    with live:
        with st.container(key="lesson-controls", horizontal=True, vertical_alignment="bottom"):
            fields.lay_out([] if is_folded else rows, partial(_change, place), width=CONTROL_WIDTH)
        reserve = PROJECTOR_RESERVE if projector else RESERVE
        ended = _play(place, reserve + CONTROLS_RESERVE * bool(rows and not is_folded))
        with st.container(key="lesson-tools", horizontal=True, vertical_alignment="center"):
            if projector:
                with st.popover(t("lessons.button.more")), st.container(width=2 * CONTROL_WIDTH):
                    fields.lay_out(rows if is_folded else [], partial(_change, place))
                    _tools(place)
                st.caption(t("lessons.note.clicker"), text_alignment="right")
            else:
                _tools(place)
    with beside.container(key="lesson-words", gap="xsmall"):
        work = narration.narrating(visitor(), place, ended)
        if said := jobs.run_visibly(work, t("card.working"), (place.key, place.experiment)):
            words.draw(place, said)
        _onward(place, is_done=bool(said and said.is_done), ended=ended)
    with st.container(key="lesson-aside"):
        words.announce(said.verdict if said else None)


def _change(place: Place, control: str, value: Any) -> None:
    if edit(place, control, value):
        player.cue(KEY, controls.cue_after(place.part, control))


def _tools(place: Place) -> None:
    if place.edits:
        st.button(
            t("lessons.button.reset"),
            icon=":material/undo:",
            type="tertiary",
            key="lesson-reset",
            on_click=go,
            args=(replace(place, edits={}),),
        )
    sources.draw(place)


def _title_bar(place: Place) -> None:
    with st.container(key="lesson-title", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader(literal(contents.heading(visitor(), place.lesson)), anchor=False, width="stretch")
        for index, tab in enumerate(contents.tabs(visitor(), place.lesson)):
            name = f"part-{index}{'-current' * (index == place.index)}"
            st.button(say(tab.label), key=name, on_click=go, args=(tab.place,))
        st.button(
            t("lessons.button.all"),
            icon=":material/list:",
            type="tertiary",
            key="lesson-list",
            on_click=go,
            args=(None,),
        )


def _onward(place: Place, is_done: bool, ended: bool) -> None:
    """Both ways on are always open. The one that is due stands out."""
    label, following = narration.onward(visitor(), place)
    with st.container(key="lesson-onward", horizontal=True, width="content"):
        if not is_done:
            st.button(
                say(narration.disclosing_label(place)),
                icon=":material/lightbulb:",
                type="primary" if ended and not isinstance(place.part, Challenge) else "secondary",
                key="lesson-reveal",
                on_click=_disclose,
                args=(place,),
            )
        st.button(
            say(label),
            icon=":material/arrow_forward:",
            icon_position="right",
            type="primary" if is_done else "secondary",
            key="lesson-next",
            on_click=go,
            args=(following,),
        )


def _disclose(place: Place) -> None:
    go(narration.disclosed(visitor(), place))
    if isinstance(place.part, Challenge):
        player.cue(KEY, events.REPLAY)


def _play(place: Place, reserve: int) -> bool:
    """Returns whether playback has reached the end."""

    def forward(_: object) -> None:
        if visitor().finish(narration.narrating(visitor(), place, ended=True)).is_done:
            go(narration.onward(visitor(), place)[1])
        else:
            _disclose(place)

    def set_rate(event: dict[str, Any]) -> None:
        try:
            rate, cue = controls.new_rate(place.part, place.edits, event)
        except InputError as problem:
            state.refuse(problem)
            return
        if edit(place, "learning_rate", rate):
            player.cue(KEY, cue)

    if st.session_state.get("lesson-part") != place.key:
        st.session_state["lesson-part"] = place.key
        playground.forget_ghost(KEY)
    return player.draw(
        shows.show(visitor(), place, playground.ghost(place.experiment, KEY)),
        key=KEY,
        identity=(place.key, place.experiment),
        handlers={
            "next": forward,
            "previous": lambda _: go(narration.back(visitor(), place)),
            "rate": set_rate,
        },
        rate=controls.rate_control(visitor(), place.part, place.edits),
        reserve=reserve,
        # A lesson's own run waits for the prediction. A student's change replays at once.
        autoplay=bool(place.edits),
    )
