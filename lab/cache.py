"""The most recently used results, bounded in bytes."""

import threading
from collections.abc import Hashable
from typing import Any, TypeVar

from cachetools import LRUCache

from engine.work import Work

Result = TypeVar("Result")


class Cache:
    def __init__(self, most_bytes: int) -> None:
        self._entries: LRUCache[Hashable, tuple[Any, int]] = LRUCache(most_bytes, lambda entry: entry[1])
        self._lock = threading.Lock()
        # An entry counts as this much at most, so that it leaves room for the few others that its page needs.
        self.largest = most_bytes // 5

    def get(self, key: Hashable) -> Any:
        with self._lock:
            return self._entries.get(key, (None, 0))[0]

    def put(self, key: Hashable, value: Result, size: int = 20_000) -> Result:
        """Returns what is now stored: if somebody else got there first, theirs."""
        with self._lock:
            return self._entries.setdefault(key, (value, min(size, self.largest)))[0]

    def clear(self) -> None:
        with self._lock:
            self._entries.clear()

    def remembering(self, key: Hashable, work: Work[Result], size: int = 20_000) -> Work[Result]:
        """`work`, unless its result is already here."""
        known = self.get(key)
        return known if known is not None else self.put(key, (yield from work), size)
