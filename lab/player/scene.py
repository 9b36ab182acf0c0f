"""The scene is all that the player is told, apart from its frames."""

import hashlib
from collections.abc import Iterable
from typing import Any

from .events import Cue
from .show import Show

PROJECTOR_SCALE = 1.5


def scene(
    show: Show,
    identity: object,
    family: object = None,
    *,
    events: Iterable[str] = (),
    rate: dict[str, Any] | None = None,
    cue: dict[str, Any] | None = None,
    autoplay: bool = True,
    reserve: int = 0,
    is_projector: bool = False,
) -> dict[str, Any]:
    """A new `identity` replays from the start (at once, with `autoplay`, if the visitor has played before), unless
    `family` is unchanged too: then it keeps the step on screen. The same identity leaves playback alone.

    The player offers only the `events` named. `rate` is from lab.controls.rate.control, and `cue` from `next_cue`.
    The player is as tall as the window, less `reserve` pixels.
    """
    return show.scene() | {
        "identity": fingerprint(identity),
        "family": fingerprint(identity if family is None else family),
        "events": list(events),
        "rate": rate,
        "cue": cue,
        "autoplay": autoplay,
        "reserve": reserve,
        "scale": PROJECTOR_SCALE if is_projector else 1,
    }


def next_cue(last: dict[str, Any] | None, cue: Cue) -> dict[str, Any]:
    """The player follows each cue once. Every event needs one in answer, even if it is refused."""
    return vars(cue) | {"turn": last["turn"] + 1 if last else 1}


def fingerprint(value: object) -> str:
    """The same on every server, so that playback carries on after a restart."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
