"""Open the index for reading, with notes that it lacks read into memory where that is quick."""

import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from organism.disk.database import open_readonly
from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.organs.memory import postings, rows, survey
from organism.organs.memory.discovery import stamp
from organism.organs.memory.schema import MIGRATIONS
from organism.organs.memory.survey import NoteChanges

_QUICKLY_READ = 5000
"""Passages. So many are read again in a few seconds."""
_QUICKLY_LISTED = 10_000
"""Notes. To compare more with the disk would take longer than the search."""
_QUICKLY_COPIED = 50_000
"""Passages."""
_FEW_NOTES, _FEW_BYTES = 25, 2_000_000
_NONE = NoteChanges({}, [])
BEHIND = "Notes added, edited or deleted since they were last read:"
_EARLIER = "An earlier release made this index. To search it better: brain ingest."


class Snapshot(NamedTuple):
    db: sqlite3.Connection
    notice: str | None = None
    """How it falls short of the notes."""


class Snapshots:
    """For one thread at a time."""

    def __init__(self, file: Path, rules: Callable[[], tuple[Roots, Exclusions]]) -> None:
        self._file = file
        self._rules = rules
        self._stored: sqlite3.Connection | None = None
        self._stamp = ""
        self._copy: tuple[NoteChanges, sqlite3.Connection] | None = None
        self._changes: NoteChanges | None = _NONE

    def close(self) -> None:
        for db in filter(None, [self._stored, self._copy and self._copy[1]]):
            db.close()
        self._stored = self._copy = None

    def look_again(self) -> None:
        """Have the next `current` compare the notes with the disk."""
        self._changes = None

    def stored(self) -> sqlite3.Connection:
        """The file, or a copy in memory while the file is missing or of an earlier format."""
        now = f"{stamp(self._file)} {stamp(f'{self._file}-wal')}"
        if now != self._stamp:
            self._stamp = now
            if self._changes and self._changes.notes:
                self.look_again()
            if self._copy or (self._stored and not is_on_disk(self._stored)):
                self.close()
        self._stored = self._stored or open_readonly(self._file, MIGRATIONS)
        return self._stored

    def current(self, *, reread: bool) -> Snapshot:
        """The index, as near to the notes as it can quickly be made.

        `reread` is for what an earlier release did not index, and so is worth any wait.
        """
        db = self.stored()
        if self._changes is None:
            listed = db.execute("SELECT count(*) FROM notes").fetchone()[0] <= _QUICKLY_LISTED
            self._changes = survey.changes(db, *self._rules()) if listed else _NONE
        changes, notice = self._changes, None
        if changes.notes and not _are_few(db, changes):
            notice = f"{BEHIND} {changes.notes}. To search them as they are now: brain ingest."
        wanted = changes if changes.notes and not notice else _NONE
        if self._copy and self._copy[0] != wanted:
            self._copy[1].close()
            self._copy = None
        size = "SELECT coalesce(sum(passages), 0) FROM notes WHERE reader < ?"
        old = db.execute(size, (rows.READER,)).fetchone()[0]
        earlier = bool(old) and any(rows.read_by_an_earlier_release(db))
        if earlier and old > _QUICKLY_READ and not reread and not self._copy:
            return Snapshot(db, notice or _EARLIER)
        if not self._copy and (earlier or wanted.notes):
            from organism.organs.memory.rereading import in_memory

            again = rows.read_by_an_earlier_release(db)
            self._copy = wanted, in_memory(db, *self._rules(), again, wanted)
        return Snapshot(self._copy[1] if self._copy else db, notice)


def is_on_disk(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA database_list").fetchone()["file"])


def _are_few(db: sqlite3.Connection, changes: NoteChanges) -> bool:
    size = sum(int(each.split()[0]) for each in changes.due.values())
    few = len(changes.due) <= _FEW_NOTES and size <= _FEW_BYTES
    return few and postings.size(db) <= _QUICKLY_COPIED
