"""A run from Python as a saved experiment, which the app opens and plays."""

import io
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from ..data import reading
from ..data.dataset import Dataset
from ..data.writing import csv_of
from ..experiment import Experiment, Upload, digest_of
from ..messages import InputError
from ..runs.run import Run
from ..work import finish
from . import limits
from .saved import Saved, packing, unpack


def save(run: Run, path: str | PathLike[str]) -> None:
    """Write the run's settings and its table. The file is opened once first, so that the app will not refuse it."""
    limits.check_run(run)
    parts = [run.data, *filter(None, [run.data.test])]
    contents = [finish(csv_of([part])) for part in parts]
    source = _source(run.data, Path(path).stem[:200], [digest_of(content) for content in contents])
    saved = Saved([Experiment(source, run.settings)], {digest_of(content): content for content in contents})
    packed = finish(packing(saved))
    unpack(packed)
    tables = [reading.read_table(io.BytesIO(content), source.reading) for content in contents]
    if not _is_alike(run, Run(source.load(*tables), run.settings)):
        raise InputError("sharing.saved.reads_differently")
    Path(path).write_bytes(packed)


def _source(data: Dataset, name: str, digests: list[str]) -> Upload:
    """Every choice is spelled out, so that the reader has nothing to guess."""
    has_named_classes = any(isinstance(label, str | bool) for label in data.classes)
    words = (*data.labels, *[data.target] * has_named_classes)
    options = reading.ReadOptions(
        encoding="utf-8-sig",
        separator=",",
        skip_rows=0,
        header_rows=1,
        footer_rows=0,
        skip_comments=False,
        drop_index=False,
        drop_first_row=False,
        decimal_mark=".",
        text_columns=words,
        number_columns=tuple(column for column in (*data.inputs, data.target) if column not in words),
    )
    source = Upload(f"{name}.csv", digests[0], (data.target,), data.task, (), tuple(data.labels), options)
    if len(digests) > 1:
        return replace(source, test_file=f"{name}-test.csv", test_digest=digests[1], test_reading=options)
    return source


def _is_alike(run: Run, opened: Run) -> bool:
    ours, theirs = run.prepared.train, opened.prepared.train
    pairs = (ours.x, theirs.x), (ours.y, theirs.y)
    return all(one.shape == other.shape and np.allclose(one, other, equal_nan=True) for one, other in pairs)
