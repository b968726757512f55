"""Limit how many runs use the CPU at once. Any number may wait for the model.

Python runs one thread at a time, and a thread queues again after each read or write. Behind fifty
busy runs, a chunk's few steps from the model to a client would take seconds.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_AT_ONCE = 2
# A holder may be waiting for a web page or for git, so its claim runs out and none can block.
_LEASE_SECONDS = 2.0


class CpuLimit:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._leases: dict[int, float] = {}

    @contextmanager
    def held(self) -> Iterator[None]:
        self._take()
        try:
            yield
        finally:
            self._leave()

    @contextmanager
    def yielded(self) -> Iterator[None]:
        """Nothing happens for a thread that does not hold it."""
        held = self._leave()
        try:
            yield
        finally:
            if held:
                self._take()

    def _take(self) -> None:
        with self._changed:
            while True:
                now = time.monotonic()
                left = [end - now for end in self._leases.values() if end > now]
                if len(left) < _AT_ONCE:
                    break
                self._changed.wait(min(left))
            self._leases[threading.get_ident()] = now + _LEASE_SECONDS

    def _leave(self) -> bool:
        with self._changed:
            self._changed.notify()
            return self._leases.pop(threading.get_ident(), None) is not None
