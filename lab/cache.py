"""The most recently used results, bounded in bytes.

Results share their large parts: ten runs may stand on one table, and a show keeps its runs alive. So an entry names
the parts that it keeps, and each part counts once, in full, for as long as any entry keeps it.
"""

import threading
from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from engine.work import Work

type Parts = Iterable[tuple[object, int]]  # objects, each with its size

SMALL_BYTES = 20_000
# The share of the bound that stays free for frames and verdicts, however large the open run is.
SPARE_SHARE = 0.1


class _Entry(NamedTuple):
    value: Any
    size: int
    parts: dict[int, object]  # by id


class Cache:
    def __init__(self, most_bytes: int) -> None:
        self.most_bytes, self.nbytes = most_bytes, 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._keepers: Counter[int] = Counter()
        self._part_sizes: dict[int, int] = {}
        # The entry that the page is showing. It is never dropped, or the page would remake it on every click.
        self._open: _Entry | None = None
        # Entries that were dropped while something else still uses them, such as the runs of the open race.
        self._still_alive: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        self._lock = threading.RLock()

    @property
    def open_bytes(self) -> int:
        """What cannot be dropped."""
        with self._lock:
            return sum(self._part_sizes[part] for part in self._open.parts) if self._open else 0

    def get(self, key: Hashable) -> Any:
        with self._lock:
            if (entry := self._entries.get(key)) is None:
                return self._still_alive.get(key)
            self._entries.move_to_end(key)
            if entry.parts and not (self._open and entry.parts.keys() <= self._open.parts.keys()):
                self._open = entry
            return entry.value

    def put[Result](self, key: Hashable, value: Result, size: int = SMALL_BYTES, parts: Parts = ()) -> Result:
        """`size` is the value's own, without its parts. Returns what is now stored: the first comer's."""
        with self._lock:
            if key not in self._entries:
                kept = {id(part): (part, part_size) for part, part_size in parts}
                self._entries[key] = _Entry(value, size, {name: part for name, (part, _) in kept.items()})
                self.nbytes += size
                for name, (_, part_size) in kept.items():
                    self.nbytes += max(0, growth := part_size - self._part_sizes.get(name, 0))
                    self._part_sizes[name] = part_size - min(0, growth)
                    self._keepers[name] += 1
            stored: Result = self.get(key)
            self.trim(self.most_bytes)
            return stored

    def remembering[Result](
        self, key: Hashable, work: Work[Result], size: int = SMALL_BYTES, parts: Parts = ()
    ) -> Work[Result]:
        """`work`, unless its result is already here."""
        known = self.get(key)
        return known if known is not None else self.put(key, (yield from work), size, parts)

    def trim(self, most_bytes: int) -> None:
        """Drop the longest unused entries until the rest fit, or only the open one and a few small ones are left."""
        with self._lock:
            if self.nbytes <= most_bytes:
                return
            room = max(most_bytes, self.open_bytes + int(SPARE_SHARE * self.most_bytes))
            while self.nbytes > room:
                older = (key for key, entry in self._entries.items() if entry is not self._open)
                if (key := next(older, None)) is None:
                    return
                self._drop(key)

    def _drop(self, key: Hashable) -> None:
        entry = self._entries.pop(key)
        self.nbytes -= entry.size
        for name in entry.parts:
            self._keepers[name] -= 1
            if not self._keepers[name]:
                del self._keepers[name]
                self.nbytes -= self._part_sizes.pop(name)
        if entry.parts:
            with suppress(TypeError):  # Not every value can be referred to weakly.
                self._still_alive[key] = entry.value
