"""Python's side of static/worker.js. It answers the page's messages, and does long work in turns between them."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from engine.work import Work

from ..player.show import FrameRequest
from .contents import MANIFEST, Contents, SiteSession
from .pages import PAGES, laid_out
from .visit import Visit

TURN_SECONDS = 0.015
# The site's own files lie beside `lab`.
ROOT = Path(__file__).parents[2]


class Worker:
    def __init__(self, visit: Visit, post: Callable[[str, bytes | None], object]) -> None:
        """`post` sends the page a message as JSON, with any frames."""
        self.visit, self._post = visit, post
        self.replies: dict[int, Work[bytes]] = {}

    def receive(self, text: str) -> None:
        message, visit = json.loads(text), self.visit
        if message["type"] == "frames":
            if show := visit.stage.show_numbered(message["show"]):
                self.replies[message["id"]] = show.reply(FrameRequest.from_query(message["request"]))
            else:
                self.post(type="frames", id=message["id"])
        elif message["type"] == "cancel":
            self.replies.pop(message["id"], None)
        else:
            self._carry_out(message)
            self.post(type="page", answers=True, **laid_out(visit))

    def _carry_out(self, message: dict[str, Any]) -> None:
        visit = self.visit
        visit.stage.note_watched(message.get("watched"))
        # Playback ends by itself, so that leaves the messages on the page.
        if message.get("name") != "ended":
            visit.refusals, visit.news = [], []
        if message["type"] == "open":
            visit.home, visit.locale = message["home"], message["locale"]
            visit.arrive(message["page"], message["query"])
        else:
            visit.act(message["name"], message.get("value"))

    def turn(self) -> bool:
        """Frames come before other work, and the newest request first. Returns whether there may be more to do."""
        if self.replies:
            number, work = self.replies.popitem()
            if isinstance(frames := _for_a_turn(work), StopIteration):
                self.post(frames.value, type="frames", id=number)
            else:
                self.replies[number] = work
        elif self.visit.is_waiting and (awaited := self.visit.awaited):
            # Should the work fail, it is not tried again and again.
            self.visit.is_waiting, self.visit.awaited = False, None
            progress, self.visit.awaited = _for_a_turn(awaited.work), awaited
            if isinstance(progress, StopIteration):
                self.visit.finish(progress.value)
                self.post(type="page", answers=False, **laid_out(self.visit))
            else:
                self.visit.is_waiting = True
                self.post(type="progress", share=float(progress))
        return bool(self.replies or self.visit.is_waiting)

    def post(self, frames: bytes | None = None, /, **message: Any) -> None:
        self._post(json.dumps(message, ensure_ascii=False), frames)


def _for_a_turn(work: Work[Any]) -> float | StopIteration:
    """The share that is done, or else the end, which holds the result."""
    due = time.perf_counter() + TURN_SECONDS
    try:
        while True:
            share = next(work)
            if time.perf_counter() > due:
                return share
    except StopIteration as end:
        return end


def started(post: Callable[[str, bytes | None], object], download: Callable[[str], Any]) -> Worker:
    """`download` gives one of the site's files as a JavaScript array, or None."""

    def as_bytes(path: str) -> bytes | None:
        return None if (array := download(path)) is None else array.to_bytes()

    contents = TypeAdapter(Contents).validate_json((ROOT / MANIFEST).read_bytes())
    session = SiteSession(contents=contents, download=as_bytes)
    return Worker(Visit(session), post)


def rehearse() -> None:
    """Opens every page and plays its run, which imports all that a visit needs."""
    worker = started(lambda *_: None, lambda _: None)
    for page in PAGES:
        worker.visit.arrive(page, {})
        laid_out(worker.visit)
        if show := worker.visit.stage.show:
            views = ",".join(show.panels)
            worker.replies[0] = show.reply(FrameRequest(show.steps, views=views, figures=views))
            worker.visit.act("ended", worker.visit.stage.identity)
            laid_out(worker.visit)
        while worker.turn():
            pass
