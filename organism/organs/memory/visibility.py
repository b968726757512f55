"""Check whether indexed notes have changed or become private since they were read."""

import datetime
import json
import sqlite3
from collections.abc import Sequence
from pathlib import Path

from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.errors import InputError
from organism.organs.memory.discovery import included_files, is_current, split_stamps, stamp
from organism.organs.memory.protocol import Passage, Standing

CHANGED = "Some of these notes have changed. Refresh them: brain ingest."


class Present:
    """The notes as they stand at one moment."""

    def __init__(self, db: sqlite3.Connection, roots: Roots, exclusions: Exclusions) -> None:
        self._db = db
        self._roots = roots
        self._exclusions = exclusions
        self._withdrawn: dict[str, bool] = {}

    def standing(self, source: str) -> Standing:
        notes = self._db.execute("SELECT * FROM notes WHERE source = ?", (source,)).fetchall()
        found = {self._standing(note) for note in notes}
        if found <= {"gone"}:
            return "gone"
        return "public" if found == {"public"} else "private"

    def may_show(self, passage: Passage) -> bool:
        """False if the passage holds text that has been made private or excluded."""
        notes = self._db.execute(
            "SELECT notes.* FROM notes CROSS JOIN passages ON passages.note = notes.id "
            "WHERE source = ? AND key = ?",
            (passage.source, passage.id),
        )
        return not any(map(self._is_withdrawn, notes.fetchall()))

    def is_open(self, note: sqlite3.Row) -> bool:
        """Whether the note is still there, and may be named and read."""
        path = Path(note["path"])
        return bool(self._roots.around(path)) and path.is_file() and not self._is_withdrawn(note)

    def markdown(self, note: sqlite3.Row) -> str:
        """The whole of an open note, as it is on disk now."""
        from organism.organs.memory.reading import Unread, read_markdown

        path = Path(note["path"])
        try:
            return read_markdown(path, self._roots.folder(path), self._exclusions.allows)
        except Unread as reason:
            raise InputError(f"{note['source']} cannot be read.", str(reason)) from reason

    def withdrawn(self, topic: str | None = None) -> set[int]:
        """The notes, of this topic or of any, that have been made private or excluded."""
        query = "SELECT id, path, stamp FROM notes WHERE passages AND topic = coalesce(?, topic)"
        notes = self._db.execute(query, (topic,)).fetchall()
        return {note["id"] for note in notes if self._is_withdrawn(note)}

    def passages(self, ids: Sequence[int]) -> list[Passage]:
        query = "SELECT * FROM passages JOIN notes ON notes.id = note WHERE passages.id = ?"
        stale: dict[str, bool] = {}
        found = []
        for row in (self._db.execute(query, (number,)).fetchone() for number in ids):
            if row["path"] not in stale:
                stale[row["path"]] = not _is_current(row)
            if not self._is_withdrawn(row):
                found.append(passage_of(row, stale[row["path"]]))
        return found

    def _standing(self, note: sqlite3.Row) -> Standing:
        path, says_public, stamps = note["path"], note["says_public"], note["stamp"]
        if not (self._exclusions.allows(path) and Path(path).is_file()):
            return "gone"
        if self._is_withdrawn(note):
            return "private"
        if not _is_current(note):
            from organism.organs.memory.readers import read

            _, stamps, now, _ = read(path, self._roots, self._exclusions)
            says_public = now.says_public if now else False
        place = self._roots.place(Path(path), says_public, included_files(stamps))
        return "public" if place.public else "private"

    def _is_withdrawn(self, note: sqlite3.Row) -> bool:
        path = note["path"]
        if path not in self._withdrawn:
            own, included = split_stamps(note["stamp"])
            files = {path: own} | {file: included[file] for file in included_files(note["stamp"])}
            self._withdrawn[path] = any(self._is_shut(*file) for file in files.items())
        return self._withdrawn[path]

    def _is_shut(self, path: str, known_stamp: str) -> bool:
        if not self._exclusions.allows(path):
            return True
        if stamp(path) == known_stamp or not Path(path).is_file() or not self._roots.around(path):
            return False
        from organism.organs.memory.readers import read

        # Marked private, or no longer readable so that nobody can tell.
        return read(path, self._roots, self._exclusions).note is None


def _is_current(note: sqlite3.Row) -> bool:
    return is_current(Path(note["path"]), note["stamp"], note["digest"])


def date_of(note: sqlite3.Row) -> datetime.date | None:
    """The date that the note states, else the day on which its file was last saved."""
    if note["date"]:
        return datetime.date.fromisoformat(note["date"])
    try:
        return datetime.date.fromtimestamp(int(note["stamp"].split()[1]) // 10**9)
    except (IndexError, ValueError, OverflowError, OSError):
        return None


def passage_of(row: sqlite3.Row, stale: bool) -> Passage:
    headings = json.loads(row["headings"])
    return Passage(
        id=row["key"],
        heading=headings[-1] if headings else "",
        headings=headings,
        lines=(row["first_line"], row["last_line"]),
        public=bool(row["public"]),
        stale=stale,
        date=date_of(row),
        dated=bool(row["date"]),
        outdated=bool(row["outdated"]),
        **{name: json.loads(row[name]) for name in ("parents", "tags", "properties")},
        **{name: row[name] for name in ("source", "title", "text", "page", "topic", "position")},
    )
