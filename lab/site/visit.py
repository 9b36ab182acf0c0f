"""One browser tab on the site: its address, what its controls do, and the long work that its page waits for.

A page is laid out anew after each action. A control has a name, under which it leaves a handler here. The names
are the same in a page that was recorded when publishing, so clicks on that page can be carried out later.
"""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from engine import Experiment, InputError, Message
from engine.work import Work

from .. import address, edits, presentation
from ..controls.fields import labelled
from ..player.events import Cue, still_counts
from ..player.show import Show
from .contents import SiteSession
from .nodes import Node, inline, literal, node
from .stage import Stage

type Handler = Callable[[Any], object]

TURN_SECONDS = 0.015
# Work that is done this soon shows no progress.
QUICK_SECONDS = 0.03


@dataclass
class Awaited:
    key: Hashable
    work: Work[Any]
    then: Handler | None = None
    result: Any = None
    is_done: bool = False


@dataclass(eq=False)
class Visit:
    session: SiteSession
    home: str = ""  # the site's address
    locale: str = "en"
    query: dict[str, str] = field(default_factory=dict)
    history: Literal["push", "replace"] | None = None  # what the browser has yet to do with the address
    stage: Stage = field(default_factory=Stage)
    handlers: dict[str, Handler] = field(default_factory=dict)
    refusals: list[Message] = field(default_factory=list)
    news: list[Message] = field(default_factory=list)
    awaited: Awaited | None = None
    is_waiting: bool = False
    dialog: str | None = None
    is_rail_open: bool = False
    is_suggesting: bool = False
    last_fix: tuple[Experiment, Experiment] | None = None
    student: str = ""
    is_kept: bool = True  # whether the browser keeps progress
    download: tuple[str, str] | None = None  # the name and text of a file that the browser has yet to save

    @property
    def page(self) -> str:
        return self.session.page

    @property
    def experiment(self) -> Experiment:
        return address.experiment(self.session, self.query)

    @property
    def is_projector(self) -> bool:
        return presentation.is_projector(self.query)

    def hides(self, control: str) -> bool:
        return presentation.hides(self.query, control, self.page)

    def arrive(self, page: str, query: presentation.Query) -> None:
        self.query, self.dialog, self.is_suggesting = dict(query), None, False
        self.session.language = presentation.language(query, self.locale)
        address.arrive(self.session, page, query)

    def go(self, page: str, query: presentation.Query) -> None:
        """A new entry in the browser's history, so that Back is undo."""
        if (page, query) != (self.page, self.query):
            self.history = "push"
        self.arrive(page, query)

    def set_parameters(self, **parameters: str | None) -> None:
        changed = {**self.query, **parameters}
        self.go(self.page, {name: text for name, text in changed.items() if text is not None})

    def make(self, edit: edits.Edit) -> None:
        self.news += edit.news
        self.go(self.page, address.with_experiment(self.query, edit.target))

    def open(self, target: Experiment) -> None:
        self.make(edits.of_experiment(self.session, target))

    def on(self, name: str, handler: Handler) -> str:
        """For a control's `data_on`. The handler gets its value, and may raise InputError."""
        self.handlers[name] = handler
        return name

    def act(self, name: str, value: Any) -> None:
        """A control that has left the page in the meantime does nothing."""
        if name in self.handlers:
            self._try(self.handlers[name], value)

    def _try(self, handler: Handler, value: Any) -> None:
        try:
            handler(value)
        except InputError as problem:
            self.refusals = [labelled(problem)]

    def player(
        self, show: Show, identity: object, family: object, handlers: Mapping[str, Handler], **options: Any
    ) -> Node:
        """`handlers` are by the type of event. `options` are those of ../player/scene.py."""

        def told(event: dict[str, Any]) -> None:
            # The player waits for an answer even to an event that is refused, or that came too late.
            self.stage.cue(Cue())
            if event["type"] in handlers and still_counts(event, self.stage.identity):
                handlers[event["type"]](event)

        self.on("player", told)
        self.on("ended", self.stage.note_end)
        return self.stage.player(
            show, identity, family, events=handlers, is_projector=self.is_projector, **options
        )

    def result[Result](self, key: Hashable, work: Work[Result], then: Handler | None = None) -> Result | None:
        """None until the work is done. It goes on for as long as each new page asks for it."""
        if not self.awaited or self.awaited.key != key:
            self.awaited = None
            end = None if then else for_a_turn(work, QUICK_SECONDS)
            self.awaited = Awaited(key, work, then)
            if isinstance(end, StopIteration):
                self.awaited.result, self.awaited.is_done = end.value, True
        self.is_waiting = not self.awaited.is_done
        result: Result | None = self.awaited.result
        return result

    def finish(self, result: Any) -> None:
        """The awaited work is done. A result that is acted on is not kept, so that it can be asked for again."""
        assert self.awaited
        self.awaited.result, self.awaited.is_done = result, True
        if then := self.awaited.then:
            self.awaited = None
            self._try(then, result)

    def plain(self, message: Message | str, /, **values: Any) -> str:
        return _message(message, values).sentence(self.session.language)

    def say(self, message: Message | str, /, **values: Any) -> list[Node | str]:
        return inline(_message(message, values).sentence(self.session.language, literal))

    def button(self, name: str, label: Message | str, press: Callable[[], object], kind: str = "") -> Node:
        tag = f"button.{kind}" if kind else "button"
        return node(tag, self.say(label), type="button", data_on=self.on(name, lambda _: press()))

    def progress(self, label: Message | str) -> Node:
        """Stands in for a `result` that is not there yet."""
        return node("label.working", self.say(label), node("progress"))


def _message(message: Message | str, values: dict[str, Any]) -> Message:
    return Message(message, **values) if isinstance(message, str) else message


def for_a_turn(work: Work[Any], seconds: float = TURN_SECONDS) -> float | StopIteration:
    """The share that is done, or else the end, which holds the result."""
    due = time.perf_counter() + seconds
    try:
        while True:
            share = next(work)
            if time.perf_counter() > due:
                return share
    except StopIteration as end:
        return end
