"""The addresses that a tab has just left behind.

The browser sends its own address with every click. Until the answer to an edit has reached it, that is the address
from before the edit, and going by it would undo the edit.
"""

import time

from lab.address import what_is_open
from lab.presentation import Query

# No answer is on its way for longer than this.
LATE_SECONDS = 60

type Opened = frozenset[tuple[str, str]]


class Trail:
    def __init__(self) -> None:
        self._latest: dict[str, str] = {}
        self._left_at: dict[Opened, float] = {}

    def move_to(self, query: Query) -> None:
        """The page itself writes this address."""
        if self._latest:
            self._left_at = self._recent() | {frozenset(self._latest.items()): time.monotonic()}
        self._latest = what_is_open(query)
        self.offer(query)

    def offer(self, query: Query) -> None:
        """A link on the page leads there, so whoever arrives has chosen to."""
        self._left_at.pop(frozenset(what_is_open(query).items()), None)

    def caught_up(self, query: Query, is_history_step: bool) -> dict[str, str]:
        """The browser's address, as it will be once every answer has reached it."""
        if (opened := what_is_open(query)) == self._latest:
            return dict(query)
        if not is_history_step and frozenset(opened.items()) in self._recent():
            return self._latest | {name: text for name, text in query.items() if name not in opened}
        self._latest, self._left_at = opened, {}
        return dict(query)

    def _recent(self) -> dict[Opened, float]:
        since = time.monotonic() - LATE_SECONDS
        return {opened: at for opened, at in self._left_at.copy().items() if at > since}
