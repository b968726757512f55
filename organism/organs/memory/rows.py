"""Write one note to the index, redoing only the passages that changed."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from organism.disk.roots import Roots
from organism.organs.memory import indexing, labels, linking, removals
from organism.organs.memory.discovery import digest, included_files, printable

if TYPE_CHECKING:
    from organism.organs.memory.reading import FileNote


READER = 4
"""Raise this when a change to reading or analysis would index the same file differently."""


def store(db: sqlite3.Connection, roots: Roots, path: str, stamp: str, note: "FileNote") -> None:
    """Add or update the note."""
    indexed_by = {
        "reader": READER,
        "name": note.name,
        "own_title": note.title,
        "aliases": _json(note.aliases),
        "properties": _json(note.properties),
        "language": note.language,
    }
    old = db.execute(
        f"SELECT {', '.join(indexed_by)} FROM notes WHERE path = ?", (path,)
    ).fetchone()
    if old and dict(old) != indexed_by:
        remove(db, path)
    date = note.date
    columns = indexed_by | {
        "title": note.title,
        "stamp": stamp,
        "digest": note.digest,
        "says_public": note.says_public,
        "passages": len(note.passages),
        "note_tags": _json(note.tags),
        "date": date and date.isoformat(),
        "outdated": note.outdated,
        **roots.place(Path(path), note.says_public, included_files(stamp))._asdict(),
    }
    names, values = ", ".join(columns), ", ".join(f":{name}" for name in columns)
    [(note_id,)] = db.execute(
        f"INSERT INTO notes (path, position, {names}) VALUES (:path, 0, {values}) "
        f"ON CONFLICT (path) DO UPDATE SET ({names}) = ({values}) RETURNING id",
        columns | {"path": path},
    ).fetchall()
    ids = _store_passages(db, note_id, note)
    linking.store(db, note_id, path, note, ids)
    labels.store(db, note_id, note)


def read_by_an_earlier_release(db: sqlite3.Connection) -> Iterator[str]:
    """The paths of those notes, if they are there to be read again."""
    paths = db.execute("SELECT path FROM notes WHERE reader < ?", (READER,)).fetchall()
    return (path for (path,) in paths if Path(path).is_file())


def remove(db: sqlite3.Connection, path: str) -> None:
    db.execute("DELETE FROM passages WHERE note = (SELECT id FROM notes WHERE path = ?)", (path,))
    db.execute("DELETE FROM notes WHERE path = ?", (path,))


def erase(db: sqlite3.Connection, path: str) -> None:
    """Remove a note that is deleted or kept out, so that no trace of it stays."""
    removals.whole(db, path)
    remove(db, path)


def move(db: sqlite3.Connection, roots: Roots, old: str, new: str, stamp: str) -> None:
    [says_public] = db.execute("SELECT says_public FROM notes WHERE path = ?", (old,)).fetchone()
    db.execute(
        "UPDATE notes SET (path, stamp, source, topic, public) = (?, ?, ?, ?, ?) WHERE path = ?",
        (new, stamp, *roots.place(Path(new), says_public), old),
    )


def _store_passages(db: sqlite3.Connection, note_id: int, note: "FileNote") -> list[int]:
    """Returns their ids."""
    query = "SELECT key, plain, parents, tags, id FROM passages WHERE note = ?"
    stored = db.execute(f"{query} ORDER BY first_line, id", (note_id,))
    spare = {tuple(row[:-1]): row[-1] for row in stored}
    first = next(iter(spare), None)
    repeats: Counter[str] = Counter()
    ids: list[int] = []
    # A number is no name: a query's "12" is not about 12.md.
    names = [name for name in (note.name, *note.aliases) if not name.isdigit()]
    for cut in note.passages:
        headings = _json(cut.headings)
        # Not the title, which may be the file's name: an id survives a rename.
        content = f"{headings}\n{cut.text}"
        repeats[content] += 1
        key = digest(f"{repeats[content]}\n{content}")
        same = (key, cut.plain, _json(cut.parents), _json(cut.tags))
        # The first passage is also found by the note's properties, so it cannot trade places.
        properties = "" if ids else "\n".join(map(" ".join, note.properties.items()))
        if not (note.properties and (same == first) == bool(ids)) and (
            kept := spare.pop(same, None)
        ):
            update = "UPDATE passages SET (first_line, last_line, page) = (?, ?, ?) WHERE id = ?"
            db.execute(update, (*cut.lines, cut.page, kept))
            ids.append(kept)
            continue
        added = db.execute(
            "INSERT INTO passages (key, plain, parents, tags, note, headings, first_line, "
            "last_line, page, text, tasks) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *same,
                note_id,
                headings,
                *cut.lines,
                cut.page,
                cut.text,
                cut.tasks,
            ),
        ).lastrowid
        ids.append(added or 0)
        trail = [note.title, *cut.headings]
        around = "\n".join([*cut.tags, *cut.parents])
        indexing.add(
            db,
            ids[-1],
            trail,
            names,
            cut.plain,
            note.language,
            around=around,
            properties=properties,
        )
    db.executemany("DELETE FROM passages WHERE id = ?", [(row,) for row in spare.values()])
    return ids


def _json(value: object) -> str:
    return printable(json.dumps(value, ensure_ascii=False))
