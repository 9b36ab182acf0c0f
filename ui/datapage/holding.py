"""A visitor's files live in the server's memory alone, so what they may hold there is bounded."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from engine import Experiment, InputError, Message, Upload
from engine.experiment import Source

from .. import limits
from ..visitors import UploadedFile, visitor


@dataclass
class Waiting:
    """A file that is not the current data yet, because its owner has something to decide first."""

    file: UploadedFile
    source: Upload
    problem: Message
    beside: Experiment  # what was current when the file came
    replaces: str = ""  # the digest of a missing file that has this one's name


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:24]


def needed(source: Source) -> dict[str, str]:
    """The names of the files that this source is made from, by digest."""
    if not isinstance(source, Upload):
        return {}
    test = {source.test_digest: source.test_file} if source.test_digest else {}
    return test | {source.digest: source.file}


def missing(source: Source) -> dict[str, str]:
    return {digest: name for digest, name in needed(source).items() if digest not in visitor().files}


def size_of(file: UploadedFile) -> int:
    table = int(file.reading[1].frame.memory_usage().sum()) if file.reading else 0
    return len(file.content) + table


def check_room(files: Mapping[str, UploadedFile]) -> None:
    if (size := sum(map(size_of, files.values()))) > limits.VISITOR_BYTES:
        raise InputError("datapage.no_room", size=-(-size // 2**20), limit=limits.VISITOR_BYTES // 2**20)


def hold(in_use: Mapping[str, UploadedFile], beside: UploadedFile | None = None) -> None:
    """Keep these files, and forget others, longest unused first, until all fit along with `beside`."""
    files = visitor().files
    for digest, file in in_use.items():
        files.pop(digest, None)
        files[digest] = file
    sizes = {digest: size_of(file) for digest, file in files.items()}
    excess = sum(sizes.values()) + (size_of(beside) if beside else 0) - limits.VISITOR_BYTES
    for digest, size in sizes.items():
        if excess > 0 and digest not in in_use:
            del files[digest]
            excess -= size


def held(source: Source) -> dict[str, UploadedFile]:
    files = visitor().files
    return {digest: files[digest] for digest in needed(source) if digest in files}


def set_aside(waiting: Waiting) -> bool:
    """One file at most waits, and only if there is room for it beside the current data."""
    in_use = held(waiting.beside.source)
    fits = sum(map(size_of, [*in_use.values(), waiting.file])) <= limits.VISITOR_BYTES
    visitor().waiting = waiting if fits else None
    hold(in_use, waiting.file if fits else None)
    return fits


def waiting(current: Experiment) -> Waiting | None:
    """The waiting file. It is forgotten once its owner carries on without it."""
    found: Waiting | None = visitor().waiting
    if found and found.beside != current:
        discard_waiting()
        return None
    return found


def discard_waiting() -> None:
    visitor().waiting = None
