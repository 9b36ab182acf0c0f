"""One bound on what all visitors' uploads take together. Those who came first lose nothing to those who come later."""

import math
import threading
from typing import TYPE_CHECKING
from weakref import WeakSet

from engine import InputError

from . import budgets

if TYPE_CHECKING:
    from .session import Session

# A new file may not take the last of the memory, so that those who are here can go on changing their settings.
NEW_FILES_SHARE = 0.85


class Memory:
    def __init__(self, most_bytes: int = budgets.PROCESS_BYTES) -> None:
        self.shared_bytes = min(budgets.SHARED_BYTES, most_bytes // 5)
        self.upload_bytes = most_bytes - self.shared_bytes
        self._sessions: WeakSet[Session] = WeakSet()
        self._lock = threading.RLock()

    def claim(self, session: Session, nbytes: int, is_new_file: bool) -> None:
        """Let the session need this much in all, or raise InputError. Spare results give way."""
        with self._lock:
            self._sessions.add(session)
            if nbytes <= session.needed_bytes:
                return
            room = self.upload_bytes * (NEW_FILES_SHARE if is_new_file else 1)
            if nbytes > room:
                raise InputError("session.too_large", size=_megabytes(nbytes), limit=int(room) // 2**20)
            free = room - sum(other.needed_bytes for other in self._sessions if other is not session)
            if nbytes > free:
                raise InputError(
                    "session.server_full", size=_megabytes(nbytes), free=max(0, int(free) // 2**20)
                )
            if is_new_file:
                session.promised_bytes = nbytes
            self.trim()

    def release(self, session: Session) -> None:
        with self._lock:
            self._sessions.discard(session)

    def trim(self) -> None:
        """Drop results that can be made again, from the fullest cache first, until everything fits."""
        with self._lock:
            sessions = sorted(self._sessions, key=lambda one: one.cache.open_bytes - one.cache.nbytes)
            excess = sum(one.needed_bytes + one.cache.nbytes - one.cache.open_bytes for one in sessions)
            excess -= self.upload_bytes
            for session in sessions:
                if excess <= 0:
                    return
                before = session.cache.nbytes
                session.cache.trim(before - excess)
                excess -= before - session.cache.nbytes


def _megabytes(nbytes: int) -> int:
    return math.ceil(nbytes / 2**20)
