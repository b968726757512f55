"""Run a limited number of jobs at once, in threads. Jobs of one conversation go in order."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from organism.doors.http.wire import Refusal


@dataclass(frozen=True)
class QueuedJob:
    run: str
    lane: str
    work: Callable[[], None]


class Pool:
    def __init__(self, at_once: int, queue: int, finished: Callable[[], None]) -> None:
        self._at_once = at_once
        self._queue = queue
        self._finished = finished
        self._lock = threading.Lock()
        self._waiting: dict[str, QueuedJob] = {}
        self._running: dict[str, QueuedJob] = {}
        self._closed = False

    def state(self, run: str) -> Literal["queued", "running"] | None:
        with self._lock:
            return "running" if run in self._running else "queued" if run in self._waiting else None

    def busy(self, lane: str) -> bool:
        with self._lock:
            return any(job.lane == lane for job in (self._running | self._waiting).values())

    def check_room(self, lane: str | None) -> None:
        with self._lock:
            lanes = {job.lane for job in self._running.values()}
            waits = len(self._running) >= self._at_once or lane in lanes
            if waits and len(self._waiting) >= self._queue:
                raise Refusal(
                    429,
                    f"The queue is full, at {self._queue} runs. Nothing was started.",
                    "Try again soon, or raise `queue` under [server] in brain.toml.",
                )

    def add(self, job: QueuedJob) -> None:
        with self._lock:
            self._waiting[job.run] = job
            self._start_what_can()

    def withdraw(self, run: str) -> bool:
        """False unless the run was still waiting."""
        with self._lock:
            return self._waiting.pop(run, None) is not None

    def close(self) -> None:
        """Start no more. What is left is stored, and goes on at the next start."""
        self._closed = True

    def _start_what_can(self) -> None:
        lanes = {job.lane for job in self._running.values()}
        for job in [*self._waiting.values()]:
            if self._closed or len(self._running) >= self._at_once:
                return
            if job.lane not in lanes:
                lanes.add(job.lane)
                self._running[job.run] = self._waiting.pop(job.run)
                # A daemon, so that a silent model cannot keep a stopped server alive.
                threading.Thread(target=self._do, args=(job,), daemon=True).start()

    def _do(self, job: QueuedJob) -> None:
        try:
            job.work()
        finally:
            with self._lock:
                del self._running[job.run]
                self._start_what_can()
            self._finished()
