"""Work on the index as a whole that follows from changes to its notes."""

import re
import sqlite3
from collections import defaultdict
from pathlib import Path
from typing import Literal

from organism.disk.database import transaction
from organism.disk.roots import Roots
from organism.organs.memory import codes, indexing, postings, rows
from organism.organs.memory.discovery import included_files
from organism.organs.memory.order import reading_order
from organism.organs.memory.schema import AT_OR_UNDER, bounds

_MANY = 3
_NO_NAME = re.compile(r"\d+|(?:untitled|index|readme)[\W\d]*", re.IGNORECASE)


def owe(db: sqlite3.Connection, chore: Literal["order"]) -> None:
    db.execute("INSERT OR IGNORE INTO chores VALUES (?)", (chore,))


def place(db: sqlite3.Connection, roots: Roots) -> None:
    """Apply the roots' settings to every note, and drop those under no root."""
    if db.execute("SELECT 1 FROM placed WHERE roots = ?", (roots.dump(),)).fetchone():
        return
    with transaction(db):
        query = "SELECT path, stamp, says_public, source, topic, public FROM notes"
        for path, stamp, says_public, *stored in db.execute(query).fetchall():
            if not roots.around(path):
                rows.erase(db, path)
                continue
            now = roots.place(Path(path), says_public, included_files(stamp))
            if now != tuple(stored):
                update = "UPDATE notes SET source = ?, topic = ?, public = ? WHERE path = ?"
                db.execute(update, (*now, path))
        db.execute("DELETE FROM placed")
        db.execute("INSERT INTO placed VALUES (?)", (roots.dump(),))
        owe(db, "order")
        indexing.settle(db)


def finish(db: sqlite3.Connection, roots: Roots) -> None:
    owed = {name for (name,) in db.execute("SELECT name FROM chores")}
    if owed:
        with transaction(db):
            indexing.drop_spare_vectors(db)
    if "order" in owed:
        with transaction(db):
            arrange(db, roots)
            db.execute("DELETE FROM chores WHERE name = 'order'")


def scrub(db: sqlite3.Connection, *, even_unowed: bool = False) -> None:
    owed = db.execute("SELECT 1 FROM chores WHERE name = 'scrub'").fetchall()
    if (owed or even_unowed) and _scrub(db):
        db.execute("DELETE FROM chores WHERE name = 'scrub'")


def pack(db: sqlite3.Connection) -> None:
    """Store what makes a large index quick to search. Searches give the same without it."""
    postings.store(db)
    codes.store(db)


def arrange(db: sqlite3.Connection, roots: Roots) -> None:
    """Give each note what follows from the notes around it."""
    _order(db, roots)
    _retitle(db)


def _retitle(db: sqlite3.Connection) -> None:
    """A heading that many notes open with, such as "Questions", is a template's and no title."""
    notes = db.execute("SELECT id, name, own_title, title FROM notes WHERE reader").fetchall()
    names = defaultdict(set)
    for _, name, own, _ in notes:
        names[own.casefold()].add(name.casefold())
    for at, name, own, title in notes:
        shared = len(names[own.casefold()]) >= _MANY and not _NO_NAME.fullmatch(name)
        if title != (now := name if shared and own.casefold() not in name.casefold() else own):
            db.execute("UPDATE notes SET title = ? WHERE id = ?", (now, at))


def _order(db: sqlite3.Connection, roots: Roots) -> None:
    query = f"SELECT path, position, chapter FROM notes WHERE {AT_OR_UNDER}"
    for root in roots.outermost():
        stored = {path: tuple(was) for path, *was in db.execute(query, bounds(root.path))}
        ordered = enumerate(reading_order(stored).items())
        db.executemany(
            "UPDATE notes SET position = ?, chapter = ? WHERE path = ?",
            [(at, name, path) for at, (path, name) in ordered if stored[path] != (at, name)],
        )


def _scrub(db: sqlite3.Connection) -> bool:
    """Erase what deleted rows leave in the word index, in free pages and in the log.

    Returns False if a reader still holds the log, so that the next ingest tries again.
    """
    query = "SELECT name FROM sqlite_master WHERE sql LIKE 'CREATE VIRTUAL TABLE%USING fts5(%'"
    for (table,) in db.execute(query).fetchall():
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    postings.drop(db)
    db.execute("VACUUM")
    return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
