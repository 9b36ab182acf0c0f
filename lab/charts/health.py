"""Four small charts of each layer over time: its outputs' spread, its gradient, its update, and its idle units."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.health import UNIT_ROWS, Vitals, vitals
from engine.messages import format_number
from engine.work import Work

from ..player.panel import Drawing, Figure, Frames, Mark, Panel, Track
from . import style

SAMPLES, PREVIEW_SAMPLES = 120, 30
# Fields of Vitals, with their axes and the places of their charts, across and up.
CHARTS = {"gradient": ("", 0, 1), "change": ("2", 1, 1), "spread": ("3", 0, 0), "idle": ("4", 1, 0)}
ACROSS, UP = ([0, 0.44], [0.56, 1]), ([0, 0.4], [0.53, 0.93])
# From the first hidden layer to the last. The output layer is drawn in ink.
FIRST_COLOR, LAST_COLOR = (np.array(list(bytes.fromhex(color[1:]))) for color in (style.PINK, style.OLIVE))
MOST_TICKS = 4
# A preview's axes span at least these powers of ten, so that they hold still from one rate to the next.
STEADY_POWERS = (-7, 2)


class HealthPanel(Panel):
    def __init__(self, track: Track, language: str) -> None:
        super().__init__("health", "health.tab", language)
        self.run, self.known = track.run, dict[int, Vitals]()
        count = len(self.run.model.hidden)
        shades = np.linspace(FIRST_COLOR, LAST_COLOR, count).astype(np.uint8)
        self.colors = [*(f"#{shade.tobytes().hex()}" for shade in shades), "ink"]
        self.names = [self.words("health.layer", number=number + 1) for number in range(count)]
        self.names.append(self.words("chart.weights.output"))

    def _steps(self, last: int) -> list[int]:
        """Closer at the start, and a power of two apart, as checkpoints are. With each step of a blow-up."""
        samples = PREVIEW_SAMPLES if self.is_preview else SAMPLES
        stride, costs = 2 ** (self.run.settings.steps // samples).bit_length(), self.run.cost_so_far
        failed = np.flatnonzero(~np.isfinite(costs))[:1].tolist()
        steps = {*range(0, last + 1, stride), *(2**power for power in range(stride.bit_length()))}
        steps |= {step for at in failed for step in range(max(0, at - 6), at + 1)} | {
            self.run.planned_end - 1
        }
        return sorted(step for step in steps if step <= last and step < self.run.planned_end)

    def prepare(self, frames: Sequence[Frames]) -> Work[None]:
        missing = [step for step in self._steps(frames[0].steps[-1]) if step not in self.known]
        x = self.run.prepared.train.sample(UNIT_ROWS).x if missing else np.empty(0)
        for done, step in enumerate(missing):
            parameters, following = yield from self.run.visiting([step, step + 1])
            self.known[step] = vitals(self.run, step, parameters, following, x)
            yield done / len(missing)

    def figure(self) -> Figure:
        layout: dict[str, Any] = {"annotations": [], "margin": {"l": 44, "r": 8, "t": 24, "b": 34}}
        for name, (axes, across, up) in CHARTS.items():
            steps = {"range": [0, 1.03 * self.run.settings.steps], "showticklabels": not up, "nticks": 3}
            title = "" if up else self.markup("chart.cost.step")
            layout[f"xaxis{axes}"] = style.axis(
                title, domain=ACROSS[across], anchor=f"y{axes}", fixedrange=True, **steps
            )
            layout[f"yaxis{axes}"] = style.axis(
                domain=UP[up], anchor=f"x{axes}", fixedrange=True, automargin=False
            )
            place = {"x": ACROSS[across][0], "y": UP[up][1], "xref": "paper", "yref": "paper"}
            look = {"xanchor": "left", "yanchor": "bottom", "xshift": -30, "showarrow": False}
            layout["annotations"].append(
                place | look | {"text": f"<b>{self.markup(f'health.chart.{name}')}</b>"}
            )
        # With many layers the key names the ends, and the colours in between run in order.
        keyed = range(len(self.names)) if len(self.names) <= 4 else (0, -2, -1)
        keys = [style.line_key(self.names[layer], self.colors[layer]) for layer in keyed]
        # Plotly draws a pair of axes only if some trace uses it.
        blanks = [
            {
                "type": "scatter",
                "x": [None],
                "y": [None],
                "xaxis": f"x{axes}",
                "yaxis": f"y{axes}",
                "showlegend": False,
            }
            for axes, _, _ in CHARTS.values()
        ]
        return style.figure(keys + blanks, **layout)

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        shown = frames[0].steps
        steps = np.array([step for step in self._steps(shown[-1]) if step in self.known], np.float32)
        latest = np.searchsorted(steps, shown, "right") - 1
        marks: list[Mark] = []
        layout = {}
        for name, (axes, _, _) in CHARTS.items():
            values = np.array([getattr(self.known[int(step)], name) for step in steps]).T
            heights, layout[f"yaxis{axes}"] = (
                _shares(values) if name == "idle" else _decades(values, self.is_preview)
            )
            for layer, (line, height) in enumerate(zip(values, heights.astype(np.float32), strict=True)):
                look = {"kind": "line", "axes": axes, "color": self.colors[layer], "width": 1.8, "dot": True}
                marks.append(
                    look | {"name": self.names[layer], "x": steps, "at": steps, "y": height, "values": line}
                )
        sentences = {at: self._caption(int(steps[at])) for at in set(latest.tolist())}
        return Drawing(marks, [sentences[at] for at in latest.tolist()], layout=layout)

    def _caption(self, step: int) -> str:
        signs = self.known[step]
        first, last = signs.gradient[[0, -1]].tolist()
        if not math.isfinite(first + last):
            return self.words("health.broken", step=step)
        if not first:
            return self.words("health.none", step=step)
        ratio = max(first / last, last / first)
        code = "health.alike" if ratio < 2 else "health.smaller" if first < last else "health.larger"
        size = self.words("health.weights", size=signs.weight_gradient[0])
        return f"{self.words(code, step=step, ratio=ratio)}\n{size}"


def _shares(values: np.ndarray) -> tuple[np.ndarray, dict[str, Any]]:
    return values, {"range": [-0.06, 1.06], "tickvals": [0, 0.5, 1], "ticktext": ["0%", "50%", "100%"]}


def _decades(values: np.ndarray, is_steady: bool) -> tuple[np.ndarray, dict[str, Any]]:
    """Heights on a log scale, and their axis. A zero lies on a floor of its own, under the lowest decade."""
    with np.errstate(all="ignore"):
        heights = np.log10(values)
    finite = np.append(heights[np.isfinite(heights)], STEADY_POWERS if is_steady else ())
    low, high = (math.floor(finite.min()), math.ceil(finite.max())) if finite.size else (-1, 0)
    high = max(high, low + 2)
    every = math.ceil((high - low) / (MOST_TICKS - 1))
    ticks = {power: format_number(10.0**power) for power in range(low, high + 1, every) if abs(power) < 308}
    if (values == 0).any():
        low -= every
        heights, ticks = np.where(values == 0, low, heights), {low: "0"} | ticks
    margin = 0.06 * (high - low)
    return heights, {
        "range": [low - margin, high + margin],
        "tickvals": list(ticks),
        "ticktext": list(ticks.values()),
    }
