"""The cost curves: training, validation and test for one run, or the training cost of each run of a race."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine import Run
from engine.runs.scores import costs_of
from engine.standings import are_comparable
from engine.work import Work

from ..player.clock import Clock
from ..player.pacing import Failure
from ..player.panel import Drawing, Figure, Frames, Mark, Panel, Track, chart_text
from ..units import shared_unit
from . import rate_strip, style
from .cost_axis import CostAxis
from .cost_points import BUCKETS, MeasuredCosts, Points, recorded

FAINT = "rgba({},{},{},0.25)".format(*bytes.fromhex(style.TRAIN[1:]))
VALIDATION, CLIPPED = style.VALIDATION, style.GREY
# A run that ends before this share of its steps gets a shorter axis.
EARLY_END = 0.8
# With so few steps, Plotly would put ticks between them.
FEW_STEPS = 5


@dataclass(frozen=True)
class Look:
    name: str
    color: str
    dash: str = "solid"
    width: float = 2.2


@dataclass(frozen=True, eq=False)
class Curve:
    run: Run
    steps: np.ndarray
    costs: np.ndarray  # in the chart's unit
    look: Look


class CostPanel(Panel):
    """With several tracks, costs are in the target's original units, since scaled ones cannot be compared."""

    def __init__(self, tracks: Sequence[Track], log: bool, language: str, ghost: Run | None = None) -> None:
        super().__init__(
            "log" if log else "linear", "chart.cost.log" if log else "chart.cost.linear", language
        )
        self.tracks, self.log, self.is_race = tracks, log, len(tracks) > 1
        self.runs = [track.run for track in tracks]
        self.lead = lead = self.runs[0]
        self.clock, self.strip = Clock(self.runs), rate_strip.RateStrip(self.runs)
        self.unit = 1.0 if self.is_race else lead.cost_unit
        self.training = [MeasuredCosts(run, run.prepared.train) for run in self.runs]
        test = None if self.is_race or not tracks[0].test else lead.prepared.test
        self.test = MeasuredCosts(lead, test) if test else None
        is_alike = ghost is not None and are_comparable([lead, ghost])
        self.ghost = MeasuredCosts(ghost, ghost.prepared.train) if ghost and is_alike else None
        self.looks, self.beside = self._training_looks(), {} if self.is_race else self._other_looks()

    def _training_looks(self) -> list[Look]:
        if not self.is_race:
            return [Look(self.words("chart.training"), style.TRAIN)]
        dashes = list(style.DASHES)
        return [
            Look(track.label, style.series_color(index), dashes[index % len(dashes)])
            for index, track in enumerate(self.tracks)
        ]

    def _other_looks(self) -> dict[str, Look]:
        """The curves that this run has besides its training cost."""
        lead, looks = self.lead, {}
        if not lead.cost_is_training_cost:
            code = "chart.cost.batch" if lead.batches.per_epoch > 1 else "chart.cost.training_mode"
            looks["batch"] = Look(self.words(code), FAINT, width=1)
        if lead.validation:
            looks["validation"] = Look(self.words("chart.cost.validation"), VALIDATION, "dashdot")
        if self.test:
            looks["test"] = Look(self.words("chart.test"), style.TEST, "dash")
        if self.ghost:
            looks["ghost"] = Look(self.words("chart.cost.ghost"), style.GREY, width=1.5)
        return looks

    def figure(self) -> Figure:
        looks = (*self.looks, *self.beside.values())
        keys = [style.line_key(chart_text(look.name, 32), look.color, look.dash) for look in looks]
        if any(run.settings.clip_norm for run in self.runs):
            keys.append(style.point_key(self.markup("chart.cost.clipped"), CLIPPED, "diamond"))
        title = self.markup("chart.cost.epoch" if self.clock.by_epochs else "chart.cost.step")
        margin = {"l": 62, "r": 14, "t": 8, "b": 38}
        whole_steps = {"dtick": 1} if self.clock.steps <= FEW_STEPS else {}
        return style.figure(
            style.flowing(keys),
            xaxis=style.axis(title, exponentformat="none", **whole_steps),
            yaxis=style.axis(),
            margin=margin,
            legend=style.WIDE_LEGEND,
        )

    def prepare(self, frames: Sequence[Frames]) -> Work[None]:
        for measured, own in zip(self.training, frames, strict=True):
            yield from measured.extend(own, self.is_preview)
        if self.test:
            yield from self.test.extend(frames[0], self.is_preview)
        if self.ghost:
            yield from self.ghost.extend()

    def draw(self, frames: Sequence[Frames]) -> Drawing:
        # At step 0 the axes must not give away what is to come.
        known = None if any(own.steps[-1] for own in frames) else 1
        curves = [
            self._curve(measured.run, measured.points(), look, known)
            for measured, look in zip(self.training, self.looks, strict=True)
        ]
        beside = self._beside(known)
        failures = [Failure.of(run.cost_so_far[:known]) for run in self.runs]
        # One row's cost can be next to nothing, so batches have no say in the axis.
        scaled = [*curves, *(curve for name, curve in beside.items() if name != "batch")]
        axis, right = self._axis(curves, scaled, failures), self._right(failures, known)

        # The names of a run's infinity and NaN fill the band between them.
        marks = self._guides(axis, right, name_band=self.is_race or failures[0].infinite_at is None)
        if ghost := beside.pop("ghost", None):
            marks.append(self._line(ghost, axis) | {"at": None, "dot": False})
        if batch := beside.pop("batch", None):
            marks.append(self._line(batch, axis) | {"dot": False})
        marks += [self._line(curve, axis) for curve in (*curves, *beside.values())]
        for index, failure in enumerate(failures):
            marks += self._failure_marks(index, failure, axis, right) + self._clipped_marks(index)
        marks += self._best_mark(axis, right) + self._rate_marks(right)
        bottom = rate_strip.BOTTOM if self.strip.is_shown else 0
        layout = {
            "xaxis": {"range": [-0.015 * right, 1.015 * right]},
            "yaxis": style.bare_axis(
                bottom - 0.03, axis.top + 0.05, axis.ticks() | self.strip.ticks(), showgrid=True
            ),
        }
        return Drawing(marks, self._captions(frames[0]), layout=layout)

    def _curve(self, run: Run, points: Points, look: Look, known: int | None) -> Curve:
        with np.errstate(over="ignore"):
            return Curve(run, points[0][:known], points[1][:known] * (run.cost_unit / self.unit), look)

    def _beside(self, known: int | None) -> dict[str, Curve]:
        lead, points = self.lead, dict[str, Points]()
        if "batch" in self.beside:
            points["batch"] = recorded(lead.cost_so_far, lead.planned_end)
        if "validation" in self.beside and lead.validation:
            points["validation"] = recorded(lead.validation.costs, lead.planned_end)
        if self.test:
            points["test"] = self.test.points()
        curves = {name: self._curve(lead, found, self.beside[name], known) for name, found in points.items()}
        if self.ghost:
            curves["ghost"] = self._curve(self.ghost.run, self.ghost.points(), self.beside["ghost"], None)
        return curves

    @property
    def _baseline(self) -> float:
        return self.lead.baseline * self.lead.cost_unit / self.unit

    def _axis(self, training: list[Curve], scaled: list[Curve], failures: list[Failure]) -> CostAxis:
        firsts = [curve.costs[0] for curve in training if np.isfinite(curve.costs[0])]
        broken = [math.inf for failure in failures if failure != Failure(None, None)]
        costs = np.concatenate([*(curve.costs for curve in scaled), [self._baseline], broken])
        return CostAxis(costs, max(self._baseline, *firsts, 1e-30), self.log, self.is_preview)

    def _right(self, failures: list[Failure], known: int | None) -> float:
        """Where the horizontal axis ends."""
        end = max(
            self.clock.shown(run, failure.end(run.planned_end))
            for failure, run in zip(failures, self.runs, strict=True)
        )
        steps = (
            self.clock.steps
            if known or self.is_preview or end > EARLY_END * self.clock.steps
            else max(10, math.ceil(end * 1.2))
        )
        return steps / self.clock.per_epoch if self.clock.by_epochs else steps

    def _place(self, run: Run, steps: np.ndarray) -> Mark:
        """Where a run's steps lie on the axis, and when the player reaches them."""
        if not self.clock.by_epochs:
            return dict.fromkeys(("x", "at"), steps.astype(np.float32))
        return {"x": steps / run.batches.per_epoch, "at": self.clock.shown(run, steps)}

    def _line(self, curve: Curve, axis: CostAxis) -> Mark:
        drawn = {"y": axis.heights(curve.costs), "values": curve.costs, "dot": True}
        return _stroke(curve.look) | self._place(curve.run, curve.steps) | drawn

    def _guides(self, axis: CostAxis, right: float, name_band: bool) -> list[Mark]:
        """The baseline, the explosion's band, and each change of rate."""
        run, height, marks = self.lead, float(axis.heights(np.array([self._baseline]))[0]), []
        if are_comparable(self.runs):
            guess = "shares" if run.data.classes else "mean" if run.model.cost.is_bowl else "one_value"
            name = self.words(f"chart.cost.{guess}")
            marks += [
                _rule([0, right], [height, height]),
                _label(right, height, name, "right", [-2, 9 if height > 0.9 else -8]),
            ]
        if axis.exploded:
            band = {"box": [-right, 2 * right, axis.top + 0.05, 1], "rows": 1, "columns": 1}
            tint = {"values": np.zeros(1, np.uint8), "palette": style.fade(style.FAILURE, np.array([0.07]))}
            marks.append({"kind": "grid"} | band | tint)
            marks += [_label(right, 1, self.words("chart.cost.band"), "right", [-2, -8])] * name_band
        for index, (step, rate) in enumerate(() if self.is_race else run.settings.rate_changes):
            side, shift = ("right", -4) if step > 0.7 * right else ("left", 4)
            label = _label(
                step, 0, self.words("chart.cost.rate", rate=rate), side, [shift, -8 - 14 * (index % 3)]
            )
            marks += [_rule([step, step], [-1, 2]), label]
        return marks

    def _failure_marks(self, index: int, failure: Failure, axis: CostAxis, right: float) -> list[Mark]:
        marks, color = [], self.looks[index].color if self.is_race else style.FAILURE
        for step, code, symbol, drop in (
            (failure.infinite_at, "infinite", "diamond", 16),
            (failure.nan_at, "nan", "cross", 16 if failure.infinite_at is None else 32),
        ):
            if step is not None:
                place = self._place(self.runs[index], np.array([step]))
                side, shift = ("right", 4) if place["x"][0] > 0.5 * right else ("left", 6)
                text = (
                    "NaN" * (code == "nan") if self.is_race else self.words(f"chart.cost.{code}", step=step)
                )
                look = {"symbol": symbol, "size": 11, "color": color, "bold": True}
                marks.append(_label(0, axis.top, text, side, [shift, drop]) | look | place)
        return marks

    def _clipped_marks(self, index: int) -> list[Mark]:
        """Along the bottom edge, a line of them for each run."""
        run = self.runs[index]
        if not run.settings.clip_norm:
            return []
        steps = run.clipped_so_far
        steps = steps[np.unique(steps * BUCKETS // run.planned_end, return_index=True)[1]]
        look = {"symbol": "diamond", "size": 5, "color": self.looks[index].color if self.is_race else CLIPPED}
        heights = np.full(len(steps), 0.025 * index, np.float32)
        return [{"kind": "points", "y": heights} | self._place(run, steps) | look]

    def _best_mark(self, axis: CostAxis, right: float) -> list[Mark]:
        """Which step was best is known only at the end."""
        run, validation = self.lead, self.lead.validation
        if self.is_race or not validation or run.trained < run.planned_end:
            return []
        step = validation.best_step
        height = float(axis.heights(validation.costs[step : step + 1])[0])
        side, shift = ("right", -4) if step > 0.6 * right else ("left", 4)
        label = _label(step, height, self.words("chart.cost.best", step=step), side, [shift, -14])
        end = Failure.of(run.cost_so_far).end(run.planned_end)
        return [label | {"symbol": "diamond", "size": 10, "color": VALIDATION, "bold": True, "at": [end]}]

    def _rate_marks(self, right: float) -> list[Mark]:
        if not self.strip.is_shown:
            return []
        name = self.words("ui.field.learning_rate")
        marks = [_label(right, rate_strip.TOP, name, "right", [-2, -7])]
        for run, look, (steps, rates) in zip(self.runs, self.looks, self.strip.lines, strict=True):
            own = Look(name, look.color, look.dash, 1.5) if self.is_race else Look(name, "ink", width=1.5)
            line = {"y": self.strip.heights(rates), "values": rates, "at": None}
            marks.append(_stroke(own) | self._place(run, steps) | line)
        return marks

    def _captions(self, frames: Frames) -> list[str]:
        """A large table is sampled while it plays, and says so. A still picture, and the last, has all its rows."""
        track, run, unit = frames.track, self.lead, shared_unit(self.runs)
        if self.is_race:
            return [self.words("chart.cost.about", unit=unit)] * len(frames.steps)
        whole = [rows for rows in (run.prepared.train, track.test and run.prepared.test) if rows]
        judged = [rows for rows in (track.train, track.test) if rows]
        costs = np.array([[score.cost for score in frames.scores(rows)] for rows in judged]).T
        exact = [judged == whole] * len(costs)
        if not exact[-1] and (len(costs) == 1 or frames.steps[-1] == run.planned_end):
            costs[-1], exact[-1] = (
                [costs_of(run.model, frames.parameters[-1:], rows)[0] for rows in whole],
                True,
            )
        if run.cost_is_training_cost:
            # The curve's own numbers, so that both turn infinite at the same step.
            known = np.less(frames.steps, run.trained)
            costs[known, 0] = run.cost_so_far[np.array(frames.steps)[known]]
        code = "chart.cost.now_both" if track.test else "chart.cost.now"
        about = [self.words("chart.cost.sampled", unit=unit), self.words("chart.cost.about", unit=unit)]
        return [
            f"{self.words(code, train=now[0], test=now[-1])}\n{about[is_exact]}"
            for now, is_exact in zip(costs, exact, strict=True)
        ]


def _stroke(look: Look) -> Mark:
    dash = style.DASHES[look.dash]
    return {"kind": "line", "color": look.color, "dash": dash, "width": look.width, "name": look.name}


def _rule(x: list[float], y: list[float]) -> Mark:
    return {"kind": "line", "x": x, "y": y, "color": style.GREY, "width": 1.2, "dash": style.DASHES["dot"]}


def _label(x: float, y: float, text: str, align: str, shift: list[int]) -> Mark:
    look = {"symbol": "none", "color": "ink", "align": align, "shift": shift}
    return {"kind": "points", "x": [x], "y": [y], "text": [text]} | look
