"""Hands as conductors see it. No faculty holds it, so it has no view."""

from pathlib import Path
from typing import Protocol


class Hands(Protocol):
    def article_in_the_way(self, slug: str, text: str) -> Path | None:
        """The different article that saving this one would replace, if there is one."""

    def save_article(self, slug: str, text: str, *, replace: bool = False) -> Path:
        """Write `articles/<slug>.md`. A replaced article is kept in `articles/.earlier/`."""
