"""Opening a file can take seconds, and a widget's callback has no place on the page to say so.

So the callback only leaves the task here. The shell carries tasks out in order, under a spinner with a Stop
button, before the page is drawn.
"""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import streamlit as st

from engine import InputError

from .. import arrivals, internals, jobs, navigation, state
from ..text import t
from ..visitors import visitor


def later(action: Callable[..., Any], *arguments: Any, **named: Any) -> None:
    visitor().tasks.append(partial(action, *arguments, **named))


def leave_for(page: str, query: Mapping[str, str]) -> None:
    """End a task by going to a page. That interrupts the script too, but the task must not be tried again."""
    del visitor().tasks[:1]
    navigation.go(page, query)


def carry_out() -> None:
    if not (tasks := visitor().tasks):
        visitor().promised_bytes = 0
        return
    with st.container(key="data-working"):
        st.button(t("ui.job.stop"), key="stop-task", on_click=tasks.clear)
        with st.spinner(t("datapage.working"), show_time=True):
            for task in list(tasks):
                _attempt(task, tasks)
            while arrivals.any_awaited():
                time.sleep(jobs.PATIENCE_SECONDS)
                internals.end_if_interrupted()
    st.rerun()


def _attempt(task: Callable[[], Any], tasks: list[Callable[[], Any]]) -> None:
    """A click meanwhile interrupts the script with something that is no Exception, and the next run tries again."""
    try:
        task()
    except InputError as problem:
        state.refuse(problem)
    except Exception:
        tasks.clear()
        raise
    if task in tasks:
        tasks.remove(task)
