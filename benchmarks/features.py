"""CPU seconds for each feature, without a browser, in the order that a visitor meets them.

python -m benchmarks.features [small] [large] [mixed]

Each line is the best of a few fresh sessions, and has only the work that earlier lines have not done.
"""

import io
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import engine
from engine import Dense, Derived, Experiment, ReadOptions
from engine.frameworks.exporting import PROGRAMS
from engine.races import LINEUPS
from engine.rate_map import planning
from engine.runs.run import training
from engine.stored import saved
from engine.work import finish
from lab import card, predicting, standings, threshold
from lab.charts import distributions, roc
from lab.controls import rate
from lab.datapage import changing, opening, roles, scaling, second_files, split, summary
from lab.datapage.reading import Grid
from lab.exports import sheets
from lab.exports.predictions import Predictions
from lab.exports.programs import program_archive
from lab.files import UploadedFile
from lab.player import race_runs, single_run, twin_runs
from lab.player.show import FrameRequest, Show
from lab.report.page import Wishes, report
from lab.session import Session
from lab.twin import twin_of

ROUNDS = 2
# Rows, columns of numbers, and columns of text. A table with text has gaps too, and classes to predict.
SHAPES = {"small": (200, 5, 1), "large": (100_000, 50, 0), "mixed": (300_000, 8, 4)}

# Does a feature's work, and then yields its name.
Tour = Iterator[str]


def table(rows: int, numbers: int, texts: int) -> pd.DataFrame:
    chance = np.random.default_rng(11)
    inputs = chance.normal(size=(rows, numbers)) * 10.0 ** chance.integers(0, 4, numbers)
    answers = (inputs / inputs.std(axis=0)) @ chance.normal(size=numbers) + chance.normal(size=rows)
    frame = pd.DataFrame(inputs).add_prefix("x")
    for place in range(texts):
        frame[f"kind{place}"] = chance.choice(["north", "south, east", "서울", "-", ""], rows)
        frame.loc[chance.random(rows) < 0.05, f"x{place}"] = np.nan
    return frame.assign(target=np.where(answers > 0, "yes", "no") if texts else answers)


def first_frame(show: Show, *views: str, rate: float = 0.0) -> None:
    """Without `views`, of those that are open at first."""
    names = ",".join(views or [slot.panels[0].name for row in show.rows for slot in row])
    finish(show.reply(FrameRequest(views=names, figures="" if rate else names, rate=rate)))


def tour(content: bytes, new_rows: bytes, folder: Path) -> Tour:
    frame = engine.read_table(io.BytesIO(content)).frame
    yield "engine.read_table"
    engine.Dataset.from_frame(frame, "target")
    yield "Dataset.from_frame"
    session = Session()
    opened = opening.take(session, Experiment.starting("line"), "table.csv", content).experiment
    summary.summary_of(session, opened.source)
    rate.control(session, opened)
    first_frame(single_run.show(session, opened))
    yield "from the file to its first frame"
    yield from data_page(session, opened)
    yield from playground(session, opened)
    yield from compare(session, opened)
    yield from predict(session, opened, new_rows)
    yield from take_home(session, opened, folder)
    yield from variations(session, opened)


def data_page(session: Session, experiment: Experiment) -> Tour:
    run = session.run(experiment)
    Grid.preview(session.table(experiment.source).frame)
    roles.usable_inputs(session, experiment.source)
    split.explain(run)
    columns = finish(scaling.measuring(run, range(min(16, len(scaling.column_names(run))))))
    for kind in scaling.KINDS:
        distributions.figure(columns, kind, "en")
    yield "the Data page"


def playground(session: Session, experiment: Experiment) -> Tour:
    show = single_run.show(session, experiment)
    first_frame(show, rate=experiment.settings.learning_rate / 2)
    yield "a dragged stop"
    finish(training(show.runs))
    yield f"training, {experiment.settings.steps} steps"
    finish(card.diagnosis_of(session, experiment))
    yield "the diagnosis"
    finish(card.diagnosis_of(session, experiment.changed(normalization="none")))
    yield "training and diagnosis, on raw inputs"
    for name in show.panels:
        first_frame(show, name)
        yield f"first frame: {name}"
    twin = twin_of(session, experiment, same_rate=False).experiment
    first_frame(twin_runs.show(session, experiment, twin, (0, 1), clickable=False))
    yield "first frame: raw beside normalized"


