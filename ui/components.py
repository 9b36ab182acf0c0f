"""Mounts one of the app's own ES modules as a Streamlit element. A module exports `render` and `unmount`."""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from lab.player.assets import assets as player_assets

# The server cannot know of a prefix that a proxy strips, so addresses are relative to where the page was loaded.
# Today's address would not do: on the way back to the first page, Streamlit drops the prefix's last slash.
# One import serves every call: two imports may finish in either order, and the older run would stay on screen.
_LOADER = """
let loading;
const home = performance.getEntriesByType("navigation")[0].name;
export default function (component) {
  loading ??= import(new URL(component.data.module, home));
  loading.then((module) => module.render(component, (path) => new URL(path, home).href));
  return () => loading.then((module) => module.unmount?.(component));
}
"""


@cache
def assets() -> dict[str, bytes]:
    own = sorted((Path(__file__).parent / "static").iterdir())
    return player_assets() | {file.name: file.read_bytes() for file in own}


@cache
def _version() -> str:
    """It changes with the files, so browsers may keep them for good."""
    return hashlib.sha256(b"".join(assets().values())).hexdigest()[:12]


def address(name: str) -> str:
    return f"lab/assets/{_version()}/{name}"


def mount(module: str, key: str, data: dict[str, Any], **callbacks: Callable[[], None]) -> Any:
    # Registering again is cheap, and a component that is registered on import would miss a later runtime.
    # The module's name is in the code, since Streamlit shares one instance among components with the same code.
    element = st.components.v2.component(
        f"descent_lab_{module}", js=f"// {module}{_LOADER}", isolate_styles=False
    )
    named: dict[str, Any] = {f"on_{name}_change": callback for name, callback in callbacks.items()}
    return element(key=key, data=data | {"module": address(f"{module}.js")}, **named)
