"""Runs inside Pyodide. It rehearses a visit, and compiles our own code and every module that the visit needed."""

import importlib.util
import marshal
import sys
import zipfile
from pathlib import Path

# A .pyc's flags and source hash: "never compare me with my source".
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)


def bytecode(source: bytes, path: str) -> bytes:
    code = compile(source, path, "exec", dont_inherit=True)
    return importlib.util.MAGIC_NUMBER + UNCHECKED + marshal.dumps(code)


def main() -> None:
    sys.path += ["/libraries", "/own"]
    from lab.site.worker import rehearse

    rehearse()
    standard = next(entry for entry in sys.path if entry.endswith(".zip"))
    loaded = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    with zipfile.ZipFile("/compiled.zip", "w") as compiled, zipfile.ZipFile(standard) as library:
        for name in library.namelist():
            if name.endswith(".py") and (path := f"{standard}/{name}") in loaded:
                compiled.writestr(f"standard/{name}c", bytecode(library.read(name), path))
        for file in Path("/libraries").rglob("*.py"):
            if str(file) in loaded:
                compiled.writestr(f"{file}c"[1:], bytecode(file.read_bytes(), str(file)))
        for file in Path("/own").rglob("*.py"):
            cached = importlib.util.cache_from_source(str(file))
            compiled.writestr(cached[1:], bytecode(file.read_bytes(), str(file)))


if __name__ == "__main__":
    main()
