"""What the server holds for one browser tab. It lives in memory alone, and goes soon after the tab does."""

import time
from dataclasses import dataclass, field
from typing import Any

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine import ReadOptions, Table

from .jobs import Cache
from .limits import VISITOR_BYTES

# As long as Streamlit waits for a dropped connection to come back.
GRACE_SECONDS = 120


@dataclass
class UploadedFile:
    name: str
    content: bytes
    reading: tuple[ReadOptions, Table] | None = None  # the latest way in which it was read


@dataclass
class Visitor:
    files: dict[str, UploadedFile] = field(default_factory=dict)  # by digest, oldest first
    waiting: Any = None  # a file that could not be opened yet, while its owner adjusts how it is read
    to_predict: tuple[tuple[str, ...], UploadedFile] | None = None  # a model's inputs, and rows for it
    cache: Cache = field(default_factory=lambda: Cache(VISITOR_BYTES))
    screens: dict[str, Any] = field(default_factory=dict)  # what each of its players shows
    last_seen: float = field(default_factory=time.monotonic)


# Not in session_state: Streamlit lets go of that only when another session happens to come or go.
_VISITORS: dict[str, Visitor] = {}


def visitor() -> Visitor:
    context = get_script_run_ctx()
    assert context is not None, "Only a page has a visitor."
    if context.session_id not in _VISITORS:
        _VISITORS[context.session_id] = Visitor()
    return _VISITORS[context.session_id]


def forget_departed() -> None:
    for session, held in list(_VISITORS.items()):
        if Runtime.instance().is_active_session(session):
            held.last_seen = time.monotonic()
        elif time.monotonic() - held.last_seen > GRACE_SECONDS:
            del _VISITORS[session]
