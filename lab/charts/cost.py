"""The cost curves: training and test for one run, or one curve for each run of a race."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine import Run
from engine.work import Work

from ..player.pacing import Failure
from ..player.panel import Drawing, Figure, Frames, Mark, Panel, Track, chart_text
from . import style
from .cost_axis import CostAxis, thinned

BUCKETS = 300
TEST_POINTS = 256


@dataclass(frozen=True, eq=False)
class Curve:
    steps: np.ndarray
    costs: np.ndarray
    name: str
    color: str
    dash: str = "solid"


class TestCosts:
    """Training never looks at test rows, so their curve is filled in from the frames, or else by replay."""

    def __init__(self, track: Track) -> None:
        self.track, self.known = track, dict[int, tuple[int, float]]()
        # A power of two, like the spacing of checkpoints, so that long runs need no replay at all.
        self.cell = 2 ** max(0, math.ceil(math.log2(track.run.settings.steps / TEST_POINTS)))

    def extend(self, frames: Frames) -> Work[None]:
        if (rows := self.track.test) is None:
            return
        for step, score in zip(frames.steps, frames.scores(rows), strict=True):
            self.known.setdefault(step // self.cell, (step, score.cost))
        missing = [
            cell * self.cell for cell in range(frames.steps[-1] // self.cell) if cell not in self.known
        ]
        costs = yield from self.track.run.costs_on(rows, missing)
        self.known |= {
            step // self.cell: (step, cost) for step, cost in zip(missing, costs.tolist(), strict=True)
        }

    def points(self) -> np.ndarray:
        """2 x points: steps, and costs."""
        return np.array(sorted(self.known.copy().values())).reshape(-1, 2).T


class CostPanel(Panel):
    """With several tracks, costs are in the target's original units, since scaled ones cannot be compared."""

    def __init__(self, tracks: Sequence[Track], log: bool, language: str, ghost: Run | None = None) -> None:
        super().__init__(
            "log" if log else "linear", "chart.cost.log" if log else "chart.cost.linear", language
        )
        self.tracks, self.log, self.is_race = tracks, log, len(tracks) > 1
        lead = tracks[0].run
        self.unit = 1.0 if self.is_race else lead.cost_unit
        self.baseline = lead.baseline * self._factor(lead)
        self.steps = max(track.run.settings.steps for track in tracks)
        self.test = None if self.is_race or tracks[0].test is None else TestCosts(tracks[0])
        self.ghost = ghost and self._curve(
            ghost, ghost.cost_so_far, self.words("chart.cost.ghost"), style.GREY
        )

    def _factor(self, run: Run) -> float:
        return run.cost_unit / self.unit

    def _curve(self, run: Run, costs: np.ndarray, name: str, color: str, dash: str = "solid") -> Curve:
        nan_at = Failure.of(costs).nan_at
        costs = costs if nan_at is None else costs[: nan_at + 1]
        steps = thinned(costs, (run.settings.steps if nan_at is None else nan_at) // BUCKETS)
        with np.errstate(over="ignore"):
            return Curve(steps, costs[steps].astype(np.float64) * self._factor(run), name, color, dash)

    def _looks(self) -> list[tuple[str, str, str]]:
        """Each track's name, colour and dash."""
        if not self.is_race:
            return [(self.words("chart.training"), style.TRAIN, "solid")]
        dashes = list(style.DASHES)
        return [
            (track.label, style.series_color(i), dashes[i % len(dashes)])
            for i, track in enumerate(self.tracks)
        ]

    def figure(self) -> Figure:
        keys = [style.line_key(chart_text(name, 28), color, dash) for name, color, dash in self._looks()]
        if self.test:
            keys.append(style.line_key(self.markup("chart.test"), style.TEST, "dash"))
        if self.ghost:
            keys.append(style.line_key(self.markup("chart.cost.ghost"), style.GREY))
        margin = {"l": 62, "r": 14, "t": 26, "b": 38}
        steps = style.axis(self.markup("chart.cost.step"), exponentformat="none")
        return style.figure(keys, xaxis=steps, yaxis=style.axis(), margin=margin)

    def prepare(self, frames: Sequence[Frames]) -> Work[None]:
        if self.test:
            yield from self.test.extend(frames[0])

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        # At step 0 the axes must not give away what is to come.
        opening = not any(own.steps[-1] for own in frames)
        known = [own.track.run.cost_so_far if not opening else self._first_cost(own) for own in frames]
        curves = [
            self._curve(track.run, costs, *look)
            for track, costs, look in zip(self.tracks, known, self._looks(), strict=True)
        ]
        firsts = [curve.costs[0] for curve in curves if len(curve.costs) and np.isfinite(curve.costs[0])]
        failures = [Failure.of(costs) for costs in known]
        if self.test:
            steps, costs = self.test.points()[:, : 1 if opening else None]
            curves.append(Curve(steps, costs, self.words("chart.test"), style.TEST, "dash"))
        every = [curve.costs for curve in (*curves, self.ghost) if curve]
        axis = CostAxis(
            np.concatenate([*every, [self.baseline]]), max(self.baseline, *firsts, 1e-30), self.log
        )
        end = max(
            failure.end(track.run.settings.steps)
            for failure, track in zip(failures, self.tracks, strict=True)
        )
        right = self.steps if end > 0.8 * self.steps else max(10, math.ceil(end * 1.2))
        # The names of a run's infinity and NaN fill the band between them.
        marks = self._guides(axis, right, name_band=self.is_race or failures[0].infinite_at is None)
        if self.ghost:
            marks.append(self._line(self.ghost, axis) | {"at": None, "dot": False, "width": 1.5})
        marks += [self._line(curve, axis) for curve in curves]
        for failure, (_, color, _) in zip(failures, self._looks(), strict=True):
            marks += self._failure_marks(failure, axis, color, right)
        ticks = axis.ticks()
        layout = {
            "xaxis": {"range": [-0.015 * right, 1.015 * right]},
            "yaxis": style.bare_axis(-0.03, axis.top + 0.05, ticks, showgrid=True),
        }
        return Drawing(marks, None if self.is_race else self._captions(frames[0]), layout=layout)

    @staticmethod
    def _first_cost(frames: Frames) -> np.ndarray:
        return np.array([frames.scores(frames.track.train)[0].cost])

    @staticmethod
    def _line(curve: Curve, axis: CostAxis) -> Mark:
        steps = curve.steps.astype(np.float32)
        look = {
            "color": curve.color,
            "dash": style.DASHES[curve.dash],
            "width": 2.2,
            "dot": True,
            "name": curve.name,
        }
        return {
            "kind": "line",
            "x": steps,
            "y": axis.heights(curve.costs),
            "at": steps,
            "values": curve.costs,
        } | look

    def _guides(self, axis: CostAxis, right: int, name_band: bool) -> list[Mark]:
        """The baseline, the explosion's band, and each change of rate."""
        run, height = self.tracks[0].run, float(axis.heights(np.array([self.baseline]))[0])
        name = self.words("chart.cost.shares" if run.data.classes else "chart.cost.mean")
        marks = [
            _rule([0, right], [height, height]),
            _label(right, height, name, "right", [-2, 9 if height > 0.9 else -8]),
        ]
        if axis.exploded:
            band = {"box": [-right, 2 * right, axis.top + 0.05, 1], "rows": 1, "columns": 1}
            tint = {"values": np.zeros(1, np.uint8), "palette": style.fade(style.FAILURE, np.array([0.07]))}
            marks.append({"kind": "grid"} | band | tint)
            marks += [_label(right, 1, self.words("chart.cost.band"), "right", [-2, -8])] * name_band
        for index, (step, rate) in enumerate(run.settings.rate_changes):
            side, shift = ("right", -4) if step > 0.7 * right else ("left", 4)
            label = _label(
                step, 0, self.words("chart.cost.rate", rate=rate), side, [shift, -8 - 14 * (index % 3)]
            )
            marks += [_rule([step, step], [-1, 2]), label]
        return marks

    def _failure_marks(self, failure: Failure, axis: CostAxis, color: str, right: int) -> list[Mark]:
        marks = []
        for step, code, symbol, drop in (
            (failure.infinite_at, "infinite", "diamond", 16),
            (failure.nan_at, "nan", "cross", 16 if failure.infinite_at is None else 32),
        ):
            if step is not None:
                side = "right" if step > 0.5 * right else "left"
                text = (
                    self.words(f"chart.cost.{code}", step=step)
                    if not self.is_race
                    else "NaN" * (code == "nan")
                )
                look = {
                    "symbol": symbol,
                    "size": 11,
                    "color": color if self.is_race else style.FAILURE,
                    "bold": True,
                }
                marks.append(
                    _label(step, axis.top, text, side, [6 if side == "left" else 4, drop])
                    | look
                    | {"at": [step]}
                )
        return marks

    def _captions(self, frames: Frames) -> list[str]:
        track = frames.track
        costs = [[score.cost for score in frames.scores(rows)] for rows in (track.train, track.test) if rows]
        code = "chart.cost.now_both" if track.test else "chart.cost.now"
        return [
            self.words(code, train=now[0], test=now[-1], baseline=self.baseline)
            for now in zip(*costs, strict=True)
        ]


def _rule(x: list[float], y: list[float]) -> Mark:
    return {"kind": "line", "x": x, "y": y, "color": style.GREY, "width": 1.2, "dash": style.DASHES["dot"]}


def _label(x: float, y: float, text: str, align: str, shift: list[int]) -> Mark:
    return {
        "kind": "points",
        "x": [x],
        "y": [y],
        "symbol": "none",
        "color": "ink",
        "text": [text],
        "align": align,
        "shift": shift,
    }
