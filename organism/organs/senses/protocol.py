"""Senses: reading the outside. Nothing here changes anything, so a faculty may use all of it."""

from collections.abc import Sequence
from typing import Any, Literal, Protocol

from organism.record import Record


class Hit(Record):
    """A search result. Its words are the search engine's, so they are never quoted."""

    address: str
    title: str
    snippet: str


class Page(Record):
    address: str
    """As it was asked for, before any redirect."""
    kind: Literal["web", "transcript"] = "web"
    title: str
    text: str
    """Markdown, written by a stranger."""


class Unread(Record):
    address: str
    reason: str


class ServerTool(Record):
    """A read-only tool of an MCP server, in that server's own words."""

    name: str
    description: str
    arguments: dict[str, Any]
    """A JSON Schema."""


class Senses(Protocol):
    def search(self, query: str) -> list[Hit]:
        """The web's best results. Raises `BrainError` if the search fails."""

    def fetch(self, addresses: Sequence[str]) -> list[Page | Unread]:
        """Read the addresses side by side, in order. A YouTube video gives its transcript."""

    def read(self, reader: str, argument: str = "", *, fresh: bool = False) -> str:
        """What a registered reader reads. A run keeps that, until it asks for a `fresh` one."""

    def tools(self, server: str) -> list[ServerTool]:
        """The read-only tools of an MCP server that the agent lists in its `servers`."""

    def call(
        self,
        server: str,
        tool: str,
        arguments: dict[str, Any] | None = None,
        *,
        fresh: bool = False,
    ) -> str:
        """What one of those tools says. A run keeps that, until it asks for a `fresh` one."""
