"""Python for the browser: Pyodide, the wheels and our own code, without what never runs, and compiled.

Compiling source is most of a cold start. Bytecode must come from the Python that will run it, so Pyodide makes it,
under Node.js. That also proves that the site's Python starts.
"""

import io
import json
import re
import tempfile
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from . import fetching

type Files = dict[str, bytes]

HERE = Path(__file__).parent
ROOT = HERE.parent
# Tests, type stubs, headers, build tools and pydantic's old version. Licences stay.
_UNUSED = re.compile(
    r"/tests/|\.(pyi|pxd|h|a|c|pyx)$|_tests\.cpython|^numpy/(f2py|testing|fft|polynomial|_pyinstaller)/|^pydantic/v1/|/RECORD$"
)
# Large parts of the standard library that a page has no use for. What the rehearsal did import is kept.
_SPARE = re.compile(
    r"(_pyrepl|doctest|http|imaplib|mailbox|multiprocessing|pdb|pydoc|unittest|wsgiref|xml|xmlrpc)\b"
    r"|encodings/(big5|cp(?!437)|euc|gb|iso|koi|mac|shift)"
)
_NOT_FOR_PYTHON = {"static", "__pycache__"}


@dataclass(frozen=True)
class Runtime:
    pyodide: Files  # for the folder that Pyodide is loaded from, with libraries.zip
    own: bytes  # a ZIP of our own code, which changes more often


def built(pyodide: bytes, wheels: list[bytes], course: Mapping[str, bytes]) -> Runtime:
    """`course` is more files to lie beside our own code."""
    package = fetching.npm_files(pyodide)
    own, standard = _own_code() | dict(course), _unzipped(package["python_stdlib.zip"])
    standard = {name: content for name, content in standard.items() if not _SPARE.match(name)}
    libraries = {
        name: content
        for wheel in wheels
        for name, content in _unzipped(wheel).items()
        if not _UNUSED.search(name)
    }
    compiled = _compiled(package, libraries, own)
    lock = {"info": json.loads(package["pyodide-lock.json"])["info"], "packages": {}}
    files = {
        # Many hosts do not know that .mjs is JavaScript.
        "pyodide.js": package["pyodide.mjs"],
        "pyodide.asm.js": package["pyodide.asm.mjs"],
        "pyodide.asm.wasm": package["pyodide.asm.wasm"],
        "pyodide-lock.json": json.dumps(lock).encode(),
        "python_stdlib.zip": _zipped(_as_bytecode(standard, compiled["standard"])),
        "libraries.zip": _zipped(_as_bytecode(libraries, compiled["libraries"])),
    }
    return Runtime(files, _zipped(_as_bytecode(own, compiled["own"])))


def _own_code() -> Files:
    files = [file for name in ("catalogue", "engine", "lab", "lessons") for file in (ROOT / name).rglob("*")]
    named = {file.relative_to(ROOT): file for file in files if file.is_file()}
    return {
        name.as_posix(): file.read_bytes()
        for name, file in named.items()
        if _NOT_FOR_PYTHON.isdisjoint(name.parts)
    }


def _compiled(package: Files, libraries: Files, own: Files) -> dict[str, Files]:
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        stored = {"libraries.zip": libraries, "own.zip": own}
        for name, content in package.items():
            (folder / name).write_bytes(content)
        for name, files in stored.items():
            (folder / name).write_bytes(_zipped(files, zipfile.ZIP_STORED))
        fetching.run(["node", str(HERE / "precompile.mjs"), temporary], "site.publish.not_compiled")
        made = _unzipped((folder / "compiled.zip").read_bytes())
    parts: dict[str, Files] = {"standard": {}, "libraries": {}, "own": {}}
    for name, content in made.items():
        part, _, inner = name.partition("/")
        parts[part][inner] = content
    return parts


def _as_bytecode(sources: Files, compiled: Files) -> Files:
    """A module that was not compiled stays as source, so it can still be imported."""
    return {name: content for name, content in sources.items() if f"{name}c" not in compiled} | compiled


def _unzipped(content: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    """With no dates, so that the same files give the same bytes."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], method)
    return packed.getvalue()
