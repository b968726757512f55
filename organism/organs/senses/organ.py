"""Search the web and read its pages, side by side and within the limits."""

import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from organism.errors import BrainError, InputError
from organism.organs.senses import engines, pages, transcripts
from organism.organs.senses.download import Download, Resolver, download, lookup, too_slow
from organism.organs.senses.protocol import Hit, Page, ServerTool, Unread
from organism.organs.senses.servers import Servers
from organism.settings import ResearchSettings

AT_ONCE = 8

T = TypeVar("T")


class SensesOrgan:
    def __init__(
        self,
        settings: ResearchSettings,
        servers: Servers,
        *,
        resolve: Resolver = lookup,
        engine: engines.Engine = engines.ddgs,
        captions: transcripts.Captions = transcripts.youtube,
        readers: Mapping[str, Callable[[str], str]] | None = None,
    ) -> None:
        self._servers = servers
        self._readers = readers or {}
        self._settings = settings
        self._resolve = resolve
        self._engine = engine
        self._captions = captions

    def read(self, reader: str, argument: str = "", *, fresh: bool = False) -> str:
        if reader not in self._readers:
            mend = f"Register it as [readers.{reader}] in the workspace's registry.toml."
            raise InputError(f"There is no reader {reader!r}.", mend)
        return str(self._readers[reader](argument))

    def tools(self, server: str) -> list[ServerTool]:
        return self._servers.tools(server)

    def call(
        self,
        server: str,
        tool: str,
        arguments: dict[str, Any] | None = None,
        *,
        fresh: bool = False,
    ) -> str:
        return self._servers.call(server, tool, arguments or {})

    def search(self, query: str) -> list[Hit]:
        settings = self._settings
        ask = partial(self._engine, query, settings.timeout_seconds)
        if settings.searxng:
            ask = partial(engines.searxng, query, settings.searxng, settings, self._resolve)
        return engines.hits(self._finish(_start(ask), self._deadline()))

    def fetch(self, addresses: Sequence[str]) -> list[Page | Unread]:
        results: list[Page | Unread] = []
        for first in range(0, len(addresses), AT_ONCE):
            batch, deadline = addresses[first : first + AT_ONCE], self._deadline()
            jobs = [_start(partial(self._get, address)) for address in batch]
            for address, job in zip(batch, jobs, strict=True):
                try:
                    got = self._finish(job, deadline)
                    results.append(got if isinstance(got, Page) else pages.read(address, got))
                except BrainError as error:
                    results.append(Unread(address=address, reason=pages.one_line(str(error), 400)))
                except Exception as error:
                    # A stranger's bytes can trip any parser, and one source must not end the run.
                    reason = f"It could not be read ({type(error).__name__})."
                    results.append(Unread(address=address, reason=reason))
        return results

    def _get(self, address: str) -> Page | Download:
        if video := transcripts.video_in(address):
            lines = self._captions(video, self._settings.timeout_seconds)
            return transcripts.read(address, video, lines)
        return download(address, self._settings, self._resolve)

    def _deadline(self) -> float:
        return time.monotonic() + self._settings.timeout_seconds

    def _finish(self, job: Future[T], deadline: float) -> T:
        try:
            return job.result(max(0, deadline - time.monotonic()))
        except TimeoutError as error:
            raise too_slow(self._settings) from error


def _start(work: Callable[[], T]) -> Future[T]:
    """Not a pool: its threads are joined at exit, and a stuck name lookup cannot be cancelled."""
    job: Future[T] = Future()

    def run() -> None:
        try:
            job.set_result(work())
        except Exception as error:
            job.set_exception(error)

    Thread(target=run, daemon=True).start()
    return job
