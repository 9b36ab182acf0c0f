"""How often the diagnosis is right on real tables that are broken on purpose.

python -m benchmarks.real_diagnosis held_out            # or tuning
python -m benchmarks.real_diagnosis tuning tips raw     # only the tables or breaks whose names have these words
python -m benchmarks.real_diagnosis tuning --seed 1     # other splits and first weights

Each table first runs as an upload opens: default settings and the suggested rate, and again with one hidden layer.
Then it is broken in one way at a time.

Test rows, which the diagnosis never chooses by, tell whether a break did harm and whether a fix undid it.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import engine
from engine import Dataset, Dense, Diagnosis, Run, Settings

from .real_tables import HELD_OUT, TUNING, RealTable

# In accuracy or R² on the test rows.
HARM, MENDED, BORNE_OUT = 0.1, 0.08, 0.02
# These flatter the score, or leave nothing to score, so a lower score is no measure of their harm.
MISLEADING = ("target_leak", "duplicate_rows", "nothing_learned")
CODE, CODED_SHARE = -9999, 0.05


@dataclass(frozen=True)
class Break:
    name: str
    cause: str
    data: Dataset
    settings: Settings
    unbroken: Run


def first_run(data: Dataset, settings: Settings | None = None) -> Run:
    settings = settings or Settings()
    return engine.train(data, replace(settings, learning_rate=engine.suggest_rate(data, settings)))


def mended(run: Run, diagnosis: Diagnosis) -> Run | None:
    if diagnosis.fix is None and diagnosis.data_fix is None:
        return None
    data = diagnosis.data_fix.tried_on(run.data) if diagnosis.data_fix else run.data
    return engine.train(data, diagnosis.fix or run.settings)


def score_on_test_rows(run: Run | None, by_class: bool = False) -> float:
    if run is None:
        return -np.inf
    score, actual = run.score(run.prepared.test), run.prepared.test.actual
    if by_class:
        return float(np.mean([np.mean(score.answers[actual == one] == one) for one in np.unique(actual)]))
    return float(np.nan_to_num(score.quality, nan=-np.inf))


def broken_settings(first: Run, layered: Run) -> Iterator[Break]:
    data, rate = first.data, first.settings.learning_rate
    (weights, biases), last = layered.weights(0)
    changes = {
        "raw": ("unscaled_inputs", first, {"normalization": "none"}),
        "high rate": ("rate_too_high", first, {"learning_rate": min(1000, 1000 * rate)}),
        "low rate": ("rate_too_low", first, {"learning_rate": rate / 10_000}),
        "wild stretch": ("rate_too_high", first, {"rate_changes": ((440, 1000), (450, rate / 100))}),
        "l2": ("penalty_too_strong", first, {"l2": 10, "learning_rate": min(rate, 0.05)}),
        "l1": ("penalty_too_strong", first, {"l1": 1, "learning_rate": min(rate, 0.01)}),
        "quick decay": ("schedule_too_slow", first, {"schedule": "exponential", "decay_steps": 1}),
        "tight clip": ("clipping_too_tight", first, {"clip_norm": 1e-4}),
        "momentum": ("momentum_too_high", first, {"optimizer": "momentum", "momentum": 0.9999}),
        "batch of 2": ("noisy_batches", first, {"batch_size": 2}),
        "dropout": ("dropout_too_strong", layered, {"hidden": (Dense(8, dropout=0.95),)}),
        "zeros": ("symmetric_start", layered, {"init": "zeros"}),
        "sigmoids": ("vanishing_gradient", layered, {"hidden": (Dense(8, "sigmoid"),) * 6}),
        "dead": ("dead_units", layered, {"start": ((weights / 10, biases - 10), last)}),
        "high rate, layered": ("rate_too_high", layered, {"learning_rate": 300}),
    }
    if not data.classes:
        changes["raw target"] = ("unscaled_target", layered, {"scale_target": False})
    for name, (cause, unbroken, change) in changes.items():
        yield Break(name, cause, data, unbroken.settings.changed(**change), unbroken)


def broken_tables(table: RealTable, frame: pd.DataFrame, first: Run) -> Iterator[Break]:
    data, target, chance = first.data, table.target, np.random.default_rng(first.settings.seed)
    plain = Settings(seed=first.settings.seed)
    numbers = [name for name in data.inputs if name not in data.categorical and frame[name].nunique() > 5]
    strongest = frame[numbers].corrwith(pd.Series(data.actual)).abs().idxmax()
    coded, by_target = chance.random(len(frame)) < CODED_SHARE, frame.sort_values(target, kind="stable")

    def upload(
        name: str, cause: str, broken: pd.DataFrame, unbroken: Run = first, **changes: object
    ) -> Break:
        opened = first_run(table.dataset(broken), plain.changed(**changes))
        return Break(name, cause, opened.data, opened.settings, unbroken)

    def with_value(column: str, rows: np.ndarray, value: float) -> pd.DataFrame:
        return frame.assign(**{column: frame[column].astype(float).mask(rows, value)})

    yield upload("code in an input", "missing_value_code", with_value(strongest, coded, CODE))
    typo = np.arange(len(frame)) == first.prepared.train.positions[0]
    yield upload("typo", "outlier", with_value(strongest, typo, 1e4 * frame[strongest].abs().max()))
    yield upload("repeats", "duplicate_rows", pd.concat([frame] * 3))
    yield upload(
        "shuffled target", "nothing_learned", frame.assign(**{target: chance.permutation(frame[target])})
    )
    in_order = first_run(table.dataset(by_target), plain)
    yield upload("sorted", "unlike_test_rows", by_target, in_order, shuffle_split=False)
    if data.classes:
        yield upload("copy", "target_leak", frame.assign(copy=[f"group {one:.0f}" for one in data.actual]))
        yield upload("row number", "target_leak", by_target.assign(line=range(len(frame))), in_order)
    else:
        yield upload("copy", "target_leak", frame.assign(copy=1.8 * frame[target] + 32))
        part = frame[target] * chance.uniform(0.2, 0.8, len(frame))
        yield upload("sum", "target_leak", frame.assign(part=part, rest=frame[target] - part))
        rest = first_run(table.dataset(frame[~coded]), plain)
        yield upload("code in the target", "missing_value_code", with_value(target, coded, CODE), rest)


def is_borne_out(run: Run, diagnosis: Diagnosis) -> bool:
    """A cause on a first run is no false alarm, if its fix does better on the test rows."""
    by_class = diagnosis.causes[0] == "class_imbalance"
    after, before = (score_on_test_rows(one, by_class) for one in (mended(run, diagnosis), run))
    return after >= before + BORNE_OUT


class Counts:
    def __init__(self) -> None:
        self.results, self.seconds = defaultdict[str, list[bool]](list), list[float]()

    def first_run(self, table: RealTable, run: Run) -> None:
        found = engine.diagnose(run)
        if table.flaw:
            self.results["Known flaws found"].append(true := found.causes[:1] == [table.flaw])
        else:
            true = not found.causes or is_borne_out(run, found)
            self.results["First runs with no false alarm"].append(true)
            self.results["First runs with no cause at all"].append(not found.causes)
        if found.causes or not true:
            layers = " with a layer" * bool(run.settings.hidden)
            print(f"{table.name}{layers}: {found.causes}, {'true' if true else 'FALSE'}. {found.fix_message}")

    def broken_run(self, table: RealTable, broken: Break) -> None:
        run, goal = engine.train(broken.data, broken.settings), score_on_test_rows(broken.unbroken)
        if broken.cause not in MISLEADING and score_on_test_rows(run) > goal - HARM:
            return
        began, found = time.process_time(), engine.diagnose(run)
        self.seconds.append(time.process_time() - began)
        # Where small batches do not jitter but blow up, the rate is too high for them.
        cause = (
            "rate_too_high"
            if (broken.cause, found.outcome) == ("noisy_batches", "diverged")
            else broken.cause
        )
        self.results["First cause right"].append(right := found.causes[:1] == [cause])
        reached = goal
        if broken.cause != "nothing_learned":
            reached = score_on_test_rows(mended(run, found))  # No fix at all counts as one that failed.
            self.results[f"Fixes within {MENDED} of the unbroken score"].append(reached >= goal - MENDED)
        if not right or reached < goal - MENDED:
            print(
                f"  {table.name}, {broken.name}: {'' if right else 'WRONG '}{found.outcome} {found.causes},",
                f"{score_on_test_rows(run):.2g} to {reached:.2f} of {goal:.2f}. {found.fix_message}",
                flush=True,
            )

    def report(self) -> None:
        for name, results in sorted(self.results.items()):
            print(f"{name}: {sum(results)} of {len(results)} ({np.mean(results):.1%})")
        if self.seconds:
            print(
                f"CPU seconds a diagnosis: median {np.median(self.seconds):.2f}, most {max(self.seconds):.2f}"
            )


def measure(tables: list[RealTable], words: list[str], seed: int) -> None:
    counts, named = Counts(), [table for table in tables if any(word in table.name for word in words)]
    words = [word for word in words if not any(word in table.name for table in tables)]
    for table in named or tables:
        if not table.is_available:
            print(f"{table.name} is not here")
            continue
        data = table.dataset(frame := table.frame())
        first = first_run(data, Settings(seed=seed))
        layered = first_run(data, Settings(seed=seed, hidden=(Dense(8),), steps=200))
        counts.first_run(table, first)
        counts.first_run(table, layered)
        for broken in (
            () if table.flaw else (*broken_settings(first, layered), *broken_tables(table, frame, first))
        ):
            if not words or any(word in broken.name for word in words):
                counts.broken_run(table, broken)
    counts.report()


if __name__ == "__main__":
    threadpool_limits(1)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", choices=["tuning", "held_out"])
    parser.add_argument("words", nargs="*")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    measure(TUNING if given.tables == "tuning" else HELD_OUT, given.words, given.seed)
