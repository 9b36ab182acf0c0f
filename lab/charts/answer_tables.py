"""The model's answers as tables: counted by class, or row by row."""

import numpy as np

from ..player.panel import Figure, Frames, Mark, chart_text
from ..player.wire import PerFrame
from . import style
from .pictures import Picture

# Crowded names trail to the left. To the right the last would leave the chart, and Plotly would hide it.
TILTS = [0, -30, -90]
MOST_CLASSES = 30
MOST_ROWS = 26
_COLORS = (style.TRAIN, style.TEST)


class Confusion(Picture):
    """How often each class is taken for each other. Training and test rows get a matrix each."""

    code = "confusion"

    def _lefts(self) -> list[float]:
        return [index * len(self.classes[:MOST_CLASSES]) * 1.06 for index in range(len(self.parts))]

    def figure(self) -> Figure:
        names = [chart_text(label, 10) for label in self.classes[:MOST_CLASSES]]
        ticks = {left + index + 0.5: name for left in self._lefts() for index, name in enumerate(names)}
        heads = [
            {
                "x": left + len(names) / 2,
                "y": 1,
                "yref": "paper",
                "yanchor": "bottom",
                "showarrow": False,
                "text": self.markup(f"chart.{part}"),
            }
            for left, (part, _) in zip(self._lefts(), self.parts, strict=True)
        ]
        across, down = (
            style.axis(self.markup(f"chart.picture.{code}"))["title"]
            for code in ("predicted_class", "actual_class")
        )
        return style.figure(
            [],
            xaxis=style.bare_axis(
                0, self._lefts()[-1] + len(names), ticks, title=across, autotickangles=TILTS
            ),
            yaxis=style.bare_axis(
                len(names), 0, {index + 0.5: name for index, name in enumerate(names)}, title=down
            ),
            annotations=heads,
        )

    def marks(self, frames: Frames) -> list[Mark]:
        count, names, marks = len(self.classes), self.classes[:MOST_CLASSES], []
        for left, (_, rows), color in zip(self._lefts(), self.parts, _COLORS, strict=False):
            tallies = np.full((len(frames.steps), len(names), len(names)), np.nan, np.float32)
            for tally, score in zip(tallies, frames.scores(rows), strict=True):
                if not score.dead:
                    pairs = (rows.actual * count + score.answers).astype(int)
                    tally[:] = np.bincount(pairs, minlength=count**2).reshape(count, count)[
                        : len(names), : len(names)
                    ]
            shades = style.fade(color, np.abs(np.linspace(-0.75, 0.75, 65)) + 0.05)
            grid = {
                "kind": "grid",
                "box": [left, left + len(names), 0, len(names)],
                "rows": len(names),
                "columns": len(names),
            }
            look = {
                "palette": shades,
                "limit": [int(np.bincount(rows.actual.astype(int)).max())],
                "written": True,
                "whole": True,
            }
            marks.append(
                grid | look | {"values": PerFrame(tallies), "row_names": names, "column_names": names}
            )
        return marks


class RowByRow(Picture):
    """Each row's actual value, beside what the model says at this step."""

    code = "rows"

    def figure(self) -> Figure:
        tables = {"training": self.run.data, "test": self.run.data.test or self.run.data}
        names = [
            self.markup(f"chart.picture.{part}_row", number=number)
            for part, rows in self.parts
            for number in tables[part].row_numbers[rows.positions].tolist()
        ]
        heads = {
            0.5: self.markup("chart.picture.actual_value"),
            1.5: self.markup("chart.picture.predicted_value"),
        }
        rows = {index + 0.5: name for index, name in enumerate(names)}
        margin = {"l": 48, "r": 12, "t": 26, "b": 4}
        return style.figure(
            [],
            xaxis=style.bare_axis(0, 2, heads, side="top"),
            yaxis=style.bare_axis(len(names), 0, rows),
            margin=margin,
        )

    def marks(self, frames: Frames) -> list[Mark]:
        marks, top = [], 0
        for (_, rows), color in zip(self.parts, _COLORS, strict=False):
            answers = np.array([score.answers for score in frames.scores(rows)])
            values = np.stack([np.broadcast_to(rows.actual, answers.shape), answers], axis=-1)
            grid = {
                "kind": "grid",
                "box": [0, 2, top, top + len(rows)],
                "rows": len(rows),
                "columns": 2,
                "written": True,
            }
            if self.classes:
                palette = np.concatenate([style.fade(own, np.array([0.3])) for own in self.colors])
                grid |= {"names": self.classes, "palette": palette}
            else:
                grid |= {"limit": [1], "palette": style.fade(color, np.array([0.14])), "digits": 5}
            marks.append(grid | {"values": PerFrame(values)})
            top += len(rows)
        return marks
