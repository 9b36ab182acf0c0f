"""The files that a browser needs to draw the player."""

from functools import cache
from pathlib import Path

from .plotly_bundle import plotly_js


@cache
def assets() -> dict[str, bytes]:
    """The player's modules, and Plotly."""
    own = {file.name: file.read_bytes() for file in sorted((Path(__file__).parent / "static").iterdir())}
    own["player.css"] += own.pop("boards.css")
    return own | {"plotly.min.js": plotly_js()}
