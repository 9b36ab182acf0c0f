"""From a saved file back to its run or race, on the page where that belongs."""

from collections.abc import Sequence
from functools import partial

from engine import BuiltIn, Experiment, InputError, Message, Run
from engine.experiment import needed
from engine.stored import limits, links, saved
from lab import race, threshold_link
from lab.datapage import opening
from lab.files import UploadedFile
from lab.sharing import query_of

from . import jobs, state
from .datapage import file_changes, tasks
from .visitors import visitor


def open_saved(content: bytes) -> None:
    """Go to the file's run or race. If it cannot be used, say why and change nothing."""
    try:
        contents = jobs.call(partial(saved.unpack, content))
        if _brings_back_table(contents):
            return
        _check_race(contents.experiments)
        experiments, news = _take_in(contents)
    except InputError as problem:
        state.refuse(problem)
        return
    for message in news or [Message("sharing.saved.opened")]:
        state.notify(message)
    page = "compare" if len(experiments) > 1 else "playground"
    threshold = {threshold_link.PARAMETER: contents.threshold} if contents.threshold else {}
    tasks.leave_for(page, query_of(experiments) | threshold | state.presentation())


def _brings_back_table(contents: saved.Saved) -> bool:
    """After a reload the address lacks only its table, and may hold work that is newer than the file."""
    missing = visitor().files.missing(state.experiment().source)
    brought = [digest for digest in missing if digest in contents.files]
    for digest in brought:
        file_changes.later(opening.take, missing[digest], contents.files[digest])
    if brought and not query_of(contents.experiments).items() <= state.query().items():
        tasks.later(state.notify, Message("sharing.saved.table_only"))
    return bool(brought)


def _check_race(experiments: Sequence[Experiment]) -> None:
    """A race's link gives its runs one split and one seed. Runs that differ in those would change in silence."""
    if len(experiments) > 1:
        query = race.query(experiments)
        again = race.read(query["race"], links.from_query(query)[0].settings, [])
        if again != [one.settings for one in experiments]:
            raise InputError("sharing.saved.damaged")


def _take_in(contents: saved.Saved) -> tuple[Sequence[Experiment], list[Message]]:
    """Everything is tried first, so that nothing of a refused file is kept."""
    experiments, news = contents.experiments, list[Message]()
    source = experiments[0].source
    names = needed(source)
    files = {digest: UploadedFile(name, contents.files[digest]) for digest, name in names.items()}
    files |= visitor().files.held(source)
    if isinstance(source, BuiltIn):
        data = visitor().dataset(source)
    else:
        experiments, news = opening.brought_up_to_date(visitor(), experiments, files)
        source = opening.upload_of(experiments[0])
        tables = visitor().tables(source, files)
        visitor().check_room(files)
        data = jobs.call(partial(source.load, *tables))
    for experiment in experiments:
        limits.check_run(run := jobs.call(partial(Run, data, experiment.settings)))
        if files:
            visitor().check_room(files, run)
    visitor().files.hold(files)
    visitor().dataset(source, data)
    return experiments, news
