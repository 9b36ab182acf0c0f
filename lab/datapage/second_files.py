"""Test rows and rows to predict. Each comes in a file or sheet of its own, which is read like the training table."""

from dataclasses import replace

from engine import Experiment, InputError, Message, ReadOptions, Upload
from engine.experiment import Source, digest_of, subject

from ..files import SecondFile, SecondUse, UploadedFile
from ..session import Session
from .opening import LONGEST_NAME, UNLABELLED, Opening, is_final, is_unlabelled, tried, upload_of
from .reading import Reading


def other_sheets(session: Session, source: Source) -> tuple[str, ...]:
    """Those of the training workbook that it does not train on."""
    if not isinstance(source, Upload):
        return ()
    table = session.table(source)
    return tuple(sheet for sheet in table.sheets if sheet != table.options.sheet)


def add_test_file(session: Session, current: Experiment, name: str, content: bytes) -> Opening:
    source = upload_of(current)
    if digest_of(content) == source.digest and (sheets := other_sheets(session, source)):
        return add_test_sheet(session, current, sheets[0])
    return try_test_rows(session, current, UploadedFile(name, content), ReadOptions())


def add_test_sheet(session: Session, current: Experiment, sheet: str) -> Opening:
    return try_test_rows(session, current, session.files[upload_of(current).digest], ReadOptions(sheet=sheet))


def try_test_rows(session: Session, current: Experiment, file: UploadedFile, reading: ReadOptions) -> Opening:
    """Rows that cannot be used yet wait to be corrected. Rows without answers are made ready for Predict."""
    source, digest = upload_of(current), digest_of(file.content)
    file = session.files.get(digest) or file
    forget_test_rows(session)
    try:
        if is_unlabelled(session, source, session.read_like(source, file, reading, "test")):
            choose_rows_to_predict(session, source, file, ReadOptions(sheet=reading.sheet))
            raise InputError(UNLABELLED, file=titled(file.name, reading), target=source.target)
        with_test = replace(
            source, test_file=file.name[-LONGEST_NAME:], test_digest=digest, test_reading=reading
        )
        return tried(session, with_test, current.settings, {digest: file}, new_rate=False)
    except InputError as problem:
        fault = problem.bare()
    if source.test_digest or is_final(fault) or fault.code == "datapage.split.same_file":
        raise InputError("datapage.refused", file=file.name, problem=fault)
    _keep(session, "test", SecondFile(file, reading, source, fault), source)
    return Opening()


def remove_test_rows(session: Session, current: Experiment) -> Opening:
    return tried(session, upload_of(current).without_test(), current.settings, new_rate=False)


def forget_test_rows(session: Session) -> None:
    """Those that wait."""
    session.second_files.pop("test", None)


def reading_of_test_rows(session: Session, source: Upload) -> Reading | None:
    """Of the rows in use, or else of those that wait."""
    if not source.test_digest:
        return reading_of(session, source, "test")
    return _read(session, source, session.files[source.test_digest], source.test_reading, "test")


def choose_rows_to_predict(
    session: Session, source: Source, file: UploadedFile, reading: ReadOptions
) -> None:
    _keep(session, "predict", SecondFile(file, reading, subject(source)), source)


def reading_of(session: Session, source: Source, use: SecondUse) -> Reading | None:
    """Of the file that is kept for this use, as long as it was meant for this table and target.

    A refusal holds only for the very choices under which it was given.
    """
    second = session.second_files.get(use)
    if second is None or second.meant_for not in (source, subject(source)):
        return None
    found = _read(session, source, second.file, second.reading, use)
    return replace(found, problem=found.problem or second.problem)


def _read(
    session: Session, source: Source, file: UploadedFile, options: ReadOptions, use: SecondUse
) -> Reading:
    try:
        return Reading(file, options, session.read_like(source, file, options, use), follows=True)
    except InputError as problem:
        return Reading(file, options, None, problem.bare(), follows=True)


def _keep(session: Session, use: SecondUse, second: SecondFile, source: Source) -> None:
    session.second_files.pop(use, None)
    session.check_room(session.files.held(source) | {digest_of(second.file.content): second.file})
    session.second_files[use] = second


def titled(name: str, reading: ReadOptions) -> str | Message:
    return Message("datapage.sheet_of", sheet=reading.sheet, file=name) if reading.sheet else name
