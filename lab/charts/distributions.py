"""Columns side by side on one axis. That is how gradient descent sees them, since one rate serves them all."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine import Message
from engine.core.scalers import MEASURES, Scaler
from engine.settings import Normalization

from ..player.panel import chart_text
from . import style

MOST_DOTS = 60
MOST_TEST_MARKS = 12
ROW_HEIGHT = 28
# A far value would squeeze the picture as it squeezes min-max, so past these it is drawn as an arrow.
_VIEWS = {"minmax": (-0.5, 1.5), "zscore": (-6.0, 6.0), "robust": (-6.0, 6.0)}


@dataclass(frozen=True, eq=False)
class Distribution:
    """What there is to draw of one column, in its own units, and each scaler as fitted to its training rows."""

    name: str
    quartiles: np.ndarray  # smallest, lower quartile, median, upper quartile, largest
    dots: np.ndarray  # training values, evenly spaced in sorted order
    outside: np.ndarray  # some of the test values beyond the training range, the farthest included
    outside_count: int
    scalers: dict[Any, Scaler]

    @classmethod
    def of(cls, name: str, train: np.ndarray, test: np.ndarray) -> Distribution:
        ordered = np.sort(train)
        outside = np.sort(test[(test < ordered[0]) | (test > ordered[-1])])
        kinds: list[Any] = list(MEASURES)
        return cls(
            name,
            np.percentile(ordered, [0, 25, 50, 75, 100]),
            _thinned(ordered, MOST_DOTS),
            _thinned(outside, MOST_TEST_MARKS),
            len(outside),
            {kind: Scaler.fit(kind, train[:, None]) for kind in kinds},
        )

    def scaled(self, kind: Normalization, values: np.ndarray) -> np.ndarray:
        return self.scalers[kind].transform(values)

    def middle_span(self, kind: Normalization) -> float:
        """How much of the axis the middle half of the training values takes up."""
        return float(np.ptp(self.scaled(kind, self.quartiles[1:4])))


def _thinned(ordered: np.ndarray, most: int) -> np.ndarray:
    return ordered[np.linspace(0, len(ordered) - 1, min(most, len(ordered))).round().astype(int)]


def figure(columns: Sequence[Distribution], kind: Normalization, language: str) -> dict[str, Any]:
    """A row for each column: dots for its values, a bar over their middle half, and a tick at the median."""
    low, high = _VIEWS.get(kind, (-np.inf, np.inf))
    hover = Message(
        "datapage.scaling.hover",
        name="%{text}",
        raw="%{customdata[0]:,.6~g}",
        scaled="%{customdata[1]:,.4~g}",
    )

    def marks(part: str, symbol: str, scatter: float, size: int, color: str) -> list[dict[str, Any]]:
        """The arrows for values that are out of view, and then all the rest."""
        values = [getattr(column, part) for column in columns]
        rows = np.repeat(np.arange(len(columns)), [len(some) for some in values])
        x = np.concatenate([column.scaled(kind, some) for column, some in zip(columns, values, strict=True)])
        beyond = (x < low) | (x > high)
        # Steps of the golden ratio spread neighbouring dots evenly over the height of their row.
        y = rows + scatter * ~beyond * (np.arange(len(x)) * 0.618 % 1 - 0.5)
        arrows = np.where(x[beyond] < low, "triangle-left", "triangle-right").tolist()
        return [
            {
                "type": "scatter",
                "mode": "markers",
                "x": x[chosen].clip(low, high).tolist(),
                "y": y[chosen].round(3).tolist(),
                "text": [names[row] for row in rows[chosen]],
                "customdata": np.column_stack([np.concatenate(values), x])[chosen].tolist(),
                "hovertemplate": f"{hover.sentence(language)}<extra></extra>",
                "marker": {"symbol": shape, "size": width, "line": {"width": 0}, "color": color},
            }
            for chosen, shape, width in ((beyond, arrows, 11), (~beyond, symbol, size))
        ]

    names = [chart_text(column.name, 40) for column in columns]
    quartiles = np.array([column.scaled(kind, column.quartiles) for column in columns]).clip(low, high)
    rows = list(range(len(columns)))
    middles = {
        "type": "bar",
        "orientation": "h",
        "base": quartiles[:, 1].tolist(),
        "x": (quartiles[:, 3] - quartiles[:, 1]).tolist(),
        "y": rows,
        "width": 0.7,
        "marker": {"color": style.TRAIN, "opacity": 0.25},
        "hoverinfo": "skip",
    }
    medians = {
        "type": "scatter",
        "mode": "markers",
        "x": quartiles[:, 2].tolist(),
        "y": rows,
        "marker": {"symbol": "line-ns-open", "size": 14, "color": style.TRAIN, "line": {"width": 2}},
        "hoverinfo": "skip",
    }
    far_dots, dots = marks("dots", "circle", 0.5, 4, style.TRAIN)
    far_dots["opacity"] = 0.65
    dots["meta"] = "painted"  # See ../player/static/still.js.
    strays = marks("outside", "x", 0, 9, style.TEST)
    labels = {float(row): chart_text(column.name, 16) for row, column in enumerate(columns)}
    return style.figure(
        [middles, dots, far_dots, medians, *strays],
        xaxis=style.axis(
            range=style.padded(np.array([x for trace in (dots, far_dots, *strays) for x in trace["x"]])),
            nticks=5,
            showgrid=True,
            exponentformat="B",
            tickangle=0,
        ),
        yaxis=style.bare_axis(len(columns) - 0.5, -0.5, labels, fixedrange=True),
        height=ROW_HEIGHT * max(len(columns), 3) + 40,
        margin={"l": 4, "r": 8, "t": 4, "b": 28},
    )
