"""From a file to a runnable experiment. What fails raises, and changes nothing."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from engine import Experiment, InputError, Message, ReadOptions, Run, Settings, Table, Upload
from engine.data import suggestions
from engine.diagnosis import suggesting_rate
from engine.experiment import digest_of, needed, subject
from engine.stored import limits

from ..files import UploadedFile, Waiting
from ..session import Session
from . import additions
from .unresolved import under_todays_names

# Past this many rows, a step over all of them is too slow to watch.
MOST_ROWS_A_STEP = 100_000
LARGE_TABLE_BATCH = 1024
LONGEST_NAME = 255
UNLABELLED = "datapage.split.unlabelled"
# Faults that no reading option and no choice of columns can mend.
_FINAL = {
    *(
        f"reading.{code}"
        for code in ("empty", "other_format", "picture", "arff", "other_archive", "nested", "no_table_inside")
    ),
    *(f"reading.bad_{form}" for form in ("workbook", "archive", "records")),
    *(f"reading.{code}_too_large" for code in ("file", "unpacked", "sheet", "json")),
    *("reading.locked_workbook", "reading.long_line", "reading.too_many_rows", "reading.too_many_columns"),
    *("data.too_large", "datapage.no_room", "session.server_full", "session.too_large"),
}


@dataclass(frozen=True)
class Opening:
    """What a choice leads to."""

    experiment: Experiment | None = None  # None if the current one stays
    news: tuple[Message, ...] = ()
    is_restored: bool = False  # the same data, whatever its file or columns are called now

    def keeps_race(self, current: Experiment) -> bool:
        """A race stays as long as it is about the same table and target."""
        return self.is_restored or subject((self.experiment or current).source) == subject(current.source)

    def telling(self, *news: Message) -> Opening:
        return replace(self, news=(*self.news, *news))


def take(session: Session, current: Experiment, name: str, content: bytes) -> Opening:
    """A file is the one that the link asks for, or a namesake of that one, rows to predict, or else new data."""
    digest = digest_of(content)
    file = session.files.get(digest) or UploadedFile(name, content)
    source = Upload(name[-LONGEST_NAME:], digest)
    session.files.discard_waiting()
    if digest in needed(current.source):
        return _restore(session, current, digest, file)
    for wanted, wanted_name in session.files.missing(current.source).items():
        if wanted_name == name:
            problem = InputError("datapage.other_content", file=name)
            if not session.files.set_aside(Waiting(file, source, problem, current, wanted)):
                raise problem
            return Opening()
    with suppress(InputError):
        training, table = upload_of(current), session.read(file, source.reading)
        # Files without names all have a "column 1", which shows nothing.
        if table.options.header_rows and is_unlabelled(session, training, table):
            offer = Message(UNLABELLED, file=name, target=training.target)
            if session.files.set_aside(Waiting(file, source, offer, current)):
                return Opening()
    return open_new(session, current, file, source)


def is_unlabelled(session: Session, source: Upload, table: Table) -> bool:
    frame = table.frame
    has_answers = any(name in frame and frame[name].count() for name in source.target)
    return not has_answers and all(name in frame for name in session.dataset(source).inputs)


def is_unreadable(waiting: Waiting) -> bool:
    """Whether it waits for other reading options, rather than for a choice of what to use it for."""
    return not waiting.replaces and waiting.problem.code != UNLABELLED


def _restore(session: Session, current: Experiment, digest: str, file: UploadedFile) -> Opening:
    source = upload_of(current)
    was_missing = digest in session.files.missing(source)
    files = session.files.held(source) | {digest: file}
    opened, news = current, list[Message]()
    # If the other file is still missing, or the link's options do not fit, the page says so.
    with suppress(InputError):
        [opened], news = brought_up_to_date(session, [current], files)
    session.check_room(files)
    session.files.hold(files)
    greeting = Message("datapage.restored" if was_missing else "datapage.already_open", file=file.name)
    return Opening(opened if opened != current else None, tuple(news or [greeting]), is_restored=True)


def brought_up_to_date(
    session: Session, experiments: Sequence[Experiment], files: Mapping[str, UploadedFile]
) -> tuple[list[Experiment], list[Message]]:
    """Stored experiments on one upload, with their reading resolved and their columns under today's names."""
    source, news = upload_of(experiments[0]), list[Message]()
    if source.digest in files:
        source, news = under_todays_names(session, source, files[source.digest])
    source = resolved(session, source, files)
    # Given weights fit only the columns that they were made for.
    settings = [one.settings.with_drawn_weights() if news else one.settings for one in experiments]
    return [Experiment(source, one) for one in settings], news


