"""What the Playground says of an upload: enough to catch a wrong guess without a visit to the Data page."""

from dataclasses import dataclass

from engine import InputError, Message, Upload
from engine.data.targets import Task

from ..session import Session
from . import notes, roles


@dataclass(frozen=True)
class Summary:
    columns: tuple[str, ...]  # any of which may be the target
    task: Task | None
    sheets: tuple[str, ...]  # empty where there is nothing to choose
    sentences: list[Message]
    question: Message | None  # where the target is only the last column
    doubt: Message | None
    link: Message  # the words that lead to the Data page


def summary_of(session: Session, source: Upload) -> Summary | None:
    """None while a file is missing or cannot be read."""
    try:
        table = session.tables(source)[0]
    except InputError:
        return None
    columns, sheets = tuple(table.frame.columns), table.sheets if len(table.sheets) > 1 else ()
    link = Message("datapage.summary.spelling" if table.encodings else "datapage.summary.link")
    try:
        data = session.dataset(source)
    except InputError:
        return Summary(columns, source.task, sheets, [], None, None, link)
    sentences = [
        Message(f"datapage.summary.{data.task}", file=source.file, rows=len(data), count=len(data.inputs))
    ]
    if unused := len(columns) - len(data.inputs) - len(source.target):
        sentences.append(Message("datapage.summary.left_out", count=unused))
    doubts = list(filter(notes.needs_a_look, [*roles.explained(session, source), *table.notes]))
    if len(doubts) > 1:
        link = Message("datapage.summary.doubts", count=len(doubts) - 1)
    doubt = doubts[0] if doubts else None
    return Summary(columns, data.task, sheets, sentences, question_of(session, source), doubt, link)


def question_of(session: Session, source: Upload) -> Message | None:
    is_doubted = source.target and session.files[source.digest].doubted_target == source.target
    return Message("datapage.roles.question", column=source.target) if is_doubted else None
