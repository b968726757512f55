"""The workspace's vitals, taken off the request's thread: a declared command can be slow."""

import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime
from threading import Lock, Thread

from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.organs.heart.protocol import Health, Reason

_PATIENCE_SECONDS = 1.0
_REST = 20
"""A reading stands this many times as long as it took, so reloads cannot keep a machine busy."""


def examine(brain: Brain) -> Health:
    try:
        opinion = brain.consult(brain.request(brain.registry.role("gate") or ""))
    except BrainError as error:
        reason = Reason(check="settings", level="YELLOW", message=error.cause, mend=error.mend)
        return Health(verdict="YELLOW", reasons=[reason])
    return Health.model_validate(opinion.model_dump(include={"verdict", "reasons"}))


@dataclass(frozen=True)
class Checkup:
    health: Health
    taken: datetime
    stands_until: float


class Monitor:
    """Takes one reading at a time, however many pages ask."""

    def __init__(self, open_brain: Callable[[], AbstractContextManager[Brain]]) -> None:
        self._open_brain = open_brain
        self._lock = Lock()
        self._taking: Thread | None = None
        self._last: Checkup | None = None
        self._pulse = ""

    def read(self, *, again: bool = False, pulse: str = "") -> tuple[Checkup | None, bool]:
        """The last reading, and whether a newer one is being taken."""
        with self._lock:
            stale = again or pulse != self._pulse
            stale = stale or not self._last or time.monotonic() > self._last.stands_until
            if not self._taking or (stale and not self._taking.is_alive()):
                self._pulse = pulse
                self._taking = Thread(target=self._take, daemon=True)
                self._taking.start()
            taking = self._taking
        taking.join(_PATIENCE_SECONDS)
        pending = taking.is_alive()
        return self._last, pending

    def _take(self) -> None:
        began = time.monotonic()
        with self._open_brain() as brain:
            health = examine(brain)
        ended = time.monotonic()
        self._last = Checkup(health, datetime.now(UTC), ended + _REST * (ended - began))
