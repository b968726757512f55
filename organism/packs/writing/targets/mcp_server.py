"""A stdio MCP server, as a function that calls its tools and raises only `BrainError`."""

import json
import logging
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from pydantic import Field

from organism.disk.files import full_path
from organism.errors import BrainError
from organism.packs.writing.targets.options import Options

Call = Callable[[str, dict[str, Any]], Any]
"""From a tool and its arguments to its reply: parsed if it is JSON, else its text."""

_SCRIPT = "mcp-server/index.js"
_MOST_SAID = 600


class ServerOptions(Options):
    command: str = Field("node", min_length=1)
    args: list[str] = [_SCRIPT]
    cwd: str = "."
    env: list[str] = []
    """Names only, so that no key stands in brain.toml."""
    timeout_seconds: float = Field(120, gt=0)


class Server:
    def __init__(self, name: str, settings: dict[str, Any], root: Path) -> None:
        self._options = ServerOptions.of(name, settings)
        self._table = f"[targets.{name}] in brain.toml"
        self._folder = full_path(self._options.cwd, root)
        command = self._options.command
        self._command = (
            str(self._folder / Path(command).expanduser()) if "/" in command else command
        )

    def problems(self) -> list[tuple[str, str]]:
        """Found without starting it: any call makes the blog's server switch branches and pull."""
        found, folder = [], self._folder
        checkout = f"Set `cwd` under {self._table} to the blog's checkout."
        if not folder.is_dir():
            found.append((f"The blog's folder {folder} does not exist.", checkout))
        elif self._options.args == [_SCRIPT] and not (folder / _SCRIPT).is_file():
            found.append((f"There is no {_SCRIPT} in {folder}.", checkout))
        if not shutil.which(self._command):
            mend = f"Install it, or set `command` under {self._table}."
            found.append((f"The program {self._options.command} was not found.", mend))
        for place, name in enumerate(self._options.env, 1):
            if name not in os.environ:
                # Anything but a name may be a key that was pasted in by mistake.
                shown = name if name.isidentifier() and name.isupper() else f"Item {place} of `env`"
                mend = f"Export it, or take it out of `env` under {self._table}."
                found.append((f"{shown} is not set in the environment.", mend))
        return found

    @contextmanager
    def session(self) -> Iterator[Call]:
        from anyio.from_thread import start_blocking_portal
        from mcp import Client, StdioServerParameters, stdio_client

        if problems := self.problems():
            raise BrainError(*problems[0])
        # Else Python prints a traceback for each line of chatter on the server's stdout.
        if not (log := logging.getLogger("mcp")).handlers:
            log.addHandler(logging.NullHandler())
        names = ["SSH_AUTH_SOCK", *self._options.env]
        parameters = StdioServerParameters(
            command=self._command,
            args=self._options.args,
            cwd=self._folder,
            env={name: os.environ[name] for name in names if name in os.environ},
        )
        # A thread of its own, since a door may call us from inside its event loop.
        with (
            tempfile.TemporaryFile("a+", errors="replace") as stderr,
            start_blocking_portal() as portal,
            ExitStack() as stack,
        ):
            wait = self._options.timeout_seconds
            client = Client(stdio_client(parameters, stderr), read_timeout_seconds=wait)
            connection = portal.wrap_async_context_manager(client)
            with self._explained("start-up", stderr):
                connection.__enter__()
            # Closed without our own error, which its task groups would wrap.
            stack.callback(connection.__exit__, None, None, None)

            def call(tool: str, arguments: dict[str, Any]) -> Any:
                with self._explained(tool, stderr):
                    result = portal.call(client.call_tool, tool, arguments)
                text = "".join(block.text for block in result.content if block.type == "text")
                if result.is_error:
                    cause = f"The blog's server refused {tool}: {self._without_keys(text)}"
                    raise BrainError(f"{cause.rstrip('.')}.", "Mend that, then resume the run.")
                try:
                    return json.loads(text)
                except ValueError:
                    return text

            yield call

    @contextmanager
    def _explained(self, step: str, stderr: IO[str]) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            first: BaseException = error
            while isinstance(first, BaseExceptionGroup):
                first = first.exceptions[0]
            stderr.seek(0)
            said = self._without_keys(stderr.read())
            why = self._without_keys(str(first)).rstrip(".") or type(first).__name__
            cause = f"The blog's server failed at {step}: {why}." + (said and f" It said: {said}\n")
            mend = f"Check {self._table} and its `timeout_seconds`, then resume the run."
            raise BrainError(cause, mend) from None

    def _without_keys(self, text: str) -> str:
        for name in self._options.env:
            if len(value := os.environ.get(name, "")) >= 8:
                text = text.replace(value, f"${name}")
        text = re.sub(r"(?<=://)[^\s/@]+@", "", text).strip()
        return text if len(text) <= _MOST_SAID else f"…{text[-_MOST_SAID:]}"
