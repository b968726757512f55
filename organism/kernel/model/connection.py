"""The SDK's client, which a process shares, and a way to hang up on one reply."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from anthropic import Anthropic
    from httpx2 import Response

_making = threading.Lock()


def client(key: str, address: str, timeout: float) -> "Anthropic":
    """Shared, since making one costs more than a call does, and it keeps its connections open."""
    with _making:
        return _client(key, address, timeout, os.getpid())


@lru_cache(4)
def _client(key: str, address: str, timeout: float, process: int) -> "Anthropic":
    from anthropic import Anthropic

    # The SDK's own retries are silent, skip broken streams, and obey any Retry-After.
    # Its own spans would count each call's tokens a second time.
    return Anthropic(
        api_key=key, base_url=address, timeout=timeout, max_retries=0, open_telemetry=False
    )


class OpenReply:
    """One thread reads a reply, and another may close it, so that the server stops writing."""

    def __init__(self) -> None:
        self._response: Response | None = None
        self._closed = False

    @contextmanager
    def of(self, response: "Response") -> Iterator[None]:
        self._response = response
        if self._closed:  # While the server had not yet answered.
            self.close()
        yield

    def close(self) -> None:
        self._closed = True
        # Once it is closed, its connection may be another call's.
        if self._response and not self._response.is_closed:
            from socket import SHUT_RDWR

            with suppress(OSError):  # Closing the response would not wake the thread that reads.
                stream = self._response.extensions["network_stream"]
                stream.get_extra_info("socket").shutdown(SHUT_RDWR)
