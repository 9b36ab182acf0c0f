"""A screen is one visitor's view of a show. Its secret token is the only way to that show's frames."""

import secrets
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

from lab.player.show import Show


@dataclass(eq=False)
class Screen:
    show: Show
    tab: str
    played: bool = False
    token: str = field(default_factory=lambda: secrets.token_urlsafe(18))

    def __post_init__(self) -> None:
        _SCREENS[self.token] = self


# Visitors own their screens, so a token dies with its tab, or with the next change of run.
_SCREENS: WeakValueDictionary[str, Screen] = WeakValueDictionary()


def find(token: str) -> Screen | None:
    return _SCREENS.get(token)
