import streamlit as st

from lab import race
from ui import state, uploads
from ui.compare import map_view, race_view
from ui.controls import bar, datasets
from ui.controls.widgets import bound
from ui.text import t

experiment = state.experiment()
state.complete_link()
tab = "map" if st.query_params.get("tab") == "map" else "race"
controls = bar.place(t("ui.projector.controls"))
with st.container(key="status"):
    run = state.current_run()
with controls, st.container(key="controls", horizontal=True, vertical_alignment="bottom"):
    if not state.is_hidden("dataset"):
        datasets.picker(experiment)
    if not state.is_hidden("dataset") or run is None:
        uploads.button()
    if tab == "map" or race.offers_map(state.query()):
        tabs = {name: t(f"compare.tab.{name}") for name in ("race", "map")}
        bound(
            st.segmented_control,
            t("compare.tab.label"),
            "tab",
            tab,
            lambda name: state.set_parameters(tab=name),
            options=list(tabs),
            format_func=tabs.get,
            required=True,
        )
    if tab == "race":
        race_view.lineup_picker()

if run and tab == "map":
    map_view.draw(experiment, run)
elif run:
    race_view.draw()
