"""A stage's few controls. They are the Playground's own, but they edit the lesson's place."""

from dataclasses import replace
from functools import partial

import streamlit as st

from ..controls import fields
from ..controls.widgets import bound
from ..text import plain, t
from ..visitors import visitor
from .place import Place, edit, go


def draw(place: Place) -> None:
    experiment, stage = place.experiment, place.stage

    with st.container(key="lesson-controls", horizontal=True, vertical_alignment="bottom"):
        for name in stage.controls:
            if name == "left_out":
                _left_out(place)
            elif name != "learning_rate":  # That one is in the player.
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
