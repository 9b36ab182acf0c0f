"""Pyodide and the wheels that run in it, each at one version with one hash, through the user's own npm and pip."""

import hashlib
import importlib.util
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from engine import InputError

# What this version of Pyodide is, in pip's words.
PLATFORM, PYTHON = "pyemscripten_2026_0_wasm32", "3.14"
SHOWN_LINES = 8


@dataclass(frozen=True)
class Pin:
    name: str
    version: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.name} {self.version}"


PYODIDE = Pin("pyodide", "314.0.8", "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb")
# It sets the lessons' formulas.
TEMML = Pin("temml", "0.14.0", "6be7cc75cd61af39a98fd1d88146732818b042ae665963cf0473b44a44b090e2")
FROM_NPM = (PYODIDE, TEMML)
WHEELS = (
    Pin("numpy", "2.6.0", "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc"),
    Pin("pydantic", "2.14.4", "653a2ad9f6d8858529c77c72717d0ea991d6c6837fe683246b2f4b2bbfc3fadc"),
    Pin("pydantic-core", "2.50.5", "b2910ec0fa5aeb9bef70156f2b79f4783978fdcfaa7b2f1b5d1814458d2e79a1"),
    Pin("annotated-types", "0.9.0", "aaec44242fa1ca64010f6ee8b9f5c19108ad9d0ffed1bdf51a6676c639261ed0"),
    Pin("typing-extensions", "4.16.0", "481caa481374e813c1b176ada14e97f1f67a4539ce9cfeb3f350d78d6370c2e8"),
    Pin("typing-inspection", "0.4.5", "bc210535442b39e1bf2805e0c7a17dfd6a4ace760c84c7f7d16245d23a6b1c39"),
    Pin("cachetools", "8.0.5", "bfde872a3964b249d4d8ff61a426010e44b2fa95c1984685831f84ceb678dca6"),
)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "descent-lab"


def kept(pin: Pin) -> bytes | None:
    """An earlier download, checked again."""
    file = cache_folder() / pin.sha256
    content = file.read_bytes() if file.is_file() else b""
    return content if hashlib.sha256(content).hexdigest() == pin.sha256 else None


def check_tools() -> None:
    """Node.js compiles the site's Python. npm and pip are needed only for what has not been fetched before."""
    _program("node")
    if not all(map(kept, FROM_NPM)):
        _program("npm")
    if not all(map(kept, WHEELS)) and not importlib.util.find_spec("pip"):
        raise InputError("site.publish.no_pip")


def fetch(pin: Pin) -> bytes:
    if content := kept(pin):
        return content
    with tempfile.TemporaryDirectory() as folder:
        run(_download_command(pin, folder), "site.publish.not_fetched", package=str(pin))
        content = b"".join(file.read_bytes() for file in Path(folder).iterdir())
    if hashlib.sha256(content).hexdigest() != pin.sha256:
        raise InputError("site.publish.wrong_hash", package=str(pin))
    cache_folder().mkdir(parents=True, exist_ok=True)
    (cache_folder() / pin.sha256).write_bytes(content)
    return content


def npm_files(package: bytes) -> dict[str, bytes]:
    """By name, without their folders."""
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        return {Path(one.name).name: file.read() for one in archive if (file := archive.extractfile(one))}


def _download_command(pin: Pin, folder: str) -> list[str]:
    if pin in FROM_NPM:
        return [_program("npm"), "pack", f"{pin.name}@{pin.version}", "--pack-destination", folder]
    only = ["--no-deps", "--only-binary=:all:", f"--platform={PLATFORM}", f"--python-version={PYTHON}"]
    pip = [sys.executable, "-m", "pip", "--disable-pip-version-check"]
    return [*pip, "download", *only, "--dest", folder, f"{pin.name}=={pin.version}"]


def _program(name: str) -> str:
    if not (found := shutil.which(name)):
        raise InputError("site.publish.no_node", program=name)
    return found


def run(command: Sequence[str], failure: str, **values: str) -> None:
    """Raises InputError with the code `failure`. The program's own last words are the error's note."""
    done = subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        problem = InputError(failure, **values)
        problem.add_note("\n".join((done.stderr or done.stdout).strip().splitlines()[-SHOWN_LINES:]))
        raise problem
