"""The paths that the user ingested, and what they make of each note: source, topic, privacy."""

import sqlite3
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

# A folder with one of these names says nothing about its subject; the folder around it does.
_GENERIC = ("src", "source", "doc", "docs", "content", "pages")


@dataclass(frozen=True)
class Root:
    path: Path
    is_file: bool
    topic: str | None
    public: bool | None


class Place(NamedTuple):
    source: str
    topic: str
    public: bool


class Roots:
    """Roots may nest. The outermost names a note's source; the nearest setting wins."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._roots = {
            Path(path): Root(Path(path), bool(is_file), topic, public)
            for path, is_file, topic, public in db.execute(
                "SELECT path, is_file, topic, public FROM roots ORDER BY path"
            )
        }

    def around(self, path: Path) -> list[Root]:
        """The roots at or above the path, nearest first."""
        return [self._roots[at] for at in (path, *path.parents) if at in self._roots]

    def under(self, path: Path) -> list[Root]:
        """The roots at or below the path."""
        return [root for root in self._roots.values() if root.path.is_relative_to(path)]

    def outermost(self) -> list[Root]:
        return [root for root in self._roots.values() if len(self.around(root.path)) == 1]

    def is_public(self, path: Path) -> bool:
        return next((bool(r.public) for r in self.around(path) if r.public is not None), False)

    def place(self, note: Path, says_public: bool | None) -> Place:
        around = self.around(note)
        top = around[-1].path
        folder = note.parent if top == note else top
        source = note.relative_to(folder)
        named = next((root.topic for root in around if root.topic), None)
        topic = named or (source.parts[0] if len(source.parts) > 1 else _name(folder))
        public = self.is_public(note) if says_public is None else bool(says_public)
        return Place(source.as_posix(), topic, public)


def remember(db: sqlite3.Connection, path: Path, topic: str | None, public: bool | None) -> None:
    """Add or update a root. A setting given now replaces those of the roots inside it."""
    db.execute(
        "INSERT INTO roots (path, is_file) VALUES (:path, :is_file) "
        "ON CONFLICT (path) DO UPDATE SET is_file = :is_file",
        {"path": str(path), "is_file": path.is_file()},
    )
    for root in Roots(db).under(path):
        for column, value in (("topic", topic), ("public", public)):
            if value is not None:
                own = value if root.path == path else None
                db.execute(f"UPDATE roots SET {column} = ? WHERE path = ?", (own, str(root.path)))


def _name(folder: Path) -> str:
    generic = folder.name.lower() in _GENERIC
    return (generic and folder.parent.name) or folder.name or "notes"
