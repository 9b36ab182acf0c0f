"""What a visitor can take away from a run: predictions, its equation, and files."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from engine import Experiment, Run, Upload
from lab.exports import sheets
from lab.exports.names import file_name
from lab.exports.script import script

from . import jobs, predicting
from .controls.tools import tool
from .text import language, t


def tools(experiment: Experiment, run: Run) -> None:
    tool(
        t("predict.button"),
        "online_prediction",
        "predict",
        partial(predicting.draw, experiment, run),
    )
    tool(t("downloads.button"), "download", "download", partial(_downloads, experiment, run))


def _downloads(experiment: Experiment, run: Run) -> None:
    source, code = experiment.source, script(experiment, language())

    def offer(kind: str, suffix: str, make: Callable[[], bytes | str]) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                t(f"downloads.{kind}"),
                make,
                file_name(source, f"-{kind}{suffix}"),
                "text/csv" if suffix == ".csv" else "text/x-python",
                icon=":material/download:",
                on_click="ignore",
                width=190,
            )
            st.markdown(t(f"downloads.about_{kind}", steps=run.settings.steps), width="stretch")

    offer("history", ".csv", lambda: jobs.run(sheets.history(run)))
    offer("weights", ".csv", lambda: jobs.run(sheets.weights(run)))
    offer("script", ".py", lambda: code)
    if isinstance(source, Upload):
        needed = [name for name in (source.file, source.test_file) if name]
        st.caption(t("downloads.script_needs", files=needed))
    with st.expander(t("downloads.show_script")):
        st.code(code, "python", wrap_lines=True)
