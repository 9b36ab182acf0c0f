"""What one visitor has open: their files, their language, and each dataset and run, made once."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from cachetools import LRUCache

import engine
from engine import BuiltIn, Dataset, Experiment, InputError, ReadOptions, Run, Upload
from engine.data.dataset import KEPT_BYTES, KEPT_PREPARATIONS
from engine.data.prepared import MOST_BYTES_COPIED
from engine.experiment import Source, needed
from engine.runs.checkpoints import MOST_BYTES
from engine.stored import limits
from engine.work import Work, finish

from . import budgets
from .cache import SMALL_BYTES, Cache, Parts
from .files import Files, SecondFile, SecondUse, UploadedFile, check_room
from .memory import Memory

if TYPE_CHECKING:
    from pathlib import Path

    from engine import Table

    from .lessons.lesson import Lesson
    from .lessons.progress import Answer


# A table of numbers as text is then held up to four times: as bytes, as read, as a dataset and as scaled arrays.
FILE_GROWTH = 4
KEPT_STARTS = 3


class MissingFile(InputError):
    """The link names an upload that this visitor does not have."""


@dataclass(eq=False)
class Session:
    language: str = "en"
    page: str = "playground"
    before_lessons: dict[str, str] = field(default_factory=dict)  # the experiment and race, as a query
    # For results on built-in data alone, so sessions may share it. Whatever touches an upload goes in `cache`.
    shared: Cache = field(default_factory=lambda: Cache(budgets.SHARED_BYTES))
    cache: Cache = field(default_factory=lambda: Cache(budgets.VISITOR_BYTES))
    files: Files = field(default_factory=Files)
    second_files: dict[SecondUse, SecondFile] = field(default_factory=dict)
    starts: LRUCache[str, str] = field(default_factory=lambda: LRUCache(KEPT_STARTS))  # see long_starts.py
    memory: Memory = field(default_factory=Memory)  # a server's sessions share one
    lesson_folder: Path | None = None  # a teacher's lessons, served beside the built-in ones
    lessons: dict[str, Lesson] = field(default_factory=dict)  # opened from files, by slug
    progress: dict[str, Answer] = field(default_factory=dict)  # a copy of what the browser keeps
    promised_bytes: int = 0  # room that is kept for a file while it is being opened

    def in_turn[Result](self, action: Callable[[], Result]) -> Result:
        """Long work that cannot be cut into slices. A server makes it wait for other visitors' work."""
        return action()

    def finish[Result](self, work: Work[Result]) -> Result:
        """Long work in slices. A server lets other visitors' work run between them."""
        return finish(work)

    def cache_for(self, source: Source) -> Cache:
        return self.shared if isinstance(source, BuiltIn) else self.cache

    def remembered[Result](
        self,
        source: Source,
        key: Hashable,
        make: Callable[[], Result],
        size: int = SMALL_BYTES,
        runs: Iterable[Run | None] = (),
    ) -> Result:
        """For quick things. Slow ones go through `Cache.remembering`. `runs` are those that it keeps alive."""
        known = self.cache_for(source).get(key)
        return known if known is not None else self.cache_for(source).put(key, make(), size, parts_of(runs))

    @property
    def needed_bytes(self) -> int:
        """What cannot be dropped and made again: the files, and the run that is open on them."""
        return max(self.promised_bytes, self._file_bytes() + self.cache.open_bytes)

    def expect_file(self, size: int) -> None:
        """Before a file is read. Raises InputError if it is unlikely to fit.

        Like `check_room`, it keeps the room free until `promised_bytes` is set back to 0.
        """
        self.memory.claim(self, self._file_bytes() + FILE_GROWTH * size, is_new_file=True)

    def check_room(self, files: Mapping[str, UploadedFile], run: Run | None = None) -> None:
        """Raises InputError unless all these files can be held, along with a run on them."""
        check_room(files)
        held = {id(file) for file in self.files.values()}
        is_new_file = any(id(file) not in held for file in files.values())
        open_bytes = _total(parts_of([run])) if run else self.cache.open_bytes
        self.memory.claim(self, self._file_bytes(files.values()) + open_bytes, is_new_file)

    def _file_bytes(self, more: Iterable[UploadedFile] = ()) -> int:
        seconds = [second.file for second in list(self.second_files.values())]
        return sum({id(file): file.nbytes for file in (*self.files.all_held, *seconds, *more)}.values())

    def read(self, file: UploadedFile, options: ReadOptions) -> Table:
        return file.known("train", options) or self.in_turn(lambda: file.read("train", options))

    def table(self, source: Source, files: Mapping[str, UploadedFile] | None = None) -> Table:
        """The training table alone."""
        if isinstance(source, BuiltIn):
            return self.remembered(source, ("table", source), lambda: engine.Table(source.table()), 1_000_000)
        return self.read((files or self.files)[source.digest], source.reading)

    def read_like(
        self,
        source: Source,
        file: UploadedFile,
        options: ReadOptions,
        use: SecondUse,
        files: Mapping[str, UploadedFile] | None = None,
    ) -> Table:
        """A second file, read like the source's training table."""
        table, to_predict = self.table(source, files), use == "predict"
        origin = source.name if isinstance(source, BuiltIn) else source.digest
        target = tuple(table.frame.columns[-1:]) if isinstance(source, BuiltIn) else source.target
        like = origin, table.options, target, source.left_out
        return file.known(use, options, like) or self.in_turn(
            lambda: file.read(
                use, options, like, like=table, target=target, left_out=source.left_out, to_predict=to_predict
            )
        )

    def tables(
        self, source: Upload, files: Mapping[str, UploadedFile] | None = None
    ) -> tuple[Table, Table | None]:
        """The upload's table, and that of its test file if it has one."""
        files = files or self.files
        for digest, name in reversed(needed(source).items()):
            if digest not in files:
                raise MissingFile("ui.upload.missing", file=name)
        table = self.table(source, files)
        if not source.test_digest:
            return table, None
        return table, self.read_like(source, files[source.test_digest], source.test_reading, "test", files)

    def dataset(self, source: Source, loaded: Dataset | None = None) -> Dataset:
        """`loaded` spares the loading, where the caller has just done it."""
        cache, key = self.cache_for(source), ("dataset", source)
        data: Dataset | None = cache.get(key)
        if data is None:
            data = loaded or (
                source.load() if isinstance(source, BuiltIn) else source.load(*self.tables(source))
            )
            data = cache.put(key, data, parts=[(data, _dataset_bytes(data))])
        return data

    def run(self, experiment: Experiment, like: Run | None = None) -> Run:
        """The experiment's run, trained as far as anybody has needed it. Raises InputError if it cannot be made.

        `like` spares the training that the caller has just done.
        """
        cache, key = self.cache_for(experiment.source), ("run", experiment)
        found: Run | None = cache.get(key)
        if found is None:
            relative = cache.get(("relative", family(experiment)))
            like = like or (cache.get(("run", relative[0])) if relative else None)
            found = Run(self.dataset(experiment.source), experiment.settings, like)
            limits.check_run(found)
            if cache is self.cache:
                self.memory.claim(self, self._file_bytes() + _total(parts_of([found])), is_new_file=False)
            found = cache.put(key, found, parts=parts_of([found]))
        cache.put(("relative", family(experiment)), [experiment], 2000)[0] = experiment
        return found


