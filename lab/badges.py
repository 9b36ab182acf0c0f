"""The word and colour for a run, on every screen. Green means healthy, and nothing else."""

from dataclasses import dataclass
from typing import Literal

from engine import Diagnosis, Message
from engine.diagnosis.outcomes import Word

Colour = Literal["green", "blue", "orange", "red"]

# Each icon is one of Google's Material Symbols.
_LOOKS: dict[Word, tuple[Colour, str]] = {
    "converged": ("green", "check_circle"),
    "improving": ("blue", "trending_down"),
    "guessing": ("orange", "casino"),
    "stalled": ("orange", "pause_circle"),
    "oscillating": ("orange", "waves"),
    "diverged": ("red", "explosion"),
}


@dataclass(frozen=True)
class Badge:
    label: Message
    colour: Colour
    icon: str


def label_of(word: Word) -> Message:
    return Message(f"outcome.word.{word}")


def badge_of(diagnosis: Diagnosis) -> Badge:
    """The word is the judge's. A cause takes away the colour and the tick, since a run can settle on a bad answer."""
    ended = diagnosis.ending
    colour, icon = _LOOKS[ended.word]
    if diagnosis.causes and colour in ("green", "blue"):
        colour, icon = "orange", "warning"
    return Badge(label_of(ended.word), colour, icon)
