"""All long work runs here, in short slices, one slice at a time and in order of arrival.

Threads that compete for Python's lock slow each other far more than taking turns does. And with turns, one
visitor's huge run costs the others one slice of waiting, not the whole run.
"""

import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

import streamlit as st

from engine.work import Work

from .text import t

Result = TypeVar("Result")

TURN_SECONDS = 0.015
# Work with a slice this long would hold everybody up. It is mostly large NumPy calls, which free Python's
# lock, so it moves to a lane of its own.
HEAVY_SECONDS = 0.12
QUIET_SECONDS = 0.4

_QUICK_LANE = ThreadPoolExecutor(1, "quick-work")
_HEAVY_LANE = ThreadPoolExecutor(1, "heavy-work")


class Job:
    def __init__(self, work: Work[Any], heavy: bool = False) -> None:
        self.work, self.heavy = work, heavy
        self.share, self.done, self.result = 0.0, False, None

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
        self.heavy |= time.thread_time() - began > HEAVY_SECONDS


def run(work: Work[Result], on_progress: Callable[[float], Any] | None = None, heavy: bool = False) -> Result:
    """Run to the end. Never call this from inside other work: use `yield from` there."""
    job = Job(work, heavy)
    while not job.done:
        job.turn().result()
        if on_progress and not job.done:
            on_progress(job.share)
    result: Any = job.result
    return result


def call(action: Callable[[], Result]) -> Result:
    """For long work that cannot be cut into slices, such as reading a file."""

    def whole() -> Work[Result]:
        yield 0.0
        return action()

    return run(whole(), heavy=True)


def run_visibly(work: Work[Result], label: str, key: Hashable, heavy: bool = False) -> Result | None:
    """Run in a page. Work that takes a while shows progress and a Stop button; stopped work gives None.

    Any other click also ends it, since Streamlit interrupts a script where it draws.
    """
    place, name = st.empty(), f"job-{hash(key)}"
    if st.session_state.get("stopped_job") == name:
        with place.container(horizontal=True, vertical_alignment="center"):
            st.caption(t("ui.job.stopped"), width="content")
            st.button(
                t("ui.job.resume"), key=f"resume-{name}", on_click=st.session_state.pop, args=("stopped_job",)
            )
        return None
    bar, due = None, time.monotonic() + QUIET_SECONDS

    def show(share: float) -> None:
        nonlocal bar, due
        if time.monotonic() < due:
            return
        if bar is None:
            with place.container(horizontal=True, vertical_alignment="center"):
                bar = st.progress(0.0, label)
                st.button(
                    t("ui.job.stop"), key=name, on_click=lambda: st.session_state.update(stopped_job=name)
                )
        bar.progress(min(1.0, max(0.0, share)), label)
        due = time.monotonic() + 0.15

    result = run(work, show, heavy)
    place.empty()
    return result
