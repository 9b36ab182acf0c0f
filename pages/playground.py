from functools import partial

import streamlit as st

from ui import card, downloads, landscape_view, playground, race_link, sharing, state
from ui.controls import fields, rail
from ui.controls.tools import tool
from ui.datapage import summary
from ui.text import t

experiment = state.experiment()
state.complete_link()
frame = rail.frame(experiment)
with frame.stage.container(key="status"):
    run = state.current_run()
if not frame.is_folded or run is None:
    with frame.top:
        rail.data(experiment, run)
        summary.draw(experiment)
        fields.field("normalization", experiment.settings)
    with frame.rest:
        rail.settings(experiment, run)
if run is None:
    st.stop()

with frame.stage:
    ended = playground.play(experiment)
if not frame.is_folded:
    with frame.tools:
        downloads.tools(experiment, run)
        sharing.tool([experiment])
        race_link.pin_button(experiment)
        landscape_view.button(playground.KEY)
        tool(t("card.own_code.button"), "bug_report", "own_code", partial(card.own_code, experiment, run))

with frame.stage:
    if landscape_view.is_open():
        landscape_view.controls(experiment, run)
    with st.container(key="card", border=True, gap="xsmall"):
        playground.suggest_if_asked(experiment)
        with st.container(key="verdict", gap="xsmall"):
            if ended and not state.is_hidden("diagnosis"):
                verdict = card.draw(experiment, playground.KEY, landscape_view.is_open())
            else:
                verdict = None
                card.introduce(experiment, ended)
with frame.aside:
    if verdict:
        card.announce(verdict.signpost, verdict.badge.colour)
    else:
        card.announce(None)
