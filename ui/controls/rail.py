"""The settings, in a rail beside the charts: the data and its normalization in the open, and the rest in groups."""

from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine import Experiment, Run
from lab.controls.groups import Group, folded_label, groups

from .. import state, uploads
from ..text import say
from . import datasets, fields


@dataclass(frozen=True)
class Frame:
    """The places of a page. They are there even when empty, since one that came and went would remount the player."""

    top: DeltaGenerator  # of the rail. On a narrow screen it stays above the stage
    rest: DeltaGenerator
    stage: DeltaGenerator
    tools: DeltaGenerator
    aside: DeltaGenerator  # takes no room
    is_folded: bool


def frame(experiment: Experiment | None = None) -> Frame:
    """On the projector the rail folds away, behind a button that names the experiment's normalization."""
    is_folded = state.is_projector() and not st.session_state.get("rail_open")
    with st.container(key="rail-switch"):
        if state.is_projector():
            st.button(
                say(folded_label(experiment)),
                icon=f":material/left_panel_{'open' if is_folded else 'close'}:",
                type="tertiary",
                key="folded-controls",
                on_click=lambda: st.session_state.update(rail_open=is_folded),
            )
    with st.container(key="frame"):
        with st.container(key="rail"):
            top, rest = st.container(key="rail-top"), st.container(key="rail-rest")
        stage, tools = st.container(key="stage"), st.container(key="tools", horizontal=True)
        return Frame(top, rest, stage, tools, st.container(key="aside"), is_folded)


def data(experiment: Experiment, run: Run | None) -> None:
    if not state.is_hidden("dataset"):
        with st.container(key="data-choice"):
            datasets.picker(experiment, width="stretch")
            uploads.button()
    elif run is None:
        uploads.button()


def settings(experiment: Experiment, run: Run | None) -> None:
    for group in groups(experiment, run, state.query()):
        with st.container(key=f"group-{group.name}", gap=None):
            _group(group)


def _group(group: Group) -> None:
    """A closed group costs no widgets. Its summary stays out of its label, which would remount it and lose focus."""
    body = st.expander(f"**{say(group.title)}**", key=f"open-{group.name}", on_change="rerun")
    if body.open:
        with body:
            fields.lay_out(group.rows, state.use_control)
    else:
        st.caption(" · ".join(map(say, group.summary)))