def open_new(session: Session, current: Experiment, file: UploadedFile, source: Upload) -> Opening:
    """With guessed columns and starting settings. If other options might mend a failure, the file waits."""
    try:
        guessed, news = guessed_columns(session, file, source)
        return tried(session, guessed, None, {source.digest: file}).telling(*news)
    except InputError as problem:
        fault = problem.bare()
    if is_final(fault) or not session.files.set_aside(Waiting(file, source, fault, current)):
        raise InputError("datapage.refused", file=file.name, problem=fault)
    return Opening()


def use_namesake(session: Session, current: Experiment, waiting: Waiting) -> Opening:
    """Let a changed file stand in for the missing one, under the same choices and settings."""
    source, digest = upload_of(current), waiting.source.digest
    roles = {"digest": "reading", "test_digest": "test_reading"}
    taken: dict[str, Any] = {role: digest for role in roles if getattr(source, role) == waiting.replaces}
    reopened: dict[str, Any] = {
        roles[role]: _for_other_content(getattr(source, roles[role])) for role in taken
    }
    as_before = replace(source, **taken)
    source = replace(as_before, **reopened)
    if not session.files.missing(source).keys() - {digest}:
        with suppress(InputError):
            return tried(session, source, current.settings, {digest: waiting.file}, new_rate=False)
        return tried(session, as_before, current.settings, {digest: waiting.file}, new_rate=False)
    files = session.files.held(source) | {digest: waiting.file}
    session.check_room(files)
    session.files.hold(files)
    return Opening(replace(current, source=source), is_restored=True)


def _for_other_content(reading: ReadOptions) -> ReadOptions:
    """A file that was saved again may have another encoding or layout, and a count of rows to skip would lose data."""
    return ReadOptions(
        sheet=reading.sheet,
        decimal_mark=reading.decimal_mark,
        text_columns=reading.text_columns,
        number_columns=reading.number_columns,
    )


def guessed_columns(session: Session, file: UploadedFile, source: Upload) -> tuple[Upload, list[Message]]:
    frame = session.read(file, source.reading).frame
    guess = session.in_turn(lambda: suggestions.suggest(frame))
    file.doubted_target = guess.target if guess.is_blind else ()
    left_out = [name for name in source.left_out if name in frame and name not in guess.target]
    source = replace(
        source,
        target=guess.target,
        task=guess.task,
        left_out=tuple(dict.fromkeys([*left_out, *guess.left_out])),
        categorical=tuple(name for name in source.categorical if name in frame),
    )
    return source, [guess.passed_over] if guess.passed_over else []


def tried(
    session: Session,
    source: Upload,
    settings: Settings | None,
    new: Mapping[str, UploadedFile] | None = None,
    new_rate: bool = True,
) -> Opening:
    """Try everything first, so that nothing of a refused file is kept. Without `settings` it is a fresh start."""
    files = session.files.held(source) | dict(new or {})
    source = resolved(session, source, files)
    if source.test_digest == source.digest and source.test_reading.sheet == source.reading.sheet:
        raise InputError("datapage.split.same_file")
    tables = session.tables(source, files)
    session.check_room(files)
    data = session.in_turn(lambda: source.load(*tables))
    starting = Settings(batch_size=LARGE_TABLE_BATCH if len(data) > MOST_ROWS_A_STEP else None)
    chosen, news = additions.fitted((settings or starting).with_drawn_weights(), data)
    run = session.in_turn(lambda: Run(data, chosen))
    limits.check_run(run)
    session.check_room(files, run)
    trained: dict[float, Run] = {}
    if new_rate:
        chosen = replace(chosen, rate_changes=())
        chosen = replace(chosen, learning_rate=session.finish(suggesting_rate(data, chosen, trained)))
    session.files.discard_waiting()
    session.files.hold(files)
    session.dataset(source, data)
    if like := trained.get(chosen.learning_rate):
        session.run(Experiment(source, chosen), like)
    opening = Opening(Experiment(source, chosen), tuple(news))
    if settings and chosen.learning_rate != settings.learning_rate:
        return opening.telling(Message("datapage.new_rate", rate=chosen.learning_rate))
    return opening


def resolved(session: Session, source: Upload, files: Mapping[str, UploadedFile]) -> Upload:
    """With every guess written down, so that a later release's guesses cannot change a link."""
    table, test = session.tables(source, files)
    return replace(source, reading=table.options, test_reading=test.options if test else ReadOptions())


def upload_of(current: Experiment) -> Upload:
    if not isinstance(current.source, Upload):
        raise InputError("datapage.moved_on")
    return current.source


def is_final(problem: Message) -> bool:
    return problem.code in _FINAL
