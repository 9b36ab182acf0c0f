"""A stage's few controls. They are the Playground's own, but they edit the lesson's place."""

from dataclasses import replace
from functools import partial

import streamlit as st

from lab.lessons.lesson import Challenge

from ..controls import fields, rate
from ..controls.widgets import bound
from ..text import plain, t
from ..visitors import visitor
from .place import Place, edit, go


def draw(place: Place) -> None:
    experiment, stage = place.experiment, place.stage

    def set_rate(chosen: float) -> None:
        edit(place, learning_rate=chosen)

    with st.container(key="lesson-controls", horizontal=True, vertical_alignment="bottom"):
        for name in stage.controls:
            if name == "learning_rate":
                # Beside a question, the limit would give the answer away.
                shows_limit = isinstance(stage, Challenge) and stage.shows_limit
                rate.slider(experiment, visitor().run(experiment), set_rate, shows_limit)
                rate.box(experiment, set_rate)
            elif name == "left_out":
                _left_out(place)
            else:
                fields.field(name, experiment.settings, partial(edit, place), width=200)
        st.button(
            t("lessons.button.reset"),
            icon=":material/undo:",
            key="lesson-reset",
            disabled=not place.edits,
            on_click=go,
            args=(replace(place, edits={}),),
        )


def _left_out(place: Place) -> None:
    chosen = place.experiment.source.left_out
    columns = visitor().dataset(place.stage.experiment.source).inputs
    options = [(), *((column,) for column in columns), chosen]
    names = {option: ", ".join(option) or plain("lessons.left_out.nothing") for option in options}
    bound(
        st.selectbox,
        t("lessons.left_out.label"),
        "left-out",
        chosen,
        lambda option: edit(place, left_out=option),
        options=list(names),
        format_func=names.get,
        filter_mode=None,
        width=160,
    )
