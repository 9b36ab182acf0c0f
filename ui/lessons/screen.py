"""The one renderer: any stage of any lesson, on a student's screen or on the projector."""

from dataclasses import replace

import streamlit as st

from .. import playground, shows, state, store
from ..player import component
from ..player.show import Show
from ..text import t
from . import contents, controls, sources, story
from .lesson import Challenge, Question
from .place import Place, go

KEY = "lesson-player"
# Pixels of the window that the player leaves to the rest of the page.
RESERVE, PROJECTOR_RESERVE = 250, 368


def draw(place: Place) -> None:
    projector = state.is_projector()
    _title_bar(place)
    if projector:
        words, live = st.container(), st.container()
    else:
        words, live = st.columns([1, 1.9], gap="medium")
        with live:
            controls.draw(place)
    # Drawn again on every run, whatever it holds, so that the player never changes place.
    words = words.container(key="lesson-words", gap="xsmall")
    with live:
        ended, stage = _play(place), place.stage
        with st.container(horizontal=True, vertical_alignment="center"):
            if projector:
                _onward(place, ended)
                with st.popover(t("ui.projector.controls")), st.container(width=640):
                    controls.draw(place)
                    sources.draw(place)
                st.caption(t("lessons.note.clicker"), text_alignment="right")
            else:
                sources.draw(place)
    with words:
        facts = story.own_facts(stage)
        if facts and isinstance(stage, Question):
            story.question(place, stage, facts, ended)
        if facts and isinstance(stage, Challenge):
            story.challenge(place, stage, facts, ended)
        if not projector:
            _onward(place, ended)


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
    done = place.revealed if not is_challenge else ended and story.is_done(place)
    with st.container(key="lesson-onward", horizontal=True, width="content"):
        if not done:
            st.button(
                t("lessons.button.solve" if is_challenge else "lessons.button.reveal"),
                icon=":material/lightbulb:",
                type="primary" if ended and not is_challenge else "secondary",
                key="lesson-reveal",
                on_click=story.disclose,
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
        if story.is_done(place):
            go(place.neighbour(1))
        else:
            story.disclose(place)

    def back(_: object) -> None:
        go(replace(place, revealed=False) if place.revealed else place.neighbour(-1) or place)

    return component.player(
        _show(place),
        key=KEY,
        identity=(place.lesson.slug, place.index, place.experiment),
        handlers={"next": forward, "previous": back},
        reserve=PROJECTOR_RESERVE if state.is_projector() else RESERVE,
        # A lesson's own run waits for the prediction. A student's change replays at once.
        autoplay=bool(place.edits),
    )


def _show(place: Place) -> Show:
    """The Playground's show in two charts rather than three, which leaves room for the words."""
    experiment = place.experiment
    ghost = playground.ghost(experiment, KEY)
    whole = shows.single(experiment, ghost if place.edits else None)

    def build() -> Show:
        cost, inside, model = whole.rows[0]
        weights = inside.panels[0]
        panels = [weights, *model.panels] if place.stage.weights_first else [*model.panels, weights]
        return Show(whole.tracks, [[cost, replace(model, panels=panels)]], whole.language, whole.cache)

    size = store.run_bytes(whole.runs[0])
    return store.remembered(experiment.source, ("lesson show", whole.key, place.stage), build, size)
