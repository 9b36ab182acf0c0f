"""From an experiment to its dataset and its run, each made once. Only built-in data is shared between visitors."""

import io
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TypeVar

import engine
from engine import BuiltIn, Dataset, Experiment, InputError, ReadOptions, Run, Table, Upload
from engine.checkpoints import MOST_BYTES
from engine.experiment import Source
from engine.work import Work

from . import jobs, limits
from .visitors import UploadedFile, visitor

Result = TypeVar("Result")


class MissingFile(InputError):
    """The link names an upload that this visitor does not have."""


def cache_for(source: Source) -> jobs.Cache:
    return jobs.SHARED if isinstance(source, BuiltIn) else visitor().cache


def remembered(source: Source, key: Hashable, make: Callable[[], Result], size: int = 20_000) -> Result:
    """For quick things. Slow ones go through `computed`."""
    known = cache_for(source).get(key)
    return known if known is not None else cache_for(source).put(key, make(), size)


def computed(
    source: Source, key: Hashable, work: Work[Result], label: str, size: int = 20_000
) -> Result | None:
    """The result of `work`, made once, with progress on the page. None if the visitor stopped it."""
    return jobs.run_visibly(cache_for(source).remembering(key, work, size), label, key)


def read(file: UploadedFile, options: ReadOptions) -> Table:
    if file.reading is None or file.reading[0] != options:
        file.reading = options, engine.read_table(io.BytesIO(file.content), options)
    return file.reading[1]


def read_in_turn(file: UploadedFile, options: ReadOptions) -> Table:
    """`read` for a page: if there is real reading to do, it waits its turn with the other heavy work."""
    if file.reading and file.reading[0] == options:
        return file.reading[1]
    return jobs.call(lambda: read(file, options))


def companion_options(source: Upload) -> ReadOptions:
    """A second file has its own layout, but its columns must be typed like the first's."""
    return ReadOptions(text_columns=source.reading.text_columns, number_columns=source.reading.number_columns)


def tables(source: Upload, files: dict[str, UploadedFile] | None = None) -> tuple[Table, Table | None]:
    """The upload's table, and that of its test file if it has one."""
    files = files or visitor().files
    for name, digest in (
        (source.file, source.digest),
        (source.test_file, source.test_digest or source.digest),
    ):
        if digest not in files:
            raise MissingFile("ui.upload.missing", file=name)
    test = read_in_turn(files[source.test_digest], companion_options(source)) if source.test_digest else None
    return read_in_turn(files[source.digest], source.reading), test


def dataset(source: Source, loaded: Dataset | None = None) -> Dataset:
    """`loaded` spares the loading, where the caller has just done it."""
    cache, key = cache_for(source), ("dataset", source)
    data: Dataset | None = cache.get(key)
    if data is None:
        data = loaded or (source.load() if isinstance(source, BuiltIn) else source.load(*tables(source)))
        if 8 * data.frame.size > cache.largest:
            # The cache would undercount several tables of this size, so it holds one at a time.
            cache.clear()
        # With room for the preparations that it keeps.
        data = cache.put(key, data, 40 * data.frame.size + 50_000)
    return data


def run(experiment: Experiment) -> Run:
    """The experiment's run, trained as far as anybody has needed it. Raises InputError if it cannot be made."""
    cache, key = cache_for(experiment.source), ("run", experiment)
    found: Run | None = cache.get(key)
    if found is None:
        relative = cache.get(("relative", family(experiment)))
        like = cache.get(("run", relative[0])) if relative else None
        found = Run(dataset(experiment.source), experiment.settings, like)
        limits.check_run(found)
        found = cache.put(key, found, run_bytes(found))
    cache.put(("relative", family(experiment)), [experiment], 2000)[0] = experiment
    return found


def family(experiment: Experiment) -> Experiment:
    """What stays the same when a run is trained further, or has its rate changed on the way."""
    return replace(experiment, settings=replace(experiment.settings, steps=1, rate_changes=()))


def run_bytes(run: Run) -> int:
    """What the run can grow to."""
    state, steps = run.checkpoints.before(0)[1], run.settings.steps
    saved = min(run.checkpoints.capacity, steps // run.checkpoints.spacing + 3) * (state.nbytes + 200)
    return min(saved, 2 * MOST_BYTES) + 8 * steps + run.prepared.nbytes + 20_000
