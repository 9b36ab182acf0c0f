"""The page's one player: the show that it has, its ghost, and how far the visitor has watched."""

from dataclasses import dataclass
from typing import Any

from engine import Experiment

from ..player import ghosts
from ..player.events import Cue
from ..player.scene import next_cue, scene
from ..player.show import Show
from ..session import Session
from .nodes import Node, node


@dataclass
class Stage:
    show: Show | None = None
    number: int = 0  # by which the page asks for this show's frames
    identity: str = ""
    has_played: bool = False
    ended: str | None = None  # the identity whose playback has reached its end
    last_cue: dict[str, Any] | None = None
    shown: Experiment | None = None
    ghost: Experiment | None = None

    def player(self, show: Show, identity: object, family: object = None, **options: Any) -> Node:
        """`options` are those of `scene`."""
        if show is not self.show:
            self.show, self.number, self.has_played = show, self.number + 1, False
        described = scene(show, identity, family, cue=self.last_cue, **options)
        if described["identity"] != self.identity:
            self.identity, self.ended = described["identity"], None
        return node("player", show=self.number, scene=described)

    @property
    def has_ended(self) -> bool:
        return self.ended == self.identity

    def ghost_of(self, session: Session, experiment: Experiment) -> Experiment | None:
        self.ghost = ghosts.after(session, self.shown, self.ghost, experiment, self.has_played)
        self.shown = experiment
        return self.ghost

    def cue(self, cue: Cue) -> None:
        self.last_cue = next_cue(self.last_cue, cue)

    def show_numbered(self, number: int) -> Show | None:
        return self.show if number == self.number else None

    def leave(self) -> None:
        """The page has no player, so the next one starts afresh."""
        self.identity, self.ended = "", None

    def note_watched(self, number: int | None) -> None:
        self.has_played |= number == self.number

    def note_end(self, identity: str) -> None:
        if identity == self.identity:
            self.ended = identity
