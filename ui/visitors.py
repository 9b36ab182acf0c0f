"""What the server holds for one browser tab. It lives in memory alone, and goes soon after the tab does."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.experiment import Source
from engine.work import Work
from lab.cache import Cache
from lab.limits import SHARED_BYTES
from lab.session import Session

from . import jobs
from .text import language

Result = TypeVar("Result")

# As long as Streamlit waits for a dropped connection to come back.
GRACE_SECONDS = 120
SHARED = Cache(SHARED_BYTES)


@dataclass(eq=False)
class Visitor(Session):
    screens: dict[str, Any] = field(default_factory=dict)  # what each of its players shows
    last_seen: float = field(default_factory=time.monotonic)

    def in_turn(self, action: Callable[[], Result]) -> Result:
        return jobs.call(action)

    def finish(self, work: Work[Result]) -> Result:
        return jobs.run(work)

    def computed(
        self, source: Source, key: Hashable, work: Work[Result], label: str, size: int = 20_000
    ) -> Result | None:
        """The result of `work`, made once, with progress on the page. None if the visitor stopped it."""
        return jobs.run_visibly(self.cache_for(source).remembering(key, work, size), label, key)


# Not in session_state: Streamlit lets go of that only when another session happens to come or go.
_VISITORS: dict[str, Visitor] = {}


def visitor() -> Visitor:
    context = get_script_run_ctx()
    assert context is not None, "Only a page has a visitor."
    if context.session_id not in _VISITORS:
        _VISITORS[context.session_id] = Visitor(shared=SHARED)
    _VISITORS[context.session_id].language = language()
    return _VISITORS[context.session_id]


def forget_departed() -> None:
    for session, held in list(_VISITORS.items()):
        if Runtime.instance().is_active_session(session):
            held.last_seen = time.monotonic()
        elif time.monotonic() - held.last_seen > GRACE_SECONDS:
            del _VISITORS[session]
