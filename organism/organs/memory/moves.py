"""Where notes have moved. Only digests of their names are kept, since a name can be a secret."""

import sqlite3
from collections.abc import Iterable

from organism.organs.memory.copies import Copies
from organism.organs.memory.discovery import digest


def record(db: sqlite3.Connection, copies: Copies, gone: Iterable[str]) -> None:
    """Look for each note that has left its path, while the index still has its text."""
    for path in gone:
        [was] = db.execute("SELECT source FROM notes WHERE path = ?", (path,)).fetchone()
        for new in successors(db, copies, path):
            add(db, was, copies.source(new))


def add(db: sqlite3.Connection, was: str, now: str) -> None:
    db.execute("INSERT OR IGNORE INTO moves VALUES (?, ?)", (digest(was), digest(now)))


def successors(db: sqlite3.Connection, copies: Copies, path: str) -> list[str]:
    """The files, new to the index, that say the most of what it has under this path."""
    [was] = db.execute("SELECT digest FROM notes WHERE path = ?", (path,)).fetchone()
    if twins := [new for new in copies.by_digest.get(was, []) if new != path]:
        return twins  # Even if most of its text is embedded from other files.
    query = "SELECT text FROM passages JOIN notes ON notes.id = note WHERE path = ?"
    text = "\n".join(text for (text,) in db.execute(f"{query} ORDER BY first_line", (path,)))
    shares = copies.holders(text, path, indexed=False)
    return [new for new, share in shares.items() if share == max(shares.values()) and new != path]


def follow(db: sqlite3.Connection, copies: Copies, source: str) -> list[str]:
    """The files that the note once called `source` has become, by moves seen or not yet seen."""
    names = {
        name
        for (name,) in db.execute(
            "WITH RECURSIVE names (name) AS "
            "(SELECT ? UNION SELECT now FROM moves JOIN names ON was = name) SELECT * FROM names",
            (digest(source),),
        )
    }
    if len(names) == 1:
        known = db.execute("SELECT path FROM notes WHERE source = ?", (source,)).fetchall()
        return [new for (path,) in known for new in successors(db, copies, path)]
    if there := [path for path in copies.files if digest(copies.source(path)) in names]:
        return there
    known = db.execute("SELECT path, source FROM notes").fetchall()
    return [
        new for at, name in known if digest(name) in names for new in successors(db, copies, at)
    ]
