"""What a table becomes: the largest tables of each kind are refused within 2 s, or kept under 1 GB.

    python -m benchmarks.table_memory

Each case builds a dataset from a frame, trains two steps and scores, in a process of its own. The memory is that
process's peak, with pandas and the frame in it.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
import pandas as pd

import engine


def categories(rows: int) -> pd.DataFrame:
    """Ten columns that become 1,900 inputs."""
    chance, words = np.random.default_rng(0), pd.array([f"k{code}" for code in range(190)], "str")
    columns = {f"c{place}": words.take(chance.integers(0, 190, rows)) for place in range(10)}
    return pd.DataFrame(columns | {"y": chance.normal(size=rows)})


def classes(rows: int, count: int) -> pd.DataFrame:
    return pd.DataFrame({"x": np.random.default_rng(0).normal(size=rows), "y": np.arange(rows) % count})


# The table, its task, its test rows and the rows to predict.
CASES = {
    "1,900 inputs, 500,000 test rows": lambda: (categories(5000), None, categories(500_000), None),
    "1,900 inputs, 500,000 rows to predict": lambda: (categories(5000), None, None, categories(500_000)),
    "1,900 inputs, 47,000 test rows": lambda: (categories(5000), None, categories(47_000), None),
    "1,900 inputs, 52,000 rows": lambda: (categories(52_000), None, None, None),
    "200 classes, 2 million rows": lambda: (classes(2_000_000, 200), "classification", None, None),
    "200 classes, 249,000 rows": lambda: (classes(249_000, 200), "classification", None, None),
    "24 classes, 2 million rows": lambda: (classes(2_000_000, 24), "classification", None, None),
    "1,900 inputs, 26,000 rows": lambda: (categories(26_000), None, None, None),
    "200 classes, 124,000 rows": lambda: (classes(124_000, 200), "classification", None, None),
}
SETTINGS = {
    "float32": engine.Settings(steps=2),
    "batches": engine.Settings(steps=2, batch_size=1024),
    "float64, batches": engine.Settings(steps=2, batch_size=1024, precision="float64"),
}


def measure(case: tuple[str, str]) -> str:
    name, how = case
    frame, task, test, new = CASES[name]()
    start, ending = time.process_time(), "kept"
    try:
        run = engine.train(engine.Dataset.from_frame(frame, "y", task, test), SETTINGS[how])
        run.score(run.prepared.train)
        if new is not None:
            run.predict(new)
    except engine.InputError as refusal:
        ending = refusal.code
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return f"{name}, {how}: {ending} in {time.process_time() - start:.2f} s of CPU, {peak:.0f} MB"


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        print(*pool.map(measure, product(CASES, SETTINGS)), sep="\n")
