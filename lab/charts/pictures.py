"""The model's picture: what it answers, drawn over the rows that it should answer for."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.core.costs import CrossEntropy
from engine.data.prepared import Rows
from engine.runs.blocks import outputs
from engine.runs.effort import effort_of
from engine.runs.scores import Score

from ..built_in_names import translated
from ..player.panel import Drawing, Figure, Frames, Mark, Panel, Track, chart_text
from ..player.wire import PerFrame
from . import style

MOST_POINTS = 400
GRID_SIDE = 56
SHADES = 24
CURVE_POINTS = 120


class Picture(Panel):
    """Every picture has the scores under it, and says so when the model is dead."""

    code, topic = "", "chart.picture"  # together, the catalogue's code for its label

    def __init__(self, track: Track, language: str) -> None:
        super().__init__(self.code, f"{self.topic}.{self.code}", language)
        self.track, self.run, self.transform = track, track.run, track.run.prepared.transform
        self.classes = [translated(self.run.data, label, language) for label in self.run.data.classes]
        self.target = translated(self.run.data, self.run.data.target, language)
        self.colors = style.class_colors(len(self.classes))
        self.parts = [
            (name, rows) for name, rows in (("training", track.train), ("test", track.test)) if rows
        ]

    def marks(self, frames: Frames) -> list[Mark]:
        raise NotImplementedError

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        own = frames[0]
        dead = self.words("chart.picture.dead")
        notices = [dead if score.dead else "" for score in own.scores(self.track.train)]
        return Drawing(self.marks(own), self.score_captions(own), notices)

    def score_captions(self, own: Frames) -> list[str]:
        lines = [
            [self._score_line(name, rows, score) for score in own.scores(rows)] for name, rows in self.parts
        ]
        return ["\n".join(both) for both in zip(*lines, strict=True)]

    def _score_line(self, part: str, rows: Rows, score: Score) -> str:
        whole = self.run.prepared.train if part == "training" else self.run.prepared.test
        part = part if rows is whole else f"{part}_sample"
        if score.dead:
            return self.words(f"chart.score.{part}.dead")
        if self.classes:
            return self.words(
                f"chart.score.{part}.accuracy", share=score.quality, correct=score.correct, rows=len(rows)
            )
        code = "error" if np.isnan(score.quality) else "error_and_fit"
        return self.words(f"chart.score.{part}.{code}", rmse=score.rmse, r2=score.quality)

    def target_range(self) -> list[float]:
        return style.padded(np.concatenate([rows.actual for _, rows in self.parts]), 0.15)

    def off_chart(self, answers: np.ndarray, across: list[float]) -> list[Mark]:
        """A word at the edge, in the frames that have answers (frames x rows) beyond it and none on the chart."""
        (low, high), marks = self.target_range(), []
        is_empty = ~((low <= answers) & (answers <= high)).any(axis=1)
        for side, edge, gone, shift in (
            ("above", high, answers > high, 10),
            ("below", low, answers < low, -10),
        ):
            place = {
                "x": [sum(across) / 2],
                "y": PerFrame(np.where(is_empty & gone.any(axis=1), edge, np.nan)),
            }
            words = {"text": [self.words(f"chart.picture.{side}")], "shift": [0, shift], "bold": True}
            marks.append({"kind": "points", "symbol": "none", "color": "ink"} | place | words)
        return marks

    def raw_inputs(self, rows: Rows) -> np.ndarray:
        return self.transform.plain_inputs(rows)

    def input_range(self, column: int) -> list[float]:
        return style.padded(np.concatenate([self.raw_inputs(rows)[:, column] for _, rows in self.parts]))

    def input_axis(self, column: int) -> dict[str, Any]:
        name = translated(self.run.data, self.transform.names[column], self.language)
        return style.axis(chart_text(name, 40), range=self.input_range(column))

    def scatter(self, part: str, x: np.ndarray, y: np.ndarray, color: str, name: str) -> dict[str, Any]:
        """Training rows are dots, and test rows are diamonds with an outline."""
        edge = {"color": "ink", "width": 1.2} if part == "test" else {"color": "paper", "width": 0.6}
        marker = {
            "color": color,
            "symbol": "diamond" if part == "test" else "circle",
            "size": 7,
            "line": edge,
        }
        return {
            "type": "scatter",
            "mode": "markers",
            "x": x.tolist(),
            "y": y.tolist(),
            "marker": marker,
            "name": name,
        }


class Regions(Picture):
    """Two inputs: the plane, coloured by the class that the model would pick, more strongly where it is surer."""

    code = "regions"

    def __init__(self, track: Track, language: str) -> None:
        super().__init__(track, language)
        (left, right), (bottom, top) = self.input_range(0), self.input_range(1)
        self.box, centers = [left, right, top, bottom], (np.arange(GRID_SIDE) + 0.5) / GRID_SIDE
        x0, x1 = np.meshgrid(left + (right - left) * centers, top + (bottom - top) * centers)
        self.grid = self.transform.scaled_inputs(np.column_stack([x0.ravel(), x1.ravel()]))
        shades = [
            style.fade(color, np.linspace(0.08, 0.45, SHADES)) for color in self.colors[: len(style.CLASSES)]
        ]
        self.palette = np.concatenate([*shades, np.zeros((1, 4), np.uint8)])
        self.effort = effort_of(self.run.model, GRID_SIDE**2) / 3

    def figure(self) -> Figure:
        traces = []
        for part, rows in self.parts:
            rows = rows.sample(MOST_POINTS)
            for index, label in enumerate(self.classes):
                x0, x1 = self.raw_inputs(rows)[rows.actual == index].T
                trace = self.scatter(part, x0, x1, self.colors[index], chart_text(label, 12))
                traces.append(trace | {"showlegend": part == "training" and len(self.classes) <= 6})
        if self.track.test:
            traces.append(style.point_key(self.markup("chart.test_rows"), "ink", "diamond-open"))
        return style.figure(traces, xaxis=self.input_axis(0), yaxis=self.input_axis(1))

    def marks(self, frames: Frames) -> list[Mark]:
        z = outputs(self.run.model, frames.parameters, self.grid)
        with np.errstate(all="ignore"):
            if self.run.model.outputs == 1:
                winner, lead = z[:, 0] > 0, np.abs(z[:, 0])
            else:
                winner, best, second = (
                    np.zeros(z[:, 0].shape, np.uint8),
                    z[:, 0],
                    np.full_like(z[:, 0], -np.inf),
                )
                for index in range(1, len(self.classes)):
                    winner[z[:, index] > best] = index % len(style.CLASSES)
                    best, second = (
                        np.maximum(best, z[:, index]),
                        np.maximum(second, np.minimum(best, z[:, index])),
                    )
                lead = best - second
            shades = (np.minimum(lead, 4) * ((SHADES - 1) / 4)).astype(np.uint8) + winner * np.uint8(SHADES)
        shades[~np.isfinite(lead)] = len(self.palette) - 1
        grid = {"kind": "grid", "box": self.box, "rows": GRID_SIDE, "columns": GRID_SIDE, "smooth": True}
        return [grid | {"values": PerFrame(shades), "palette": self.palette}]


class FittedLine(Picture):
    """One input: the model's answer along it. For two classes, that is the second class's probability."""

    code = "line"

    def figure(self) -> Figure:
        traces = []
        for (part, rows), color in zip(self.parts, (style.TRAIN, style.TEST), strict=False):
            rows = rows.sample(MOST_POINTS)
            traces.append(
                self.scatter(
                    part, self.raw_inputs(rows)[:, 0], rows.actual, color, self.markup(f"chart.{part}")
                )
            )
        traces.append(style.line_key(self.markup("chart.picture.model"), "ink"))
        title = (
            self.markup("chart.picture.probability", label=self.classes[1])
            if self.classes
            else chart_text(self.target, 40)
        )
        return style.figure(
            traces, xaxis=self.input_axis(0), yaxis=style.axis(title, range=self.target_range())
        )

    def marks(self, frames: Frames) -> list[Mark]:
        left, right = self.input_range(0)
        x = np.linspace(left, right, CURVE_POINTS)
        z = outputs(self.run.model, frames.parameters, self.transform.scaled_inputs(x[:, None]))
        y = self.transform.answers(z)
        if isinstance(cost := self.run.model.cost, CrossEntropy):
            with np.errstate(all="ignore"):
                y = cost.probabilities(z)[:, -1]
        look = {"color": "ink", "width": 2.5, "name": self.words("chart.picture.model")}
        among_rows = y[:, CURVE_POINTS // 16 : -CURVE_POINTS // 16]
        return [{"kind": "line", "x": x, "y": PerFrame(y)} | look, *self.off_chart(among_rows, [left, right])]


class PredictedAgainstActual(Picture):
    """A perfect model puts every row on the diagonal."""

    code = "predicted"

    def figure(self) -> Figure:
        span, target = self.target_range(), self.target
        keys = [style.point_key(self.markup("chart.training"), style.TRAIN, "circle")]
        keys += [style.point_key(self.markup("chart.test"), style.TEST, "diamond")] * bool(self.track.test)
        diagonal = style.line_key(self.markup("chart.picture.perfect"), style.GREY, "dot") | {
            "x": span,
            "y": span,
            "hoverinfo": "skip",
        }
        x_axis = style.axis(self.markup("chart.picture.actual_of", target=target[:30]), range=span)
        return style.figure(
            [*keys, diagonal],
            xaxis=x_axis,
            yaxis=style.axis(self.markup("chart.picture.predicted_value"), range=span),
        )

    def marks(self, frames: Frames) -> list[Mark]:
        marks = []
        for (part, rows), color, symbol in zip(
            self.parts, (style.TRAIN, style.TEST), ("dot", "diamond"), strict=False
        ):
            shown = slice(None, None, -(-len(rows) // MOST_POINTS))
            answers = np.array([score.answers[shown] for score in frames.scores(rows)])
            look = {
                "color": color,
                "symbol": symbol,
                "size": 8 if len(rows) < 100 else 5,
                "name": self.words(f"chart.{part}"),
            }
            marks.append({"kind": "points", "x": rows.actual[shown], "y": PerFrame(answers)} | look)
            if part == "training":
                marks += self.off_chart(answers, self.target_range())
        return marks
