import streamlit as st

from engine import BuiltIn, InputError
from ui import navigation, state, uploads
from ui.controls import datasets
from ui.controls.tools import tool
from ui.datapage import reading, roles, scaling, split
from ui.text import t
from ui.visitors import visitor


def section(name: str) -> None:
    st.subheader(t(f"datapage.section.{name}"), anchor=False)


experiment = state.experiment()
source = experiment.source
state.complete_link()
with st.container(key="data-source", horizontal=True, vertical_alignment="bottom"):
    datasets.picker(experiment, width=260)
    uploads.button()
    tool(t("datapage.paste.button"), "content_paste", "paste-table", uploads.paste_box)
    st.caption(t("datapage.about_files"), width="stretch")
    st.page_link(
        navigation.page("playground"),
        label=t("datapage.train"),
        icon=":material/play_arrow:",
        query_params=st.query_params.to_dict(),
    )

with st.container(key="status"):
    if (waiting := visitor().files.waiting(experiment)) and not waiting.replaces:
        reading.draw_waiting(waiting)
    if missing := visitor().files.missing(source):
        for name in reversed(missing.values()):
            asking = t("ui.upload.missing", file=name) if name else t("datapage.no_file")
            st.info(asking, icon=":material/upload_file:")
        st.stop()
    run = state.current_run()

section("table")
if isinstance(source, BuiltIn):
    frame = visitor().remembered(source, ("table", source), source.table, 1_000_000)
    left, right = st.columns([3, 2], gap="medium")
    with left:
        reading.preview(frame, source.name)
    right.markdown(t(f"datasets.{source.name}.teaches"))
    right.caption(t(f"datasets.{source.name}.credit"))
else:
    try:
        table, test_table = visitor().tables(source)
    except InputError:
        reading.draw_unreadable(source)
        st.stop()
    frame = table.frame
    reading.draw(source, table, test_table)

section("roles")
roles.draw(source, frame, run.data if run else None)
section("split")
split.draw(experiment, run)
if run:
    section("scaling")
    scaling.draw(experiment, run)
