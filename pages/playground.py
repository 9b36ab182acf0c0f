from functools import partial

import streamlit as st

from engine import Message
from ui import card, downloads, landscape_view, playground, race_link, sharing, state
from ui.controls import bar, formulas, rate
from ui.controls.tools import tool
from ui.datapage import summary
from ui.text import t

experiment = state.experiment()
state.complete_link()
controls = bar.place(bar.summary(experiment))
with st.container(key="status"):
    run = state.current_run()
with controls:
    wants_suggestion = bar.draw(experiment, run)
if run is None:
    summary.draw(experiment)
    st.stop()

ended = playground.play(experiment, reserve=260 if state.is_projector() else 322)
if landscape_view.is_open():
    landscape_view.controls(experiment, run)
below, beside = st.columns([3.1, 1], gap="small") if not state.is_projector() else (st.container(), None)
if beside:
    with beside, st.container(key="tools", horizontal=True):
        downloads.tools(experiment, run)
        sharing.tool([experiment])
        race_link.pin_button(experiment)
        landscape_view.button()
        tool(t("ui.formula.button"), "function", "formulas", partial(formulas.draw, run))
        tool(t("card.own_code.button"), "bug_report", "own_code", partial(card.own_code, experiment, run))

with below, st.container(key="card", border=True, gap="xsmall"):
    if wants_suggestion and (suggested := rate.suggestion(experiment)):
        rate.set_rate(suggested)
        state.notify(Message("ui.rate.suggested", rate=suggested))
        st.rerun()
    with st.container(key="verdict", gap="xsmall"):
        if ended and not state.is_hidden("diagnosis"):
            card.draw(experiment, playground.KEY, landscape_view.is_open())
        else:
            card.introduce(experiment)
    summary.draw(experiment)
