"""Use the kernel from an event loop: work in a thread, events as they come, and cancellation."""

import asyncio
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.kernel.contract import Door
from organism.kernel.failure import as_brain_error
from organism.organs.mind.events import Event
from organism.workspace import Workspace

T = TypeVar("T")
Watcher = Callable[[Event], Awaitable[None]]


@dataclass(frozen=True)
class Worker:
    workspace: Workspace
    door: Door
    model: str | None = None

    async def do(self, work: Callable[[Brain], T], watch: Watcher | None = None) -> T:
        """Raises only `BrainError`. Cancelling the task cancels the run, and does not wait."""
        loop, outcome = asyncio.get_running_loop(), Future[T]()
        events: asyncio.Queue[Event | None] = asyncio.Queue()
        stopping = threading.Event()
        runs: set[str] = set()

        def send(event: Event | None) -> None:
            with suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(events.put_nowait, event)

        def listen(brain: Brain, event: Event) -> None:
            runs.add(event.run)
            if stopping.is_set():  # The run's id may not have been known until now.
                _cancel(brain, event.run)
            send(event)

        def serve() -> None:
            try:
                with self._brain() as brain:
                    brain.listener = lambda event: listen(brain, event)
                    result = work(brain)
                outcome.set_result(result)
            except BaseException as error:
                outcome.set_exception(as_brain_error(error))
            send(None)

        # A daemon, so that a silent model cannot keep the process after its client has left.
        threading.Thread(target=serve, daemon=True).start()
        try:
            while event := await events.get():
                if watch:
                    await watch(event)
        except BaseException:
            stopping.set()
            with suppress(BrainError), self._brain() as brain:
                for run in runs.copy():
                    _cancel(brain, run)
            raise
        return outcome.result()

    def _brain(self) -> Brain:
        """A new one each time, so that edits to the settings and the registry count at once."""
        return Brain(replace(self.workspace), model=self.model, door=self.door)


def _cancel(brain: Brain, run: str | None) -> None:
    """With all its parents, since one that does not wait for it would go on."""
    if run:
        _cancel(brain, brain.history.run(run).parent)
        brain.cancel(run)
