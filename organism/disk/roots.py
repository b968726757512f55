"""The paths that the user ingested, and what they make of each note: source, topic, privacy."""

import json
from collections.abc import Iterable
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

from organism.disk.files import read_text, write_atomic
from organism.errors import InputError
from organism.record import Record

# A folder with one of these names says nothing about its subject; the folder around it does.
_GENERIC = ("src", "source", "doc", "docs", "content", "pages")


class Root(Record):
    """A setting that is None is inherited from the root around it."""

    path: Path
    is_file: bool = False
    topic: str | None = None
    public: bool | None = None
    inode: int = 0
    """Tells the folder from an empty mount point of the same name."""


class NotePlace(NamedTuple):
    source: str
    topic: str
    public: bool


class Roots:
    """Roots may nest. The outermost names a note's source; the nearest setting wins.

    They are the user's choices and cannot be rebuilt, so they live in a file outside the index.
    """

    def __init__(self, file: Path) -> None:
        self._file = file
        try:
            entries = json.loads(read_text(file)) if file.exists() else []
            self._roots = {str(root.path): root for root in map(Root.model_validate, entries)}
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(
                f"{file}, the list of ingested folders, is damaged.",
                "Delete it, then ingest each folder again.",
            ) from error
        self._saved = self.dump()

    @property
    def ever_saved(self) -> bool:
        """If not, there are no roots because none is known, and not because all were forgotten."""
        return self._file.exists()

    def paths(self) -> list[Path]:
        return sorted(root.path for root in self._roots.values())

    def around(self, path: Path | str) -> list[Root]:
        """The roots at or above the path, nearest first."""
        found, at, below = [], str(path), ""
        while at != below:
            if at in self._roots:
                found.append(self._roots[at])
            at, below = at.rpartition("/")[0] or "/", at
        return found

    def under(self, path: Path) -> list[Root]:
        """The roots at or below the path."""
        return [root for root in self._roots.values() if root.path.is_relative_to(path)]

    def outermost(self) -> list[Root]:
        return [around[0] for around in map(self.around, self.paths()) if len(around) == 1]

    def folder(self, note: Path) -> Path:
        """The folder that the note's source starts from, and that its includes must stay in."""
        top = self.around(note)[-1].path
        return note.parent if top == note else top

    def is_public(self, path: Path | str) -> bool:
        return next((r.public for r in self.around(path) if r.public is not None), False)

    def place(
        self, note: Path, says_public: bool | None, included: Iterable[str] = ()
    ) -> NotePlace:
        folder = self.folder(note)
        source = note.relative_to(folder)
        named = next((root.topic for root in self.around(note) if root.topic), None)
        subfolders = dropwhile(lambda name: name.lower() in _GENERIC, source.parts[:-1])
        if says_public is None:
            says_public = all(map(self.is_public, [str(note), *included]))
        return NotePlace(
            source.as_posix(), named or next(subfolders, _name(folder)), bool(says_public)
        )

    def remember(self, path: Path, topic: str | None, public: bool | None) -> None:
        """Add or update a root. A setting given now replaces those of the roots inside it."""
        own = self._roots.setdefault(str(path), Root(path=path, inode=path.stat().st_ino))
        self._roots[str(path)] = own.model_copy(update={"is_file": path.is_file()})
        given = {k: v for k, v in {"topic": topic, "public": public}.items() if v is not None}
        for root in self.under(path):
            update = given if root.path == path else dict.fromkeys(given)
            self._roots[str(root.path)] = root.model_copy(update=update)

    def drop(self, root: Root) -> None:
        del self._roots[str(root.path)]

    def dump(self) -> str:
        entries = [self._roots[str(path)].model_dump(mode="json") for path in self.paths()]
        return json.dumps(entries, indent=2, ensure_ascii=False) + "\n"

    def save(self) -> None:
        if (text := self.dump()) != self._saved:
            write_atomic(self._file, text)
            self._saved = text


def _name(folder: Path) -> str:
    generic = folder.name.lower() in _GENERIC
    return (generic and folder.parent.name) or folder.name or "notes"
