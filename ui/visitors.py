"""What the server holds for one browser tab. It lives in memory alone, and goes soon after the tab does."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from engine.experiment import Source
from engine.work import Work
from lab.cache import Cache
from lab.limits import SHARED_BYTES
from lab.session import Session

from . import internals, jobs
from .text import language

Result = TypeVar("Result")

# The sweep notices a departure late, and acts on it late. A tab's files must still go within the promised time.
EARLY_SECONDS = 5
SHARED = Cache(SHARED_BYTES)


@dataclass(eq=False)
class Visitor(Session):
    screens: dict[str, Any] = field(default_factory=dict)  # what each of its players shows
    tasks: list[Callable[[], Any]] = field(default_factory=list)  # see datapage/tasks.py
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
    if (tab := internals.tab_id()) not in _VISITORS:
        _VISITORS[tab] = Visitor(shared=SHARED)
    _VISITORS[tab].language = language()
    return _VISITORS[tab]


def forget_departed() -> None:
    """A visitor is kept about as long as Streamlit waits for a dropped connection to come back."""
    grace = st.get_option("server.disconnectedSessionTTL") - EARLY_SECONDS
    for tab, held in list(_VISITORS.items()):
        if internals.is_connected(tab):
            held.last_seen = time.monotonic()
        elif time.monotonic() - held.last_seen > grace:
            del _VISITORS[tab]
            # Its tokens die now, whatever may still refer to the visitor.
            held.screens.clear()
            internals.forget_tab(tab)
