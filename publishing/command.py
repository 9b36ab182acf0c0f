"""The command line. Whatever can be refused is refused before anything slow is done, or anything is written."""

import argparse
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import TypeAdapter

from engine import InputError, Message
from lab.site.contents import MANIFEST, Contents

from . import course, fetching, folder, runtime, site, tables


def main(arguments: Sequence[str]) -> int:
    wishes = _parser().parse_args(arguments)
    try:
        publish(wishes)
    except InputError as problem:
        print(problem, *getattr(problem, "__notes__", ()), sep="\n", file=sys.stderr)
    except OSError as failure:
        place = str(failure.filename or wishes.folder)
        print(Message("site.publish.unusable", path=place, reason=failure.strerror), file=sys.stderr)
    except KeyboardInterrupt:
        print(file=sys.stderr)
    else:
        return 0
    return 1


def _parser() -> argparse.ArgumentParser:
    def words(name: str) -> str:
        return str(Message(f"site.publish.{name}"))

    parser = argparse.ArgumentParser("descent-lab publish", description=words("about"))
    parser.add_argument("folder", metavar="FOLDER", type=Path, help=words("folder"))
    parser.add_argument(
        "--table", metavar="FILE", type=Path, action="append", default=[], help=words("table")
    )
    served = os.environ.get("DESCENT_LAB_LESSONS") or None
    parser.add_argument("--lessons", metavar="FOLDER", type=Path, default=served, help=words("lessons"))
    parser.add_argument("--app", metavar="ADDRESS", default="", help=words("app"))
    parser.add_argument("--yes", action="store_true", help=words("yes"))
    return parser


def publish(wishes: argparse.Namespace) -> None:
    if wishes.app and urlsplit(wishes.app).scheme not in ("http", "https"):
        raise InputError("site.publish.bad_app", value=wishes.app)
    folder.own_files(wishes.folder)
    fetching.check_tools()
    if wishes.table or wishes.lessons:
        print(Message("site.publish.reading"), flush=True)
    lessons = course.read(wishes.lessons)
    own = [*map(tables.read, wishes.table), *lessons.tables]
    if own:
        _warn(own, asks=sys.stdin.isatty() and not wishes.yes)
    contents = Contents(tuple(table.stored for table in own), wishes.app)

    pins = (*fetching.FROM_NPM, *fetching.WHEELS)
    stages = [Message("site.publish.fetching", package=str(pin)) for pin in pins]
    stages += [Message(f"site.publish.{name}") for name in ("compiling", "recording", "writing")]
    progress = (
        print(f"[{number}/{len(stages)}] {stage}", flush=True) for number, stage in enumerate(stages, 1)
    )
    pyodide, temml, *wheels = [fetching.fetch(pin) for pin, _ in zip(pins, progress, strict=False)]
    next(progress)
    python = runtime.built(
        pyodide, wheels, lessons.files | {MANIFEST: TypeAdapter(Contents).dump_json(contents)}
    )
    next(progress)
    files = site.files_of(python, temml, contents, wishes.lessons) | {
        table.stored.path: table.content for table in own
    }
    next(progress)
    folder.write(wishes.folder, files)
    print(Message("site.publish.done", count=len(files), size=sum(map(len, files.values())) / 1e6))
    print(f"  python -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(wishes.folder))}")


def _warn(own: Sequence[tables.Table], asks: bool) -> None:
    print(Message("site.publish.public"), *dict.fromkeys(map(str, own)), sep="\n", flush=True)
    if asks and input(str(Message("site.publish.ask"))).strip().lower() not in ("y", "yes"):
        raise InputError("site.publish.declined")
