"""CPU seconds for each thing that Predict does, on a small and a large file: `python -m benchmarks.predicting`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import pandas as pd

from engine import Experiment, ReadOptions
from engine.work import finish
from lab import predicting, threshold
from lab.charts import roc
from lab.datapage import opening, second_files
from lab.exports.predictions import Predictions
from lab.files import UploadedFile
from lab.session import Session

SIZES = ((200, 5), (100_000, 50))


@contextmanager
def timed(label: str) -> Iterator[None]:
    began = time.process_time()
    yield
    print(f"  {label:<32}{time.process_time() - began:8.3f} s")


def measure(rows: int, columns: int) -> None:
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns)).round(3)).add_prefix("x")
    training = frame.assign(label=np.where(frame["x0"] + frame["x1"] > 1, "yes", "no"))
    session, content = Session(), training.to_csv(index=False).encode()
    opened = opening.take(session, Experiment.starting("line"), "train.csv", content).experiment
    assert opened is not None
    run = session.run(opened.changed(steps=20))
    finish(predicting.standing_of(run))
    file = UploadedFile("new.csv", frame.to_csv(index=False).encode())
    with timed("read the rows to predict"):
        second_files.choose_rows_to_predict(session, opened.source, file, ReadOptions())
        found = second_files.reading_of(session, opened.source, "predict")
    assert found and found.table
    with timed("check them, and preview"):
        predictions = Predictions.of(run, found.table)
        predictions.preview("en")
    with timed("download"):
        finish(predictions.sheet("en"))
    with timed("open the threshold"):
        judged = finish(threshold.judging_rows(run, 1))
    with timed("move the threshold"):
        threshold.scores(run, judged, threshold.Threshold(1, 0.3), "en")
        roc.figure(judged, 0.3, "en")


if __name__ == "__main__":
    for size in SIZES:
        print("{:,} rows x {} columns".format(*size))
        measure(*size)
