"""A quiet button that opens a dialog. What is inside costs nothing until somebody asks for it."""

from collections.abc import Callable
from typing import Any, Literal

import streamlit as st


def tool(
    label: str,
    icon: str,
    key: str,
    body: Callable[[], Any],
    width: Literal["small", "medium", "large"] = "medium",
    writes_link: bool = False,
) -> None:
    """A dialog reruns on its own. After editing the experiment from inside one, call st.rerun().

    After one that `writes_link` closes, the page is drawn again, so that its links carry the change.
    """
    if st.button(label, icon=f":material/{icon}:", type="tertiary", key=key):
        st.dialog(label, width=width, on_dismiss="rerun" if writes_link else "ignore")(body)()
