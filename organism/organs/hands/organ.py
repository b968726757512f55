"""Hands: the article files."""

from pathlib import Path

from organism.disk import locks
from organism.disk.files import write_keeping
from organism.errors import BrainError, InputError
from organism.text.slug import slugify
from organism.workspace import Workspace


class HandsOrgan:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def article_in_the_way(self, slug: str, text: str) -> Path | None:
        path = self._path(slug)
        return path if path.exists() and path.read_bytes() != text.encode() else None

    def save_article(self, slug: str, text: str, *, replace: bool = False) -> Path:
        path = self._path(slug)
        with locks.hold(self._workspace.locks / "articles.lock", patience=30):
            if not replace and self.article_in_the_way(slug, text):
                raise BrainError(f"{path} holds a different article.", "Resume the run to choose.")
            write_keeping(path, text, self._workspace.articles / ".earlier")
        return path

    def _path(self, slug: str) -> Path:
        if slug != slugify(slug, limit=len(slug)):
            raise InputError(f"{slug!r} cannot name an article.", f"Use {slugify(slug)!r}.")
        return self._workspace.articles / f"{slug}.md"
