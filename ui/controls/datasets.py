"""The choice of data: a built-in table and its parameters, or an upload and its target."""

import streamlit as st

from engine import BuiltIn, Experiment, Upload
from engine.data.builtin import STARTING_SETTINGS
from engine.messages import format_number
from lab import links

from .. import state
from ..text import plain, t
from ..visitors import visitor
from .widgets import bound

_SHAPE_STOPS: dict[str, list[float]] = {
    "size": [20, 50, 100, 200, 300, 500, 1000, 2000, 5000],
    "noise": [0.0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 1.0],
    "stretch": [1.0, 3.0, 10.0, 30.0, 100.0, 300.0, 1000.0, 3000.0, 10_000.0],
}


def picker(experiment: Experiment, width: int = 200) -> None:
    """The visitor's latest upload stays on the list, with its settings, while they try built-in tables."""
    source = experiment.source
    if isinstance(source, Upload):
        st.session_state.latest_upload = experiment
    upload: Experiment | None = st.session_state.get("latest_upload")
    names = {name: plain(f"datasets.{name}.name") for name in STARTING_SETTINGS}
    if (
        upload
        and isinstance(upload.source, Upload)
        and (upload is experiment or upload.source.digest in visitor().files)
    ):
        names = {links.UPLOAD: plain("ui.upload.listed", file=upload.source.file)} | names

    def pick(name: str) -> None:
        state.open_experiment(
            upload if upload and name == links.UPLOAD else Experiment.starting(name), race=None
        )

    current = source.name if isinstance(source, BuiltIn) else links.UPLOAD
    key = f"dataset-{hash(names.get(links.UPLOAD, 0))}"
    bound(
        st.selectbox,
        t("ui.field.dataset"),
        key,
        current,
        pick,
        options=list(names),
        format_func=names.get,
        width=width,
    )


def shape_parameter(source: BuiltIn, name: str) -> None:
    value = getattr(source, name)
    bound(
        st.select_slider,
        t(f"ui.field.{name}"),
        name,
        value,
        lambda chosen: state.edit_source(**{name: chosen}),
        options=sorted({*_SHAPE_STOPS[name], value}),
        format_func=format_number,
        help=t(f"ui.help.{name}"),
    )
