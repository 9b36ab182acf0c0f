"""A class on one server process. Each client opens Streamlit's websocket and asks for frames as the player does.

python -m benchmarks.classroom [different] [same] [hog] [upload] [memory]
"""

import http.client
import json
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from urllib.parse import urlencode

import numpy as np
import psutil
import streamlit as st
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from lab.player.wire import unpack
from ui.server import COLLECT_SECONDS, SWEEP_SECONDS

from .harness import Server, chromium, serving
from .page_speed import fresh_page, large_table, time_upload

SECONDS = 25
ARRIVAL_SECONDS = 8
# As in lab/player/static/playback.js.
FIRST_BATCH, BATCH, LOW_SECONDS = 20, 90, 1.0
TABLES = ("spirals", "iris", "moons", "wine", "circles", "digits", "xor", "breast_cancer", "blobs", "outlier")
HUGE_RUN = "dataset=spirals&size=5000&hidden=256:relu,256:relu,256:relu&steps=1000000&learning_rate=0.01"


@dataclass
class Experience:
    frames: int = 0
    playing_seconds: float = 0.0
    waits: list[float] = field(default_factory=list)
    page_waits: list[float] = field(default_factory=list)


@contextmanager
def tab(server: Server) -> Iterator[ClientConnection]:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    with connect(
        address, proxy=None, max_size=None, open_timeout=60, ping_interval=None, compression=None
    ) as socket:
        yield socket


def visit(socket: ClientConnection, page: str, query: str) -> dict:
    """Run a page to its end, and return what it handed to the player."""
    request, player = BackMsg(), {}
    request.rerun_script.page_name, request.rerun_script.query_string = page, query
    socket.send(request.SerializeToString())
    while True:
        message = ForwardMsg.FromString(socket.recv(timeout=180))
        if "frames" in (data := json.loads(message.delta.new_element.bidi_component.json or "{}")):
            player = data
        if message.WhichOneof("type") == "script_finished":
            return player


def play(server: Server, player: dict, until: float, felt: Experience) -> None:
    views = ",".join(slot["views"][0]["name"] for row in player["scene"]["rows"] for slot in row)
    link = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)

    def fetch(**request: object) -> dict:
        began = time.monotonic()
        link.request("GET", f"/{player['frames']}?{urlencode(request | {'views': views})}")
        batch = unpack(link.getresponse().read())
        felt.waits.append(time.monotonic() - began)
        return batch

    batch, size = fetch(figures=views), FIRST_BATCH
    began = runs_dry = time.monotonic()
    while batch["steps"][-1] < batch["end"] and time.monotonic() < until:
        batch, size = fetch(step=batch["steps"][-1], count=size, watching=True), BATCH
        runs_dry = max(runs_dry, time.monotonic()) + sum(batch["holds"])
        felt.frames += len(batch["steps"])
        time.sleep(max(0, runs_dry - LOW_SECONDS - time.monotonic()))
    time.sleep(max(0, runs_dry - time.monotonic()))
    felt.playing_seconds += runs_dry - began
    link.close()


def lesson(server: Server, students: int, link: Callable[[int, int], tuple[str, str]], title: str) -> None:
    """Each student plays a run to its end, opens the next one, and so on."""
    until = time.monotonic() + ARRIVAL_SECONDS + SECONDS

    def student(number: int) -> Experience:
        time.sleep(ARRIVAL_SECONDS * number / students)
        felt = Experience()
        with tab(server) as socket:
            for turn in count():
                if time.monotonic() > until - 2 and turn:
                    return felt
                asked = time.monotonic()
                player = visit(socket, *link(number, turn))
                felt.page_waits.append(time.monotonic() - asked)
                play(server, player, until, felt)
        raise AssertionError

    worked = cpu_seconds(server)
    with ThreadPoolExecutor(students) as room:
        felt = list(room.map(student, range(students)))
    rates = [one.frames / one.playing_seconds for one in felt if one.frames]
    waits = np.concatenate([one.waits for one in felt]) * 1000
    page_waits = np.concatenate([one.page_waits for one in felt]) * 1000
    print(
        f"{title}: median {np.median(rates):.0f} frames a second, slowest {min(rates):.0f}; "
        f"95% of batches within {np.percentile(waits, 95):.0f} ms, "
        f"and of new runs within {np.percentile(page_waits, 95):.0f} ms; {megabytes(server):.0f} MB; "
        f"{cpu_seconds(server) - worked:.1f} s of the server's time for {len(page_waits)} runs "
        f"and {sum(one.frames for one in felt):,} frames; load {psutil.getloadavg()[0]:.1f}",
        flush=True,
    )


