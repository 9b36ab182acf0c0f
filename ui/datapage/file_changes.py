"""From a file, or a change of columns, to a runnable experiment. What fails raises, and changes nothing."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from engine import Experiment, InputError, Message, ReadOptions, Run, Settings, Table, Upload
from engine.data import suggestions
from engine.diagnosis import suggesting_rate
from lab import limits
from lab.files import UploadedFile, Waiting, check_room, digest_of, needed

from .. import jobs, state
from ..visitors import visitor

# Past this many rows, a step over all of them is too slow to watch.
MOST_ROWS_A_STEP = 100_000
LARGE_TABLE_BATCH = 1024
# Faults that no reading option and no choice of columns can mend.
_FINAL = {
    *(
        f"reading.{code}"
        for code in ("empty", "other_format", "bad_workbook", "locked_workbook", "long_line")
    ),
    *(f"reading.{code}_too_large" for code in ("file", "unpacked", "sheet")),
    *("reading.too_many_rows", "reading.too_many_columns", "data.too_large", "datapage.no_room"),
}


def take(name: str, content: bytes) -> None:
    """A file is the one that the link asks for, or a namesake of that one, or else new data."""
    current, digest = state.experiment().source, digest_of(content)
    file, source = visitor().files.get(digest) or UploadedFile(name, content), Upload(name[-255:], digest)
    visitor().files.discard_waiting()
    namesakes = [
        wanted for wanted, wanted_name in visitor().files.missing(current).items() if wanted_name == name
    ]
    if digest in needed(current):
        _restore(digest, file)
    elif namesakes:
        problem = Message("datapage.other_content", file=name)
        if not visitor().files.set_aside(Waiting(file, source, problem, state.experiment(), namesakes[0])):
            state.refuse(problem)
    else:
        open_new(file, source)


def _restore(digest: str, file: UploadedFile) -> None:
    source = state.experiment().source
    assert isinstance(source, Upload)
    was_missing = digest in visitor().files.missing(source)
    files = visitor().files.held(source) | {digest: file}
    # If the other file is still missing, or the link's options do not fit, the page says so.
    with suppress(InputError):
        visitor().tables(source, files)
    check_room(files)
    visitor().files.hold(files)
    state.notify(Message("datapage.restored" if was_missing else "datapage.already_open", file=file.name))


def open_new(file: UploadedFile, source: Upload) -> None:
    """With guessed columns and starting settings. If other options might mend a failure, the file waits."""
    try:
        guessed, news = _guessed(source, visitor().read(file, source.reading))
        _open(guessed, None, {source.digest: file})
    except InputError as problem:
        # Its traceback would keep the half-read file alive.
        fault = Message(problem.code, **problem.values)
        waiting = Waiting(file, source, fault, state.experiment())
        if problem.code in _FINAL or not visitor().files.set_aside(waiting):
            state.refuse(Message("datapage.refused", file=file.name, problem=fault))
        return
    for message in news:
        state.notify(message)


def use_namesake(waiting: Waiting) -> None:
    """Let a changed file stand in for the missing one, under the same choices and settings."""
    current, digest = state.experiment(), waiting.source.digest
    assert isinstance(current.source, Upload)
    role: dict[str, Any] = {"digest" if waiting.replaces == current.source.digest else "test_digest": digest}
    source = replace(current.source, **role)
    if visitor().files.missing(source).keys() - {digest}:
        visitor().files.hold(visitor().files.held(source) | {digest: waiting.file})
        state.open_experiment(replace(current, source=source))
    else:
        _open(source, current.settings, {digest: waiting.file}, new_rate=False)


def change(**changes: Any) -> None:
    """Change the current upload's columns, task or test file."""
    source, settings = _current()
    _open(replace(source, **changes), settings, {})


def change_target(target: tuple[str, ...]) -> None:
    source, _ = _current()
    frame = visitor().tables(source)[0].frame
    if not target:
        raise InputError("data.no_target")
    suggestions.check_target(frame, target)
    freed = [name for name in suggestions.unfit_inputs(frame) if name in source.target]
    change(
        target=target,
        task=suggestions.suggest_task(frame, target),
        left_out=tuple(name for name in (*source.left_out, *freed) if name not in target),
    )


def change_reading(reading: ReadOptions) -> None:
    """The column choices stay if they still fit the table. Otherwise they are guessed afresh."""
    before, settings = _current()
    frame, source = visitor().tables(before)[0].frame, replace(before, reading=reading)
    table = visitor().read(visitor().files[source.digest], reading)
    news: list[Message] = []
    if not table.frame.columns.equals(frame.columns):
        source, news = _guessed(source, table)
    elif any(table.frame[name].dtype.kind != frame[name].dtype.kind for name in source.target):
        source = replace(source, task=suggestions.suggest_task(table.frame, source.target))
    _open(source, settings, {})
    for message in news:
        state.notify(message)


def add_test_file(name: str, content: bytes) -> None:
    source, settings = _current()
    digest = digest_of(content)
    if digest == source.digest:
        raise InputError("datapage.split.same_file", file=name)
    try:
        with_test = replace(source, test_file=name[-255:], test_digest=digest)
        _open(with_test, settings, {digest: UploadedFile(name, content)}, new_rate=False)
    except InputError as problem:
        fault = Message(problem.code, **problem.values)
        state.refuse(Message("datapage.refused", file=name, problem=fault))


def _current() -> tuple[Upload, Settings]:
    current = state.experiment()
    if not isinstance(current.source, Upload):
        raise InputError("datapage.moved_on")
    return current.source, current.settings


def _guessed(source: Upload, table: Table) -> tuple[Upload, list[Message]]:
    guess = jobs.call(lambda: suggestions.suggest(table.frame))
    left_out = [name for name in source.left_out if name in table.frame and name not in guess.target]
    source = replace(
        source,
        target=guess.target,
        task=guess.task,
        left_out=tuple(dict.fromkeys([*left_out, *guess.left_out])),
        categorical=tuple(name for name in source.categorical if name in table.frame),
    )
    return source, [guess.passed_over] if guess.passed_over else []


def _open(
    source: Upload, settings: Settings | None, new: dict[str, UploadedFile], new_rate: bool = True
) -> None:
    """Try everything first, so that nothing of a refused file is kept. Without `settings` it is a fresh start."""
    files = visitor().files.held(source) | new
    tables = visitor().tables(source, files)
    check_room(files)
    data = jobs.call(lambda: source.load(*tables))
    starting = Settings(batch_size=LARGE_TABLE_BATCH if len(data.frame) > MOST_ROWS_A_STEP else None)
    chosen = replace(settings or starting, start=None)
    limits.check_run(jobs.call(lambda: Run(data, chosen)))
    if new_rate:
        chosen = replace(chosen, rate_changes=())
        chosen = replace(chosen, learning_rate=jobs.run(suggesting_rate(data, chosen)))
    visitor().files.discard_waiting()
    visitor().files.hold(files)
    visitor().dataset(source, data)
    opened = state.open_experiment(Experiment(source, chosen), race=None)
    if opened and settings and chosen.learning_rate != settings.learning_rate:
        state.notify(Message("datapage.new_rate", rate=chosen.learning_rate))
