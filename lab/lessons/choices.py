"""Sets of choices that any question may name. No lesson says which choice is right: the run decides."""

from engine.messages import sentences

from ..presentation import LANGUAGES
from .conditions import Condition
from .lesson import Choice
from .text import Text

_IS_CALM = ("outcome != diverged", "outcome != oscillating")
# A choice with no conditions is right when no other is.
SETS: dict[str, dict[str, tuple[str, ...]]] = {
    "curve": {
        "falls": (*_IS_CALM, "cost < 0.95 * first_cost"),
        "bounces": ("outcome == oscillating",),
        "flat": (),
        "blows_up": ("outcome == diverged",),
    },
    "fit": {
        "learns": ("outcome != diverged", "beats_guessing == yes"),
        "no_better": (),
        "blows_up": ("outcome == diverged",),
    },
    "test_score": {
        "test_higher": ("test_quality > quality",),
        "test_same": ("test_quality == quality",),
        "test_lower": ("test_quality < quality",),
    },
    "miss": {"exact": ("miss < 1",), "near": ("miss <= 100",), "far": ()},
    "accuracy": {"most": ("quality >= 0.9",), "fewer": ()},
    "arrival": {"arrives": ("cost < other_cost + 0.05",), "stuck": ()},
    "test_curve": {"stays_low": ("test_cost <= 1.2 * best_test_cost",), "turns_up": ()},
    "validation_curve": {
        "validation_low": ("validation_cost <= 1.2 * best_validation_cost",),
        "validation_up": (),
    },
}


def named(name: str) -> tuple[Choice, ...]:
    return tuple(
        Choice(
            choice,
            Text({language: sentences(language)[f"lessons.choice.{choice}"] for language in LANGUAGES}),
            tuple(map(Condition.read, when)),
        )
        for choice, when in SETS[name].items()
    )
