"""Read the event log in one thread, and pass each event to the streams that watch its run."""

import asyncio
import json
import logging
import threading
import time
from collections import defaultdict
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from organism.doors.http.artifacts import Artifacts, KeptFile
from organism.doors.http.dispatcher import GOING
from organism.kernel.brain import Brain
from organism.kernel.failure import as_brain_error
from organism.organs.mind.events import Event, brief
from organism.organs.mind.runs import Run

POLL_SECONDS = 0.5
STOPPING = "The server is stopping. The run goes on when it starts again."


@dataclass(frozen=True)
class End:
    """How the run stands. With no `run`, the stream itself has failed."""

    run: dict[str, Any] | None = None
    artifacts: list[KeptFile] = field(default_factory=list)
    error: str | None = None


Batch = list[Event | End]


@dataclass(eq=False)
class _Watcher:
    run: str
    after: int
    inbox: asyncio.Queue[Batch] = field(default_factory=asyncio.Queue)
    new: bool = True


class Feed:
    def __init__(self, brain: Brain, artifacts: Artifacts, most: int) -> None:
        self._brain, self._history = brain, brain.history
        self._artifacts = artifacts
        self._most = most
        self._watches: set[_Watcher] = set()
        self._woken = threading.Event()
        self._closed = False
        self._cursor = 0
        self._next_look: dict[str, float] = {}

    def start(
        self, driven: Callable[[str], object], view: Callable[[Brain, Run], dict[str, Any]]
    ) -> None:
        """`driven` says, without the store, whether this server has the run in hand."""
        self._driven, self._view = driven, view
        self._loop = asyncio.get_running_loop()
        self._cursor, _ = self._history.news(None)
        self._thread = threading.Thread(target=self._read, daemon=True)
        self._thread.start()

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._closed = True
        self.wake()
        self._thread.join()
        for watch in self._watches:
            watch.inbox.put_nowait([End(error=STOPPING)])

    async def watch(self, run: str, after: int) -> AsyncGenerator[Batch, None]:
        """The run's events and its descendants', in the log's order. An `End` is the last item."""
        if self._closed or len(self._watches) >= self._most:
            full = f"The server has {self._most} streams open, its limit. The run goes on."
            yield [End(error=STOPPING if self._closed else full)]
            return
        watch = _Watcher(run, after)
        self._watches.add(watch)
        self.wake()
        try:
            while True:
                batch = await watch.inbox.get()
                while not isinstance(batch[-1], End) and not watch.inbox.empty():
                    batch += watch.inbox.get_nowait()
                yield batch
                if isinstance(batch[-1], End):
                    return
        finally:
            self._watches.discard(watch)

    def _read(self) -> None:
        with self._brain:
            while not self._closed:
                self._woken.wait(POLL_SECONDS)
                self._woken.clear()
                watches = self._watches.copy()
                try:
                    mail = self._tick(watches)
                except Exception as error:
                    logging.getLogger(__name__).exception("The event log could not be read.")
                    mail = {watch: [End(error=str(as_brain_error(error)))] for watch in watches}
                if mail:
                    with suppress(RuntimeError):  # The loop has closed.
                        self._loop.call_soon_threadsafe(self._deliver, mail)

    def _deliver(self, mail: dict[_Watcher, Batch]) -> None:
        for watch, batch in mail.items():
            watch.inbox.put_nowait(batch)
            if isinstance(batch[-1], End):
                self._watches.discard(watch)

    def _tick(self, watches: set[_Watcher]) -> dict[_Watcher, Batch]:
        runs = {watch.run for watch in watches}
        self._next_look = {run: at for run, at in self._next_look.items() if run in runs}
        # Ends are found before events are read, so that none overtakes its run's last event.
        ends = {run: end for run in runs if (end := self._end(run))}
        fresh: dict[str, list[Event]] = defaultdict(list)
        self._cursor, logged = self._history.news(self._cursor)
        for event, line in logged:
            for run in runs.intersection(line):
                fresh[run].append(event)
        mail: dict[_Watcher, Batch] = {}
        told: dict[int, Event | None] = {}
        for watch in watches:
            events = self._history.events(watch.run, watch.after) if watch.new else fresh[watch.run]
            told |= {event.id: self._told(event) for event in events if event.id not in told}
            unseen = (told[event.id] for event in events if event.id > watch.after)
            batch: Batch = [event for event in unseen if event]
            watch.new, watch.after = False, max([watch.after, *(event.id for event in events)])
            if batch := batch + ([ends[watch.run]] if watch.run in ends else []):
                mail[watch] = batch
        return mail

    def _told(self, event: Event) -> Event | None:
        if event.type == "consult":  # It may hold the answer to a question that is being asked.
            return replace(event, data=brief(event.data))
        if event.type == "artifact":
            found = self._artifacts.of(event)
            return replace(event, data=found.facts()) if found else None
        if event.type == "done" and event.data["status"] == "done":
            return replace(event, data=event.data | self._written(event.run))
        return event

    def _written(self, run: str) -> dict[str, Any]:
        """A run that wrote a piece ends with its text."""
        if not (
            iterations := json.loads(self._history.run(run).decision or "{}").get("iterations")
        ):
            return {}
        files = self._artifacts.latest(self._history.events(run, kind="artifact"))
        texts = (each.content.decode() for each in files if each.is_text)
        return {"post": next(texts, None), "iterations": iterations}

    def _end(self, run: str) -> End | None:
        if self._driven(run):
            self._next_look.pop(run, None)
            return None
        looked_before = run in self._next_look
        if time.monotonic() < self._next_look.get(run, 0):
            return None
        self._next_look[run] = time.monotonic() + POLL_SECONDS / 2
        view = self._view(self._brain, self._history.run(run))
        # A command stores its run a moment before it takes hold of it.
        if view["status"] in GOING or (view["status"] == "interrupted" and not looked_before):
            return None
        del self._next_look[run]
        announced = self._history.events(run, kind="artifact")
        return End(view, self._artifacts.latest(announced))
