"""Listen on a port for one workspace, which no second server may share."""

import ipaddress
import os
import socket
from contextlib import ExitStack
from typing import Self

import uvicorn
from sse_starlette.sse import AppStatus

from organism.disk import locks
from organism.doors.http import app
from organism.doors.http.service import Service
from organism.errors import InputError
from organism.workspace import Workspace


class HttpServer:
    """Listening from the moment it is made, and answering from `run` until `stop` or a signal."""

    def __init__(
        self, workspace: Workspace, key: str, host: str, port: int, model: str | None = None
    ) -> None:
        with ExitStack() as stack:
            self._socket = stack.enter_context(_listen(host, port))
            if not workspace.exists:
                workspace.create()
            try:
                stack.enter_context(locks.hold(workspace.locks / "server.lock"))
            except locks.Held:
                cause = "Another `brain serve` is serving this workspace."
                raise InputError(cause, "Use that one, or stop it first.") from None
            self.service = Service(workspace, model)
            self.app = app.build(self.service, key, host)
            self._open = stack.pop_all()
        bound, port = self._socket.getsockname()[:2]
        address = ipaddress.ip_address(bound)
        self.loopback = address.is_loopback
        shown = "localhost" if address.is_unspecified else f"[{host}]" if ":" in host else host
        self.url = f"http://{shown}:{port}"
        config = uvicorn.Config(
            self.app,
            access_log=False,  # It would hold the board's link, and so the key.
            log_config=None,
            log_level="error",
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_graceful_shutdown=2,
        )
        self._uvicorn = _Uvicorn(config, self.service)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def run(self) -> None:
        # Left on, it would cut the streams before their `complete`.
        AppStatus.disable_automatic_graceful_drain()  # type: ignore[no-untyped-call]
        self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


class _Uvicorn(uvicorn.Server):
    """uvicorn's lifespan ends only after the streams have, and they wait for the service."""

    def __init__(self, config: uvicorn.Config, service: Service) -> None:
        super().__init__(config)
        self._service = service

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.start()
        await super().startup(sockets)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.stop()
        await super().shutdown(sockets)


def _listen(host: str, port: int) -> socket.socket:
    if not host.strip():  # To a socket, no name means every address.
        raise InputError("--host is empty.", "Name an address, or leave the flag out.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, UnicodeError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        reason = os.strerror(number) if number > 0 else "That is no address of this machine"
        cause = f"Cannot listen on {host}, port {port}: {reason}."
        raise InputError(cause, "Choose another with --host or --port.") from error
    # Connections inherit this. Without it, a small event waits for the last one's receipt.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listening
