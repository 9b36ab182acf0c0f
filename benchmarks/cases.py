"""Generated runs, each built to have one cause or none. The labels come from how a case is made."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

import engine
from engine import Dataset, Dense, Settings
from engine.data import generated

Chance = np.random.Generator
Case = tuple[Dataset, Settings]


def table(
    chance: Chance, classes: int | None = None, noise: float = 0.2, rows: int = 0, inputs: int = 0
) -> pd.DataFrame:
    """A linear rule over standard inputs. `classes` is 0 for regression, and by default left to chance."""
    classes = int(chance.choice([0, 0, 2, 3])) if classes is None else classes
    x = chance.normal(
        size=(rows or int(chance.choice([120, 300, 900])), inputs or int(chance.integers(2, 7)))
    )
    rule = chance.choice([-1, 1], x.shape[1]) * chance.uniform(0.6, 1.4, x.shape[1])
    y = x @ rule / np.linalg.norm(rule) + noise * chance.normal(size=len(x))
    if classes:
        y = np.digitize(y, np.quantile(y, np.linspace(0, 1, classes + 1)[1:-1]))
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def shape(chance: Chance, names: tuple[str, ...] = ("circles", "xor"), noise: float = 0.08) -> pd.DataFrame:
    frame = pd.DataFrame(generated.shape(str(chance.choice(names)), 1500, noise, 1)).rename(
        columns={"class": "y"}
    )
    return frame.sample(int(chance.choice([200, 400])), random_state=chance)


def case(frame: pd.DataFrame, chance: Chance, **settings: object) -> Case:
    return Dataset.from_frame(frame, "y"), Settings(seed=int(chance.integers(1000))).changed(**settings)


def any_optimizer(chance: Chance) -> dict[str, object]:
    rates = {"sgd": 0.1, "momentum": 0.03, "nesterov": 0.03, "adagrad": 0.3, "rmsprop": 0.01, "adam": 0.03}
    name = str(chance.choice(list(rates)))
    return {"optimizer": name, "learning_rate": rates[name]}


def healthy(chance: Chance) -> Case:
    kind = chance.integers(5)
    if kind == 0:
        return case(
            shape(chance),
            chance,
            hidden=(Dense(12, str(chance.choice(["tanh", "relu"]))),),
            optimizer="adam",
            learning_rate=0.02,
        )
    frame = table(chance, noise=float(chance.choice([0.05, 0.3, 1.0])))
    if kind == 1:
        return case(frame, chance, batch_size=int(chance.choice([4, 16, 32])), learning_rate=0.03)
    if kind == 2:
        return case(frame, chance, normalization="none", **any_optimizer(chance))
    frame["x0"] *= 10 ** chance.uniform(-3, 6)
    return case(
        frame, chance, normalization=str(chance.choice(["zscore", "robust"])), **any_optimizer(chance)
    )


def unscaled_inputs(chance: Chance) -> Case:
    frame = table(chance)
    frame["x0"] = (frame["x0"] + chance.choice([0, 4])) * 10 ** chance.uniform(2.5, 6)
    return case(frame, chance, normalization="none", learning_rate=10 ** chance.uniform(-7, -1))


def unscaled_target(chance: Chance) -> Case:
    frame = table(chance, 0)
    frame["y"] = (frame["y"] + 4) * 10 ** chance.uniform(4, 6)
    return case(
        frame,
        chance,
        scale_target=False,
        hidden=(Dense(8, str(chance.choice(["relu", "tanh"]))),),
        **any_optimizer(chance),
    )


def rate_too_high(chance: Chance) -> Case:
    if chance.random() < 0.3:
        return case(
            table(chance, int(chance.choice([2, 3])), noise=0.6),
            chance,
            learning_rate=chance.uniform(100, 900),
        )
    if chance.random() < 0.3:
        return case(
            table(chance, 0), chance, hidden=(Dense(12, "tanh"),), learning_rate=chance.uniform(3, 30)
        )
    data, settings = case(
        table(chance, 0), chance, optimizer=str(chance.choice(["sgd", "momentum", "nesterov"]))
    )
    return data, replace(settings, learning_rate=engine.stable_rate(data, settings) * chance.uniform(1.1, 20))


def rate_too_low(chance: Chance) -> Case:
    hidden = (Dense(8, "tanh"),) * int(chance.integers(2))
    return case(
        table(chance),
        chance,
        hidden=hidden,
        **any_optimizer(chance) | {"learning_rate": 10 ** chance.uniform(-10, -5)},
    )


def log_of_zero(chance: Chance) -> Case:
    frame = table(chance, 2, noise=0)
    return case(frame, chance, cost_form="naive", learning_rate=chance.uniform(3, 8), steps=1000)


def outlier(chance: Chance) -> Case:
    frame = table(chance, inputs=2)
    data, settings = case(
        frame, chance, normalization=str(chance.choice(["minmax", "zscore"])), learning_rate=0.3
    )
    frame.loc[engine.Run(data, settings).prepared.train.positions[0], "x0"] = 10 ** chance.uniform(3.5, 5)
    return Dataset.from_frame(frame, "y"), settings


def dead_units(chance: Chance) -> Case:
    frame = table(chance, inputs=3)
    units, outputs = int(chance.integers(2, 5)), 3 if frame["y"].nunique() == 3 else 1
    start = [
        (chance.normal(0, 0.3, (3, units)), np.full(units, -4.0)),
        (chance.normal(0, 0.5, (units, outputs)), np.zeros(outputs)),
    ]
    return case(frame, chance, hidden=(Dense(units, "relu"),), start=start)


def vanishing_gradient(chance: Chance) -> Case:
    activation, init = (("sigmoid", "auto"), ("tanh", "small"), ("relu", "small"))[chance.integers(3)]
    return case(table(chance), chance, hidden=(Dense(8, activation),) * int(chance.integers(4, 7)), init=init)


def symmetric_start(chance: Chance) -> Case:
    hidden = (Dense(8, str(chance.choice(["relu", "tanh", "sigmoid"]))),)
    return case(shape(chance), chance, hidden=hidden, init="zeros", learning_rate=0.3)


def penalty_too_strong(chance: Chance) -> Case:
    return case(table(chance, 0), chance, l2=chance.uniform(3, 10), learning_rate=0.05)


def model_too_simple(chance: Chance) -> Case:
    if chance.random() < 0.5:
        return case(shape(chance), chance, **any_optimizer(chance))
    frame = table(chance, 0, noise=0.05, inputs=2, rows=300)
    return case(frame.assign(y=frame["y"] ** 2), chance, **any_optimizer(chance))


def overfitting(chance: Chance) -> Case:
    frame = table(
        chance, int(chance.choice([0, 2])), noise=1.0, rows=int(chance.choice([100, 160])), inputs=12
    )
    return case(
        frame,
        chance,
        hidden=(Dense(32, "relu"),),
        optimizer="adam",
        learning_rate=0.01,
        steps=800,
        test_fraction=0.4,
    )


def target_leak(chance: Chance) -> Case:
    frame = table(chance, noise=0.7)
    is_number = frame["y"].dtype.kind == "f"
    frame["copy"] = frame["y"] * 1.8 + 32 if is_number else np.array(["no", "yes", "maybe"])[frame["y"]]
    return case(frame, chance)


def class_imbalance(chance: Chance) -> Case:
    frame = table(chance, 0, noise=1.5, rows=900)
    frame["y"] = (frame["y"] > frame["y"].quantile(chance.uniform(0.85, 0.95))).astype(int)
    return case(frame, chance, **any_optimizer(chance))


def unlike_test_rows(chance: Chance) -> Case:
    return case(
        table(chance, int(chance.choice([0, 3])), noise=0.5).sort_values("y"), chance, shuffle_split=False
    )


FAULTS: list[Callable[[Chance], Case]] = [
    unscaled_inputs,
    unscaled_target,
    rate_too_high,
    rate_too_low,
    log_of_zero,
    outlier,
    dead_units,
    vanishing_gradient,
    symmetric_start,
    penalty_too_strong,
    model_too_simple,
    overfitting,
    target_leak,
    class_imbalance,
    unlike_test_rows,
]


def collection(
    seed: int, each: int = 4, healthy_runs: int = 20
) -> list[tuple[str | None, Dataset, Settings]]:
    """(the cause or None, data, settings)"""
    makers = [*FAULTS * each, *[healthy] * healthy_runs]
    return [
        (None if make is healthy else make.__name__, *make(np.random.default_rng([seed, index])))
        for index, make in enumerate(makers)
    ]