def compare(session: Session, experiment: Experiment) -> Tour:
    data = session.dataset(experiment.source)
    for name, lineup in LINEUPS.items():
        runs = [Experiment(experiment.source, one) for one in finish(lineup(data, experiment.settings))]
        first_frame(show := race_runs.show(session, runs))
        yield f"first frame: a race of {name}"
        if name == "rates":
            finish(standings.results_of(show, runs, name))
            yield "its training and ranking"
    next(finish(planning(data, experiment.settings)).filling("zscore"))
    yield "the map, until it starts to fill"


def predict(session: Session, experiment: Experiment, new_rows: bytes) -> Tour:
    run, source = session.run(experiment), experiment.source
    second_files.choose_rows_to_predict(session, source, UploadedFile("new.csv", new_rows), ReadOptions())
    predictions = Predictions.of(run, second_files.reading_of(session, source, "predict").table)
    finish(predicting.trust_in(run))
    predictions.preview("en")
    yield "Predict: from the file to its preview"
    finish(predictions.sheet("en"))
    yield "Predict: the download"
    if run.data.classes:
        judged = finish(threshold.judging_rows(run, 1))
        threshold.scores(run, judged, threshold.Threshold(1, 0.3), "en")
        roc.figure(judged, 0.3, "en")
        yield "Predict: the threshold"


def take_home(session: Session, experiment: Experiment, folder: Path) -> Tour:
    run = session.run(experiment)
    finish(sheets.history(run))
    finish(sheets.weights(run))
    yield "the history and weights as CSV"
    finish(report([experiment], single_run.show(session, experiment), Wishes()))
    yield "the report"
    contents = {digest: file.content for digest, file in session.files.items()}
    packed = finish(saved.packing(saved.Saved([experiment], contents)))
    yield "saving in the app"
    saved.unpack(packed)
    yield "opening that, until its table is read"
    finish(program_archive(run, "numpy", "en"))
    yield "a program as a ZIP file"
    engine.save(run, folder / "run.descentlab")
    yield "engine.save"
    for framework in PROGRAMS:
        engine.export(run, folder / framework, framework)
        yield f"engine.export: {framework}"


def variations(session: Session, experiment: Experiment) -> Tour:
    terms = Derived("square", "x0"), Derived("product", "x1", "x2")
    derived = changing.change_settings(session, experiment, derived=terms).experiment
    first_frame(single_run.show(session, derived))
    yield "derived inputs, until their first frame"
    finish(training([session.run(experiment.changed(validation_fraction=0.2))]))
    yield "training with validation rows"
    show = single_run.show(session, experiment.changed(hidden=(Dense(8), Dense(8)), learning_rate=0.05))
    first_frame(show)
    yield "a network: first frame"
    for name in ("health", "by_hand"):
        first_frame(show, name)
        yield f"a network: {name}"


def files(shape: str) -> tuple[bytes, bytes]:
    """A table, and the same without its target."""
    frame = table(*SHAPES[shape])
    whole, inputs = (
        one.to_csv(index=False, float_format="%.6g").encode() for one in (frame, frame.drop(columns="target"))
    )
    return whole, inputs


def measure(shape: str) -> dict[str, float]:
    contents, seconds = files(shape), defaultdict(list)
    for _ in range(ROUNDS):
        with tempfile.TemporaryDirectory() as folder:
            began = time.process_time()
            for name in tour(*contents, Path(folder)):
                seconds[name].append(time.process_time() - began)
                began = time.process_time()
    return {name: min(each) for name, each in seconds.items()}


if __name__ == "__main__":
    threadpool_limits(1)
    found = {shape: measure(shape) for shape in sys.argv[1:] or SHAPES}
    print(pd.DataFrame(found).to_string(float_format="%.3f", na_rep=""))
