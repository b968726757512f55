"""The blog's MCP server, as a function that calls its tools."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import Field

from organism.errors import BrainError
from organism.mcp_client import Server
from organism.packs.writing.targets.options import Options

Call = Callable[[str, dict[str, Any]], Any]
"""From a tool and its arguments to its reply: parsed if it is JSON, else its text."""

_SCRIPT = "mcp-server/index.js"


class ServerOptions(Options):
    command: str = Field("node", min_length=1)
    args: list[str] = [_SCRIPT]
    cwd: str = "."
    env: list[str] = []
    """Names only, so that no key stands in brain.toml."""
    timeout_seconds: float = Field(120, gt=0)


class BlogServer:
    def __init__(self, name: str, settings: dict[str, Any], root: Path) -> None:
        options = ServerOptions.of(name, settings)
        self._server = Server(options, root, "The blog's server", f"[targets.{name}]")

    def problems(self) -> list[tuple[str, str]]:
        """Found without starting it: any call makes the blog's server switch branches and pull."""
        server, folder = self._server, self._server.folder
        if (
            server.options.args == [_SCRIPT]
            and folder.is_dir()
            and not (folder / _SCRIPT).is_file()
        ):
            mend = f"Set `cwd` under {server.table} in brain.toml to the blog's checkout."
            return [(f"There is no {_SCRIPT} in {folder}.", mend), *server.problems()]
        return server.problems()

    @contextmanager
    def session(self) -> Iterator[Call]:
        if problems := self.problems():
            raise BrainError(*problems[0])
        with self._server.session() as session:

            def call(tool: str, arguments: dict[str, Any]) -> Any:
                text = session.call(tool, arguments)
                try:
                    return json.loads(text)
                except ValueError:
                    return text

            yield call
