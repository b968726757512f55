"""Hands: the article files."""

from collections.abc import Callable, Mapping
from pathlib import Path

from organism.disk import locks
from organism.disk.files import write_keeping
from organism.errors import BrainError, InputError
from organism.order import Order
from organism.organs.hands.clearance import Clearance, honour
from organism.organs.hands.protocol import MakeTarget
from organism.text.slug import slugify
from organism.workspace import Workspace


class HandsOrgan:
    def __init__(
        self,
        workspace: Workspace,
        *,
        targets: Mapping[str, MakeTarget],
        effects: Mapping[str, Callable[[Order], str]],
    ) -> None:
        self._workspace = workspace
        self._targets = targets
        self._effects = effects

    def problems(self, order: Order) -> list[tuple[str, str]]:
        """For Heart: why the order could not be carried out now, each with its mend."""
        return []

    def build(self, clearance: Clearance | None) -> str:
        from organism.organs.hands.commands import build

        return build(honour(clearance, self._workspace, "build").order.target, self._workspace)

    def act(self, clearance: Clearance | None) -> str:
        order = honour(clearance, self._workspace, "effect").order
        if order.target not in self._effects:
            mend = f"Register it as [effects.{order.target}] in the workspace's registry.toml."
            raise InputError(f"There is no effect {order.target!r}.", mend)
        return str(self._effects[order.target](order))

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
