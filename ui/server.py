"""What the server does beside Streamlit: it hands out the player's files, its frames and downloads, and tidies up."""

import asyncio
import gc
import gzip
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from threadpoolctl import threadpool_limits

from engine import InputError
from engine.messages import sentences
from lab.lessons import course
from lab.player.show import FrameRequest
from lab.presentation import LANGUAGES

from . import arrivals, hints, internals, jobs, saving, screens, visitors
from .components import assets

SWEEP_SECONDS = 2
COLLECT_SECONDS = 20
# Python looks for cycles after every 700 new objects, which is many times in each rerun.
YOUNG_OBJECTS = 20_000
_NO_STORE = {"Cache-Control": "no-store"}
# "identity" keeps the middleware from spending more time on compression than the bytes took to make.
_AS_IT_IS = _NO_STORE | {"Content-Encoding": "identity", "Content-Type": "application/octet-stream"}
_TYPES = {".js": "text/javascript", ".css": "text/css"}


def _root() -> str:
    # Routes of an st.App ignore server.baseUrlPath, so it is added here.
    return "/".join(["", *filter(None, st.get_option("server.baseUrlPath").split("/")), "lab"])


@cache
def _zipped(name: str) -> bytes:
    return gzip.compress(assets()[name], 6)


def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in assets():
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("accept-encoding", ""):
        return Response(assets()[name], headers=headers, media_type=_TYPES[Path(name).suffix])
    return Response(
        _zipped(name), headers=headers | {"Content-Encoding": "gzip"}, media_type=_TYPES[Path(name).suffix]
    )


async def _frames(request: Request) -> Response:
    screen = screens.find(request.path_params["token"])
    if screen is None:
        # Routine, not an error: the visitor has moved on to another run, or the server was restarted.
        return Response(status_code=204, headers=_NO_STORE)
    try:
        wanted = FrameRequest.from_query(request.query_params)
    except InputError as problem:
        return Response(str(problem), 400, _NO_STORE, "text/plain")
    screen.played |= wanted.watching
    reply = screen.show.known_reply(wanted)
    if reply is None:
        job = jobs.Job(screen.show.reply(wanted), heavy=screen.show.effort > jobs.HEAVY_SECONDS / 3)
        while not job.done:
            # A server that shuts down closes its tabs' sockets, and then waits for this reply.
            if await request.is_disconnected() or (job.turns and not internals.is_connected(screen.tab)):
                return Response(status_code=204, headers=_NO_STORE)
            await asyncio.wrap_future(job.turn())
        reply = job.result
    return Response(reply, headers=_AS_IT_IS)


async def _download(request: Request) -> Response:
    """One stretch of the work: its progress, or else the file. A file is handed over once, and then forgotten."""
    token = request.path_params["token"]
    if (download := saving.UNDER_WAY.get(token)) is None:
        return Response(status_code=404, headers=_NO_STORE)
    try:
        await download.advance()
    except InputError as problem:
        saving.UNDER_WAY.pop(token, None)
        return Response(problem.sentence(download.language), 422, _NO_STORE, "text/plain")
    if not download.job.done:
        return JSONResponse(download.job.share, 202, _NO_STORE)
    saving.UNDER_WAY.pop(token, None)
    return Response(download.job.result, headers=_AS_IT_IS)


def routes() -> list[Route]:
    return [
        Route(f"{_root()}/assets/{{version}}/{{name}}", _asset),
        Route(f"{_root()}/frames/{{token}}", _frames),
        Route(f"{_root()}/downloads/{{token}}", _download, methods=["POST"]),
    ]


def middleware() -> list[Middleware]:
    return [Middleware(arrivals.Watcher), Middleware(hints.Hints)]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Visitors share the cores better than one matrix product can.
    threadpool_limits(1)
    # NumPy lets go of Python's lock in most calls, and by default waits 5 ms to get it back from a busy thread.
    sys.setswitchinterval(0.001)
    internals.keep_uploads_off_disk()
    # A class arrives all at once, and each of its threads would otherwise do these for itself.
    _zipped("plotly.min.js")
    course.built_in()
    for language in LANGUAGES:
        sentences(language)
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    tidying = asyncio.create_task(_keep_tidy())
    yield
    tidying.cancel()


async def _keep_tidy() -> None:
    collected = time.monotonic()
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        visitors.forget_departed()
        visitors.MEMORY.trim()
        saving.forget_abandoned()
        arrivals.forget_overdue()
        if time.monotonic() - collected > COLLECT_SECONDS:
            gc.collect()
            collected = time.monotonic()
