"""The one renderer: any stage of any lesson, on a student's screen or on the projector."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import streamlit as st

from engine import InputError, Run
from lab.charts.cost import CostPanel
from lab.charts.weights import WeightsPanel
from lab.controls import rate
from lab.lessons.lesson import Challenge, Question
from lab.player import events, single_run
from lab.player.panel import Track
from lab.player.show import Show, Slot

from .. import player, playground, state
from ..text import language, plain, t
from ..visitors import visitor
from . import contents, controls, narration, sources
from .place import Place, edit, go

KEY = "lesson-player"
# Pixels of the window that the player leaves to the rest of the page.
RESERVE, PROJECTOR_RESERVE = 250, 166


def draw(place: Place) -> None:
    projector = state.is_projector()
    _title_bar(place)
    with st.container(key="lesson-projected" if projector else "lesson-body"):
        words, live = st.columns([1, 1.9], gap="medium")
    with live:
        if not projector:
            controls.draw(place)
        ended = _play(place)
        if projector:
            _tucked_away(place)
        else:
            sources.draw(place)
    with words.container(key="lesson-words", gap="xsmall"):
        stage, facts = place.stage, narration.own_facts(place.stage)
        if facts and isinstance(stage, Question):
            narration.question(place, stage, facts, ended)
        if facts and isinstance(stage, Challenge):
            narration.challenge(place, stage, facts, ended)
        _onward(place, ended)


def _tucked_away(place: Place) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        with st.popover(t("ui.projector.controls")), st.container(width=760):
            controls.draw(place)
            sources.draw(place)
        st.caption(t("lessons.note.clicker"), text_alignment="right")


def _title_bar(place: Place) -> None:
    lesson = place.lesson
    with st.container(key="lesson-title", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.subheader(contents.heading(lesson), anchor=False, width="stretch")
        for index, stage in enumerate(lesson.stages):
            label = (
                t("lessons.button.challenge")
                if isinstance(stage, Challenge)
                else t("lessons.button.part", number=index + 1)
            )
            name = f"part-{index}{'-current' * (index == place.index)}"
            st.button(label, key=name, on_click=go, args=(Place(lesson, index),))
        st.button(
            t("lessons.button.all"),
            icon=":material/list:",
            type="tertiary",
            key="lesson-list",
            on_click=go,
            args=(None,),
        )


def _onward(place: Place, ended: bool) -> None:
    """Both ways on are always open. The one that is due stands out."""
    following, is_challenge = place.neighbour(1), isinstance(place.stage, Challenge)
    done = place.revealed if not is_challenge else ended and narration.is_done(place)
    with st.container(key="lesson-onward", horizontal=True, width="content"):
        if not done:
            st.button(
                t("lessons.button.solve" if is_challenge else "lessons.button.reveal"),
                icon=":material/lightbulb:",
                type="primary" if ended and not is_challenge else "secondary",
                key="lesson-reveal",
                on_click=narration.disclose,
                args=(place,),
            )
        name = "finish" if following is None else "next" if following.index else "next_lesson"
        st.button(
            t(f"lessons.button.{name}"),
            icon=":material/arrow_forward:",
            icon_position="right",
            type="primary" if done else "secondary",
            key="lesson-next",
            on_click=go,
            args=(following,),
        )


def _play(place: Place) -> bool:
    """Returns whether playback has reached the end."""

    def forward(_: object) -> None:
        if narration.is_done(place):
            go(place.neighbour(1))
        else:
            narration.disclose(place)

    def back(_: object) -> None:
        go(replace(place, revealed=False) if place.revealed else place.neighbour(-1) or place)

    def set_rate(event: dict[str, Any]) -> None:
        try:
            reaction = events.reaction(place.experiment, event)
        except InputError as problem:
            state.refuse(problem)
            return
        edit(place, learning_rate=reaction.changes["learning_rate"])
        player.cue(KEY, reaction.cue)

    # Beside a question, the limit would give the answer away.
    shows_limit = isinstance(place.stage, Challenge) and place.stage.shows_limit
    control = rate.control(visitor(), place.experiment, shows_limit, from_here=False, suggests=False)
    return player.draw(
        _show(place),
        key=KEY,
        identity=(place.lesson.slug, place.index, place.experiment),
        handlers={"next": forward, "previous": back, "rate": set_rate},
        rate=control if "learning_rate" in place.stage.controls else None,
        reserve=PROJECTOR_RESERVE if state.is_projector() else RESERVE,
        # A lesson's own run waits for the prediction. A student's change replays at once.
        autoplay=bool(place.edits),
    )


def _show(place: Place) -> Show:
    """Two charts rather than the Playground's three, which leaves room for the words."""
    experiment, lang = place.experiment, language()
    earlier = playground.ghost(experiment, KEY)
    ghost = earlier if place.edits else None
    run, ghost_run = visitor().run(experiment), visitor().run(ghost) if ghost else None

    cache = visitor().cache_for(experiment.source)

    def build(runs: Sequence[Run]) -> Show:
        tracks = [track := Track(runs[0])]
        if not place.lesson.shows_test_rows:
            track.test = None
        panels = [*single_run.pictures_for(track, lang), WeightsPanel(tracks, 0, lang)]
        panels.sort(key=lambda panel: type(panel) is not place.stage.picture)
        costs = [CostPanel(tracks, log, lang, ghost_run) for log in (True, False)]
        slots = [Slot(plain("chart.title.cost"), costs), Slot(plain("chart.title.model"), panels)]
        return Show(tracks, [slots], lang, cache, build)

    key = "lesson show", place.stage, experiment, ghost, lang
    return visitor().remembered(experiment.source, key, lambda: build([run]), 200_000, [run, ghost_run])
