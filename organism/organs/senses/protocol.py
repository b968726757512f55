"""Senses: reading the outside. Nothing here changes anything, so a faculty may use all of it."""

from collections.abc import Sequence
from typing import Literal, Protocol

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


class Senses(Protocol):
    def search(self, query: str) -> list[Hit]:
        """The web's best results. Raises `BrainError` if the search fails."""

    def fetch(self, addresses: Sequence[str]) -> list[Page | Unread]:
        """Read the addresses side by side, in order. A YouTube video gives its transcript."""

    def read(self, reader: str, argument: str = "", *, fresh: bool = False) -> str:
        """What a registered reader reads. A run keeps that, until it asks for a `fresh` one."""
