"""What the server does beside Streamlit: it hands out the player's files and frames, and tidies up."""

import asyncio
import gc
import gzip
import hashlib
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.formparsers import MultiPartParser
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from threadpoolctl import threadpool_limits

from engine import InputError
from lab.player.assets import assets
from lab.player.show import FrameRequest

from . import jobs, screens, visitors

TIDY_SECONDS = 20
_TYPES = {".js": "text/javascript", ".css": "text/css"}


@cache
def assets_url() -> str:
    """It changes with the files, so browsers may keep them for good."""
    return f"{root()}/assets/{hashlib.sha256(b''.join(assets().values())).hexdigest()[:12]}"


def root() -> str:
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
    headers = {"Cache-Control": "no-store"}
    screen = screens.find(request.path_params["token"])
    if screen is None:
        # Routine, not an error: the visitor has moved on to another run, or the server was restarted.
        return Response(status_code=204, headers=headers)
    try:
        wanted = FrameRequest.from_query(request.query_params)
    except InputError as problem:
        return Response(str(problem), 400, headers, "text/plain")
    screen.played |= wanted.watching
    reply = screen.show.known_reply(wanted)
    if reply is None:
        job = jobs.Job(screen.show.reply(wanted), heavy=screen.show.effort > jobs.HEAVY_SECONDS / 3)
        while not job.done:
            if await request.is_disconnected():
                return Response(status_code=204, headers=headers)
            await asyncio.wrap_future(job.turn())
        reply = job.result
    # "identity" keeps the middleware from spending more time on compression than the frames took to make.
    return Response(
        reply, headers=headers | {"Content-Encoding": "identity"}, media_type="application/octet-stream"
    )


def routes() -> list[Route]:
    return [
        Route(f"{root()}/assets/{{version}}/{{name}}", _asset),
        Route(f"{root()}/frames/{{token}}", _frames),
    ]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Visitors share the cores better than one matrix product can.
    threadpool_limits(1)
    # NumPy lets go of Python's lock in most calls, and by default waits 5 ms to get it back from a busy thread.
    sys.setswitchinterval(0.001)
    # Starlette moves any upload past this size into a temporary file. Zero means never.
    MultiPartParser.spool_max_size = 0
    _zipped("plotly.min.js")
    gc.freeze()
    tidying = asyncio.create_task(_keep_tidy())
    yield
    tidying.cancel()


async def _keep_tidy() -> None:
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        visitors.forget_departed()
        gc.collect()
