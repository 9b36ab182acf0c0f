import streamlit as st

from lab import race
from ui import state
from ui.compare import map_view, race_view
from ui.controls import rail
from ui.controls.widgets import bound
from ui.text import t

experiment = state.experiment()
state.complete_link()
tab = "map" if st.query_params.get("tab") == "map" else "race"
frame = rail.frame()
with frame.stage.container(key="status"):
    run = state.current_run()
if not frame.is_folded or run is None:
    with frame.top:
        rail.data(experiment, run)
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
                label_visibility="collapsed",
                width="stretch",
            )

if run and tab == "map":
    map_view.draw(experiment, run, frame)
elif run:
    race_view.draw(run, frame)
