"""Passages that have left the index, held only until the rest of the workspace has erased them."""

import sqlite3
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from organism.organs.memory.protocol import Quotes, Trace

if TYPE_CHECKING:
    from organism.organs.memory.reading import FileNote

Erase = Callable[[Quotes, Callable[[Quotes], Sequence[Trace]]], None]
"""Is given the passages, and the means to tell what has become of each."""

_OWE = "INSERT OR IGNORE INTO chores VALUES ('scrub')"
_PASSAGES = "SELECT source, text FROM passages JOIN notes ON notes.id = note WHERE path = ?"


def whole(db: sqlite3.Connection, path: str) -> None:
    """Call it before the note is removed."""
    db.execute(f"INSERT INTO removals {_PASSAGES}", (path,))
    db.execute(_OWE)


def edited(db: sqlite3.Connection, path: str, note: "FileNote") -> None:
    """Call it before the note is stored again. A sentence that was only reworded is no removal."""
    same = {each.text for each in note.passages}
    if not (lost := [row for row in db.execute(_PASSAGES, (path,)) if row["text"] not in same]):
        return
    from organism.text._overlap import WordRuns, cut  # a search needs none of it

    now = WordRuns("\n".join(same))
    for source, text in lost:
        if cut(text, lambda sentence: WordRuns(sentence).share(now) < 0.5)[1]:
            db.execute("INSERT INTO removals VALUES (?, ?)", (source, text))
            db.execute(_OWE)


def pending(db: sqlite3.Connection) -> Quotes:
    return [(source, text) for source, text in db.execute("SELECT * FROM removals")]


def hand_over(
    db: sqlite3.Connection, erase: Erase, trace: Callable[[Quotes], Sequence[Trace]]
) -> None:
    """If this is cut off, the next ingest does it again."""
    if removed := pending(db):
        erase(removed, trace)
        db.execute("DELETE FROM removals")
