"""Which rows teach the model, and which are kept back to judge it."""

import numpy as np
import streamlit as st

from engine import Dataset, Experiment, Message, Run, Upload

from .. import uploads
from ..controls import fields
from ..text import t
from ..visitors import visitor
from . import file_changes, notes, tasks


def draw(experiment: Experiment, run: Run | None) -> None:
    source, own_rows = experiment.source, run is not None and run.data.test is not None
    left, right = st.columns([3, 2], gap="medium")
    with left, st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        fields.field("test_fraction", experiment.settings, disabled=own_rows, width=170)
        fields.field("shuffle_split", experiment.settings, disabled=own_rows)
        if isinstance(source, Upload) and source.test_digest:
            st.button(
                t("datapage.split.remove", file=source.test_file),
                icon=":material/close:",
                on_click=lambda: tasks.later(file_changes.change, test_file="", test_digest=""),
            )
        elif isinstance(source, Upload):
            with st.container(key="test-upload", width=190):
                uploads.receiver(t("datapage.split.file"), "test-file", file_changes.add_test_file)
    if run:
        settings = experiment.settings
        key = ("split", source, settings.test_fraction, settings.shuffle_split, settings.seed)
        with right:
            notes.draw(visitor().remembered(source, key, lambda: explain(run)))


def held_out(run: Run) -> Dataset:
    """The raw test rows."""
    test = run.prepared.test
    return run.data.test or run.data.select(test.positions if test else np.empty(0, int))


def explain(run: Run) -> list[Message]:
    data, prepared, test = run.data, run.prepared, held_out(run)
    how = "own" if data.test is not None else "shuffled" if run.settings.shuffle_split else "last"
    found = [
        Message(f"datapage.split.{how if len(test) else 'none'}", train=len(prepared.train), test=len(test))
    ]
    for name, known in prepared.transform.encoder.categories.items():
        if unseen := test.present(name) - set(known):
            note = Message("data.unseen_category", column=name, values=sorted(unseen))
            found.append(Message("data.in_test_rows", note=note))
    if data.classes:
        taught = set(np.unique(prepared.train.actual).astype(int).tolist())
        if untaught := [str(name) for index, name in enumerate(data.classes) if index not in taught]:
            found.append(Message("datapage.split.untaught", classes=untaught))
    return found
