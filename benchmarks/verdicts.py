"""Plays random settings on the built-in tables, and holds the card against the curve, the map and the race.

python -m benchmarks.verdicts [first seed] [how many]

The curve is measured here, at every step and on all training rows, without the judge's own shortcuts.
"""

import math
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from engine import Dense, Experiment, InputError, Message, Run
from engine.data.builtin import STARTING_SETTINGS
from engine.rate_map import RateMap
from engine.standings import standings
from engine.work import finish
from lab.card import Card, card_of, diagnosis_of
from lab.session import Session


def random_experiment(seed: int) -> Experiment:
    random = np.random.default_rng(seed)

    def pick(*options: Any) -> Any:
        return options[random.integers(len(options))]

    def rate() -> float:
        return float(f"{10 ** pick(random.uniform(-2.5, 0.5), random.uniform(-6, 3)):.2g}")

    start, steps = Experiment.starting(pick(*STARTING_SETTINGS)), pick(3, 20, 60, 150, 300)
    layer = Dense(5, pick("relu", "tanh", "sigmoid"), pick("none", "none", "batch", "layer"), pick(0, 0, 0.3))
    validation, patience = pick((0, None), (0, None), (0, None), (0.2, None), (0.2, 10))
    return start.changed(
        learning_rate=rate(),
        steps=steps,
        normalization=pick("zscore", "zscore", "minmax", "robust", "none"),
        batch_size=pick(None, None, None, 2, 4, 32),
        rate_changes=tuple((int(random.integers(1, steps)), rate()) for _ in range(pick(0, 0, 0, 1, 2))),
        hidden=pick((), (), start.settings.hidden, (layer,)),
        optimizer=pick("sgd", "sgd", "sgd", "momentum", "adam", "rmsprop"),
        l2=pick(0, 0, 0, 0, 0.01, 1),
        seed=int(random.integers(5)),
        cost=pick("squared", "squared", "half_squared", "absolute", "huber"),
        class_weights=pick("none", "none", "none", "balanced"),
        schedule=pick("constant", "constant", "constant", "constant", "step", "exponential", "cosine"),
        decay_steps=pick(10, steps),
        warmup=pick(0, 0, 0, 20),
        clip_norm=pick(None, None, None, None, 1),
        validation_fraction=validation,
        patience=patience,
    )


def contradictions(session: Session, experiment: Experiment, seen: Counter[str]) -> list[str]:
    """`seen` counts the kinds of sentence that were checked."""
    try:
        run = session.run(experiment)
    except InputError:  # Such as a batch of one row under batch normalization.
        seen["refused"] += 1
        return []
    diagnosis = finish(diagnosis_of(session, experiment))
    card, word = card_of(experiment, run, diagnosis), diagnosis.ending.word
    curve = np.array([run.score(run.prepared.train, step).cost for step in range(run.last_step + 1)])
    if run.cost_is_training_cost:
        # The sum of the rows' costs can overflow a step or two before their mean, which training works out.
        curve[:-1] = np.where(np.isinf(curve[:-1]), run.cost, curve[:-1])
    found = list(_wrong_badge(card, word, curve[run.final_step], run.baseline))
    for said in _parts(card.sentences[0]):
        seen[said.code] += 1
        with np.errstate(all="ignore"):
            found += [f"{claim}: {said}" for claim, holds in _claims(said, run, curve) if not holds]
    others = {"race": finish(standings([Run(run.data, run.settings)]))[0].outcome}
    if not run.settings.rate_changes:
        rate, kind = run.settings.learning_rate, run.settings.normalization
        grid = RateMap(run.data, replace(run.settings, learning_rate=1), [rate / 3, rate, rate * 3], {}, {})
        finish(grid.filling(kind))
        others["map"] = grid.outcomes(kind)[rate]
    return found + [
        f"the {where} says {its}, the card {word}" for where, its in others.items() if its != word
    ]


def _parts(message: Message) -> Iterator[Message]:
    if message.code == "outcome.summary.and":
        yield from _parts(message.values["said"])
        yield message.values["remark"]
    else:
        yield message


def _wrong_badge(card: Card, word: str, cost: float, baseline: float) -> Iterator[str]:
    if card.badge.colour == "green" and (card.findings or word != "converged" or not cost < baseline):
        yield "green, but not healthy"
    scores = card.sentences[1].values if card.sentences[1:] else {}
    if card.badge.colour == "green" and scores.get("share", 1) <= scores.get("guessed", 0):
        yield f"green, but {card.sentences[1]}"
    headings = {finding.heading.code.split(".")[1] for finding in card.findings}
    if word in ("stalled", "oscillating", "diverged", "guessing") and not headings:
        yield f"{word}, but no cause"
    if word == "converged" and headings & {"rate_too_low", "rate_too_high"}:
        yield f"converged, but {headings}"
    if word != "diverged" and not math.isfinite(cost):
        yield f"{word}, but the cost is not finite"


