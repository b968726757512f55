"""An MCP server on stdio, as plain functions that raise only `BrainError`."""

import json
import logging
import os
import re
import shutil
import signal
import tempfile
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Protocol, TypeVar

from organism.disk.files import full_path
from organism.errors import BrainError, InputError

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal
    from mcp import Client
    from mcp.types import Tool

    from organism.workspace import Workspace

T = TypeVar("T")
MOST_CHARACTERS = 5_000_000
_MOST_SAID = 600
_POLL_SECONDS = 0.2


class Options(Protocol):
    @property
    def command(self) -> str: ...
    @property
    def args(self) -> list[str]: ...
    @property
    def cwd(self) -> str: ...
    @property
    def env(self) -> list[str]: ...
    @property
    def timeout_seconds(self) -> float: ...


class Refused(BrainError):
    """A tool said no. Its server is still well."""


@dataclass(frozen=True)
class Server:
    options: Options
    root: Path
    title: str
    """How a message begins when it is about this server."""
    table: str
    """The table of brain.toml that declares it."""

    @classmethod
    def declared(cls, name: str, workspace: "Workspace") -> "Server":
        table = f"[mcp_servers.{name}]"
        if name not in workspace.settings.mcp_servers:
            mend = f"Declare it as {table} in brain.toml."
            raise InputError(f"There is no MCP server {name!r}.", mend)
        options = workspace.settings.mcp_servers[name]
        return cls(options, workspace.copy_of or workspace.root, f"The MCP server {name}", table)

    @property
    def folder(self) -> Path:
        return full_path(self.options.cwd, self.root)

    @property
    def _command(self) -> str:
        command = self.options.command
        return str(self.folder / Path(command).expanduser()) if "/" in command else command

    def problems(self) -> list[tuple[str, str]]:
        """Each with its mend. They are found without starting it, which may have effects."""
        found, table = [], f"{self.table} in brain.toml"
        if not self.folder.is_dir():
            found.append((f"The folder {self.folder} does not exist.", f"Set `cwd` under {table}."))
        if not shutil.which(self._command):
            mend = f"Install it, or set `command` under {table}."
            mend += " Its arguments go in `args`." * (" " in self.options.command)
            found.append((f"The program {self.options.command} was not found.", mend))
        for place, name in enumerate(self.options.env, 1):
            if name not in os.environ:
                # Anything but a name may be a key that was pasted in by mistake.
                shown = name if name.isidentifier() and name.isupper() else f"Item {place} of `env`"
                mend = f"Export it, or take it out of `env` under {table}."
                found.append((f"{shown} is not set in the environment.", mend))
        return found

    @contextmanager
    def session(self, stop_if_cancelled: Callable[[], None] = lambda: None) -> Iterator["Session"]:
        """Start it. However this block ends, its process is stopped."""
        import anyio
        from anyio.from_thread import start_blocking_portal
        from mcp import Client, StdioServerParameters, stdio_client

        if problems := self.problems():
            raise BrainError(*problems[0])
        # Else Python prints a traceback for each line of chatter on the server's stdout.
        if not (log := logging.getLogger("mcp")).handlers:
            log.addHandler(logging.NullHandler())
        names = ["SSH_AUTH_SOCK", *self.options.env]
        connected: Future[Client] = Future()

        async def hold() -> None:
            # The SDK keeps the process's id to itself, so a shell notes it and becomes the server.
            parameters = StdioServerParameters(
                command="/bin/sh",
                args=["-c", 'echo $$ >"$0"; exec "$@"', group, self._command, *self.options.args],
                cwd=self.folder,
                env={name: os.environ[name] for name in names if name in os.environ},
            )
            try:
                with anyio.fail_after(self.options.timeout_seconds) as start_up:
                    async with Client(stdio_client(parameters, stderr)) as client:
                        start_up.deadline = float("inf")
                        connected.set_result(client)
                        await anyio.sleep_forever()
            except Exception as error:
                if not connected.done():
                    connected.set_exception(error)

        # A thread of its own, since a door may call us from inside its event loop.
        with (
            _group_file() as group,
            tempfile.TemporaryFile("a+", errors="replace") as stderr,
            start_blocking_portal() as portal,
        ):
            holding = portal.start_task_soon(hold)
            try:
                session = Session(self, portal, stderr, connected, stop_if_cancelled)
                session.result("start-up", connected)
                yield session
            finally:
                holding.cancel()  # The portal then waits until the process has gone.

    def without_keys(self, text: str) -> str:
        for name in self.options.env:
            if len(value := os.environ.get(name, "")) >= 8:
                text = text.replace(value, f"${name}")
        return text

    def quotable(self, text: str) -> str:
        text = re.sub(r"(?<=://)[^\s/@]+@", "", self.without_keys(text)).strip()
        return text if len(text) <= _MOST_SAID else f"…{text[-_MOST_SAID:]}"


