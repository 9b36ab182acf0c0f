"""How often the diagnosis is right, and how long it takes.

python -m benchmarks.diagnosis 101 102 103    # a collection of 80 cases for each seed
python -m benchmarks.diagnosis                # the built-in tables, and a large one
"""

import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

import engine
from engine.data.builtin import STARTING_SETTINGS
from engine.diagnosis.outcomes import HEALTHY

from . import cases
from .real_diagnosis import mended as with_fix


def fix_works(run: engine.Run, diagnosis: engine.Diagnosis) -> bool:
    """Rerun on the whole table, it is healthy, beats the baseline, and no longer has the first cause.

    Some overfitting always remains on a small table, so there the test cost must fall instead.
    """
    if (mended := with_fix(run, diagnosis)) is None:
        return False
    again = engine.diagnose(mended)
    beats = mended.score(mended.prepared.train).cost < mended.baseline
    if diagnosis.causes[0] == "overfitting":
        return beats and mended.score(mended.prepared.test).cost < run.score(run.prepared.test).cost
    return again.outcome in HEALTHY and beats and diagnosis.causes[0] not in again.causes


def evidence(seeds: list[int]) -> None:
    right, alarms, fixes = [], [], []
    for seed in seeds:
        for index, (cause, data, settings) in enumerate(cases.collection(seed)):
            diagnosis = engine.diagnose(run := engine.train(data, settings))
            found = diagnosis.causes[0] if diagnosis.causes else None
            wrong = found != cause or (cause is None and diagnosis.outcome not in HEALTHY)
            (right if cause else alarms).append(not wrong if cause else wrong)
            fixes += [fix_works(run, diagnosis)] if cause else []
            if wrong or (cause and not fixes[-1]):
                print(
                    f"  {seed}/{index}: {cause} was {diagnosis.outcome}, {diagnosis.causes}; {diagnosis.fix_message}",
                    flush=True,
                )
    print(f"First cause right: {sum(right)} of {len(right)}")
    print(f"Alarms on healthy runs: {sum(alarms)} of {len(alarms)}")
    print(f"Faults with a fix that works: {sum(fixes)} of {len(fixes)}")


def speed() -> None:
    runs = {
        name: engine.train(engine.BuiltIn(name).load(), settings)
        for name, settings in STARTING_SETTINGS.items()
    }
    deep = (engine.Dense(8, "sigmoid"),) * 5
    for name, change in (
        ("spirals", {"hidden": deep}),
        ("spirals", {"l2": 1}),
        ("digits", {"learning_rate": 500}),
    ):
        settings = STARTING_SETTINGS[name].changed(**change)
        runs[f"{name}, bad {next(iter(change))}"] = engine.train(engine.BuiltIn(name).load(), settings)
    large = engine.Dataset.from_frame(cases.table(np.random.default_rng(0), 0, rows=100_000, inputs=50), "y")
    runs["100,000 x 50, rate too high"] = engine.train(large, engine.Settings(learning_rate=5))
    for name, run in runs.items():
        began = time.process_time()
        diagnosis = engine.diagnose(run)
        print(f"{name}: {time.process_time() - began:.2f} s, {diagnosis.outcome} {diagnosis.causes}")


if __name__ == "__main__":
    threadpool_limits(1)
    evidence([int(seed) for seed in sys.argv[1:]]) if sys.argv[1:] else speed()
