"""The Share dialog's Report tab."""

from collections.abc import Sequence

import streamlit as st

from engine import Experiment, Upload
from engine.work import Work
from lab import presentation, threshold_link
from lab.exports.names import file_name
from lab.player import race_runs, single_run
from lab.report.page import Wishes, report

from . import saving, state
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
    wishes = Wishes(
        title.strip(),
        author.strip(),
        notes,
        presentation.task(state.query()),
        with_rows,
        not state.is_hidden("diagnosis"),
        threshold_link.part_of(state.query()),
    )

    def make() -> Work[bytes]:
        if len(experiments) > 1:
            return report(experiments, race_runs.show(visitor(), experiments), wishes)
        return report(experiments, single_run.show(visitor(), experiments[0]), wishes)

    saving.button(
        plain("sharing.report.download"),
        "report-download",
        file_name(source, "-report.html"),
        make,
        primary=True,
    )
