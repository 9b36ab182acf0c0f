"""Reasons why training itself can fail, root causes first. Each comes with the change that would clear it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..runs.run import Run
from ..settings import Dense
from ..stability import is_exact, stable_rate
from . import symptoms
from .findings import Cause

# Sizes this far apart are a suspect. From the larger figure on, they are the root cause even if a tiny rate copes.
MISMATCH, HUGE_MISMATCH = 10, 25
WIDE_ENOUGH = 8


@dataclass(frozen=True)
class Suspect:
    cause: Cause
    remedies: list[dict[str, Any]] = field(default_factory=list)  # changes of settings, the smallest first
    glaring: bool = False  # to blame as long as its remedy works, even if another rate would work too
    needs_gain: bool = False  # to blame only if no rate does as well without its remedy
    restrains: bool = False  # it is meant to hold the fit back, so only held-out rows can convict it


def suspects(run: Run, outlier: symptoms.Outlier | None) -> Iterator[Suspect]:
    settings = run.settings
    twins = symptoms.twin_layer(run)
    if twins:
        yield Suspect(Cause("symmetric_start", layer=twins), [{"init": "auto", "start": None}], glaring=True)
    yield from _scaling(run, outlier)
    if settings.l1 or settings.l2:
        cause = Cause("penalty_too_strong", l1=settings.l1, l2=settings.l2)
        yield Suspect(cause, [{"l1": 0, "l2": 0}], restrains=True)
    if settings.hidden and not twins:
        yield from _layers(run)


def outlier_cause(run: Run, outlier: symptoms.Outlier) -> Cause:
    row = int(run.data.frame.index[outlier.rows[0]]) + 1
    return Cause("outlier", column=outlier.column, row=row, value=outlier.value, median=outlier.median)


def _scaling(run: Run, outlier: symptoms.Outlier | None) -> Iterator[Suspect]:
    settings, scales = run.settings, symptoms.input_scales(run)
    raw = settings.normalization == "none"
    target_size = float(np.sqrt(np.square(np.nan_to_num(run.prepared.train.y), dtype=np.float64).mean()))
    raw_target = not run.data.classes and (raw or not settings.scale_target)
    if raw and scales.mismatch >= MISMATCH:
        remedies = [{"normalization": kind} for kind in ("zscore", "robust")[: 1 + bool(outlier)]]
        huge = scales.mismatch >= HUGE_MISMATCH
        yield Suspect(_unscaled_inputs(run, scales), remedies, glaring=huge, needs_gain=not huge)
    elif outlier and settings.normalization != "robust":
        yield Suspect(outlier_cause(run, outlier), [{"normalization": "robust"}], needs_gain=True)
    # Plain descent on a linear model does not mind the target's size: every step simply grows with it.
    minds = settings.hidden or stable_rate(run.data, settings) is None or target_size > 1e17
    if raw_target and minds and not 0.02 < target_size < 20:
        remedy: dict[str, Any] = {"scale_target": True} | ({"normalization": "zscore"} if raw else {})
        cause = Cause("unscaled_target", column=run.data.target, size=target_size)
        yield Suspect(cause, [remedy], glaring=target_size > 200)


def _unscaled_inputs(run: Run, scales: symptoms.Scales) -> Cause:
    facts: dict[str, Any] = {
        "column": scales.largest,
        "size": scales.size,
        "rate": run.settings.learning_rate,
    }
    if scales.size < MISMATCH and scales.smallest_size < 1 / scales.size:
        return Cause("unscaled_inputs", "small", column=scales.smallest, size=scales.smallest_size)
    wording = "large"
    if scales.others and scales.size >= MISMATCH * scales.others:
        wording, facts["ratio"] = "uneven", float(f"{scales.size / scales.others:.2g}")
    if is_exact(run.data, run.settings):
        wording, facts["limit"] = f"{wording}_limit", stable_rate(run.data, run.settings)
    return Cause("unscaled_inputs", wording, **facts)


def _layers(run: Run) -> Iterator[Suspect]:
    settings, hidden = run.settings, run.settings.hidden
    if run.diverged_at is None and len(hidden) > 1:
        first, last = symptoms.first_gradient_size(run)
        squashing = sum(one.activation == "sigmoid" for one in hidden)
        if settings.init == "small" or squashing > 1 or first < 1e-3 * last:
            bolder = tuple(
                Dense(one.units, "tanh" if one.activation == "sigmoid" else one.activation) for one in hidden
            )
            remedies: list[dict[str, Any]] = [{"init": "auto", "start": None}] * (
                settings.init == "small" or bool(settings.start)
            )
            remedies += [{"hidden": bolder, "init": "auto"}] * bool(squashing)
            yield Suspect(Cause("vanishing_gradient", size=first, layers=len(hidden)), remedies)
    if dead := symptoms.dead_units(run):
        leaky = tuple(
            Dense(one.units, "leaky_relu" if one.activation == "relu" else one.activation) for one in hidden
        )
        wider = tuple(Dense(max(one.units, WIDE_ENOUGH), one.activation) for one in leaky)
        # A wide layer dies when too large a step throws it. A narrow one needs no such push.
        thrown = dead[2] > 4 and np.nanmax(run.cost) > 5 * run.cost[0]
        cause = Cause("dead_units", layer=dead[0], dead=dead[1], units=dead[2])
        yield Suspect(
            cause,
            [{"hidden": layers} for layers in dict.fromkeys((leaky, wider))],
            glaring=dead[1] == dead[2] and not thrown,
            needs_gain=bool(thrown),
        )
    if settings.init == "normal" and not settings.start and max(run.model.sizes[:-1]) ** len(hidden) >= 30:
        yield Suspect(Cause("start_too_large", cost=float(run.cost[0])), [{"init": "auto"}])