def own_experiment(wave: int) -> Callable[[int, int], tuple[str, str]]:
    return lambda number, turn: (
        "",
        f"dataset={TABLES[number % len(TABLES)]}&seed={wave * 10**5 + number * 100 + turn}",
    )


def hog(server: Server) -> None:
    def huge_run() -> None:
        with tab(server) as socket:
            play(
                server,
                visit(socket, "", HUGE_RUN),
                time.monotonic() + ARRIVAL_SECONDS + SECONDS,
                Experience(),
            )

    def huge_map() -> None:
        with tab(server) as socket:
            request = BackMsg()
            request.rerun_script.page_name, request.rerun_script.query_string = "compare", HUGE_MAP
            socket.send(request.SerializeToString())
            until = time.monotonic() + ARRIVAL_SECONDS + SECONDS
            while time.monotonic() < until:
                socket.recv(timeout=60)

    with ThreadPoolExecutor(2) as hogs:
        running = [hogs.submit(huge_run), hogs.submit(huge_map)]
        lesson(server, 30, own_experiment(1), "30 students beside a huge run and a huge map")
        for one in running:
            one.result()


def upload(server: Server) -> None:
    """The one who uploads has a real browser, which takes its share of the machine."""

    def huge_upload() -> None:
        until = time.monotonic() + ARRIVAL_SECONDS + SECONDS
        with chromium() as browser:
            page = fresh_page(browser)
            page.goto(server.url)
            print(f"The upload took {time_upload(page, table) / 1000:.0f} s.")
            page.keyboard.press("Space")
            page.wait_for_timeout(max(0, until - time.monotonic()) * 1000)

    with large_table(300_000) as table, ThreadPoolExecutor(1) as uploader:
        running = uploader.submit(huge_upload)
        lesson(server, 30, own_experiment(1), "30 students beside an upload of 300,000 x 50, and its run")
        running.result()
    leave(server)


def memory(server: Server) -> None:
    for wave in range(6):
        lesson(server, 60, own_experiment(2 + wave), f"Class {wave + 1}, in new tabs")
    leave(server)


def leave(server: Server) -> None:
    time.sleep(st.get_option("server.disconnectedSessionTTL") + SWEEP_SECONDS + COLLECT_SECONDS)
    print(f"After every tab has closed: {megabytes(server):.0f} MB")


def cpu_seconds(server: Server) -> float:
    return float(sum(psutil.Process(server.process.pid).cpu_times()[:2]))


def megabytes(server: Server) -> float:
    return float(psutil.Process(server.process.pid).memory_info().rss / 2**20)


HUGE_MAP = "dataset=digits&hidden=64:relu&steps=20000&tab=map"
SCENES: dict[str, Callable[[Server], None]] = {
    "different": lambda server: lesson(
        server, 60, own_experiment(0), "60 students, each on their own experiment"
    ),
    "same": lambda server: lesson(
        server, 150, lambda *_: ("lessons", "lesson=overfitting"), "150 students on one lesson"
    ),
    "hog": hog,
    "upload": upload,
    "memory": memory,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or SCENES:
        with serving() as fresh:
            with tab(fresh) as first_visitor:
                visit(first_visitor, "", "")
            SCENES[name](fresh)
