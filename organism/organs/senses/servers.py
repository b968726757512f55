"""The read-only tools of the workspace's MCP servers."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import RLock
from typing import Any

from organism.errors import InputError
from organism.mcp_client import Refused, Server, Session
from organism.organs.senses.protocol import ServerTool
from organism.workspace import Workspace


class Servers:
    """Each is started when it is first needed, and runs until `close` or until it fails.

    Each takes one call at a time, so that no call spends its time limit in the server's queue.
    """

    def __init__(self, workspace: Workspace, stop_if_cancelled: Callable[[], None]) -> None:
        self._workspace = workspace
        self._stop_if_cancelled = stop_if_cancelled
        self._running: dict[str, tuple[Session, ExitStack]] = {}
        self._turns: dict[str, RLock] = {}

    def close(self) -> None:
        for server, turn in self._turns.copy().items():
            with turn:
                if server in self._running:
                    self._running.pop(server)[1].close()

    def tools(self, server: str) -> list[ServerTool]:
        listed = self._read_only(server)
        with self._session(server) as session:
            offered = {tool.name: tool for tool in session.tools()}
        if unknown := [name for name in listed if name not in offered]:
            names = ", ".join(offered)
            raise InputError(
                f"The MCP server {server} has no tool {unknown[0]!r}. It has: {names}.",
                f"Correct `read_only` under [mcp_servers.{server}] in brain.toml.",
            )
        return [
            ServerTool(name=name, description=tool.description or "", arguments=tool.input_schema)
            for name, tool in offered.items()
            if name in listed
        ]

    def call(self, server: str, tool: str, arguments: dict[str, Any]) -> str:
        # The person's list decides. A server's own hint is a stranger's word.
        if tool not in self._read_only(server):
            raise InputError(
                f"{tool} is not listed as read-only under [mcp_servers.{server}] in brain.toml.",
                f"If it changes nothing, add it to `read_only`. Otherwise it is the effect "
                f"{server}.{tool}, which a conductor orders through the gate.",
            )
        with self._session(server) as session:
            return session.call(tool, arguments)

    def _read_only(self, server: str) -> list[str]:
        Server.declared(server, self._workspace)
        return self._workspace.settings.mcp_servers[server].read_only

    @contextmanager
    def _session(self, server: str) -> Iterator[Session]:
        with self._turns.setdefault(server, RLock()):
            if server not in self._running:
                stack, declared = ExitStack(), Server.declared(server, self._workspace)
                session = stack.enter_context(declared.session(self._stop_if_cancelled))
                self._running[server] = session, stack
            try:
                yield self._running[server][0]
            except Refused:
                raise
            except BaseException:  # It may be dead or stuck, so the next call starts another.
                self._running.pop(server)[1].close()
                raise
