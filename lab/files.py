"""A visitor's files live in memory alone, so what they may hold there is bounded."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass

from engine import Experiment, InputError, Message, ReadOptions, Table, Upload, read_table
from engine.experiment import Source

from . import limits


@dataclass
class UploadedFile:
    name: str
    content: bytes
    reading: tuple[ReadOptions, Table] | None = None  # the latest way in which it was read

    def read(self, options: ReadOptions) -> Table:
        if self.reading is None or self.reading[0] != options:
            self.reading = options, read_table(io.BytesIO(self.content), options)
        return self.reading[1]

    @property
    def nbytes(self) -> int:
        return len(self.content) + (int(self.reading[1].frame.memory_usage().sum()) if self.reading else 0)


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


def check_room(files: Mapping[str, UploadedFile]) -> None:
    if (size := sum(file.nbytes for file in files.values())) > limits.VISITOR_BYTES:
        raise InputError("datapage.no_room", size=-(-size // 2**20), limit=limits.VISITOR_BYTES // 2**20)


class Files(dict[str, UploadedFile]):
    """One visitor's files by digest, longest unused first."""

    _waiting: Waiting | None = None

    def missing(self, source: Source) -> dict[str, str]:
        return {digest: name for digest, name in needed(source).items() if digest not in self}

    def held(self, source: Source) -> dict[str, UploadedFile]:
        return {digest: self[digest] for digest in needed(source) if digest in self}

    def hold(self, in_use: Mapping[str, UploadedFile], beside: UploadedFile | None = None) -> None:
        """Keep these files, and forget others, longest unused first, until all fit along with `beside`."""
        for digest, file in in_use.items():
            self.pop(digest, None)
            self[digest] = file
        sizes = {digest: file.nbytes for digest, file in self.items()}
        excess = sum(sizes.values()) + (beside.nbytes if beside else 0) - limits.VISITOR_BYTES
        for digest, size in sizes.items():
            if excess > 0 and digest not in in_use:
                del self[digest]
                excess -= size

    def set_aside(self, waiting: Waiting) -> bool:
        """One file at most waits, and only if there is room for it beside the current data."""
        in_use = self.held(waiting.beside.source)
        fits = sum(file.nbytes for file in (*in_use.values(), waiting.file)) <= limits.VISITOR_BYTES
        self._waiting = waiting if fits else None
        self.hold(in_use, waiting.file if fits else None)
        return fits

    def waiting(self, current: Experiment) -> Waiting | None:
        """The waiting file. It is forgotten once its owner carries on without it."""
        if self._waiting and self._waiting.beside != current:
            self.discard_waiting()
        return self._waiting

    def discard_waiting(self) -> None:
        self._waiting = None
