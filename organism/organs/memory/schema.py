"""The index's tables. One SQLite file holds them all, so a note changes in one transaction."""

import sqlite3

from organism.disk.database import Migration
from organism.organs.memory import indexing


def _notes_and_words(db: sqlite3.Connection) -> None:
    for statement in (
        # `source`, `topic` and `public` follow from the roots; `position` and `chapter` from the
        # notes around it; the rest from the file.
        """CREATE TABLE notes (
            id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT, digest TEXT,
            title TEXT, aliases TEXT, language TEXT, says_public INTEGER, passages INTEGER,
            source TEXT, topic TEXT, public INTEGER, position INTEGER, chapter TEXT)""",
        "CREATE INDEX notes_by_topic ON notes (topic, passages)",
        "CREATE INDEX notes_by_source ON notes (source)",
        # An id is never used twice, so whatever is kept under one cannot pass to other text.
        """CREATE TABLE passages (
            id INTEGER PRIMARY KEY AUTOINCREMENT, note INTEGER NOT NULL, key TEXT, headings TEXT,
            first_line INTEGER, last_line INTEGER, page INTEGER, text TEXT, plain TEXT)""",
        "CREATE INDEX passages_by_note ON passages (note)",
        # Work that a change calls for, recorded with the change so that a kill cannot lose it.
        "CREATE TABLE chores (name TEXT PRIMARY KEY)",
        # The roots' settings as of when the notes were last placed by them.
        "CREATE TABLE placed (roots TEXT)",
        *indexing.SCHEMA,
    ):
        db.execute(statement)


MIGRATIONS: list[Migration] = [_notes_and_words]

AT_OR_UNDER = "(notes.path = :path OR notes.path > :after AND notes.path < :before)"


def bounds(path: object) -> dict[str, str]:
    """The parameters of `AT_OR_UNDER`: a range of the index, since "0" sorts right after "/"."""
    stem = str(path).rstrip("/")
    return {"path": str(path), "after": f"{stem}/", "before": f"{stem}0"}
