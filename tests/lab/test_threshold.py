import numpy as np
import pandas as pd
import plotly.graph_objects as go

import engine
from engine.work import finish
from lab import threshold
from lab.charts import roc
from lab.threshold import Threshold


def lopsided(**settings):
    """A quarter of the rows leave, more of them where x is high."""
    x = np.arange(200)
    frame = pd.DataFrame({"x": x, "y": np.where((x >= 100) & (x % 2 == 0), "leave", "stay")})
    return engine.train(engine.Dataset.from_frame(frame, "y"), engine.Settings(**settings))


def test_the_rarer_class_is_sought_and_scored_beside_guessing():
    run = lopsided()
    start = Threshold.starting(run)
    judged = finish(threshold.judging_rows(run, start.sought))
    table = {line[0]: line[1:] for line in threshold.scores(run, judged, start, "en")}
    assert table[""] == ["Training", "Test"]
    assert table["Accuracy of always answering “stay”"] == ["75.0%", "75.0%"]
    assert table["Accuracy"][1] == f"{run.score(run.prepared.test).quality:.1%}"
    eager = threshold.outcome(run, judged, Threshold(start.sought, 0.05))
    assert (str(eager.values["label"]), eager.values["found"], eager.values["missed"]) == ("leave", 40, 0)


def test_validation_rows_are_the_ones_to_choose_by_and_each_kind_has_a_curve():
    run = lopsided(validation_fraction=0.25)
    judged = finish(threshold.judging_rows(run, 0))
    assert "validation rows" in str(threshold.outcome(run, judged, Threshold(0)))
    figure = go.Figure(roc.figure(judged, 0.3, "ko"))
    assert [trace.y[0] for trace in figure.data if trace.mode == "markers"] == [
        rows.at(0.3).recall for rows in judged
    ]
