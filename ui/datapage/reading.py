"""The table as it was read, each guess that went into it, and a way to overrule any of them."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from engine import Message, ReadOptions, Table, Upload
from engine.data.reading.form import SEPARATOR_NAMES
from engine.data.reading.options import MAX_HEADER_ROWS, MAX_SKIPPED_ROWS
from lab.files import Waiting

from ..text import language, plain, t
from ..visitors import visitor
from . import file_changes, notes, tasks

PREVIEW_ROWS, PREVIEW_COLUMNS, PREVIEW_HEIGHT = 100, 60, 250
RAW_LINES, RAW_WIDTH = 12, 200
_MENUS: dict[str, dict[Any, str]] = {
    "separator": SEPARATOR_NAMES,
    "encoding": dict.fromkeys(("utf-8", "utf-16", "utf-16-le", "cp949", "cp1252", "cp932", "gb18030"), ""),
    "decimal_mark": {".": "point", ",": "decimal_comma"},
    "skip_comments": {True: "yes", False: "no"},
    "drop_index": {True: "yes", False: "no"},
}
_COUNTS = {"skip_rows": MAX_SKIPPED_ROWS, "header_rows": MAX_HEADER_ROWS, "footer_rows": MAX_SKIPPED_ROWS}


def preview(frame: pd.DataFrame, identity: Hashable) -> None:
    shown = frame.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS]
    # By position, since a name such as "_index" means something to Streamlit.
    columns = {
        str(place): st.column_config.NumberColumn(name, format="%.12g")
        if shown[name].dtype.kind in "if"
        else st.column_config.TextColumn(name)
        for place, name in enumerate(shown.columns)
    }
    shown = shown.set_axis(list(columns), axis="columns").set_axis(range(1, len(shown) + 1))
    # Without a key of its own, a table inherits the last one's column widths, which can clip a minus sign.
    key = f"preview-{hash(identity)}"
    st.dataframe(shown, column_config=columns, height=PREVIEW_HEIGHT, row_height=26, placeholder="", key=key)
    sizes = {"rows": len(frame), "columns": frame.shape[1]}
    if shown.shape == frame.shape:
        st.caption(t("datapage.preview.whole", **sizes))
    else:
        st.caption(t("datapage.preview.part", shown_rows=len(shown), shown_columns=shown.shape[1], **sizes))


def draw(source: Upload, table: Table, test: Table | None) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        preview(table.frame, (source.digest, source.reading))
    with right, st.container(height=PREVIEW_HEIGHT, border=False):
        st.markdown(f"**{t('datapage.reading.notes')}**")
        of_test = [Message("data.in_test_rows", note=note) for note in (test.notes if test else [])]
        notes.draw([*table.notes, *of_test])
    with st.expander(t("datapage.reading.overrule"), icon=":material/tune:"):
        _overrides(source, table, table.sheets, lambda chosen: file_changes.change_reading(chosen.reading))


def draw_waiting(waiting: Waiting) -> None:
    """A file that the guesses could not open: show as much of it as can be shown, and offer the options."""
    file, source = waiting.file, waiting.source
    table = file.readings["train"][0] if "train" in file.readings else None
    with st.container(border=True):
        st.markdown(f"**{t('datapage.waiting.title', file=file.name)}**")
        if table:
            preview(table.frame, ("waiting", source))
        elif b"\0" not in (start := file.content[: 2**14]):
            lines = start.decode("utf-8", "replace").splitlines()[:RAW_LINES]
            st.code("\n".join(line[:RAW_WIDTH] for line in lines), None, line_numbers=True)
        sheets = table.sheets if table else waiting.problem.values.get("sheets", ())
        _overrides(source, table, sheets, lambda chosen: file_changes.open_new(file, chosen), is_waiting=True)


def draw_unreadable(source: Upload) -> None:
    """For a link whose reading options do not fit its file."""
    file = visitor().files.held(source)[source.digest]
    fresh = Upload(source.file, source.digest)
    st.button(
        t("datapage.reading.guess_again"), on_click=tasks.later, args=(file_changes.open_new, file, fresh)
    )


def _overrides(
    source: Upload,
    table: Table | None,
    sheets: tuple[str, ...],
    apply: Callable[[Upload], Any],
    is_waiting: bool = False,
) -> None:
    """A form, since two options may have to change together. An empty field means: guess."""
    asked, found = source.reading, table.options if table else ReadOptions()
    form = f"reading-{hash((source.digest, asked, is_waiting))}-{language()}"
    names, keys = list(table.frame.columns) if table else [], {}

    def add(widget: Callable[..., Any], option: str, width: int = 190, **more: Any) -> None:
        keys[option] = f"{form}-{option}"
        widget(t(f"datapage.option.{option}"), key=keys[option], width=width, **more)

    def hint(option: str) -> str:
        guess = getattr(found, option)
        if guess is None or getattr(asked, option) is not None:
            return plain("datapage.option.guess")
        return plain("datapage.option.guessed", value=_shown(option, guess))

    def submit() -> None:
        chosen = {option: st.session_state[key] for option, key in keys.items()}
        left_out = chosen.pop("left_out", source.left_out)
        lists: dict[str, Any] = {
            option: tuple(value) for option, value in chosen.items() if isinstance(value, list)
        }
        tasks.later(
            lambda: apply(replace(source, reading=replace(asked, **chosen | lists), left_out=left_out))
        )

    with st.form(form, border=False):
        st.caption(t("datapage.reading.how"))
        with st.container(horizontal=True):
            menus = {"sheet": sheets} if sheets else {}
            menus |= {
                o: tuple(m) for o, m in _MENUS.items() if not (sheets and o in ("separator", "encoding"))
            }
            for option, values in menus.items():
                value = getattr(asked, option)
                add(
                    _menu,
                    option,
                    options=list(dict.fromkeys([*values, *[value] * (value is not None)])),
                    value=value,
                    format_func=lambda value, option=option: _shown(option, value),
                    placeholder=hint(option),
                    accept_new_options=option in ("separator", "encoding"),
                )
            for option, most in _COUNTS.items():
                value = getattr(asked, option)
                add(_count, option, min_value=0, max_value=most, start=value, placeholder=hint(option))
            lists = {"text_columns": asked.text_columns, "number_columns": asked.number_columns}
            for option, chosen in (lists | ({"left_out": source.left_out} if is_waiting else {})).items():
                if options := list(dict.fromkeys([*names, *chosen])):
                    none = plain("datapage.none")
                    add(st.multiselect, option, 300, options=options, default=chosen, placeholder=none)
        st.form_submit_button(t("datapage.reading.apply"), type="primary", on_click=submit)


def _menu(label: str, key: str, value: Any, **more: Any) -> None:
    # Only a field that is declared empty can be emptied again, so its value goes through the session's state.
    st.session_state.setdefault(key, value)
    st.selectbox(label, index=None, key=key, **more)


def _count(label: str, key: str, start: int | None, **more: Any) -> None:
    st.session_state.setdefault(key, start)
    st.number_input(label, value=None, step=1, key=key, **more)


def _shown(option: str, value: Any) -> str:
    """A separator or encoding that no menu lists is shown as it is."""
    name = _MENUS.get(option, {}).get(value)
    return plain(f"datapage.choice.{name}") if name else str(value)
