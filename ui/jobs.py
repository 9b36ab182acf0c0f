"""All long work runs here, in short slices, one slice at a time and in order of arrival.

Threads that compete for Python's lock slow each other far more than taking turns does. And with turns, one
visitor's huge run costs the others one slice of waiting, not the whole run.
"""

import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import streamlit as st

from engine.work import Work, finish

from . import internals
from .text import t

TURN_SECONDS = 0.015
# Work with a slice this long would hold everybody up. It is mostly large NumPy calls, which free Python's
# lock, so it moves to a lane of its own.
HEAVY_SECONDS = 0.12
QUIET_SECONDS = 0.4
# How long a waiting page may take to notice a click, or that its tab has closed.
PATIENCE_SECONDS = 0.1

_QUICK_LANE = ThreadPoolExecutor(1, "lane-quick")
_HEAVY_LANE = ThreadPoolExecutor(1, "lane-heavy")


class Job:
    def __init__(self, work: Work[Any], heavy: bool = False) -> None:
        self.work, self.heavy = work, heavy
        self.share, self.turns, self.done = 0.0, 0, False
        self.result: Any = None

    def turn(self) -> Future[None]:
        """Queue for the next turn. A job whose owner stops asking is thereby cancelled."""
        return (_HEAVY_LANE if self.heavy else _QUICK_LANE).submit(self._take_turn)

    def _take_turn(self) -> None:
        began = time.thread_time()
        try:
            while time.thread_time() - began < TURN_SECONDS:
                self.share = next(self.work)
        except StopIteration as finished:
            self.done, self.result = True, finished.value
        self.turns += 1
        self.heavy |= time.thread_time() - began > HEAVY_SECONDS


def _progress(job: Job) -> Iterator[float]:
    """Take turns until the job is done. Like drawing, this ends the script after a click or when its tab closes."""
    while not job.done:
        turn = job.turn()
        try:
            while not wait([turn], PATIENCE_SECONDS).done:
                internals.end_if_interrupted()
                yield job.share
        finally:
            turn.cancel()
        turn.result()
        if not job.done:
            internals.end_if_interrupted()
            yield job.share


def run[Result](work: Work[Result], heavy: bool = False) -> Result:
    """Run to the end, with nothing on the page."""
    if threading.current_thread().name.startswith("lane-"):
        # Work inside other work would wait for its own lane.
        return finish(work)
    job = Job(work, heavy)
    for _ in _progress(job):
        pass
    result: Result = job.result
    return result


def call[Result](action: Callable[[], Result]) -> Result:
    """For long work that cannot be cut into slices, such as reading a file."""

    def whole() -> Work[Result]:
        yield 0.0
        return action()

    return run(whole(), heavy=True)


def run_visibly[Result](work: Work[Result], label: str, key: Hashable) -> Result | None:
    """Run in a page. Work that takes a while shows progress and a Stop button; stopped work gives None.

    Any other click also ends it, and the rerun after that click starts it again.
    """
    place, name = st.empty(), f"job-{hash(key)}"
    if st.session_state.get("stopped_job") == name:
        with place.container(horizontal=True, vertical_alignment="center"):
            st.caption(t("ui.job.stopped"), width="content")
            st.button(
                t("ui.job.resume"), key=f"resume-{name}", on_click=st.session_state.pop, args=("stopped_job",)
            )
        return None
    job, bar, due = Job(work), None, time.monotonic() + QUIET_SECONDS
    for share in _progress(job):
        if time.monotonic() < due:
            continue
        if internals.is_click_waiting():
            return None
        if bar is None:
            with place.container(horizontal=True, vertical_alignment="center"):
                bar = st.progress(0.0, label)
                st.button(
                    t("ui.job.stop"), key=name, on_click=lambda: st.session_state.update(stopped_job=name)
                )
        bar.progress(min(1.0, max(0.0, share)), label)
        due = time.monotonic() + 0.15
    place.empty()
    result: Result = job.result
    return result
