"""A button that makes a file and saves it, with progress and Stop.

Streamlit's own download button works on after its tab has closed, and leaves the file at an address. Here the
browser asks for each stretch of work, so the work ends when it stops asking, and the last reply is the file.
"""

import asyncio
import math
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st

from engine.work import Work

from . import components, jobs
from .text import language, plain

type Make = Callable[[], Work[bytes] | bytes | str]

STRETCH_SECONDS = 0.25
# A browser that waits for a file asks several times a second.
ABANDONED_SECONDS = 30


@dataclass
class Download:
    job: jobs.Job
    language: str
    last_asked: float = field(default_factory=time.monotonic)

    async def advance(self) -> None:
        self.last_asked, until = math.inf, time.monotonic() + STRETCH_SECONDS
        try:
            while not self.job.done and time.monotonic() < until:
                await asyncio.wrap_future(self.job.turn())
        finally:
            self.last_asked = time.monotonic()


# By secret token, which only the tab that clicked is told.
UNDER_WAY: dict[str, Download] = {}


def button(
    label: str,
    key: str,
    file_name: str,
    make: Make,
    primary: bool = False,
    disabled: bool = False,
    width: int | None = None,
) -> None:
    """`label` is plain text. `make` is called in the rerun after a click, so it sees all that was typed before."""
    click = (st.session_state.get(key) or {}).get("click")
    answered, token = st.session_state.get(f"{key}-answer", (None, None))
    if click and click != answered:
        token = secrets.token_urlsafe(18)
        UNDER_WAY[token] = Download(jobs.Job(_as_work(make())), language())
        st.session_state[f"{key}-answer"] = click, token
    data = {
        "label": label,
        "name": file_name,
        "primary": primary,
        "disabled": disabled,
        "click": click,
        "path": f"lab/downloads/{token}",
        "words": {"stop": plain("ui.job.stop"), "failed": plain("sharing.download_failed")},
    }
    with st.container(width=width or "stretch"):
        components.mount("download", key, data, click=lambda: None)


def _as_work(made: Work[bytes] | bytes | str) -> Work[bytes]:
    if isinstance(made, bytes | str):
        return made.encode() if isinstance(made, str) else made
    return (yield from made)


def forget_abandoned() -> None:
    for token, download in list(UNDER_WAY.items()):
        if time.monotonic() - download.last_asked > ABANDONED_SECONDS:
            UNDER_WAY.pop(token, None)
