"""A link that left its reading to be guessed names the columns as an earlier release's guesses had them."""

from contextlib import suppress
from dataclasses import replace

from engine import InputError, Message, Upload
from engine.data import suggestions

from ..files import UploadedFile
from ..session import Session

# The only ones that version 1 guessed, apart from Unicode.
_EARLIER_ENCODINGS = ("cp1252", "cp949")


def under_todays_names(session: Session, source: Upload, file: UploadedFile) -> tuple[Upload, list[Message]]:
    """The same choices, if their columns can be found again. Otherwise the target is guessed, and asked about."""
    table = session.read(file, source.reading)
    frame, named = table.frame, {*source.target, *source.left_out, *source.categorical}
    if source.reading.column_types or named <= set(frame.columns):
        return source, []
    if table.options.encoding and not source.reading.encoding:
        for encoding in _EARLIER_ENCODINGS:
            with suppress(InputError):
                earlier = session.read(file, replace(source.reading, encoding=encoding)).frame.columns
                if named <= set(earlier) and len(earlier) == frame.shape[1]:
                    return source.renamed(dict(zip(earlier, frame.columns, strict=True))), []
    if not set(source.target) <= set(frame.columns):
        guess = session.in_turn(lambda: suggestions.suggest(frame))
        source = replace(source, target=guess.target, task=guess.task)
        file.doubted_target = guess.target if guess.is_blind else ()
    source = replace(
        source,
        left_out=tuple(name for name in source.left_out if name in frame and name not in source.target),
        categorical=tuple(name for name in source.categorical if name in frame),
    )
    gone = sorted(named - set(frame.columns))
    return source, [Message("datapage.columns_gone", file=source.file, columns=gone, target=source.target)]
