"""On the Playground: what an upload predicts, with the means to change that."""

from functools import partial

import streamlit as st

from engine import Experiment, Upload
from lab.datapage import changing
from lab.datapage.summary import summary_of

from .. import navigation, state
from ..text import say, t
from ..visitors import visitor
from . import file_changes, notes, reading, roles


def draw(experiment: Experiment) -> None:
    source = experiment.source
    if not isinstance(source, Upload):
        return
    with st.container(key="upload-summary", gap="xsmall"):
        if (summary := summary_of(visitor(), source)) is None:
            data_link(t("datapage.summary.link"))
            return
        if is_open := not state.is_hidden("dataset"):
            if summary.sheets:
                correct = partial(file_changes.later, changing.change_reading)
                reading.sheet_picker(summary.sheets, visitor().table(source).options, "train", correct)
            roles.target_and_task(source, summary.columns, summary.task, "stretch")
        if summary.question and is_open:
            roles.ask(source, summary.question)
        else:
            st.caption(" ".join(map(say, summary.sentences)))
        if summary.doubt:
            st.caption(notes.marked(summary.doubt))
        data_link(say(summary.link))


def data_link(label: str) -> None:
    st.page_link(navigation.page("data"), label=label, icon=":material/table:", query_params=state.query())
