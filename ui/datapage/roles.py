"""Which column to predict, as what, and from which others."""

from collections.abc import Sequence
from typing import Literal, get_args

import streamlit as st

from engine import BuiltIn, Dataset, Experiment, Message, Upload
from engine.data.targets import Task
from engine.experiment import Source
from lab.built_in_names import translated, with_names
from lab.datapage import changing, roles
from lab.datapage.summary import question_of

from .. import state
from ..controls.widgets import bound
from ..text import language, plain, say, t
from ..visitors import visitor
from . import additions, file_changes, notes

# With more columns than this, the list shows those that are left out rather than those that are used.
MOST_INPUTS_LISTED = 30


def draw(experiment: Experiment, data: Dataset | None) -> None:
    """`data` is None if the link's choices do not make a run. They can still be changed."""
    left, right = st.columns([3, 2], gap="medium")
    with left:
        if not state.is_hidden("dataset"):
            _choices(experiment.source, data)
        additions.draw(experiment, data)
    if data:
        with right:
            notes.draw([with_names(data, note) for note in roles.explained(visitor(), experiment.source)])


def _choices(source: Source, data: Dataset | None) -> None:
    if isinstance(source, BuiltIn):
        _inputs(source, data)
        return
    columns = tuple(visitor().table(source).frame.columns)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        target_and_task(source, columns, data.task if data else source.task)
        _one_hot(source, columns)
    # A reserved place, so that the widgets under it stay as they are when the question goes.
    with st.container(key="target-question"):
        if question := question_of(visitor(), source):
            ask(source, question)
    _inputs(source, data)
    _categories(source, columns)


def ask(source: Upload, question: Message) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.markdown(f":orange[:material/help:] {say(question)}", width="content")
        confirm = t("datapage.roles.confirm", column=source.target)
        st.button(confirm, key="confirm-target", on_click=changing.confirm_target, args=(visitor(), source))


def target_and_task(
    source: Upload, columns: Sequence[str], task: Task | None, width: int | Literal["stretch"] = 220
) -> None:
    current = " / ".join(source.target)
    bound(
        st.selectbox,
        t("datapage.roles.target"),
        f"target-{hash((source.digest, source.reading, len(source.target)))}",
        current,
        lambda name: file_changes.later(
            changing.change_target, (name,) if name in columns else source.target
        ),
        options=list(dict.fromkeys([*columns, current])),
        width=width,
    )
    bound(
        st.segmented_control,
        t("datapage.roles.task"),
        "task",
        task,
        lambda task: file_changes.later(changing.change, task=task),
        options=get_args(Task),
        format_func={task: t(f"datapage.choice.{task}") for task in get_args(Task)}.get,
        required=True,
        help=t("datapage.roles.task_help"),
    )


def _one_hot(source: Upload, columns: Sequence[str]) -> None:
    key = f"one-hot-{hash(source)}"
    with st.popover(t("datapage.roles.one_hot")), st.form(f"{key}-form", border=False, width=340):
        st.caption(t("datapage.roles.one_hot_help"))
        st.multiselect(
            t("datapage.roles.one_hot_columns"),
            columns,
            [name for name in source.target if name in columns and len(source.target) > 1],
            key=key,
            placeholder=plain("datapage.none"),
        )
        st.form_submit_button(
            t("datapage.roles.one_hot_use"),
            on_click=lambda: file_changes.later(changing.change_target, tuple(st.session_state[key])),
        )


def _inputs(source: Source, data: Dataset | None) -> None:
    usable = roles.usable_inputs(visitor(), source)
    lists_inputs = len(usable) <= MOST_INPUTS_LISTED

    def apply(listed: list[str]) -> None:
        left_out = tuple(name for name in usable if (name in listed) != lists_inputs)
        file_changes.later(changing.change, left_out=left_out)

    bound(
        st.multiselect,
        t("datapage.roles.inputs" if lists_inputs else "datapage.roles.left_out"),
        f"inputs-{hash(tuple(usable))}",
        [name for name in usable if (name in source.left_out) != lists_inputs],
        apply,
        options=usable,
        format_func={name: translated(data, name, language()) if data else name for name in usable}.get,
        wrap=True,
        placeholder=plain("datapage.none"),
    )


def _categories(source: Upload, columns: Sequence[str]) -> None:
    options = [name for name in columns if name not in source.target]
    bound(
        st.multiselect,
        t("datapage.roles.categorical"),
        f"categorical-{hash(tuple(options))}",
        [name for name in source.categorical if name in options],
        lambda names: file_changes.later(changing.change, categorical=tuple(names)),
        options=options,
        placeholder=plain("datapage.none"),
        help=t("datapage.roles.categorical_help"),
    )
