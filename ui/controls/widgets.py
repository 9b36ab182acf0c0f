"""A widget that shows a value from the URL, and hands any change to the function that edits the URL."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from ..text import language


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, apply: Callable[[Any], Any], /, **more: Any
) -> None:
    """When the URL changes behind a widget's back, a new widget takes its place.

    Writing to its state would not do: in a closed popover the browser misses the write, and later sends the
    old value back as if the visitor had chosen it.
    """
    # Options are sent as their labels, so each language needs a widget of its own.
    name = f"{key}-{language()}"
    generations = st.session_state.setdefault("generations", {})
    key = f"{name}-{generations.get(name, 0)}"
    if st.session_state.get(key, value) != value:
        generations[name] = generations.get(name, 0) + 1
        key = f"{name}-{generations[name]}"
    held = value

    def on_change() -> None:
        # A late click also brings the values of widgets that have left the page, and Streamlit takes each for new.
        nonlocal held
        if st.session_state[key] != held:
            apply(held := st.session_state[key])

    initial = _initial_parameter(widget)
    if initial == "index" and value is not None:
        value = list(more["options"]).index(value)
    widget(label, key=key, on_change=on_change, **more | {initial: value})


@cache
def _initial_parameter(widget: Callable[..., Any]) -> str:
    return next(
        name for name in ("index", "default", "value") if name in inspect.signature(widget).parameters
    )
