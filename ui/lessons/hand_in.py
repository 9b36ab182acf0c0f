"""A student's progress: kept in their browser, and handed in as a file."""

import secrets
from functools import partial

import streamlit as st

from lab.lessons import progress

from .. import components, saving
from ..controls import tools
from ..text import plain, say, t
from ..visitors import visitor

KEY = "lesson-progress"


def restore() -> None:
    """Before the page is drawn: take in what the browser has sent."""
    kept = _sent().get("kept")
    if isinstance(kept, str) and kept != st.session_state.get("progress-taken"):
        st.session_state["progress-taken"] = kept
        st.session_state["progress-is-newer"] = not progress.restore(visitor(), kept)


def keep() -> None:
    """After the page is drawn, since drawing an answer or a verdict adds to the progress."""
    is_kept = not st.session_state.get("progress-is-newer")
    data = {
        "text": progress.written(visitor()) if is_kept else None,
        "taken": st.session_state.get("progress-taken"),
        "copy": st.session_state.setdefault("progress-copy", secrets.token_hex(4)),
    }
    components.mount("progress", KEY, data, kept=lambda: None, refused=lambda: None)
    if _sent().get("refused"):
        st.warning(t("lessons.hand_in.not_kept"))


def tool() -> None:
    tools.tool(t("lessons.hand_in.button"), "download", "hand-in", _dialog)


def _sent() -> dict[str, object]:
    return st.session_state.get(KEY) or {}


def _dialog() -> None:
    st.markdown(t("lessons.hand_in.about"))
    st.markdown(say(progress.so_far(visitor())))
    name = st.text_input(t("lessons.hand_in.name"), max_chars=progress.MAX_NAME, key="student-name")
    make = partial(progress.handing_in, visitor(), name)
    saving.button(
        plain("lessons.hand_in.download"), "hand-in-file", progress.file_name(name), make, primary=True
    )
    with st.expander(t("lessons.hand_in.forget")):
        st.markdown(t("lessons.hand_in.forget_about"))
        if st.button(t("lessons.hand_in.forget_now"), key="forget-progress"):
            visitor().progress.clear()
            st.rerun()
