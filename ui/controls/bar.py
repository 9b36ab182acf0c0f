"""The Playground's row of controls: the three that matter most in the open, and the rest one click away."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine import BuiltIn, Experiment, Message, Run

from .. import state, uploads
from ..text import t
from . import datasets, fields, rate

_TRAINING = ("steps", "batch_size", "optimizer", "init", "l1", "l2", "precision", "cost_form", "seed")


def place(label: str) -> DeltaGenerator:
    """Where a page's controls go. On the projector they fold away, behind this label."""
    return st.popover(label, key="folded-controls") if state.is_projector() else st.container()


def summary(experiment: Experiment) -> str:
    """What the room needs to know of folded controls."""
    kind = Message(f"ui.choice.normalization.{experiment.settings.normalization}")
    return t("ui.projector.summary", normalization=kind, rate=experiment.settings.learning_rate)


def draw(experiment: Experiment, run: Run | None) -> bool:
    """Returns whether the visitor asked for a rate to be suggested."""
    settings, wants_suggestion = experiment.settings, False
    with st.container(key="controls", horizontal=True, vertical_alignment="bottom"):
        if not state.is_hidden("dataset"):
            datasets.picker(experiment)
        if not state.is_hidden("dataset") or run is None:
            uploads.button()
        if not state.is_hidden("normalization"):
            fields.field("normalization", settings, width=140)
        if not state.is_hidden("learning_rate"):
            rate.slider(experiment, run)
            rate.box(experiment)
            if not state.is_hidden("suggest"):
                wants_suggestion = st.button(t("ui.rate.suggest"), key="suggest", disabled=run is None)
        if not state.is_hidden("hidden"):
            with (
                st.popover(t("ui.layers.button", layers=len(settings.hidden)), key="layers"),
                st.container(width=420),
            ):
                fields.field("hidden", settings)
        if not state.is_hidden("settings"):
            with st.popover(t("ui.more.button"), key="more"):
                _more(experiment, run)
    return wants_suggestion


def _more(experiment: Experiment, run: Run | None) -> None:
    settings, source = experiment.settings, experiment.source
    training, rest = st.columns([2, 1.1], width=680, gap="medium")
    with training:
        with st.container(horizontal=True):
            for name in _TRAINING:
                fields.field(name, settings, width=190)
        if settings.start:
            st.caption(t("ui.start.given"))
        if settings.rate_changes:
            st.button(t("ui.rate.forget_changes"), on_click=rate.set_rate, args=(settings.learning_rate,))
    with rest:
        own_test_rows = run is not None and run.data.test is not None
        fields.field("scale_target", settings, disabled=run is not None and bool(run.data.classes))
        for name in ("test_fraction", "shuffle_split"):
            fields.field(name, settings, disabled=own_test_rows)
        if isinstance(source, BuiltIn) and source.is_shape:
            for name in ("size", "noise", "stretch"):
                datasets.shape_parameter(source, name)
