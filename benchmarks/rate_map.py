"""The whole map of rates: 192 runs, each with its outcome.

python -m benchmarks.rate_map
"""

import time

from threadpoolctl import threadpool_limits

import engine
from engine.rate_map import rate_map

if __name__ == "__main__":
    threadpool_limits(1)
    for name in ("iris", "line", "wine", "gapminder", "moons", "digits"):
        source = engine.BuiltIn(name)
        data, began = source.load(), time.process_time()
        rate_map(data, source.settings)
        print(f"{name}, {source.settings.steps:,} steps: {time.process_time() - began:.2f} s", flush=True)
