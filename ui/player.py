"""The player, or a still chart, as a Streamlit element. It carries the scene and the events; frames go by HTTP."""

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from lab.player.show import Show

from . import components, internals, state
from .screens import Screen
from .text import plain
from .visitors import visitor

Handler = Callable[[dict[str, Any]], Any]


def draw(
    show: Show,
    *,
    key: str,
    identity: object,
    family: object = None,
    handlers: Mapping[str, Handler] | None = None,
    reserve: int = 330,
    autoplay: bool = True,
) -> bool:
    """Draw the player, and return whether playback has reached the end of this show.

    A new `identity` replays from the start (at once, with `autoplay`, if the visitor has played before), unless
    `family` is unchanged too: then it carries on from the step on screen. The same identity leaves playback alone.
    `handlers` run as callbacks, by event type, and the player offers only what has one: "more" (train further),
    "rate" (step, rate), "click" (see Panel), and "next" and "previous" (a clicker's keys, at either end).
    The player is as tall as the window, less `reserve` pixels.
    """
    handlers, screens, name = handlers or {}, visitor().screens, fingerprint(identity)
    if key not in screens or screens[key].show is not show:
        # Another page's player must not keep an earlier upload in memory, where nothing counts it.
        for other in [name for name, screen in screens.items() if screen.show.cache is visitor().cache]:
            del screens[other]
        screens[key] = Screen(show, internals.tab_id())

    def on_event() -> None:
        event = st.session_state[key].get("event") or {}
        if event.get("identity") == name and event.get("type") in handlers:
            handlers[event["type"]](event)

    scene = show.scene() | {
        "identity": name,
        "family": name if family is None else fingerprint(family),
        "events": list(handlers),
        "autoplay": autoplay,
        "reserve": reserve,
        "scale": 1.5 if state.is_projector() else 1,
        "seek": st.session_state.get(f"{key}-seek"),
    }
    data = {"frames": f"lab/frames/{screens[key].token}", "scene": scene}
    result = _mount(key, data, f"clamp(400px,100vh - {reserve}px,1000px)", on_event)
    return bool(result.get("ended") == name)


def still(figure: dict[str, Any], *, key: str, label: str, clickable: bool = False) -> dict[str, Any] | None:
    """Draw a figure that has a height and no steps. Returns the `x` and `y` of a click, in the rerun after it."""
    scene = {
        # JSON has no NaN or Infinity, and Plotly leaves a gap for null.
        "figure": json.loads(json.dumps(figure), parse_constant=lambda _: None),
        "name": key,
        "label": label,
        "clickable": clickable,
        "labels": {"save_image": plain("player.button.save_image")},
    }
    return _mount(key, {"scene": scene}, f"{figure['layout']['height']}px").get("event")


def _mount(key: str, data: dict[str, Any], height: str, on_event: Callable[[], None] = lambda: None) -> Any:
    # Room is kept from the start, so that the page does not jump when Plotly has loaded.
    st.html(f"<style>.st-key-{key}{{min-height:{height}}}</style>")
    return components.mount("streamlit", key, data, event=on_event, ended=lambda: None)


def seek(key: str, step: int) -> None:
    """From a callback: move that player to a step."""
    turn = (st.session_state.get(f"{key}-seek") or {"turn": 0})["turn"] + 1
    st.session_state[f"{key}-seek"] = {"step": step, "turn": turn}


def has_played(key: str) -> bool:
    screen = visitor().screens.get(key)
    return bool(screen and screen.played)


def fingerprint(value: object) -> str:
    """The same on every server, so that playback carries on after a restart."""
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
