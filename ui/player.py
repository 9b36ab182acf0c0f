"""The player, or a still chart, as a Streamlit element. It carries the scene and the events; frames go by HTTP."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from lab import presentation
from lab.player.events import Cue, still_counts
from lab.player.scene import PROJECTOR_SCALE, fingerprint, next_cue, scene
from lab.player.show import Show

from . import components, internals, state
from .screens import Screen
from .text import plain
from .visitors import visitor

type Handler = Callable[[dict[str, Any]], Any]
# Pixels for one more line on the page, such as a teacher's task.
LINE = 58


def draw(
    show: Show,
    *,
    key: str,
    identity: object,
    family: object = None,
    handlers: Mapping[str, Handler] | None = None,
    rate: dict[str, Any] | None = None,
    reserve: int = 330,
    autoplay: bool = True,
) -> bool:
    """Draw the player, and return whether playback has reached the end of this show.

    lab/player/scene.py explains the options. `handlers` run as callbacks, by event type: those of
    lab/player/events.py, and "next" and "previous" (a clicker's keys, at either end). A handler may give a `cue`.
    """
    handlers, screens, name = handlers or {}, visitor().screens, fingerprint(identity)
    if key not in screens or screens[key].show is not show:
        # Another page's player must not keep an earlier upload in memory, where nothing counts it.
        for other in [name for name, screen in screens.items() if screen.show.cache is visitor().cache]:
            del screens[other]
        screens[key] = Screen(show, internals.tab_id())

    def on_event() -> None:
        event = st.session_state[key].get("event") or {}
        # The player waits for an answer even to an event that is refused, or that came too late.
        cue(key, Cue())
        if event.get("type") in handlers and still_counts(event, name):
            handlers[event["type"]](event)

    reserve += LINE * bool(presentation.task(state.query()))
    told = scene(
        show,
        identity,
        family,
        events=handlers,
        rate=rate,
        cue=st.session_state.get(f"{key}-cue"),
        autoplay=autoplay,
        reserve=reserve,
        is_projector=state.is_projector(),
    )
    data = {"name": key, "frames": f"lab/frames/{screens[key].token}", "scene": told}
    result = _mount(key, data, f"clamp(440px,100vh - {reserve}px,1100px)", on_event)
    return bool(result.get("ended") == name)


def still(figure: dict[str, Any], *, key: str, label: str, clickable: bool = False) -> dict[str, Any] | None:
    """Draw a figure that has a height and no steps. Returns the `x` and `y` of a click, in the rerun after it."""
    told = {
        # JSON has no NaN or Infinity, and Plotly leaves a gap for null.
        "figure": json.loads(json.dumps(figure), parse_constant=lambda _: None),
        "name": key,
        "label": label,
        "clickable": clickable,
        "scale": PROJECTOR_SCALE if state.is_projector() else 1,
        "labels": {name: plain(f"player.button.{name}") for name in ("save_image", "zoom", "pan", "reset")},
    }
    return _mount(key, {"scene": told}, f"{figure['layout']['height']}px").get("event")


def _mount(key: str, data: dict[str, Any], height: str, on_event: Callable[[], None] = lambda: None) -> Any:
    # Room is kept from the start, so that the page does not jump when Plotly has loaded.
    st.html(f"<style>.st-key-{key}{{min-height:{height}}}</style>")
    return components.mount("streamlit", key, data, event=on_event, ended=lambda: None)


def cue(key: str, what: Cue) -> None:
    """From a callback: tell that player what to do next."""
    st.session_state[f"{key}-cue"] = next_cue(st.session_state.get(f"{key}-cue"), what)


def seek(key: str, step: int) -> None:
    cue(key, Cue(play=False, step=step))


def has_played(key: str) -> bool:
    screen = visitor().screens.get(key)
    return bool(screen and screen.played)
