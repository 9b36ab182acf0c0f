import streamlit as st

from engine import BuiltIn, InputError
from lab.datapage import opening
from lab.datapage.reading import Grid
from ui import navigation, state, uploads
from ui.controls import datasets
from ui.controls.tools import tool
from ui.datapage import grid, reading, roles, scaling, split
from ui.text import language, t
from ui.visitors import visitor


def section(name: str) -> None:
    st.subheader(t(f"datapage.section.{name}"), anchor=False)


experiment = state.experiment()
source = experiment.source
state.complete_link()
missing = visitor().files.missing(source)
with st.container(key="data-source", horizontal=True, vertical_alignment="bottom"):
    if not state.is_hidden("dataset"):
        datasets.picker(experiment, width=260)
    if missing or not state.is_hidden("dataset"):
        uploads.button()
        tool(t("datapage.paste.button"), "content_paste", "paste-table", uploads.paste_box)
        st.caption(t("datapage.about_files"), width="stretch")
    st.page_link(
        navigation.page("playground"),
        label=t("datapage.train"),
        icon=":material/play_arrow:",
        query_params=state.query(),
    )

with st.container(key="status"):
    if (waiting := visitor().files.waiting(experiment)) and opening.is_unreadable(waiting):
        reading.draw_waiting(waiting)
    if missing:
        for name in reversed(missing.values()):
            asking = t("ui.upload.missing", file=name) if name else t("datapage.no_file")
            st.info(asking, icon=":material/upload_file:")
        st.stop()
    run = state.current_run()

section("table")
if isinstance(source, BuiltIn):
    left, right = st.columns([3, 2], gap="medium")
    with left:
        grid.draw(Grid.preview(visitor().table(source).frame).of_built_in(language()))
    right.markdown(t(f"datasets.{source.name}.teaches"))
    right.caption(t(f"datasets.{source.name}.credit"))
else:
    try:
        visitor().table(source)
    except InputError:
        reading.draw_unreadable(source)
        st.stop()
    reading.draw(source)

section("roles")
roles.draw(experiment, run.data if run else None)
section("split")
split.draw(experiment, run)
if run:
    section("scaling")
    scaling.draw(experiment, run)