def family(experiment: Experiment) -> Experiment:
    """What stays the same when a run is trained further, or has its rate or a weight changed on the way."""
    return replace(
        experiment, settings=replace(experiment.settings, steps=1, rate_changes=(), weight_edits=())
    )


def parts_of(runs: Iterable[Run | None]) -> Parts:
    """What these runs keep alive, each part at the size that it can grow to."""
    parts: list[tuple[object, int]] = []
    for run in filter(None, runs):
        prepared = run.prepared
        # Training in batches keeps a second copy of the inputs, row by row.
        copy = prepared.train.x.nbytes
        if not run.settings.batch_size or copy > MOST_BYTES_COPIED or "x_by_rows" in vars(prepared.train):
            copy = 0
        parts += [
            (run, _own_bytes(run)),
            (prepared, prepared.nbytes + copy),
            (run.data, _dataset_bytes(run.data)),
        ]
    return parts


def _total(parts: Parts) -> int:
    return sum(size for _, size in parts)


def _own_bytes(run: Run) -> int:
    state, steps = run.checkpoints.before(0)[1], run.settings.steps
    saved = min(run.checkpoints.capacity, steps // run.checkpoints.spacing + 3) * (state.nbytes + 200)
    return min(saved, 2 * MOST_BYTES) + 8 * steps + SMALL_BYTES


def _dataset_bytes(data: Dataset) -> int:
    """With the preparations that it keeps for later runs. One that is too large for that counts with its run."""
    one = 4 * len(data) * (data.width + len(data.classes) + 1)
    return data.nbytes + (min(KEPT_BYTES, KEPT_PREPARATIONS * one) if one < KEPT_BYTES else 0)
