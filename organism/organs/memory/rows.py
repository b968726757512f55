"""Write one note to the index, redoing only the passages that changed."""

import json
import sqlite3
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

from organism.organs.memory import indexing
from organism.organs.memory.discovery import digest, included_files
from organism.organs.memory.roots import Roots

if TYPE_CHECKING:
    from organism.organs.memory.reading import Note


def store(db: sqlite3.Connection, roots: Roots, path: str, stamp: str, note: "Note") -> bool:
    """Add or update the note. Returns whether it lost a passage."""
    indexed_by = (note.title, json.dumps(list(note.aliases), ensure_ascii=False), note.language)
    old = db.execute(
        "SELECT id, title, aliases, language FROM notes WHERE path = ?", (path,)
    ).fetchone()
    if renewed := bool(old and tuple(old)[1:] != indexed_by):
        remove(db, path)
    place = roots.place(Path(path), note.says_public, included_files(stamp))
    [(note_id,)] = db.execute(
        """INSERT INTO notes (path, title, aliases, language, position,
            stamp, digest, says_public, passages, source, topic, public)
        VALUES (?1, ?2, ?3, ?4, 0, ?5, ?6, ?7, ?8, ?9, ?10, ?11)
        ON CONFLICT (path) DO UPDATE SET
            (stamp, digest, says_public, passages, source, topic, public)
            = (?5, ?6, ?7, ?8, ?9, ?10, ?11)
        RETURNING id""",
        (path, *indexed_by, stamp, note.digest, note.says_public, len(note.passages), *place),
    ).fetchall()
    return _store_passages(db, note_id, note) or renewed


def remove(db: sqlite3.Connection, path: str) -> None:
    db.execute("DELETE FROM passages WHERE note = (SELECT id FROM notes WHERE path = ?)", (path,))
    db.execute("DELETE FROM notes WHERE path = ?", (path,))


def move(db: sqlite3.Connection, roots: Roots, old: str, new: str, stamp: str) -> None:
    [says_public] = db.execute("SELECT says_public FROM notes WHERE path = ?", (old,)).fetchone()
    db.execute(
        "UPDATE notes SET (path, stamp, source, topic, public) = (?, ?, ?, ?, ?) WHERE path = ?",
        (new, stamp, *roots.place(Path(new), says_public), old),
    )


def _store_passages(db: sqlite3.Connection, note_id: int, note: "Note") -> bool:
    query = "SELECT key, plain, id FROM passages WHERE note = ?"
    spare = {(key, plain): row for key, plain, row in db.execute(query, (note_id,))}
    repeats: Counter[str] = Counter()
    for cut in note.passages:
        headings = json.dumps(cut.headings, ensure_ascii=False)
        # Not the title, which may be the file's name: an id survives a rename.
        content = f"{headings}\n{cut.text}"
        repeats[content] += 1
        key = digest(f"{repeats[content]}\n{content}")
        if kept := spare.pop((key, cut.plain), None):
            update = "UPDATE passages SET (first_line, last_line, page) = (?, ?, ?) WHERE id = ?"
            db.execute(update, (*cut.lines, cut.page, kept))
            continue
        added = db.execute(
            "INSERT INTO passages (note, key, headings, first_line, last_line, page, text, plain) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (note_id, key, headings, *cut.lines, cut.page, cut.text, cut.plain),
        ).lastrowid
        trail = [note.title, *cut.headings]
        indexing.add(db, added or 0, trail, list(note.aliases), cut.plain, note.language)
    db.executemany("DELETE FROM passages WHERE id = ?", [(row,) for row in spare.values()])
    return bool(spare)