@contextmanager
def _group_file() -> Iterator[str]:
    """A file for the id of a server's process group, whose last members are stopped at the end.

    The SDK stops the group of a server that lingers, but not what one that has exited left running.
    """
    import psutil

    with tempfile.NamedTemporaryFile("r") as file:
        try:
            yield file.name
        finally:
            with suppress(ValueError, OSError):
                # The server has gone, so a process with its id would be somebody else's.
                if not psutil.pid_exists(group := int(file.read())):
                    os.killpg(group, signal.SIGKILL)


@dataclass(frozen=True)
class Session:
    server: Server
    _portal: "BlockingPortal"
    _stderr: IO[str]
    _client: "Future[Client]"
    _stop_if_cancelled: Callable[[], None]

    def tools(self) -> "list[Tool]":
        async def every_page(client: "Client") -> "list[Tool]":
            page = await client.list_tools()
            tools = [*page.tools]
            while page.next_cursor:
                page = await client.list_tools(cursor=page.next_cursor)
                tools += page.tools
            return tools

        return self._ask("listing its tools", every_page)

    def call(self, tool: str, arguments: dict[str, Any]) -> str:
        """The tool's text, or else its data as JSON. Pictures and sounds are left out."""
        result = self._ask(tool, lambda client: client.call_tool(tool, arguments))
        parts = (block.resource if block.type == "resource" else block for block in result.content)
        text = "\n".join(said for part in parts if (said := getattr(part, "text", "")))
        if not text and result.structured_content is not None:
            text = json.dumps(result.structured_content, ensure_ascii=False)
        if result.is_error:
            cause = f"{self.server.title} refused {tool}: {self.server.quotable(text)}"
            raise Refused(f"{cause.rstrip('.')}.", "Mend that, then try again.")
        if len(text) > MOST_CHARACTERS:
            cause = f"{self.server.title} gave over {MOST_CHARACTERS:,} characters for {tool}."
            raise Refused(cause, "Ask it for less.")
        return self.server.without_keys(text)

    def _ask(self, step: str, request: "Callable[[Client], Awaitable[T]]") -> T:
        import anyio

        async def in_time() -> T:
            with anyio.fail_after(self.server.options.timeout_seconds):
                return await request(self._client.result())

        return self.result(step, self._portal.start_task_soon(in_time))

    def result(self, step: str, job: Future[T]) -> T:
        try:
            while not wait([job], _POLL_SECONDS).done:
                self._stop_if_cancelled()
        except BaseException:
            if job is not self._client:
                job.cancel()
            raise
        if (error := job.exception()) is None:
            return job.result()
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        server = self.server
        why = server.quotable(str(error)).rstrip(".") or type(error).__name__
        if isinstance(error, TimeoutError):
            why = f"no answer came in {server.options.timeout_seconds:g} seconds"
        self._stderr.seek(0)
        said = server.quotable(self._stderr.read())
        cause = f"{server.title} failed at {step}: {why}." + (said and f" It said: {said}\n")
        mend = f"Check {server.table} in brain.toml and its `timeout_seconds`, then try again."
        raise BrainError(cause, mend)
