"""Python's side of static/worker.js. It answers the page's messages, and does long work in turns between them."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from engine.work import Work

from ..lessons import progress
from ..player.show import FrameRequest
from .contents import LESSON_FOLDER, MANIFEST, Contents, SiteSession
from .pages import laid_out
from .visit import Visit, for_a_turn

# A panel draws a reply's frames in one piece, while the visitor's next action waits. Here another request is cheap.
MOST_FRAMES = 15
ROOT = Path(__file__).parents[2]


class Worker:
    def __init__(self, visit: Visit, post: Callable[[str, bytes | None], object]) -> None:
        """`post` sends the page a message as JSON, with any frames."""
        self.visit, self._post = visit, post
        self.replies: dict[int, Work[bytes]] = {}
        self.written = progress.written(visit.session)  # as the browser was last told to keep it
        self.may_keep = True

    def receive(self, text: str) -> None:
        message, visit = json.loads(text), self.visit
        if message["type"] == "frames":
            if show := visit.stage.show_numbered(message["show"]):
                asked = FrameRequest.from_query(message["request"])
                self.replies[message["id"]] = show.reply(replace(asked, count=min(asked.count, MOST_FRAMES)))
            else:
                self.post(type="frames", id=message["id"])
        elif message["type"] == "cancel":
            self.replies.pop(message["id"], None)
        else:
            self._carry_out(message)
            self._post_page(answers=True)

    def _carry_out(self, message: dict[str, Any]) -> None:
        visit = self.visit
        visit.stage.note_watched(message.get("watched"))
        visit.is_kept = message["kept"] is not None
        if message["kept"]:
            self.may_keep = progress.restore(visit.session, message["kept"])
        # Playback ends by itself, so that leaves the messages on the page.
        if message.get("name") != "ended":
            visit.refusals, visit.news = [], []
        if message["type"] == "open":
            visit.home, visit.locale = message["home"], message["locale"]
            visit.arrive(message["page"], message["query"])
        else:
            visit.act(message["name"], message.get("value"))

    def _post_page(self, answers: bool) -> None:
        """`answers` says that it is the answer to an action, and not the outcome of long work."""
        page, written = laid_out(self.visit), progress.written(self.visit.session)
        if self.may_keep and written != self.written:
            page["kept"] = self.written = written
        self.post(type="page", answers=answers, **page)

    def turn(self) -> bool:
        """Frames come before other work, and the newest request first. Returns whether there may be more to do."""
        if self.replies:
            number, work = self.replies.popitem()
            if isinstance(frames := for_a_turn(work), StopIteration):
                self.post(frames.value, type="frames", id=number)
            else:
                self.replies[number] = work
        elif self.visit.is_waiting and (awaited := self.visit.awaited):
            # Should the work fail, it is not tried again and again.
            self.visit.is_waiting, self.visit.awaited = False, None
            share, self.visit.awaited = for_a_turn(awaited.work), awaited
            if isinstance(share, StopIteration):
                self.visit.finish(share.value)
                self._post_page(answers=False)
            else:
                self.visit.is_waiting = True
                self.post(type="progress", share=float(share))
        return bool(self.replies or self.visit.is_waiting)

    def post(self, frames: bytes | None = None, /, **message: Any) -> None:
        self._post(json.dumps(message, ensure_ascii=False), frames)


def started(post: Callable[[str, bytes | None], object], download: Callable[[str], Any]) -> Worker:
    """`download` gives one of the site's files as a JavaScript array, or None."""

    def as_bytes(path: str) -> bytes | None:
        return None if (array := download(path)) is None else array.to_bytes()

    contents = TypeAdapter(Contents).validate_json((ROOT / MANIFEST).read_bytes())
    session = SiteSession(contents=contents, download=as_bytes, lesson_folder=ROOT / LESSON_FOLDER)
    return Worker(Visit(session), post)


def rehearse() -> None:
    """Opens every page and plays its run, which imports all that a visit needs."""
    from ..lessons import course

    worker = started(lambda *_: None, lambda _: None)
    first_lesson = {"lesson": next(iter(course.lessons(worker.visit.session)))}
    for page, query in (("playground", {}), ("lessons", {}), ("lessons", first_lesson)):
        worker.visit.arrive(page, query)
        laid_out(worker.visit)
        if show := worker.visit.stage.show:
            views = ",".join(show.panels)
            worker.replies[0] = show.reply(FrameRequest(show.steps, views=views, figures=views))
            worker.visit.act("ended", worker.visit.stage.identity)
            laid_out(worker.visit)
        while worker.turn():
            pass
