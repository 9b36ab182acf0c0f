"""The engine's safe defaults hide the bug in a learner's own code. These checks take them away, one at a time."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Dataset
from ..data.prepared import prepare
from ..messages import Message
from ..runs.run import Run, training
from ..settings import LOWEST_RATE, Settings
from ..work import Work, part
from .outcomes import ending
from .sizing import SWEEP_WORK, affordable_steps
from .trials import MOST_ROWS
from .yardsticks import normalized

REPAIRS = {
    "unscaled": "X = (X - X.mean(axis=0)) / X.std(axis=0)",
    "unscaled_target": "y = (y - y.mean()) / y.std()",
    "naive_log": "log_p = z - np.logaddexp.reduce(z, axis=1, keepdims=True)",
    "naive_binary_log": "cost = np.mean(np.logaddexp(0, z) - y * z)",
    "gaps": "X = np.where(np.isnan(X), np.nanmedian(X, axis=0), X)",
    "constant": "X = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)",
}


@dataclass(frozen=True)
class CodeCheck:
    name: str
    failed: bool
    message: Message
    repair: str  # a line of NumPy


def own_code_checks(data: Dataset, settings: Settings) -> Work[list[CodeCheck]]:
    """Each careless way differs from a careful run that stays finite in one thing, which its repair undoes."""
    train = prepare(data, settings).train
    sample = data.select(train.sample(MOST_ROWS).positions)
    careful = replace(normalized(settings), cost_form="stable", test_fraction=0)
    failed, result = yield from part(_tried(sample, careful), 0, 0.2)
    still_fails = failed
    while still_fails and careful.learning_rate > LOWEST_RATE:
        careful = replace(careful, learning_rate=float(f"{careful.learning_rate / 10:.3g}"), rate_changes=())
        still_fails, _ = yield from part(_tried(sample, careful), 0.2, 0.4)
    told = Message("diagnosis.own_code.as_is", result=result)
    checks = [CodeCheck("as_is", failed, told, f"learning_rate = {careful.learning_rate:g}")]
    ways = _careless_ways(data, settings, careful)
    for index, (name, way) in enumerate(ways.items()):
        share = 0.6 / len(ways)
        fails, result = yield from part(_tried(sample, way), 0.4 + index * share, 0.4 + (index + 1) * share)
        told = Message(f"diagnosis.own_code.{name.replace('binary_', '')}", result=result)
        if failed:
            told = Message("diagnosis.own_code.at_lower_rate", told=told, rate=careful.learning_rate)
        checks.append(CodeCheck(name, fails, told, REPAIRS[name]))
    return checks + _careless_preparation(data, train.positions)


def _careless_ways(data: Dataset, own: Settings, careful: Settings) -> dict[str, Settings]:
    ways = {"unscaled": replace(careful, normalization="none")}
    if not data.classes:
        return ways | {"unscaled_target": replace(careful, scale_target=False)}
    name = "naive_log" if len(data.classes) > 2 or own.two_outputs else "naive_binary_log"
    return ways | {name: replace(careful, normalization=own.normalization, cost_form="naive")}


def _tried(data: Dataset, settings: Settings) -> Work[tuple[bool, Message]]:
    steps = affordable_steps(Run(data, settings), SWEEP_WORK)
    run = Run(data, replace(settings, steps=steps))
    yield from training([run])
    if run.diverged_at is not None:
        return True, Message("diagnosis.own_code.blows_up", step=run.diverged_at)
    if ending(run).outcome == "diverged":
        return True, Message("diagnosis.own_code.grows")
    return False, Message("diagnosis.own_code.stays_finite", steps=steps)


def _careless_preparation(data: Dataset, positions: np.ndarray) -> list[CodeCheck]:
    """These put NaN into the table itself, and any cost that meets one is NaN."""
    spoiled: dict[str, list[str]] = {"gaps": [], "constant": []}
    for name in (name for name in data.inputs if name not in data.labels):
        values = data.columns[name][positions]
        known = values[~np.isnan(values)]
        spoiled["gaps"] += [name] * (len(known) < len(values))
        spoiled["constant"] += [name] * bool(len(known) == 0 or np.ptp(known) == 0)
    return [
        CodeCheck(
            name,
            bool(columns),
            Message(f"diagnosis.own_code.{name}_{'fails' if columns else 'works'}", columns=columns),
            REPAIRS[name],
        )
        for name, columns in spoiled.items()
    ]
