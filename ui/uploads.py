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


def uploader(label: str, key: str, take: Callable[[str, bytes], Any], **more: Any) -> None:
    """Hands each file to `take`, in a callback, and then keeps no copy of it."""
    if framing.blocks_uploads():
        framing.new_tab_button()
        return
    count = f"{key}-taken"

    def hand_over(number: int) -> None:
        chosen = st.session_state.get(f"{key}-{number}")
        for file in chosen if isinstance(chosen, list) else [chosen]:
            # A later click calls this again, with a stand-in for a file that was taken.
            if isinstance(file, internals.UploadedFile):
                st.session_state[count] = max(st.session_state[count], number + 1)
                arrivals.taken(file.file_id)
                take(file.name, file.getvalue())
                file.truncate(0)

    # An uploader cannot be emptied, so a new one follows each file. The last one stays in its place, out of sight,
    # since a file may be on its way to it, or its dialog may still be open.
    newest = st.session_state.setdefault(count, 0)
    st.html(f"<style>.st-key-{key}-{newest - 1}{{display:none}}</style>")
    for number in sorted({max(newest - 1, 0), newest}, key=lambda number: number % 2):
        st.file_uploader(label, key=f"{key}-{number}", on_change=hand_over, args=(number,), **more)


def receiver(
    label: str, key: str, take: Callable[[str, bytes], Any], at_once: bool = False, **more: Any
) -> None:
    """An uploader for a file that the server must have room for. `at_once` is for a quick `take`."""

    def admit(name: str, content: bytes) -> None:
        try:
            visitor().expect_file(len(content))
        except InputError as problem:
            refusal = Message("datapage.refused", file=name, problem=problem.bare())
            if at_once:
                st.session_state[f"{key}-refusal"] = refusal
            else:
                tasks.later(state.refuse, refusal)
            return
        if at_once:
            take(name, content)
        else:
            tasks.later(take, name, content)

    uploader(label, key, admit, **more)
    # A quick `take` sits in a dialog, which hides the page's own place for messages.
    if refusal := st.session_state.pop(f"{key}-refusal", None):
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
