"""Tells a browser of the player's files along with the page, so that they arrive while Streamlit is starting."""

from functools import cache

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from lab.player.assets import assets

from .components import address


@cache
def _links() -> str:
    """Addresses are relative to the page, since the server cannot know of a prefix that a proxy strips."""
    kinds = {name: "modulepreload" for name in assets() if name != "report.js"}
    kinds |= {"plotly.min.js": "preload; as=script", "player.css": "preload; as=style"}
    return ", ".join(f"<{address(name)}>; rel={kind}; fetchpriority=low" for name, kind in kinds.items())


class Hints:
    """ASGI middleware that adds a Link header to each page."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def hinting(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append("Link", _links())
            await send(message)

        is_page = scope["type"] == "http" and Headers(scope=scope).get("accept", "").startswith("text/html")
        await self.app(scope, receive, hinting if is_page else send)
