"""Each row at the probability that the model gives it, in a band for its true class, and the threshold across both."""

from collections.abc import Sequence

import numpy as np

from engine.runs.blocks import outputs
from engine.thresholds import Confusion

from ..built_in_names import translated
from ..player.panel import JUDGED_ROWS, Drawing, Figure, Frames, Mark, Panel, Track, chart_text
from ..player.wire import PerFrame
from ..threshold import Threshold
from . import style
from .pictures import MOST_POINTS

HALF_BAND = 0.3
LONGEST_LABEL = 14


class Probabilities(Panel):
    """For two classes, on the rows that may choose a threshold."""

    def __init__(self, track: Track, language: str, threshold: float) -> None:
        super().__init__("probabilities", "lessons.chart.tab", language)
        self.run, self.threshold, self.sought = track.run, threshold, Threshold.starting(track.run).sought
        data, prepared = self.run.data, self.run.prepared
        self.kind = "validation" if prepared.validation else "train"
        self.rows = (prepared.validation or prepared.train).sample(JUDGED_ROWS)
        self.labels = [
            translated(data, data.classes[index], language) for index in (1 - self.sought, self.sought)
        ]

    def figure(self) -> Figure:
        across = style.axis(self.markup("lessons.chart.x", label=self.labels[1]), range=[-0.03, 1.03])
        bands = {float(band): chart_text(label, LONGEST_LABEL) for band, label in enumerate(self.labels)}
        up = style.bare_axis(-0.5, 1.6, bands, title={"text": self.markup("lessons.chart.y"), "standoff": 4})
        return style.figure([], xaxis=across, yaxis=up)

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        z = outputs(self.run.model, frames[0].parameters, self.rows.x)[:, 0]
        with np.errstate(all="ignore"):
            chances = 1 / (1 + np.exp(-z if self.sought else z, dtype=float))
        is_sought = self.rows.actual == self.sought
        heights = is_sought + np.random.default_rng(0).uniform(-HALF_BAND, HALF_BAND, len(is_sought))
        marks: list[Mark] = []
        for band, index in enumerate((1 - self.sought, self.sought)):
            shown = np.flatnonzero(is_sought == band)[:MOST_POINTS]
            place = {"x": PerFrame(chances[:, shown]), "y": heights[shown], "name": self.labels[band]}
            marks.append({"kind": "points", "symbol": "dot", "color": style.TWO_CLASSES[index]} | place)
        line = {"x": [self.threshold] * 2, "y": [-0.5, 1.4], "dash": style.DASHES["dash"], "width": 2}
        label: Mark = {"x": [self.threshold], "y": [1.5], "text": [self.words("lessons.control.threshold")]}
        label["align"] = "left" if self.threshold < 0.5 else "right"
        marks += [
            {"kind": "line", "color": "ink"} | line,
            {"kind": "points", "symbol": "none", "color": "ink"} | label,
        ]
        cases = [Confusion.at(self.threshold, frame, is_sought) for frame in chances]
        captions = [self.words(f"lessons.chart.{self.kind}", **vars(case)) for case in cases]
        dead = self.words("chart.picture.dead")
        return Drawing(marks, captions, [dead if np.isnan(frame).any() else "" for frame in chances])
