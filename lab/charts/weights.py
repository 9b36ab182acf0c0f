"""Heatmaps of each layer's weights or gradients. A row is an input, a column is a unit, and biases come last."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.equation import against_reference

from ..built_in_names import translated
from ..player.panel import Drawing, Figure, Frames, Mark, Panel, Track, chart_text
from ..player.wire import PerFrame
from . import style
from .names import output_labels, weight_units

MOST_CELLS_A_SIDE = 64
MOST_NAMES = 32
MOST_WORDED_CLASSES = 4
MOST_WORDED_LAYERS = 3
FEW_WEIGHTS = 12
LAYER_GAP = 0.035


class WeightsPanel(Panel):
    """Layers stand side by side from x = 0 to 1. Weights fill y = 0 to 1, downwards, with the biases below."""

    def __init__(self, tracks: Sequence[Track], index: int, language: str, gradients: bool = False) -> None:
        kind = "gradients" if gradients else "weights"
        super().__init__(f"{kind}{index}", f"chart.weights.{kind}", language)
        self.index, self.needs_gradients, self.run = index, gradients, tracks[index].run
        self.compact = len(tracks) > 1
        run = self.run
        hidden = [[str(unit + 1) for unit in range(units)] for units in run.model.sizes[1:-1]]
        outputs = [
            label.sentence(language)
            for label in output_labels(run, brief=len(run.data.classes) > MOST_WORDED_CLASSES)
        ]
        # A hidden unit's weights have no reading of their own, so they stay as they are.
        self.has_references = bool(run.data.categorical) and not (gradients or hidden)
        inputs = [translated(run.data, name, language) for name in run.prepared.transform.names]
        self.names = [names[:MOST_CELLS_A_SIDE] for names in (inputs, *hidden, outputs)]
        self.side = _image_side(run.prepared.transform.names)
        widths = np.array([len(names) + 1.5 for names in self.names[1:]])
        if self.side:
            widths[0] = max(widths[0], 1.5 * widths[1:].sum())
        widths *= (1 - LAYER_GAP * (len(widths) - 1)) / widths.sum()
        lefts = np.concatenate([[0], np.cumsum(widths + LAYER_GAP)[:-1]])
        self.spans = list(zip(lefts.tolist(), (lefts + widths).tolist(), strict=True))
        self.bias_top = 1.03
        self.bias_bottom = self.bias_top + max(0.07, 1 / max(map(len, self.names[:-1])))
        self.bottom = self.bias_bottom * 1.13
        # A scale that always followed a model's only weight would never show that weight change.
        self.first_size = max(
            float(largest_size(run.parameters(0)[None, : run.model.linear_size])[0]),
            float(run.model.size <= FEW_WEIGHTS),
        )
        self.effort = min(run.model.size, MOST_CELLS_A_SIDE**2 * len(self.spans)) * 5e-8

    def figure(self) -> Figure:
        rows = {} if self.side else _ticks(self.names[0], 0, 1, 12 if self.compact else 18, MOST_NAMES)
        rows[(self.bias_top + self.bias_bottom) / 2] = self.markup("chart.weights.bias")
        is_worded = len(self.spans) <= MOST_WORDED_LAYERS
        columns = {
            (left + right) / 2: self.markup("chart.weights.layer", number=number)
            if is_worded
            else str(number)
            for number, (left, right) in enumerate(self.spans[:-1], 1)
        }
        left, right = self.spans[-1]
        if len(self.spans) == 1 and not self.side:
            columns |= _ticks(self.names[-1], left, right, 12, 12)
        elif len(self.spans) > 1:
            named = len(self.names[-1]) == 1 or len(self.names[-1]) <= (right - left) * 16
            columns |= (
                _ticks(self.names[-1], left, right, 9, 12)
                if named
                else {(left + right) / 2: self.markup("chart.weights.output")}
            )
        return style.figure(
            [],
            xaxis=style.bare_axis(-0.005, 1.005, columns, side="top"),
            yaxis=style.bare_axis(self.bottom, -0.005, rows),
            margin={"l": 40, "r": 8, "t": 26, "b": 2},
        )

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        own = frames[self.index]
        flat = own.gradients if self.needs_gradients else own.parameters
        layers = self.run.model.layers(flat)
        if self.has_references:
            layers = [self._against_reference(layers[0])]
        shown = (
            layers[0].reshape(len(flat), -1) if self.has_references else flat[:, : self.run.model.linear_size]
        )
        # Weights keep at least their first scale, so that shrinking shows as fading.
        limit = np.maximum(largest_size(shown), 0 if self.needs_gradients else self.first_size)
        limit[limit == 0] = 1
        look = {"kind": "grid", "palette": style.SIGNED, "limit": PerFrame(limit), "written": True}
        marks: list[Mark] = []
        for number, layer in enumerate(layers):
            (left, right), inputs, outputs = self.spans[number], self.names[number], self.names[number + 1]
            layer = layer[:, : len(outputs)]
            named = look | {"columns": len(outputs), "column_names": outputs}
            if number == 0 and self.side:
                marks += self._images(layer[..., :-1], look)
            else:
                values = PerFrame(layer[..., : len(inputs)].mT)
                marks.append(
                    named
                    | {"box": [left, right, 0, 1], "rows": len(inputs), "row_names": inputs, "values": values}
                )
            bias = {
                "rows": 1,
                "row_names": [self.words("chart.weights.bias")],
                "values": PerFrame(layer[..., -1]),
            }
            marks.append(named | bias | {"box": [left, right, self.bias_top, self.bias_bottom]})
        return Drawing(marks + self._scale(limit), None if self.compact else self._captions(flat))

    def _against_reference(self, layer: np.ndarray) -> np.ndarray:
        weights, biases = against_reference(self.run.prepared.transform, layer[..., :-1].mT, layer[..., -1])
        with np.errstate(over="ignore"):
            return np.concatenate([weights.mT, biases[..., None]], axis=-1, dtype=layer.dtype)

    def _images(self, weights: np.ndarray, look: dict[str, Any]) -> list[Mark]:
        """Each unit's weights, laid out like the picture that it looks at."""
        (left, right), names = self.spans[0], self.names[1]
        across = min(len(names), math.ceil(math.sqrt(len(names) * 1.2 * (right - left))))
        width, height = (right - left) / across, 1 / math.ceil(len(names) / across)
        corners = [(left + unit % across * width, unit // across * height) for unit in range(len(names))]
        titled = len(names) <= 20
        marks: list[Mark] = [
            look
            | {
                "box": [
                    x + 0.04 * width,
                    x + 0.96 * width,
                    y + (0.2 if titled else 0.06) * height,
                    y + height,
                ]
            }
            | {
                "rows": self.side,
                "columns": self.side,
                "values": PerFrame(weights[:, unit]),
                "name": names[unit],
            }
            for unit, (x, y) in enumerate(corners)
        ]
        titles = {
            "x": [x + width / 2 for x, _ in corners],
            "y": [y + 0.11 * height for _, y in corners],
            "text": names,
        }
        return marks + [{"kind": "points", "symbol": "none", "color": "ink"} | titles] * titled

    def _scale(self, limit: np.ndarray) -> list[Mark]:
        top, bottom = self.bias_bottom * 1.06, self.bias_bottom * 1.095
        bar = {
            "kind": "grid",
            "box": [0.3, 0.7, top, bottom],
            "rows": 1,
            "columns": len(style.SIGNED),
            "smooth": True,
        }
        marks: list[Mark] = [
            bar | {"values": np.arange(len(style.SIGNED), dtype=np.uint8), "palette": style.SIGNED}
        ]
        for x, numbers, align in (
            (0.29, PerFrame(-limit), "right"),
            (0.5, [0], "center"),
            (0.71, PerFrame(limit), "left"),
        ):
            place = {"x": [x], "y": [(top + bottom) / 2], "align": align}
            marks.append({"kind": "points", "symbol": "none", "color": "ink", "numbers": numbers} | place)
        return marks

    def _captions(self, flat: np.ndarray) -> list[str]:
        kind = "gradients" if self.needs_gradients else "weights"
        usual = self.words("chart.weights.about_gradients") if self.needs_gradients else self._units()
        if max(self.run.model.sizes) > MOST_CELLS_A_SIDE:
            usual = f"{usual.splitlines()[0]}\n{self.words('chart.weights.cut', count=MOST_CELLS_A_SIDE)}"
        broken = np.count_nonzero(~np.isfinite(flat), axis=1).tolist()
        return [
            self.words(f"chart.weights.broken_{kind}", broken=count, total=flat.shape[1]) if count else usual
            for count in broken
        ]

    def _units(self) -> str:
        units = weight_units(self.run).sentence(self.language)
        if self.has_references:
            return f"{units}\n{self.words('chart.weights.about_categories')}"
        # A model of two numbers gets a slot with no room for a second sentence.
        return units if self.run.model.size == 2 else f"{units}\n{self.words('chart.weights.about_weights')}"


def largest_size(flat: np.ndarray) -> np.ndarray:
    return np.abs(flat).max(axis=1, initial=0, where=np.isfinite(flat))


def _ticks(names: list[str], start: float, end: float, longest: int, most: int) -> dict[float, str]:
    every = math.ceil(len(names) / most)
    places = {start + (end - start) * (index + 0.5) / len(names): name for index, name in enumerate(names)}
    return {place: chart_text(name, longest) for place, name in list(places.items())[::every]}


def _image_side(names: list[str]) -> int:
    """The width of the picture that the inputs make up, or 0 if they are not pixels."""
    side = math.isqrt(len(names))
    return (
        side
        if side > 3 and side * side == len(names) and all(re.match("(?i)pixel", name) for name in names)
        else 0
    )
