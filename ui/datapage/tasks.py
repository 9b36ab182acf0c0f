"""Opening a file can take seconds, and a widget's callback has no place on the page to say so.

So the callback only leaves the task here. The shell carries it out, under a spinner, before the page is drawn.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from engine import InputError, Message

from .. import navigation, state
from ..text import t


def later(action: Callable[..., Any], *arguments: Any, **named: Any) -> None:
    st.session_state.data_task = partial(action, *arguments, **named)


def is_waiting() -> bool:
    return "data_task" in st.session_state


def leave_for(page: str, query: Mapping[str, str]) -> None:
    """End a task by going to a page. That interrupts the script too, but the task must not be tried again."""
    st.session_state.pop("data_task", None)
    navigation.go(page, query)


def carry_out() -> None:
    task = st.session_state.get("data_task")
    if task is None:
        return
    # A click meanwhile interrupts the script with something that is no Exception, and the next run tries again.
    with st.container(key="data-working"), st.spinner(t("datapage.working"), show_time=True):
        try:
            task()
        except InputError as problem:
            state.refuse(Message(problem.code, **problem.values))
        except Exception:
            del st.session_state.data_task
            raise
        del st.session_state.data_task
    st.rerun()
