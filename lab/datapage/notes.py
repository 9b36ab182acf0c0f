"""Notes on a table can run to thousands. Those that may mean a wrong reading come first."""

from collections.abc import Iterable

from engine import Message

_DOUBTS = {
    *("reading.stray_words", "reading.ambiguous_number", "reading.ambiguous_point", "reading.codes"),
    *("reading.short_rows", "reading.line_breaks", "reading.totals", "reading.one_column"),
    *("reading.names_shifted", "reading.unknown_columns", "reading.matched_by_place"),
    *("data.dropped_rows", "data.unseen_category", "data.left_out.infinite", "data.guess.passed_over"),
    *("datapage.split.untaught", "data.lookalikes", "predict.blank_rows"),
}


def needs_a_look(note: Message) -> bool:
    return needs_a_look(note.values["note"]) if note.code == "data.in_test_rows" else note.code in _DOUBTS


def is_usual(note: Message) -> bool:
    """What nobody needs to be told of their file. The reading options still show it."""
    return (
        note.code in ("reading.separator.comma", "reading.decimal_point")
        or (note.code == "reading.encoding" and note.values["encoding"] == "UTF-8")
        or (note.code == "reading.header" and note.values["count"] == note.values["row"] == 1)
    )


def doubts_first(notes: Iterable[Message]) -> list[Message]:
    return sorted(notes, key=lambda note: not needs_a_look(note))
