"""The runs that one `Organism` drives in threads, and the events of any run, for an event loop."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import TypeVar

from organism.doors.worker import ThreadJob
from organism.kernel.brain import Brain
from organism.kernel.contract import Decision
from organism.kernel.interrupt import POLL_SECONDS
from organism.organs.mind.events import Event
from organism.organs.mind.history import History, outermost

T = TypeVar("T")
_GATHERING_SECONDS = 0.02
"""A stream reads the log no more often, however quickly chunks come."""


class Background:
    def __init__(self, opener: Callable[[], Brain]) -> None:
        self._opener = opener
        self._driven: dict[object, str] = {}
        self._streams: dict[Callable[[], None], str] = {}

    async def do(self, work: Callable[[Brain], T]) -> T:
        job = ThreadJob(self._opener, work, lambda event: None)
        job.start()
        return await job.result()

    async def run(self, accept: Callable[[Brain], str]) -> Decision:
        return await self._drive(accept, Brain.advance_or_join, Future()).result()

    async def resume(self, run: str, resume: Callable[[Brain, str], Decision]) -> Decision:
        return await self._drive(lambda _: run, resume, Future(), run).result()

    async def start(self, accept: Callable[[Brain], str]) -> str:
        named: Future[str] = Future()
        named.set_running_or_notify_cancel()
        job = self._drive(accept, Brain.advance, named)
        try:
            return await asyncio.wrap_future(named)
        except asyncio.CancelledError:
            job.stop()  # Nobody would ever learn its id.
            raise

    async def events(self, run: str, after: int) -> AsyncIterator[Event]:
        loop, news = asyncio.get_running_loop(), asyncio.Event()

        def wake() -> None:
            with suppress(RuntimeError):  # The loop has closed.
                if not news.is_set():
                    loop.call_soon_threadsafe(news.set)

        def read() -> tuple[bool, list[Event]]:
            # In this order, so that no end overtakes the run's last events.
            with brain.views.lock:
                return self._going(brain.history, run), brain.history.events(run, after)

        brain = await asyncio.to_thread(self._opener)
        try:
            run = (await asyncio.to_thread(lambda: brain.history.run(run))).id
            self._streams[wake], going = run, True
            while going:
                news.clear()
                going, events = await asyncio.to_thread(read)
                for event in events:
                    after = event.id
                    yield event
                if going:
                    await asyncio.sleep(_GATHERING_SECONDS)
                    with suppress(TimeoutError):  # Another process's run wakes nobody here.
                        await asyncio.wait_for(news.wait(), POLL_SECONDS)
        finally:
            self._streams.pop(wake, None)
            with suppress(RuntimeError):  # The loop is closing.
                loop.run_in_executor(None, brain.__exit__)

    def _going(self, history: History, run: str) -> bool:
        driven = tuple(self._driven.copy().values())
        found = history.run(run)
        # A child that is parked goes on when the run that waits for it is resumed.
        top = found if found.status == "done" else outermost(history, found)
        if run.startswith(driven) or top.id.startswith(driven):
            return True
        if (status := history.summary(top).status) == "interrupted":
            # Its process may have just stored it, or just let go of it.
            time.sleep(POLL_SECONDS)
            status = history.summary(history.run(top.id)).status
        return status == "running"

    def _drive(
        self,
        accept: Callable[[Brain], str],
        drive: Callable[[Brain, str], Decision],
        named: Future[str],
        known: str = "",
    ) -> ThreadJob[Decision]:
        def work(brain: Brain) -> Decision:
            self._driven[job] = run = accept(brain)
            named.set_result(run)
            return drive(brain, run)

        def tell(event: Event | None) -> None:
            run = self._driven.get(job) if event else self._driven.pop(job, None)
            if not (event or named.done()):
                named.set_exception(job.outcome.exception())
            for wake, watched in self._streams.copy().items():
                if run and watched.startswith(run):
                    wake()

        job: ThreadJob[Decision] = ThreadJob(self._opener, work, tell)
        if known:  # At once, or a stream that opens now would find it still parked.
            self._driven[job] = known
        job.start()
        return job
