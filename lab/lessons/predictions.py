"""What a student can predict. No lesson says which choice is right: the run decides."""

from collections.abc import Callable
from dataclasses import dataclass

from .facts import Facts


@dataclass(frozen=True)
class Prediction:
    """Each choice is worded at `lessons.choice.<choice>`."""

    choices: tuple[str, ...]
    outcome: Callable[[Facts], str]


def _curve(run: Facts) -> str:
    if run["diverged_at"] is not None:
        return "blows_up"
    if run["rises"] > run["steps"] / 5:
        return "bounces"
    return "falls" if run["cost"] < 0.95 * run["first_cost"] else "flat"


def _fit(run: Facts) -> str:
    if run["diverged_at"] is not None:
        return "blows_up"
    return "learns" if run["cost"] < 0.9 * run["baseline"] else "no_better"


def _test_score(run: Facts) -> str:
    if run["test_quality"] == run["quality"]:
        return "test_same"
    return "test_higher" if run["test_quality"] > run["quality"] else "test_lower"


def _miss(run: Facts) -> str:
    return "exact" if run["miss"] < 1 else "near" if run["miss"] < 100 else "far"


CURVE = Prediction(("falls", "bounces", "flat", "blows_up"), _curve)
FIT = Prediction(("learns", "no_better", "blows_up"), _fit)
TEST_SCORE = Prediction(("test_higher", "test_same", "test_lower"), _test_score)
MISS = Prediction(("exact", "near", "far"), _miss)
ACCURACY = Prediction(("most", "fewer"), lambda run: "most" if run["quality"] >= 0.9 else "fewer")
# Against the stage's `other` run.
ARRIVAL = Prediction(
    ("arrives", "stuck"), lambda run: "arrives" if run["cost"] < run["other_cost"] + 0.05 else "stuck"
)
TEST_CURVE = Prediction(
    ("stays_low", "turns_up"),
    lambda run: "turns_up" if run["test_cost"] > 1.2 * run["best_test_cost"] else "stays_low",
)
