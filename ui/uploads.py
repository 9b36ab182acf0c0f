"""Taking in a visitor's file. It stays in their own memory on the server, and nowhere else."""

import hashlib

import streamlit as st
from engine.diagnosis import suggesting_rate

from engine import Experiment, InputError, ReadOptions, Settings, Upload

from . import jobs, state, store
from .text import t
from .visitors import UploadedFile, visitor


def accept(name: str, content: bytes) -> None:
    """Open the file as the current data. If it cannot be used, say why and change nothing."""
    digest, file = hashlib.sha256(content).hexdigest()[:24], UploadedFile(name, content)
    current = state.experiment()
    try:
        table = store.read(file, ReadOptions())
        visitor().files[digest] = file
        if isinstance(current.source, Upload) and current.source.digest == digest:
            return
        source = Upload(name, digest, (table.frame.columns[-1],))
        rate = jobs.run(suggesting_rate(store.dataset(source), Settings()))
    except InputError as problem:
        state.refuse(problem)
        return
    state.open_experiment(Experiment(source, Settings(learning_rate=rate)), race=None)


def button() -> None:
    key = f"upload-{st.session_state.setdefault('uploads_taken', 0)}"

    def take() -> None:
        st.session_state.uploads_taken += 1
        if file := st.session_state[key]:
            accept(file.name, file.getvalue())

    with st.container(key="quick-upload", width=104):
        st.file_uploader(t("ui.upload.label"), key=key, on_change=take)


def summary(experiment: Experiment) -> None:
    """Beside the Playground's charts: the choice of target."""
