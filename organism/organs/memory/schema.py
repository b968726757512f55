"""The index's tables. One SQLite file holds them all, so a note changes in one transaction."""

import sqlite3

from organism.disk.database import Migration


def _notes_and_words(db: sqlite3.Connection) -> None:
    for statement in (
        # What the user ingested. A null setting is inherited from the root around it.
        "CREATE TABLE roots (path TEXT PRIMARY KEY, is_file INTEGER, topic TEXT, public INTEGER)",
        # `source`, `topic`, `public` and `position` follow from the roots; the rest from the file.
        """CREATE TABLE notes (
            id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, stamp TEXT, digest TEXT,
            title TEXT, language TEXT, says_public INTEGER, passages INTEGER,
            source TEXT, topic TEXT, public INTEGER, position INTEGER)""",
        "CREATE INDEX notes_by_topic ON notes (topic, passages)",
        """CREATE TABLE passages (
            id INTEGER PRIMARY KEY, note INTEGER NOT NULL, key TEXT, headings TEXT,
            first_line INTEGER, last_line INTEGER, text TEXT, plain TEXT)""",
        "CREATE INDEX passages_by_note ON passages (note)",
        # Rows share the passages' ids and hold analysed terms, so FTS5 only splits on spaces.
        """CREATE VIRTUAL TABLE words USING fts5(
            heading, context, body, ideographs, tokenize = "ascii tokenchars '+#'")""",
        # Every query needs these totals, and counting them would cost more than the query.
        "CREATE TABLE languages (code TEXT PRIMARY KEY, passages INTEGER)",
        """CREATE TRIGGER note_added AFTER INSERT ON notes BEGIN
            INSERT INTO languages VALUES (new.language, new.passages)
                ON CONFLICT (code) DO UPDATE SET passages = passages + new.passages;
        END""",
        """CREATE TRIGGER note_removed AFTER DELETE ON notes BEGIN
            UPDATE languages SET passages = passages - old.passages WHERE code = old.language;
            DELETE FROM words WHERE rowid IN (SELECT id FROM passages WHERE note = old.id);
            DELETE FROM passages WHERE note = old.id;
        END""",
    ):
        db.execute(statement)


MIGRATIONS: list[Migration] = [_notes_and_words]

AT_OR_UNDER = "(notes.path = :path OR notes.path > :after AND notes.path < :before)"


def bounds(path: object) -> dict[str, str]:
    """The parameters of `AT_OR_UNDER`: a range of the index, since "0" sorts right after "/"."""
    stem = str(path).rstrip("/")
    return {"path": str(path), "after": f"{stem}/", "before": f"{stem}0"}
