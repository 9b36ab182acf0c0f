"""The network as a diagram: each unit shows what it computes, and each wire the sign and size of its weight.

static/diagram.js draws it. ../model_edits.py says what a click on it does.
"""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from engine.core.costs import CrossEntropy
from engine.health import UNIT_ROWS, Condition, conditions, unit_stages
from engine.runs.blocks import BLOCK_NUMBERS, outputs
from engine.runs.effort import effort_of
from engine.runs.inspection import forward_pass
from engine.stored import limits

from ..built_in_names import translated
from ..player.panel import Drawing, Figure, Frames, Track
from ..player.wire import PerFrame
from . import style
from .diagram_layout import DiagramLayout, Tile
from .names import parameter_name, unit_name, weight_units
from .pictures import MOST_POINTS, Picture
from .unit_pictures import SIDES, Kind, Size, Sketcher
from .weights import largest_size

# Their outputs lie between -1 and 1. Any other unit is drawn up to its own largest output.
BOUNDED = ("tanh", "sigmoid")


class DiagramPanel(Picture):
    code, topic, uses_focus = "network", "network.tab", True

    def __init__(self, track: Track, language: str, with_rows: bool = True) -> None:
        super().__init__(track, language)
        model, self.with_rows = self.run.model, with_rows
        self.layout, self.rows = DiagramLayout(self.run), self.run.prepared.train.sample(UNIT_ROWS)
        self.sketcher = self._sketcher()
        self.has_grid = bool(self.sketcher.ranges)
        self.x = {size: self._inputs(size) for size in SIDES["plane"]}
        # One output is the model's whole answer, so it is drawn large, with the rows.
        self.has_result = self.has_grid and model.outputs == 1
        low, high = style.padded(self.rows.y.astype(np.float64), 0.1) if with_rows else _bulk(self.rows.y)
        self.middle, self.reach = (low + high) / 2, (high - low) / 2
        self.first_size = float(self._largest(self.run.parameters(0)[None], 0)[0]) or 1.0
        self.effort = effort_of(model, len(self.rows) + self.has_grid * self.x["result"].shape[1]) / 2

    def without_rows(self) -> DiagramPanel:
        return DiagramPanel(self.track, self.language, with_rows=False)

    def _sketcher(self) -> Sketcher:
        """Without rows there are no spreads, and no picture ends at a row's own value."""
        count = len(self.transform.encoder.plain)
        if count > 2 or self.transform.encoder.categories:
            return Sketcher("spread" if self.with_rows else "none")
        kind: Kind = "plane" if count == 2 else "curve"
        if self.with_rows:
            return Sketcher(kind, tuple(self.input_range(column) for column in range(count)))
        return Sketcher(kind, tuple(map(_bulk, self.raw_inputs(self.rows).T)))

    def _inputs(self, size: Size) -> np.ndarray:
        return self.transform.scaled_inputs(self.sketcher.points(size)) if self.has_grid else self.rows.x

    def figure(self) -> Figure:
        layout, hidden = self.layout, self.run.settings.hidden
        return {
            "board": "diagram",
            "picture": self.sketcher.kind,
            "palette": style.SIGNED,
            "words": self.vocabulary("network.word.*")
            | {"layers": self.words("network.layers", count=len(hidden))}
            | {"units": weight_units(self.run).sentence(self.language)}
            | {
                "about": self.words(
                    f"network.about.{self.sketcher.kind}",
                    names=[unit_name(self.run, 0, at) for at in range(len(self.sketcher.ranges))],
                )
            },
            "layers": {"shrinks": bool(hidden), "grows": len(hidden) < limits.MAX_LAYERS},
            "columns": [self._column(column) for column in range(len(layout.counts))],
            "tiles": [self._tile(tile) for tile in layout.tiles],
            "wires": [
                asdict(wire) | {"name": parameter_name(self.run, wire.place).sentence(self.language)}
                for wire in layout.wires
            ],
            "inputs": self._input_pictures(),
            "result": self.has_result,
            "rows": self._row_marks() if self.has_result and self.with_rows else None,
        }

    def _column(self, column: int) -> dict[str, Any]:
        size, hidden = self.run.model.sizes[column], self.run.settings.hidden
        folded = size - self.layout.counts[column]
        more = {"more": self.words("network.more", count=folded) if folded else ""}
        if not 0 < column <= len(hidden):
            return more | {"title": self.words("network.output" if column else "network.inputs")}
        layer = hidden[column - 1]
        parts = [self.words(f"ui.choice.norm.{layer.norm}")] if layer.norm != "none" else []
        parts += [self.words(f"ui.choice.activation.{layer.activation}")]
        parts += [self.words("network.dropout", share=layer.dropout)] * bool(layer.dropout)
        return more | {
            "title": f"{size:,}",
            "parts": parts,
            "shrinks": size > 1,
            "grows": size < limits.MAX_UNITS,
            "remove": self.words("network.remove_unit", layer=column),
            "add": self.words("network.add_unit", layer=column),
        }

    def _tile(self, tile: Tile) -> dict[str, Any]:
        if tile.unit is None:
            name = translated(self.run.data, tile.term.name, self.language) if tile.term else ""
        else:
            name = unit_name(self.run, tile.column, tile.unit).sentence(self.language)
        term = asdict(tile.term) if tile.term else None
        return {"column": tile.column, "name": name, "term": term, "off": tile.unit is None}

    def _input_pictures(self) -> np.ndarray:
        x, plain = self.x["large"], [name for name, _ in self.transform.encoder.plain]

        def values(tile: Tile) -> np.ndarray:
            if tile.term is None or tile.unit is not None:
                return x[tile.unit]
            if not self.has_grid:
                return np.zeros(x.shape[1])
            return tile.term.values(
                *self.sketcher.points("large").T[[plain.index(name) for name in tile.term.columns]]
            )

        return self.sketcher.drawn(np.array([values(tile) for tile in self.layout.inputs]), "large")

    def _row_marks(self) -> dict[str, np.ndarray]:
        """Each row's place in the result's picture, and its target on that picture's scale."""
        rows = self.rows.sample(MOST_POINTS)
        targets = 2 * rows.y - 1 if self.classes else (rows.y - self.middle) / self.reach
        places = dict(zip("xy", self.sketcher.places(self.raw_inputs(rows)), strict=False))
        return {name: line.astype(np.float32) for name, line in places.items()} | {
            "shades": self.sketcher.drawn(targets, "small", 1)
        }

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        own, model = frames[0], self.run.model
        at_once = max(1, BLOCK_NUMBERS // (sum(model.sizes[1:]) * len(self.rows)))
        parts = [self._units(own.parameters[at : at + at_once]) for at in range(0, len(own.steps), at_once)]
        arrays = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
        counts = arrays.pop("counts")
        if self.has_result:
            answers = self._answers(outputs(model, own.parameters, self.x["result"]))
            arrays["result"] = self.sketcher.drawn(answers, "result", 1)
        arrays["weights"] = own.parameters[:, self.layout.places]
        arrays["limit"] = self._largest(own.parameters, self.first_size)
        if (failing := self._failing_gradients(own)).any():
            arrays["failing"] = failing[:, self.layout.places].astype(np.uint8)
        content: dict[str, Any] = {name: PerFrame(array) for name, array in arrays.items()}
        content |= {"tile": self.focus.unit, "folds": self._folds(counts)}
        stories = map(self._blow_up, own.parameters, failing, counts[..., Condition.BROKEN], strict=True)
        captions = [story or scores for story, scores in zip(stories, self.score_captions(own), strict=True)]
        return Drawing([], captions, content=content)

    def _units(self, parameters: np.ndarray) -> dict[str, np.ndarray]:
        """Arrays by frame: the shown units' pictures and conditions, and how many folded ones are in each."""
        model, shown = self.run.model, self.layout.counts[1:]
        stages = unit_stages(forward_pass(model, parameters, self.rows.x))
        found, on_rows = [conditions(stage) for stage in stages], [stage.output for stage in stages]

        def pictures(size: Size, columns: Sequence[int]) -> list[np.ndarray]:
            values = on_rows
            if self.has_grid:
                values = [
                    stage.output for stage in unit_stages(forward_pass(model, parameters, self.x[size]))
                ]
            return [self._pictures(values[column], column, size) for column in columns]

        arrays = {
            "pictures": np.concatenate(pictures("small", range(len(stages))), axis=1),
            "conditions": np.concatenate(
                [one[:, :count] for one, count in zip(found, shown, strict=True)], axis=1
            ),
            "counts": np.stack(
                [(one[..., None] == np.arange(len(Condition))).sum(axis=1) for one in found], axis=1
            ),
        }
        if len(self.layout.inputs) <= (pointed := self.focus.unit or 0) < len(self.layout.tiles):
            tile = self.layout.tiles[pointed]
            arrays["large"] = pictures("large", [tile.column - 1])[0][:, tile.unit]
            if tile.column < len(stages):
                values = on_rows[tile.column - 1][:, tile.unit]
                arrays["range"] = np.column_stack([values.min(axis=1), values.max(axis=1)])
        return arrays

    def _pictures(self, values: np.ndarray, layer: int, size: Size) -> np.ndarray:
        hidden, count = self.run.model.hidden, self.layout.counts[layer + 1]
        if layer == len(hidden):
            return self.sketcher.drawn(self._answers(values)[:, :count], size, 1)
        return self.sketcher.drawn(
            values[:, :count], size, 1 if hidden[layer].activation in BOUNDED else None
        )

    def _answers(self, z: np.ndarray) -> np.ndarray:
        """From -1 to 1: across the target's range, or from one class to the other. More classes go from 0."""
        cost = self.run.model.cost
        with np.errstate(all="ignore"):
            if not isinstance(cost, CrossEntropy):
                return (z - self.middle) / self.reach
            return cost.probabilities(z) if self.run.model.outputs > 1 else 2 * cost.probabilities(z) - 1

    def _largest(self, parameters: np.ndarray, least: float) -> np.ndarray:
        """The size of the thickest wire. It never falls below the first, so that shrinking shows."""
        weights = parameters[:, [wire.place for wire in self.layout.wires if wire.source is not None]]
        return np.maximum(largest_size(weights), least)

    def _failing_gradients(self, own: Frames) -> np.ndarray:
        """frames x size. A gradient is worked out only where the next cost is not known to be finite."""
        failing, costs = np.zeros(own.parameters.shape, bool), self.run.cost_so_far
        for frame, (step, parameters) in enumerate(zip(own.steps, own.parameters, strict=True)):
            is_fine = np.isfinite(costs[step + 1]) if step + 1 < len(costs) else self._is_tame(own, frame)
            if not is_fine:
                failing[frame] = ~np.isfinite(self.run.gradient_at(step, parameters))
        return failing

    def _is_tame(self, own: Frames, frame: int) -> bool:
        """A large table's gradient takes long, so there a finite cost must do."""
        return self.run.effort > 0.002 and bool(np.isfinite(own.scores(self.track.train)[frame].cost))

    def _folds(self, counts: np.ndarray) -> list[list[str]] | None:
        """By frame and folded layer: how many of all its units are in the worst condition that any is in."""
        sizes, shown = self.run.model.sizes[1:], self.layout.counts[1:]
        if list(sizes) == shown:
            return None

        def worst(tally: list[int]) -> str:
            condition = max(one for one in Condition if tally[one])
            return (
                self.words(f"network.count.{condition.name.lower()}", count=tally[condition])
                if condition
                else ""
            )

        return [["", *map(worst, frame)] for frame in counts.tolist()]

    def _blow_up(self, parameters: np.ndarray, failing: np.ndarray, units: np.ndarray) -> str:
        """How far infinity and NaN have got. Empty while there is none."""
        if weights := np.count_nonzero(~np.isfinite(parameters)):
            return self.words("network.broken.weights", count=weights, total=len(parameters))
        if gradients := np.count_nonzero(failing):
            code = "network.broken.outputs" if units.any() else "network.broken.gradients"
            return self.words(code, count=gradients, total=len(parameters))
        return ""


def _bulk(values: np.ndarray) -> list[float]:
    """A range that holds most of the values, and gives away neither the smallest nor the largest."""
    return style.padded(values.mean(dtype=np.float64) + np.array([-2, 2]) * values.std(dtype=np.float64))
