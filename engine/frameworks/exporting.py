"""A run to take home: its program, and the table, first weights and batch order that the program reads."""

import io
from difflib import unified_diff
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..data.writing import csv_of
from ..messages import InputError
from ..runs.run import Run
from ..work import Work, finish, part
from .keras_program import KerasProgram
from .numpy_program import NumpyProgram
from .program import Program, epochs_of, named_arrays
from .pytorch_program import PytorchProgram
from .table_code import cell

PROGRAMS: dict[str, type[Program]] = {"numpy": NumpyProgram, "pytorch": PytorchProgram, "keras": KerasProgram}


def program(run: Run, framework: str = "numpy", language: str = "en") -> str:
    if framework not in PROGRAMS:
        raise InputError("settings.not_a_choice", name="framework", value=framework, choices=list(PROGRAMS))
    return PROGRAMS[framework](run, language).text()


def difference(before: Run, after: Run, framework: str = "numpy", language: str = "en") -> list[str]:
    """The lines that go from one run's program to the other's, each starting with - or +. Printing is left out."""
    texts = (program(run, framework, language).splitlines() for run in (before, after))
    lines = list(unified_diff(next(texts), next(texts), n=0, lineterm=""))[2:]
    return [
        f"{line[0]} {line[1:]}"
        for line in lines
        if line[0] != "@" and line[1:].strip() and not line.startswith("print(", 1)
    ]


def export(run: Run, folder: str | PathLike[str], framework: str = "numpy") -> Path:
    """Write train.py and its data into the folder, and return the program's path.

    Files of other content under those names are never overwritten.
    """
    files, folder = finish(files_of(run, framework)), Path(folder)
    for name, content in files.items():
        if (folder / name).exists() and (folder / name).read_bytes() != content:
            raise InputError("program.would_overwrite", file=name, folder=str(folder))
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return folder / "train.py"


def files_of(run: Run, framework: str = "numpy", language: str = "en") -> Work[dict[str, bytes]]:
    code = program(run, framework, language)
    table = yield from part(csv_of([run.data, *filter(None, [run.data.test])], cell), 0, 0.8)
    arrays = yield from part(_arrays(run), 0.8, 1)
    np.savez(packed := io.BytesIO(), **arrays)
    return {"train.py": code.encode(), "table.csv": table, "run.npz": packed.getvalue()}


def _arrays(run: Run) -> Work[dict[str, Any]]:
    arrays = named_arrays(run, run.parameters(0))
    for name in ("train", "validation", "test"):
        if rows := getattr(run.prepared, name):
            arrays[name] = rows.positions + len(run.data) * (name == "test" and run.data.test is not None)
    if run.batches.per_epoch > 1:
        epochs = epochs_of(run)[1]
        arrays["orders"] = np.empty((epochs, len(run.prepared.train)), np.int32)
        for epoch in range(epochs):
            arrays["orders"][epoch] = run.batches.order(epoch)
            yield epoch / epochs
    return arrays
