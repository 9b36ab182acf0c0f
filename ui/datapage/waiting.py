"""At the top of every page: a file that is not the current data yet, because its owner has something to decide."""

import streamlit as st

from engine import InputError, ReadOptions
from lab.datapage import opening, second_files
from lab.files import Waiting

from .. import predicting, state
from ..text import say, t
from ..visitors import visitor
from . import file_changes, summary


def draw(on_data_page: bool) -> None:
    if (waiting := visitor().files.waiting(state.experiment())) is None:
        return
    file, problem = waiting.file, waiting.problem
    if opening.is_unreadable(waiting):
        st.error(t("datapage.refused", file=file.name, problem=problem), icon=":material/error:")
    elif waiting.replaces:
        st.warning(say(problem), icon=":material/difference:")
    else:
        st.info(say(problem), icon=":material/online_prediction:")
    with st.container(horizontal=True, vertical_alignment="center"):
        if not opening.is_unreadable(waiting):
            _uses(waiting)
        elif not on_data_page:
            summary.data_link(t("datapage.waiting.adjust"))
        st.button(t("datapage.waiting.discard"), key="discard", on_click=visitor().files.discard_waiting)


def _uses(waiting: Waiting) -> None:
    if waiting.replaces:
        st.button(
            t("datapage.waiting.use"), on_click=file_changes.later, args=(opening.use_namesake, waiting)
        )
    elif st.button(t("datapage.split.predict"), key="predict-waiting", type="primary"):
        try:
            second_files.choose_rows_to_predict(visitor(), waiting.beside.source, waiting.file, ReadOptions())
            predicting.open_dialog(waiting.beside, visitor().run(waiting.beside))
        except InputError as problem:
            state.refuse(problem)
    as_new = (opening.open_new, waiting.file, waiting.source)
    st.button(t("datapage.waiting.as_new"), on_click=file_changes.later, args=as_new)
