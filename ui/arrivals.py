"""Which uploads are on their way. Redrawing an uploader meanwhile would cancel its upload, in silence."""

import math
import time

from starlette.types import ASGIApp, Receive, Scope, Send

from . import internals

# After its last byte, the browser still has to tell the page of the file, which takes seconds on a slow line.
HANDOVER_SECONDS = 10

_AWAITED_UNTIL: dict[tuple[str, str], float] = {}


class Watcher:
    """ASGI middleware that only looks on."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        upload = internals.UPLOAD_PATH.search(scope["path"]) if scope.get("method") == "PUT" else None
        if upload is None:
            await self.app(scope, receive, send)
            return
        key = upload["tab"], upload["file"]
        _AWAITED_UNTIL[key] = math.inf
        try:
            await self.app(scope, receive, send)
        finally:
            if key in _AWAITED_UNTIL:
                _AWAITED_UNTIL[key] = time.monotonic() + HANDOVER_SECONDS


def taken(file_id: str) -> None:
    _AWAITED_UNTIL.pop((internals.tab_id(), file_id), None)
    internals.forget_upload(file_id)


def forget_overdue() -> None:
    for key, until in list(_AWAITED_UNTIL.items()):
        if until < time.monotonic():
            _AWAITED_UNTIL.pop(key, None)


def any_awaited() -> bool:
    forget_overdue()
    return any(tab == internals.tab_id() for tab, _ in list(_AWAITED_UNTIL))
