"""What one visitor has open: their files, their language, and each dataset and run, made once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, TypeVar

from engine import BuiltIn, Dataset, Experiment, InputError, ReadOptions, Run, Upload
from engine.experiment import Source
from engine.runs.checkpoints import MOST_BYTES
from engine.work import Work, finish

from . import limits
from .cache import Cache
from .files import Files, SecondFile, SecondUse, UploadedFile, check_room, needed

if TYPE_CHECKING:
    from engine import Table

Result = TypeVar("Result")


class MissingFile(InputError):
    """The link names an upload that this visitor does not have."""


@dataclass(eq=False)
class Session:
    language: str = "en"
    page: str = "playground"
    before_lessons: dict[str, str] = field(default_factory=dict)  # the experiment and race, as a query
    # For results on built-in data alone, so sessions may share it. Whatever touches an upload goes in `cache`.
    shared: Cache = field(default_factory=lambda: Cache(limits.SHARED_BYTES))
    cache: Cache = field(default_factory=lambda: Cache(limits.VISITOR_BYTES))
    files: Files = field(default_factory=Files)
    second_files: dict[SecondUse, SecondFile] = field(default_factory=dict)

    def in_turn(self, action: Callable[[], Result]) -> Result:
        """Long work that cannot be cut into slices. A server makes it wait for other visitors' work."""
        return action()

    def finish(self, work: Work[Result]) -> Result:
        """Long work in slices. A server lets other visitors' work run between them."""
        return finish(work)

    def cache_for(self, source: Source) -> Cache:
        return self.shared if isinstance(source, BuiltIn) else self.cache

    def remembered(
        self, source: Source, key: Hashable, make: Callable[[], Result], size: int = 20_000
    ) -> Result:
        """For quick things. Slow ones go through `Cache.remembering`."""
        known = self.cache_for(source).get(key)
        return known if known is not None else self.cache_for(source).put(key, make(), size)

    def check_room(self, files: Mapping[str, UploadedFile], run: Run | None = None) -> None:
        """Raises InputError unless all these files can be held."""
        check_room(files)

    def read(self, file: UploadedFile, options: ReadOptions) -> Table:
        return file.known("train", options) or self.in_turn(lambda: file.read("train", options))

    def table(self, source: Upload) -> Table:
        """The training table alone."""
        return self.read(self.files[source.digest], source.reading)

    def tables(
        self, source: Upload, files: Mapping[str, UploadedFile] | None = None
    ) -> tuple[Table, Table | None]:
        """The upload's table, and that of its test file if it has one."""
        files = files or self.files
        for digest, name in reversed(needed(source).items()):
            if digest not in files:
                raise MissingFile("ui.upload.missing", file=name)
        test = self.read(files[source.test_digest], companion_options(source)) if source.test_digest else None
        return self.read(files[source.digest], source.reading), test

    def dataset(self, source: Source, loaded: Dataset | None = None) -> Dataset:
        """`loaded` spares the loading, where the caller has just done it."""
        cache, key = self.cache_for(source), ("dataset", source)
        data: Dataset | None = cache.get(key)
        if data is None:
            data = loaded or (
                source.load() if isinstance(source, BuiltIn) else source.load(*self.tables(source))
            )
            if data.nbytes > cache.largest:
                # The cache would undercount several tables of this size, so it holds one at a time.
                cache.clear()
            # With room for the preparations that it keeps.
            data = cache.put(key, data, 40 * len(data) * (len(data.inputs) + 1) + 50_000)
        return data

    def run(self, experiment: Experiment) -> Run:
        """The experiment's run, trained as far as anybody has needed it. Raises InputError if it cannot be made."""
        cache, key = self.cache_for(experiment.source), ("run", experiment)
        found: Run | None = cache.get(key)
        if found is None:
            relative = cache.get(("relative", family(experiment)))
            like = cache.get(("run", relative[0])) if relative else None
            found = Run(self.dataset(experiment.source), experiment.settings, like)
            limits.check_run(found)
            found = cache.put(key, found, run_bytes(found))
        cache.put(("relative", family(experiment)), [experiment], 2000)[0] = experiment
        return found


def companion_options(source: Upload) -> ReadOptions:
    """A second file has its own layout, but its columns must be typed like the first's."""
    return ReadOptions(text_columns=source.reading.text_columns, number_columns=source.reading.number_columns)


def family(experiment: Experiment) -> Experiment:
    """What stays the same when a run is trained further, or has its rate changed on the way."""
    return replace(experiment, settings=replace(experiment.settings, steps=1, rate_changes=()))


def run_bytes(run: Run) -> int:
    """What the run can grow to."""
    state, steps = run.checkpoints.before(0)[1], run.settings.steps
    saved = min(run.checkpoints.capacity, steps // run.checkpoints.spacing + 3) * (state.nbytes + 200)
    return min(saved, 2 * MOST_BYTES) + 8 * steps + run.prepared.nbytes + 20_000
