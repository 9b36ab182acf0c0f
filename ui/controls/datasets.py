"""The picker of data."""

from typing import Literal

import streamlit as st

from engine import Experiment, Upload
from lab.controls import datasets

from .. import state
from ..visitors import visitor
from . import fields


def picker(experiment: Experiment, width: int | Literal["stretch"] = 200) -> None:
    if isinstance(experiment.source, Upload):
        st.session_state.latest_upload = experiment
    upload = st.session_state.get("latest_upload")
    if upload and upload is not experiment and upload.source.digest not in visitor().files:
        upload = None

    def pick(_: str, name: str) -> None:
        state.open_experiment(datasets.chosen(name, upload), race=None)

    fields.lay_out([(datasets.control(experiment, upload),)], pick, width=width)
