"""A widget that shows a value from the URL, and hands any change to the function that edits the URL."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from ..text import language

_UNSET = object()


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, apply: Callable[[Any], Any], /, **more: Any
) -> None:
    # Options are sent as their labels, so each language needs a widget of its own.
    key = f"{key}-{language()}"
    # Writing an equal value would wipe out whatever the visitor is typing.
    if st.session_state.get(key, _UNSET) != value:
        st.session_state[key] = value
    widget(label, key=key, on_change=lambda: apply(st.session_state[key]), **more)
