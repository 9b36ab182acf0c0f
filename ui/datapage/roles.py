"""Which column to predict, as what, and from which others; and what became of each column."""

from typing import Any, get_args

import pandas as pd
import streamlit as st

from engine import BuiltIn, Dataset, InputError, Message, Upload
from engine.data import suggestions
from engine.data.columns import kind_of
from engine.data.targets import Task
from engine.experiment import Source

from .. import state
from ..controls.widgets import bound
from ..text import plain, t
from ..visitors import visitor
from . import file_changes, notes, tasks

# With more columns than this, the list shows those that are left out rather than those that are used.
MOST_INPUTS_LISTED = 30


def target_picker(source: Upload, frame: pd.DataFrame, **more: Any) -> None:
    current = " / ".join(source.target)
    bound(
        st.selectbox,
        t("datapage.roles.target"),
        f"target-{hash((source.digest, source.reading, len(source.target)))}",
        current,
        lambda name: tasks.later(file_changes.change_target, (name,) if name in frame else source.target),
        options=list(dict.fromkeys([*frame.columns, current])),
        **more,
    )


def draw(source: Source, frame: pd.DataFrame, data: Dataset | None) -> None:
    """`data` is None if the link's choices do not make a dataset. They can still be changed."""
    left, right = st.columns([3, 2], gap="medium")
    with left:
        if isinstance(source, Upload):
            _target(source, frame, data)
            _inputs(source, frame, source.target)
            _categories(source, frame)
        else:
            _inputs(source, frame, (frame.columns[-1],))
    if data:
        with right:
            notes.draw(explained(source, frame, data))


def _target(source: Upload, frame: pd.DataFrame, data: Dataset | None) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        target_picker(source, frame, width=240)
        bound(
            st.segmented_control,
            t("datapage.roles.task"),
            "task",
            data.task if data else source.task,
            lambda task: tasks.later(file_changes.change, task=task),
            options=get_args(Task),
            format_func={task: t(f"datapage.choice.{task}") for task in get_args(Task)}.get,
            required=True,
            help=t("datapage.roles.task_help"),
        )
        key = f"one-hot-{hash(source)}"
        with st.popover(t("datapage.roles.one_hot")), st.form(f"{key}-form", border=False, width=340):
            st.caption(t("datapage.roles.one_hot_help"))
            st.multiselect(
                t("datapage.roles.one_hot_columns"),
                list(frame.columns),
                [name for name in source.target if name in frame and len(source.target) > 1],
                key=key,
                placeholder=plain("datapage.none"),
            )
            st.form_submit_button(
                t("datapage.roles.one_hot_use"),
                on_click=lambda: tasks.later(file_changes.change_target, tuple(st.session_state[key])),
            )


def _inputs(source: Source, frame: pd.DataFrame, target: tuple[str, ...]) -> None:
    def find_usable() -> list[str]:
        forced = source.categorical if isinstance(source, Upload) else ()
        others = [name for name in frame.columns if name not in target]
        return [
            name for name in others if name in forced or kind_of(frame[name]) in ("numbers", "categories")
        ]

    usable = visitor().remembered(source, ("usable", source), find_usable, 200_000)
    lists_inputs = len(usable) <= MOST_INPUTS_LISTED

    def apply(listed: list[str]) -> None:
        left_out = tuple(name for name in usable if (name in listed) != lists_inputs)
        if isinstance(source, BuiltIn):
            state.edit_source(left_out=left_out)
        else:
            tasks.later(file_changes.change, left_out=left_out)

    bound(
        st.multiselect,
        t("datapage.roles.inputs" if lists_inputs else "datapage.roles.left_out"),
        f"inputs-{hash(tuple(usable))}",
        [name for name in usable if (name in source.left_out) != lists_inputs],
        apply,
        options=usable,
        wrap=True,
        placeholder=plain("datapage.none"),
    )


def _categories(source: Upload, frame: pd.DataFrame) -> None:
    options = [name for name in frame.columns if name not in source.target]
    bound(
        st.multiselect,
        t("datapage.roles.categorical"),
        f"categorical-{hash(tuple(options))}",
        [name for name in source.categorical if name in options],
        lambda names: tasks.later(file_changes.change, categorical=tuple(names)),
        options=options,
        placeholder=plain("datapage.none"),
        help=t("datapage.roles.categorical_help"),
    )


def explained(source: Source, frame: pd.DataFrame, data: Dataset) -> list[Message]:
    return visitor().remembered(source, ("roles", source), lambda: explain(source, frame, data), 200_000)


def explain(source: Source, frame: pd.DataFrame, data: Dataset) -> list[Message]:
    """The target, the reason for each column that is left out, and what is done to those that are used."""
    found = [_describe_target(data)]
    unfit: dict[str, Message] = {}
    if isinstance(source, Upload):
        unfit = suggestions.unfit_inputs(frame)
        try:
            guess = suggestions.suggest(frame)
        except InputError:  # The visitor's own choices made a dataset where no guess could.
            guess = None
        if guess and guess.target == source.target:
            found.append(guess.passed_over or guess.reason)
    found += [unfit[name] for name in source.left_out if name in unfit]
    if chosen := [name for name in source.left_out if name not in unfit]:
        found.append(Message("datapage.roles.by_choice", count=len(chosen), columns=chosen))
    # The reader's notes on a column are beside the preview already.
    found += [note for note in data.notes if not note.code.startswith("reading.")]
    for name in data.categorical:
        values = sorted(data.frame[name].dropna().unique())
        found.append(Message("datapage.roles.encoded", column=name, count=len(values), values=values))
    return found


def _describe_target(data: Dataset) -> Message:
    column = data.frame[data.target]
    if not data.classes:
        return Message("datapage.roles.number", column=data.target, low=column.min(), high=column.max())
    sizes = column.value_counts().to_dict()
    classes = [
        Message("datapage.roles.class_size", name=str(name), count=sizes[name]) for name in data.classes
    ]
    return Message("datapage.roles.classes", column=data.target, count=len(classes), classes=classes)
