"""Runs inside Pyodide. It rehearses a visit, and compiles every module that the visit needed."""

import importlib.util
import marshal
import sys
import zipfile
from pathlib import Path

# A .pyc's flags and source hash: "never compare me with my source".
UNCHECKED = (1).to_bytes(4, "little") + bytes(8)
SHOWN_IN_LESSONS = "/own/engine/core/"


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
        for path in (
            path for path in loaded if path.startswith(("/libraries/", "/own/")) and path.endswith(".py")
        ):
            # Bytecode beside its source is used only from __pycache__.
            name = importlib.util.cache_from_source(path) if path.startswith(SHOWN_IN_LESSONS) else f"{path}c"
            compiled.writestr(name[1:], bytecode(Path(path).read_bytes(), path))


if __name__ == "__main__":
    main()
