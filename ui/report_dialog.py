"""The Share dialog's Report tab."""

from collections.abc import Sequence

import streamlit as st

from engine import Experiment, Upload
from lab import presentation
from lab.exports.names import file_name
from lab.player import race_runs, single_run
from lab.report.page import Wishes, report

from . import jobs, state
from .text import plain, t
from .visitors import visitor

MAX_TITLE = 120
MAX_NOTES = 20_000


def draw(experiments: Sequence[Experiment]) -> None:
    source = experiments[0].source
    st.markdown(t("sharing.report.about"))
    with st.container(horizontal=True):
        title, author = (
            st.text_input(
                t(f"sharing.report.{name}"),
                max_chars=MAX_TITLE,
                key=f"report-{name}",
                persist_state="session",
            )
            for name in ("title", "author")
        )
    notes = st.text_area(
        t("sharing.report.notes"),
        max_chars=MAX_NOTES,
        placeholder=plain("sharing.report.notes_example"),
        key="report-notes",
        persist_state="session",
    )
    with_rows = isinstance(source, Upload) and st.checkbox(
        t("sharing.report.rows"), help=t("sharing.report.rows_help"), key=f"report-rows-{source.digest}"
    )
    # Two steps, since a download button's click would overtake notes that are still being typed.
    with st.container(horizontal=True, vertical_alignment="center"):
        if not st.button(t("sharing.report.make"), key="report-make"):
            return
        place = st.empty()
    assignment = presentation.task(state.query())
    wishes = Wishes(
        title.strip(), author.strip(), notes, assignment, with_rows, not state.is_hidden("diagnosis")
    )
    show = (
        race_runs.show(visitor(), experiments)
        if len(experiments) > 1
        else single_run.show(visitor(), experiments[0])
    )
    label, shown = t("sharing.report.working"), -1

    def progress(share: float) -> None:
        nonlocal shown
        if (percent := min(100, int(100 * share))) > shown:
            place.progress(shown := percent, label)

    made = jobs.run(report(experiments, show, wishes), progress, heavy=True)
    place.download_button(
        t("sharing.report.download", size=len(made) / 2**20),
        made,
        file_name(source, "-report.html"),
        "text/html",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
