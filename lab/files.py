"""A visitor's files live in memory alone, so what they may hold there is bounded."""

import io
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import engine
from engine import Experiment, InputError, Message, ReadOptions, Upload
from engine.experiment import Source, needed

from . import budgets

if TYPE_CHECKING:
    from engine import Table

SecondUse = Literal["test", "predict"]
Use = Literal["train", SecondUse]


@dataclass
class UploadedFile:
    name: str
    content: bytes
    # The latest reading for each use, since one workbook can serve them all, with the requests that it answers.
    readings: dict[Use, tuple[Table, set[Hashable]]] = field(default_factory=dict)
    unreadable: tuple[Hashable, Message] | None = None  # the latest request that failed, and why
    doubted_target: tuple[str, ...] = ()  # a mere guess, until its owner has answered the question about it

    def known(self, use: Use, options: ReadOptions, like: Hashable = None) -> Table | None:
        """`like` stands for the training table that it follows. A request that failed fails again at once."""
        if self.unreadable and self.unreadable[0] == (use, options, like):
            raise InputError(self.unreadable[1].code, **self.unreadable[1].values)
        table, requests = self.readings.get(use, (None, ()))
        return table if (options, like) in requests else None

    def read(self, use: Use, options: ReadOptions, like: Hashable = None, /, **following: Any) -> Table:
        try:
            table = engine.read_table(io.BytesIO(self.content), options, **following)
        except InputError as problem:
            self.unreadable = (use, options, like), problem.bare()
            raise
        self.readings[use] = table, {(options, like), (table.options, like)}
        return table

    @property
    def nbytes(self) -> int:
        frames = [
            frame
            for table, _ in list(self.readings.values())
            for frame in (table.frame, table.written)
            if frame is not None
        ]
        return len(self.content) + sum(int(frame.memory_usage().sum()) for frame in frames)


@dataclass(frozen=True)
class SecondFile:
    """Rows to predict, or test rows that cannot be used yet."""

    file: UploadedFile
    reading: ReadOptions
    meant_for: Hashable  # the table and target that were open when it came
    problem: Message | None = None


@dataclass
class Waiting:
    """A file that is not the current data yet, because its owner has something to decide first."""

    file: UploadedFile
    source: Upload
    problem: Message
    beside: Experiment  # what was current when the file came
    replaces: str = ""  # the digest of a missing file that has this one's name


def check_room(files: Mapping[str, UploadedFile]) -> None:
    if (size := sum(file.nbytes for file in files.values())) > budgets.VISITOR_BYTES:
        raise InputError("datapage.no_room", size=-(-size // 2**20), limit=budgets.VISITOR_BYTES // 2**20)


class Files(dict[str, UploadedFile]):
    """One visitor's files by digest, longest unused first."""

    _waiting: Waiting | None = None

    @property
    def all_held(self) -> list[UploadedFile]:
        return [*self.values(), *([self._waiting.file] if self._waiting else [])]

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
        excess = sum(sizes.values()) + (beside.nbytes if beside else 0) - budgets.VISITOR_BYTES
        for digest, size in sizes.items():
            if excess > 0 and digest not in in_use:
                del self[digest]
                excess -= size

    def set_aside(self, waiting: Waiting) -> bool:
        """One file at most waits, and only if there is room for it beside the current data."""
        in_use = self.held(waiting.beside.source)
        fits = sum(file.nbytes for file in (*in_use.values(), waiting.file)) <= budgets.VISITOR_BYTES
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
