"""Find the file that a link means, as the writer's application would, and how it is kept."""

import os
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.privacy import Privacy
from organism.text.privacy import Private, open_fields, says_public
from organism.workspace import Workspace


class LinkRefused(Exception):
    """The message says why, after "Left out NAME: "."""


class Ambiguous(LinkRefused):
    pass


class Excluded(LinkRefused):
    pass


class NotPublic(LinkRefused):
    pass


class LinkedFiles:
    """The files around one article. Make a new one to see the disk as it is now."""

    def __init__(self, workspace: Workspace, article: Path) -> None:
        self._workspace, self._article = workspace, article.resolve()

    def find(self, name: str, origin: Path, *, is_note: bool = False) -> Path:
        """The file that `origin` calls `name`. Never an excluded one; by name, never a hidden."""
        there = [path.resolve() for path in _places(name, origin) if os.path.isfile(path)]  # noqa: PTH113
        if allowed := [path for path in there if not self.is_excluded(path)]:
            return allowed[0]
        ending = f"/{_folded(name).lstrip('/')}"
        folders = [*self._vaults, *(self._roots.paths() if is_note else ())]
        named = {
            path
            for folder in folders
            for path in self._files(folder).get(ending.rpartition("/")[2], [])
            if _folded(path.as_posix()).endswith(ending)
        }
        if not (allowed := sorted(p for p in named if not self.is_excluded(p))):
            if there or named:
                raise Excluded("it is in an excluded folder")
            raise LinkRefused("it is missing")
        least = min(_distance(origin, path) for path in allowed)
        nearest = [path for path in allowed if _distance(origin, path) == least]
        if len({path.read_bytes() for path in nearest}) > 1:
            names = " or ".join("/".join(path.parts[-2:]) for path in nearest[:4])
            raise Ambiguous(f"it could be {names}")
        return nearest[0].resolve()

    def is_excluded(self, path: Path) -> bool:
        rules = self._exclusions
        return any(rules.excludes(each) or rules.is_binned(each) for each in (path, path.resolve()))

    def privacy(self, note: Path, text: str) -> Privacy:
        try:
            stated = says_public(open_fields(text))
        except Private:
            return "withheld"
        if self.is_excluded(note):
            return "withheld"
        if stated is None:
            stated = self._roots.is_public(note) and self._exclusions.allows(note)
        return "public" if stated else "private"

    @cached_property
    def _roots(self) -> Roots:
        return Roots(self._workspace.roots_file)

    @cached_property
    def _vaults(self) -> list[Path]:
        """The one folder in which a bare name is looked for, if the article is in one."""
        marked = [each for each in self._article.parents if (each / ".obsidian").is_dir()]
        ingested = [root.path for root in self._roots.around(self._article) if not root.is_file]
        return marked[:1] or ingested[-1:]

    @cached_property
    def _exclusions(self) -> Exclusions:
        # With its settings unread: a server must see a new `exclude` at once.
        return Exclusions(Workspace(self._workspace.root), [*self._roots.paths(), *self._vaults])

    @cached_property
    def _listed(self) -> dict[Path, dict[str, list[Path]]]:
        return {}

    def _files(self, top: Path) -> dict[str, list[Path]]:
        if top not in self._listed:
            named = self._listed[top] = {}
            for folder, inner, files in os.walk(top):
                shown = (name for name in inner if not name.startswith("."))
                inner[:] = [n for n in shown if not self._exclusions.is_litter(f"{folder}/{n}")]
                for name in files:
                    named.setdefault(_folded(name), []).append(Path(folder, name))
        return self._listed[top]


def _places(name: str, origin: Path) -> Iterator[Path]:
    yield origin.parent / os.path.expanduser(name)  # noqa: PTH111  Which never raises.
    for folder in origin.parents:
        if name.startswith("/") and (folder / "content").is_dir():
            yield folder / "static" / name.lstrip("/")  # Hugo
        if (folder / "_config.yml").is_file():
            yield folder / name.lstrip("/")  # Jekyll
        if (folder / ".obsidian").is_dir():
            yield folder / name.lstrip("/")
            return
    yield from (origin.parent / each / name for each in ("attachments", "assets", "images"))


def _distance(origin: Path, path: Path) -> tuple[int, int]:
    """How many folders up from the origin, and then how many down."""
    shared = len(Path(os.path.commonpath([origin.parent, path.parent])).parts)
    return len(origin.parent.parts) - shared, len(path.parent.parts) - shared


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
