"""Taking in a visitor's file. It stays in their own memory on the server, and nowhere else."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from engine import InputError, Message
from engine.stored.saved import is_saved
from lab.datapage import opening

from . import arrivals, framing, internals, reopening, state
from .datapage import file_changes, tasks
from .text import plain, say, t
from .visitors import visitor


def accept(name: str, content: bytes) -> None:
    """Open the file as the current data. If it cannot be used, say why and change nothing."""
    if is_saved(name, content):
        reopening.open_saved(content)
    else:
        file_changes.make(opening.take, name, content)


def receiver(
    label: str, key: str, take: Callable[[str, bytes], Any], at_once: bool = False, **more: Any
) -> None:
    """An uploader that hands its file to `take`, and then keeps no copy of it. `at_once` is for a quick `take`."""
    if framing.blocks_uploads():
        framing.new_tab_button()
        return
    count = f"{key}-taken"
    key = f"{key}-{st.session_state.setdefault(count, 0)}"

    def hand_over() -> None:
        st.session_state[count] += 1
        # A click while the file is being opened calls this again, with a stand-in for the file that was taken.
        if not isinstance(file := st.session_state.get(key), internals.UploadedFile):
            return
        arrivals.taken(file.file_id)
        try:
            visitor().expect_file(file.size)
        except InputError as problem:
            refusal = Message("datapage.refused", file=file.name, problem=problem.bare())
            if at_once:
                st.session_state[f"{count}-refusal"] = refusal
            else:
                tasks.later(state.refuse, refusal)
            return
        if at_once:
            take(file.name, file.getvalue())
        else:
            tasks.later(take, file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=hand_over, **more)
    # A quick `take` sits in a dialog, which hides the page's own place for messages.
    if refusal := st.session_state.pop(f"{count}-refusal", None):
        st.error(say(refusal), icon=":material/error:")


def button() -> None:
    with st.container(key="quick-upload", width="content" if framing.blocks_uploads() else 104):
        receiver(t("ui.upload.label"), "upload", accept)


def paste_box() -> None:
    """The body of a dialog."""
    with st.form("paste", border=False):
        text = st.text_area(
            t("datapage.paste.label"), height=260, placeholder=plain("datapage.paste.example")
        )
        if st.form_submit_button(t("datapage.paste.use"), type="primary"):
            tasks.later(accept, "pasted.txt", text.encode("utf-8", "replace"))
            st.rerun()
