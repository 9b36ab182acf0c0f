"""The files that a browser needs to draw the player."""

from functools import cache
from importlib.resources import files
from pathlib import Path


@cache
def assets() -> dict[str, bytes]:
    """The player's modules, and the plotly.js that ships inside the plotly package."""
    own = {file.name: file.read_bytes() for file in sorted((Path(__file__).parent / "static").iterdir())}
    own["player.css"] += own.pop("boards.css")
    return own | {"plotly.min.js": (files("plotly") / "package_data" / "plotly.min.js").read_bytes()}
