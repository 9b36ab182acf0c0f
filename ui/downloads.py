"""What a visitor can take away from a run: predictions, its equation, and files."""

from functools import partial

import streamlit as st

from engine import Experiment, Run, Upload
from lab.exports import sheets
from lab.exports.names import file_name
from lab.exports.script import script

from . import predicting, saving
from .controls.tools import tool
from .text import language, plain, t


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

    def offer(kind: str, suffix: str, make: saving.Make) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            name = file_name(source, f"-{kind}{suffix}")
            saving.button(plain(f"downloads.{kind}"), f"download-{kind}", name, make, width=190)
            st.markdown(t(f"downloads.about_{kind}", steps=run.settings.steps), width="stretch")

    offer("history", ".csv", partial(sheets.history, run))
    offer("weights", ".csv", partial(sheets.weights, run))
    offer("script", ".py", lambda: code)
    if isinstance(source, Upload):
        needed = [name for name in (source.file, source.test_file) if name]
        st.caption(t("downloads.script_needs", files=needed))
    with st.expander(t("downloads.show_script")):
        st.code(code, "python", wrap_lines=True)
