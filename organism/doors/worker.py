"""Use the kernel from an event loop: work in a thread, events as they come, and cancellation."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from organism.errors import BrainError
from organism.kernel import interrupt, pacing
from organism.kernel.brain import Brain
from organism.kernel.contract import Door
from organism.kernel.failure import as_brain_error
from organism.organs.mind.events import Event
from organism.workspace import Workspace

T = TypeVar("T")
Watcher = Callable[[Event], Awaitable[None]]


class ThreadJob(Generic[T]):
    """Work on a Brain of its own, in a thread. `tell` gets each event there, and at last None."""

    def __init__(
        self,
        opener: Callable[[], Brain],
        work: Callable[[Brain], T],
        tell: Callable[[Event | None], None],
    ) -> None:
        self._opener, self._work, self._tell = opener, work, tell
        self._runs: set[str] = set()
        self._stopping = False
        self.outcome: Future[T] = Future()
        self.outcome.set_running_or_notify_cancel()  # Only `stop` stops it.

    def start(self) -> None:
        # Starting a thread waits until it runs, and the loop may have fifty to start at once.
        start = partial(copy_context().run, interrupt.start_thread, self._serve)
        asyncio.get_running_loop().run_in_executor(None, start)

    async def result(self) -> T:
        """Cancelling the task cancels the work, and does not wait."""
        try:
            return await asyncio.wrap_future(self.outcome)
        except asyncio.CancelledError:
            self.stop()
            raise

    def stop(self) -> None:
        self._stopping = True
        # No daemon: a process that is about to end must still store the cancellation.
        threading.Thread(target=self._cancel_runs, daemon=False).start()

    def _serve(self) -> None:
        try:
            with interrupt.watching(self._stop_if_told), pacing.paced(), self._opener() as brain:
                brain.listener = lambda event: self._listen(brain, event)
                result = self._work(brain)
            self.outcome.set_result(result)
        except BaseException as error:
            self.outcome.set_exception(
                error if isinstance(error, Exception) else as_brain_error(error)
            )
        self._tell(None)

    def _listen(self, brain: Brain, event: Event) -> None:
        self._runs.add(event.run)
        if self._stopping:  # The run's id may not have been known until now.
            _cancel(brain, event.run)
        self._tell(event)

    def _stop_if_told(self) -> None:
        if self._stopping:
            raise interrupt.Cancelled

    def _cancel_runs(self) -> None:
        with suppress(BrainError), self._opener() as brain:
            for run in self._runs.copy():
                _cancel(brain, run)


@dataclass(frozen=True)
class Worker:
    workspace: Workspace
    door: Door
    model: str | None = None

    async def do(self, work: Callable[[Brain], T], watch: Watcher | None = None) -> T:
        """Raises only `BrainError`. Cancelling the task cancels the run, and does not wait."""
        loop = asyncio.get_running_loop()
        events: asyncio.Queue[Event | None] = asyncio.Queue()

        def send(event: Event | None) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(events.put_nowait, event)

        job = ThreadJob(self._brain, work, send)
        job.start()
        try:
            while event := await events.get():
                if watch:
                    await watch(event)
        except BaseException:
            job.stop()
            raise
        if error := job.outcome.exception():
            raise as_brain_error(error)
        return job.outcome.result()

    def _brain(self) -> Brain:
        """A new one each time, so that edits to the settings and the registry count at once."""
        return Brain(self.workspace.reread(), model=self.model, door=self.door)


def _cancel(brain: Brain, run: str | None) -> None:
    """With all its parents, since one that does not wait for it would go on."""
    if run:
        _cancel(brain, brain.history.run(run).parent)
        brain.cancel(run)
