"""Count the tokens that the server spends each day, and refuse calls past its limit."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from organism.disk.files import write_atomic
from organism.doors.http.cpu_limit import CpuLimit
from organism.doors.http.wire import Refusal
from organism.kernel.model.exchange import Backend, Listener, Reply, Request
from organism.kernel.model.usage import Usage


class TokenLimit:
    """Kept in a file, since a faculty's calls are in no run and a restart must not forget them."""

    def __init__(self, file: Path, limit: int) -> None:
        self._file = file
        self._limit = limit
        self._lock = threading.Lock()
        self._spent: dict[str, int] = {}
        with suppress(FileNotFoundError, ValueError, TypeError, AttributeError):
            self._spent = {day: int(n) for day, n in json.loads(file.read_bytes()).items()}

    def check(self) -> None:
        if (spent := self._spent.get(_today(), 0)) >= self._limit:
            raise Refusal(
                429,
                f"The server has spent {spent:,} of today's {self._limit:,} tokens.",
                "Go on after midnight, UTC, or raise `tokens_a_day` under [server] in brain.toml.",
            )

    def add(self, usage: Usage) -> None:
        with self._lock:
            day = _today()
            self._spent = {day: self._spent.get(day, 0) + usage.tokens}
            with suppress(OSError):  # A full disk must not cost the reply that was paid for.
                write_atomic(self._file, json.dumps(self._spent))


@dataclass(frozen=True)
class LimitedBackend:
    backend: Backend
    token_limit: TokenLimit
    cpu_limit: CpuLimit

    @property
    def name(self) -> str:
        return self.backend.name

    def lack(self) -> str:
        return self.backend.lack()

    def send(self, request: Request, listener: Listener) -> tuple[Reply, Usage]:
        def wasted(usage: Usage) -> None:
            self.token_limit.add(usage)
            listener.wasted(usage)

        self.token_limit.check()
        with self.cpu_limit.yielded():
            reply, usage = self.backend.send(request, replace(listener, wasted=wasted))
            self.token_limit.add(usage)
        return reply, usage


def _today() -> str:
    return datetime.now(UTC).date().isoformat()
