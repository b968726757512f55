"""Let whatever waits, however deep in a stage, learn that its work has been cancelled."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")
POLL_SECONDS = 0.2


class Cancelled(BaseException):
    """Unwinds a stage as Ctrl-C would, past an agent's own `except Exception`."""


_asker: ContextVar[Callable[[], None]] = ContextVar("asker", default=lambda: None)


@contextmanager
def watching(stop_if_cancelled: Callable[[], None]) -> Iterator[None]:
    token = _asker.set(stop_if_cancelled)
    try:
        yield
    finally:
        _asker.reset(token)


def check() -> None:
    """Raise `Cancelled` if the work in hand has been."""
    _asker.get()()


def sleep(seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        time.sleep(min(left, POLL_SECONDS))
        check()


def start_thread(work: Callable[[], object]) -> None:
    """Every thread of the kernel's starts here, so the read-only guard and the span go with it."""
    # A daemon, so that a silent model cannot keep the process after Ctrl-C.
    threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()


def relayed(items: Iterator[T]) -> Iterator[T]:
    """The items, read in another thread, so that a read which blocks holds up no cancellation.

    That thread reads to the end, so a caller that leaves early should break what it reads from.
    """
    from queue import Empty, SimpleQueue

    queue: SimpleQueue[tuple[T] | BaseException | None] = SimpleQueue()

    def read() -> None:
        try:
            for item in items:
                queue.put((item,))
            queue.put(None)
        except BaseException as error:
            queue.put(error)

    start_thread(read)
    due = time.monotonic() + POLL_SECONDS
    while True:
        if time.monotonic() >= due:
            check()
            due = time.monotonic() + POLL_SECONDS
        try:
            got = queue.get(timeout=POLL_SECONDS)
        except Empty:
            continue
        if isinstance(got, BaseException):
            raise got
        if got is None:
            return
        yield got[0]
