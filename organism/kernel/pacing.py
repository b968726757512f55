"""Keep an event loop responsive beside many runs, by starting each only when Python has room.

Python runs one thread at a time, so each busy one makes the loop wait longer for every turn. A
fixed limit would also count the runs that only wait for something. This measures the wait itself.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from organism.kernel import interrupt

_FEW = 2
_NAPS, _NAP_SECONDS, _PROMPT_SECONDS = 4, 0.0005, 0.008
_PATIENCE_SECONDS = 1.0
"""Each goes on after this long at the head of the queue, whatever keeps the process busy."""

_head = threading.Lock()
_threads: set[int] = set()
_is_paced = ContextVar("is_paced", default=False)


@contextmanager
def paced() -> Iterator[None]:
    """For a thread that works for an event loop."""
    _threads.add(threading.get_ident())
    token = _is_paced.set(True)
    try:
        await_room()
        yield
    finally:
        _is_paced.reset(token)
        _threads.discard(threading.get_ident())


def await_room() -> None:
    if len(_threads) <= _FEW or not _is_paced.get():
        return
    while not _head.acquire(timeout=1):
        interrupt.check()
    try:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while (began := time.monotonic()) < deadline:
            for _ in range(_NAPS):
                time.sleep(_NAP_SECONDS)
            if time.monotonic() - began < _PROMPT_SECONDS:
                return
    finally:
        _head.release()