def _claims(said: Message, run: Run, curve: np.ndarray) -> Iterator[tuple[str, Any]]:
    """What a reader would take the sentence to mean, and whether that is so."""
    values, kind, last = said.values, said.code.rpartition(".")[2], len(curve) - 1
    changed = max((step for step, _ in run.settings.rate_changes if step < last), default=0)
    length = max(1, min(last // 4, (last - changed) // 2))
    late, half = curve[-length - 1 :], curve[-2 * length - 1 :]

    def equal(one: float, other: float) -> bool:
        return math.isclose(one, other, rel_tol=2e-3, abs_tol=1e-30) or not math.isfinite(other)

    def falls(costs: np.ndarray) -> bool:
        return bool(np.median(costs[: len(costs) // 2]) > np.median(costs[len(costs) // 2 :]))

    if said.code.startswith("outcome.summary."):
        yield "the first cost", equal(values["first"], curve[0])
        yield "the last cost", equal(values["cost"], curve[-1])
    if kind in ("improving", "slow", "arrived", "coming_down"):
        yield "it falls", falls(late) or falls(half)
    if kind in ("growing", "rising"):
        yield "it rises", falls(-late) or falls(-half) or (np.diff(curve[-6:]) > 0).all()
    if kind in ("converged", "unmoved", "stopped"):
        yield "it is flat", np.ptp(np.quantile(late, [0.1, 0.9])) < 0.1 * curve[-1]
    if kind == "unmoved":
        yield "it ends near its start", abs(curve[-1] / curve[0] - 1) < 0.15
    if kind in ("noisy", "oscillating", "level"):
        yield (
            "its range is the curve's",
            0.998 * half.min() <= values["low"] <= values["high"] <= 1.002 * half.max(),
        )
        yield "it is mostly in that range", 0.9 * values["low"] <= np.median(late) <= 1.1 * values["high"]
    if kind in ("noisy", "oscillating"):
        yield "it goes both ways", (np.diff(half) > 0).any() and (np.diff(half) < 0).any()
    if kind in ("coming_down", "far_up"):
        yield "it is far above its start", curve[-1] > 10 * curve[0]
    if kind in ("nan", "infinite"):
        yield "it broke there", not np.isfinite(curve[values["step"] :][:2]).all()
        yield "and not long before", np.isfinite(curve[: max(0, values["step"] - 1)]).all()
    if kind in ("linear", "layers"):
        yield "the floor is lower", values["reach"] < curve[run.final_step]
    if kind in ("nan_batch", "infinite_batch"):
        yield (
            "a batch broke there",
            list(np.isfinite(run.cost[: values["step"] + 1])) == [True] * values["step"] + [False],
        )
    if kind in ("stopped_early", "best_kept"):
        assert run.prepared.validation
        checks = [run.score(run.prepared.validation, step).cost for step in range(last + 1)]
        yield "that step was the best", equal(checks[values["step"]], np.nanmin(checks))
        yield "its cost", equal(values["cost"], curve[values["step"]])
    if kind == "stopped_early":
        yield "it waited that long", values["until"] == last == values["step"] + values["patience"]
    if kind == "spent":
        yield "the last rate", values["rate"] == run.settings.rate_at(last - 1)
    if kind == "leap":
        yield "the peak", equal(values["peak"], curve[values["step"]])
    if kind in ("rise", "fatal"):
        in_force = dict([(0, run.settings.learning_rate), *run.settings.rate_changes])
        yield "that rate began there", in_force[values["since"]] == values["rate"]
        yield "the cost rose under it", not curve[values["until"] :][:2].max() <= curve[values["since"]]
    if kind == "rise":
        yield (
            "the rise",
            equal(values["low"], curve[values["since"]]) and equal(values["peak"], curve[values["until"]]),
        )


if __name__ == "__main__":
    first, count = map(int, sys.argv[1:] or (0, 500))
    checked, wrong = Counter[str](), 0
    for number in range(first, first + count):
        if problems := contradictions(Session(), random_experiment(number), checked):
            wrong += 1
            print(number, problems, flush=True)
    print(
        f"{wrong} of {count} runs had a contradiction.", {k.rpartition(".")[2]: n for k, n in checked.items()}
    )
