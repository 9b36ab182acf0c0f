"""What a visitor can take away from a run: predictions, its equation, and files."""

from functools import partial

import streamlit as st

from engine import Experiment, Run
from lab.exports import sheets
from lab.exports.names import file_name

from . import predicting, programs, saving
from .controls.tools import tool
from .text import plain, t


def tools(experiment: Experiment, run: Run) -> None:
    tool(
        t("predict.button"),
        "online_prediction",
        "predict",
        partial(predicting.draw, experiment, run),
        writes_link=True,
    )
    tool(t("downloads.button"), "download", "download", partial(_downloads, experiment, run), "large")


def _downloads(experiment: Experiment, run: Run) -> None:
    code, numbers = st.tabs([t("downloads.code"), t("downloads.numbers")])
    with code:
        programs.take_home(experiment, run)
    for kind, sheet in (("history", sheets.history), ("weights", sheets.weights)):
        with numbers, st.container(horizontal=True, vertical_alignment="center"):
            name = file_name(experiment.source, f"-{kind}.csv")
            saving.button(
                plain(f"downloads.{kind}"), f"download-{kind}", name, partial(sheet, run), width=190
            )
            st.markdown(t(f"downloads.about_{kind}"), width="stretch")
