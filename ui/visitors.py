"""What the server holds for one browser tab. It lives in memory alone, and goes soon after the tab does."""

import os
import time
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from engine import Message, Run
from engine.experiment import Source
from engine.work import Work
from lab import long_starts
from lab.budgets import PROCESS_BYTES
from lab.cache import SMALL_BYTES, Cache
from lab.memory import Memory
from lab.presentation import Query
from lab.session import Session, parts_of

from . import internals, jobs
from .text import language
from .trail import Trail

# The sweep notices a departure late, and acts on it late. A tab's files must still go within the promised time.
EARLY_SECONDS = 5
LOWEST_MEMORY_MB = 100


def _memory_bound() -> int:
    given = os.environ.get("DESCENT_LAB_MEMORY_MB") or str(PROCESS_BYTES // 2**20)
    if not given.isdecimal() or int(given) < LOWEST_MEMORY_MB:
        raise SystemExit(str(Message("session.bad_memory", value=given, lowest=LOWEST_MEMORY_MB)))
    return int(given) * 2**20


MEMORY = Memory(_memory_bound())
SHARED = Cache(MEMORY.shared_bytes)


@dataclass(eq=False)
class Visitor(Session):
    screens: dict[str, Any] = field(default_factory=dict)  # what each of its players shows
    tasks: list[Callable[[], Any]] = field(default_factory=list)  # see datapage/tasks.py
    trail: Trail = field(default_factory=Trail)
    last_seen: float = field(default_factory=time.monotonic)

    def heading_to(self, query: Query) -> dict[str, str]:
        """Every address that a page writes passes here, to be cut to a length that fits and noted on the trail."""
        fitting = long_starts.shortened(self, query)
        self.trail.move_to(fitting)
        return fitting

    def in_turn[Result](self, action: Callable[[], Result]) -> Result:
        return jobs.call(action)

    def finish[Result](self, work: Work[Result]) -> Result:
        return jobs.run(work)

    def computed[Result](
        self,
        source: Source,
        key: Hashable,
        work: Work[Result],
        label: str,
        size: int = SMALL_BYTES,
        runs: Iterable[Run] = (),
    ) -> Result | None:
        """The result of `work`, made once, with progress on the page. None if the visitor stopped it."""
        return jobs.run_visibly(
            self.cache_for(source).remembering(key, work, size, parts_of(runs)), label, key
        )


# Not in session_state: Streamlit lets go of that only when another session happens to come or go.
_VISITORS: dict[str, Visitor] = {}


def visitor() -> Visitor:
    if (tab := internals.tab_id()) not in _VISITORS:
        _VISITORS[tab] = Visitor(shared=SHARED, memory=MEMORY)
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
            MEMORY.release(held)
            internals.forget_tab(tab)
