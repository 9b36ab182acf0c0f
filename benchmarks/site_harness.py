"""A published site behind a plain file server on loopback, for the browser tests and the benchmark."""

import gzip
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from .harness import ROOT


def publish(folder: Path, *options: object) -> str:
    """Returns what the command printed."""
    command = [sys.executable, str(ROOT / "launcher.py"), "publish", str(folder), *map(str, options)]
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise RuntimeError(done.stderr)
    return done.stdout


class Plain(SimpleHTTPRequestHandler):
    """As old a host as may be met: it does not know WebAssembly."""

    extensions_map = {".wasm": "application/octet-stream", ".mjs": "application/octet-stream"}  # noqa: RUF012

    def log_message(self, *_: Any) -> None:
        pass


class Zipping(Plain):
    """Like GitHub Pages, from a copy of each file that `zip_all` has left beside it."""

    extensions_map = {".wasm": "application/wasm"}  # noqa: RUF012

    def do_GET(self) -> None:
        file = Path(self.translate_path(self.path))
        if not (zipped := Path(f"{file}.gz")).is_file():
            return super().do_GET()
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(str(file)))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(zipped.stat().st_size))
        self.end_headers()
        self.wfile.write(zipped.read_bytes())
        return None


def zip_all(folder: Path) -> int:
    """Returns the bytes of the whole site with gzip."""
    files = [file for file in folder.rglob("*") if file.is_file()]
    return sum(Path(f"{file}.gz").write_bytes(gzip.compress(file.read_bytes(), 6)) for file in files)


@contextmanager
def serving(folder: Path, kind: type[Plain] = Plain, host: str = "127.0.0.1") -> Iterator[str]:
    with ThreadingHTTPServer((host, 0), partial(kind, directory=str(folder))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://{host}:{server.server_port}"
        finally:
            server.shutdown()


def settle(page: Page) -> None:
    """Wait until Python has started and has answered all that the visitor did."""
    page.wait_for_selector("body[data-live] #page[data-unanswered='0']", state="attached")


def follow(page: Page, link: str) -> None:
    """Open a link as Back and Forward do, which spares starting Python again."""
    page.evaluate(
        "link => { history.pushState(null, '', link); dispatchEvent(new PopStateEvent('popstate')) }", link
    )
    settle(page)
