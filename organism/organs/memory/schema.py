"""The index's tables. One SQLite file holds them all, so a note changes in one transaction."""

import sqlite3

from organism.disk.database import Migration
from organism.organs.memory import codes, indexing, postings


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


def _tags_dates_and_links(db: sqlite3.Connection) -> None:
    for statement in (
        # `reader` is the version of the code that read the note: see `rows.READER`.
        "ALTER TABLE notes ADD reader INTEGER NOT NULL DEFAULT 0",
        "CREATE INDEX notes_by_reader ON notes (reader)",
        "ALTER TABLE notes ADD name TEXT NOT NULL DEFAULT ''",
        # The title as read. `title` is the name instead if many notes have this one.
        "ALTER TABLE notes ADD own_title TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE notes ADD note_tags TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE notes ADD date TEXT",
        "ALTER TABLE notes ADD properties TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE notes ADD outdated INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE passages ADD parents TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE passages ADD tags TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE passages ADD tasks INTEGER NOT NULL DEFAULT 0",
        # Links are resolved when they are read, since any new note can change where one leads.
        "CREATE TABLE names (key TEXT, note INTEGER, rank INTEGER)",
        "CREATE INDEX names_by_key ON names (key)",
        "CREATE INDEX names_by_note ON names (note)",
        "CREATE TABLE links (key TEXT, note INTEGER, passage INTEGER, target TEXT)",
        "CREATE INDEX links_by_key ON links (key)",
        "CREATE INDEX links_by_note ON links (note)",
        """CREATE TRIGGER note_removed AFTER DELETE ON notes BEGIN
            DELETE FROM names WHERE note = old.id;
            DELETE FROM links WHERE note = old.id;
        END""",
    ):
        db.execute(statement)


def _labels(db: sqlite3.Connection) -> None:
    for statement in (
        # One row for each term of each name and tag. `size` counts that label's terms.
        "CREATE TABLE labels (term TEXT, note INTEGER, label INTEGER, size INTEGER, kind TEXT)",
        "CREATE INDEX labels_by_term ON labels (term)",
        "CREATE INDEX labels_by_note ON labels (note)",
        """CREATE TRIGGER note_unlabelled AFTER DELETE ON notes BEGIN
            DELETE FROM labels WHERE note = old.id;
        END""",
    ):
        db.execute(statement)


def _moves(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE moves (was TEXT, now TEXT, PRIMARY KEY (was, now)) WITHOUT ROWID")


def _removals(db: sqlite3.Connection) -> None:
    db.execute("CREATE TABLE removals (source TEXT, text TEXT)")
    # Earlier releases left the words of a deleted note in the word index.
    db.execute("INSERT OR IGNORE INTO chores SELECT 'scrub' FROM notes LIMIT 1")


def _packed_for_search(db: sqlite3.Connection) -> None:
    for statement in (*codes.SCHEMA, *postings.SCHEMA):
        db.execute(statement)


def _refusals(db: sqlite3.Connection) -> None:
    # Files that were read and not indexed, by a digest of the path, since a name can be a secret.
    db.execute("CREATE TABLE refused (path TEXT PRIMARY KEY, stamp TEXT) WITHOUT ROWID")


MIGRATIONS: list[Migration] = [
    _notes_and_words,
    _tags_dates_and_links,
    _labels,
    _moves,
    _removals,
    _packed_for_search,
    _refusals,
]

AT_OR_UNDER = "(notes.path = :path OR notes.path > :after AND notes.path < :before)"


def bounds(path: object) -> dict[str, str]:
    """The parameters of `AT_OR_UNDER`: a range of the index, since "0" sorts right after "/"."""
    stem = str(path).rstrip("/")
    return {"path": str(path), "after": f"{stem}/", "before": f"{stem}0"}
