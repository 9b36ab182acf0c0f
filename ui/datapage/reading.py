"""The table as it was read, each guess that went into it, and a way to overrule any of them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from engine import InputError, ReadOptions, Upload
from lab.datapage import changing, opening
from lab.datapage.notes import is_usual
from lab.datapage.reading import Field, Grid, Reading
from lab.files import Waiting

from .. import state
from ..controls.widgets import bound
from ..text import language, literal, plain, say, t
from ..visitors import visitor
from . import file_changes, grid, notes

type Correct = Callable[[ReadOptions], Any]

WORDS_A_SPELLING = 3


def draw(source: Upload) -> None:
    found = Reading(visitor().files[source.digest], source.reading, visitor().table(source))
    correct = partial(file_changes.later, changing.change_reading)
    if is_open := not state.is_hidden("dataset"):
        choices(found, "train", correct)
    shown(found)
    if is_open:
        corrections(found, "train", correct)


def shown(found: Reading) -> None:
    """As much of the file as can be shown."""
    if found.table is None:
        if lines := found.first_lines():
            st.code("\n".join(lines), None, line_numbers=True)
        return
    unusual = [note for note in found.table.notes if not is_usual(note)]
    places = st.columns([3, 2] if unusual else 1, gap="medium")
    with places[0]:
        grid.draw(Grid.preview(found.table.frame))
    if unusual:
        with places[1], st.container(height=grid.HEIGHT, border=False):
            st.markdown(f"**{t('datapage.reading.notes')}**")
            notes.draw(unusual)


def draw_waiting(waiting: Waiting) -> None:
    """A file that the guesses could not open."""
    file, source = waiting.file, waiting.source
    try:
        found = Reading(file, source.reading, visitor().read(file, source.reading), waiting.problem)
    except InputError:
        found = Reading(file, source.reading, None, waiting.problem)

    def correct(reading: ReadOptions, left_out: tuple[str, ...] = ()) -> None:
        file_changes.later(opening.open_new, file, replace(source, reading=reading, left_out=left_out))

    with st.container(border=True):
        st.markdown(f"**{t('datapage.waiting.title', file=file.name)}**")
        choices(found, "waiting", correct)
        shown(found)
        leaving = [found.columns_field("left_out", source.left_out)] if found.table else []
        _form(found, "waiting", correct, [*found.fields(), *leaving])


def draw_unreadable(source: Upload) -> None:
    """For a link whose reading options do not fit its file."""
    arguments = (opening.open_new, visitor().files[source.digest], Upload(source.file, source.digest))
    st.button(t("datapage.reading.guess_again"), on_click=file_changes.later, args=arguments)


def sheet_picker(sheets: tuple[str, ...], options: ReadOptions, key: str, correct: Correct) -> None:
    bound(
        st.selectbox,
        t("datapage.option.sheet"),
        f"{key}-sheet-{hash(sheets)}",
        options.sheet if options.sheet in sheets else None,
        lambda sheet: correct(ReadOptions(sheet=sheet)),
        options=sheets,
        placeholder=plain("datapage.split.choose_sheet"),
        width=180,
    )


def choices(found: Reading, key: str, correct: Correct) -> None:
    """The guesses that are most often wrong, each settled by one click."""
    if found.sheets:
        sheet_picker(found.sheets, found.options, key, correct)
    if spellings := found.spellings:
        labels = {
            codec: f"{literal(', '.join(words[:WORDS_A_SPELLING]))} :gray[:small[{literal(codec)}]]"
            for codec, words in spellings.items()
        }
        with st.expander(
            t("datapage.reading.garbled"), expanded=bool(found.problem), icon=":material/translate:"
        ):
            bound(
                st.pills,
                t("datapage.reading.spelling"),
                f"{key}-spelling-{hash(tuple(labels.values()))}",
                found.options.encoding if found.options.encoding in labels else None,
                lambda codec: correct(found.corrected(encoding=codec)),
                options=list(labels),
                format_func=labels.get,
                required=True,
                wrap=True,
            )
    if orders := found.column_orders:
        bound(
            st.pills,
            t("datapage.reading.which_columns", file=found.file.name),
            f"{key}-order-{hash(orders)}",
            None,
            lambda names: correct(found.corrected(names=names)),
            options=orders,
            format_func=lambda names: literal(", ".join(names)),
            wrap=True,
        )


def corrections(found: Reading, key: str, correct: Correct, training_columns: tuple[str, ...] = ()) -> None:
    if not (found.problem and opening.is_final(found.problem)):
        with st.expander(t("datapage.reading.overrule", file=found.file.name), icon=":material/tune:"):
            _form(found, key, correct, found.fields(training_columns))


def _form(found: Reading, key: str, correct: Callable[..., Any], fields: list[Field]) -> None:
    """A form, since two options may have to change together."""
    form = f"{key}-reading-{hash((found.file.name, found.options))}-{language()}"

    def submit() -> None:
        given = {field.option: st.session_state[f"{form}-{field.option}"] for field in fields}
        chosen = {
            option: tuple(value) if isinstance(value, list) else value for option, value in given.items()
        }
        more = [chosen.pop("left_out")] if "left_out" in chosen else []
        try:
            correct(found.corrected(**chosen), *more)
        except InputError as problem:
            st.session_state[f"{form}-refusal"] = say(problem)

    with st.form(form, border=False):
        st.caption(t("datapage.reading.how"))
        with st.container(horizontal=True):
            for field in fields:
                _field(field, f"{form}-{field.option}")
        if refusal := st.session_state.pop(f"{form}-refusal", None):
            st.error(refusal, icon=":material/error:")
        st.form_submit_button(t("datapage.reading.apply"), type="primary", on_click=submit)


def _field(field: Field, key: str) -> None:
    label, typed = t(f"datapage.option.{field.option}"), field.takes_typed
    if field.kind == "columns":
        none = plain("datapage.none")
        st.multiselect(
            label, field.choices, field.value, key=key, placeholder=none, accept_new_options=typed, width=300
        )
        return
    # Only a field that is declared empty can be emptied again, so its value goes through the session's state.
    st.session_state.setdefault(key, field.value)
    look: dict[str, Any] = {"key": key, "placeholder": plain("datapage.option.guess"), "width": 190}
    if field.kind == "count":
        st.number_input(label, 0, field.most, None, 1, **look)
    else:
        named = partial(field.named, language=language())
        st.selectbox(label, field.choices, None, named, accept_new_options=typed, **look)
