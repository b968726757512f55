"""Bring the index up to date with the disk, a batch of notes to a transaction."""

import json
import sqlite3
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from organism.disk.database import transaction
from organism.organs.memory import lexical
from organism.organs.memory.discovery import Listing, digest, is_current
from organism.organs.memory.order import reading_order
from organism.organs.memory.protocol import IngestReport
from organism.organs.memory.reading import Note, Unread, read_note
from organism.organs.memory.roots import Roots, remember
from organism.organs.memory.schema import AT_OR_UNDER, bounds
from organism.organs.memory.survey import survey

_BATCH = 50


def ingest(
    db: sqlite3.Connection,
    paths: Sequence[Path],
    excluded: Collection[Path],
    topic: str | None,
    public: bool | None,
    progress: Callable[[str], None],
) -> IngestReport:
    with transaction(db):
        for path in paths:
            remember(db, path, topic, public)
        # Before any reading: a folder made private is private even if this run is killed.
        _place_notes(db)
    roots = Roots(db)
    named = set(paths) or {root.path for root in roots.outermost()}
    targets = [path for path in named if named.isdisjoint(path.parents)]
    listing, known = survey(db, roots, targets, excluded)

    gone = [path for path in known if listing.lacks(path)]
    with transaction(db):
        db.executemany("DELETE FROM notes WHERE path = ?", [(path,) for path in gone])
        _drop_deleted_roots(db, roots, targets, listing)
    due = [p for p, now in listing.stamps.items() if p not in known or known[p]["stamp"] != now]
    counts = Counter(removed=len(gone), unchanged=len(listing.stamps) - len(due))
    for start in range(0, len(due), _BATCH):
        batch = due[start : start + _BATCH]
        progress(f"Reading notes: {start + len(batch)} of {len(due)}")
        counts.update(_refresh(db, batch, listing, known))
    with transaction(db):
        _order_notes(db)

    total = f"SELECT coalesce(sum(passages), 0) FROM notes WHERE {AT_OR_UNDER}"
    passages = sum(db.execute(total, bounds(target)).fetchone()[0] for target in targets)
    return IngestReport(**counts, passages=passages, skipped=listing.skipped)


def _refresh(
    db: sqlite3.Connection, batch: list[str], listing: Listing, known: dict[str, sqlite3.Row]
) -> list[str]:
    """Read the notes, then write them all at once. Returns what happened to each."""
    touched: list[str] = []
    notes: dict[str, Note | None] = {}
    for path in batch:
        if path in known and is_current(Path(path), "", known[path]["digest"]):
            touched.append(path)
            continue
        try:
            notes[path] = read_note(Path(path))
        except Unread as reason:
            listing.skip(path, str(reason))
            notes[path] = None
    outcomes = ["unchanged"] * len(touched)
    with transaction(db):
        roots = Roots(db)
        for path in touched:
            db.execute("UPDATE notes SET stamp = ? WHERE path = ?", (listing.stamps[path], path))
        for path, note in notes.items():
            db.execute("DELETE FROM notes WHERE path = ?", (path,))
            if note:
                _insert(db, roots, path, listing.stamps[path], note)
                outcomes.append("updated" if path in known else "added")
            elif path in known:
                outcomes.append("removed")
    return outcomes


def _insert(db: sqlite3.Connection, roots: Roots, path: str, stamp: str, note: Note) -> None:
    facts = (path, stamp, note.digest, note.title, note.language, note.says_public)
    note_id = db.execute(
        "INSERT INTO notes (path, stamp, digest, title, language, says_public, passages, source, "
        "topic, public, position) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
        (*facts, len(note.passages), *roots.place(Path(path), note.says_public)),
    ).lastrowid
    repeats: Counter[str] = Counter()
    for cut in note.passages:
        headings = json.dumps(cut.headings, ensure_ascii=False)
        content = f"{note.title}\n{headings}\n{cut.text}"
        repeats[content] += 1
        key = digest(f"{repeats[content]}\n{content}")
        passage_id = db.execute(
            "INSERT INTO passages (note, key, headings, first_line, last_line, text, plain) "
            "VALUES (?, ?, ?, ?, ?, ?, ?)",
            (note_id, key, headings, *cut.lines, cut.text, cut.plain),
        ).lastrowid
        lexical.add(db, passage_id or 0, [note.title, *cut.headings], cut.plain, note.language)


def _drop_deleted_roots(
    db: sqlite3.Connection, roots: Roots, targets: list[Path], listing: Listing
) -> None:
    """Forget a deleted root, unless it holds a setting that should apply if it comes back."""
    for root in (root for target in targets for root in roots.under(target)):
        inner = len(roots.around(root.path)) > 1
        has_setting = inner and (root.topic is not None or root.public is not None)
        if not has_setting and listing.lacks(str(root.path)) and not root.path.exists():
            db.execute("DELETE FROM roots WHERE path = ?", (str(root.path),))


def _place_notes(db: sqlite3.Connection) -> None:
    roots = Roots(db)
    query = "SELECT path, says_public, source, topic, public FROM notes"
    for path, says_public, *stored in db.execute(query).fetchall():
        if (place := roots.place(Path(path), says_public)) != tuple(stored):
            update = "UPDATE notes SET source = ?, topic = ?, public = ? WHERE path = ?"
            db.execute(update, (*place, path))


def _order_notes(db: sqlite3.Connection) -> None:
    for root in Roots(db).outermost():
        query = f"SELECT path, position FROM notes WHERE {AT_OR_UNDER}"
        stored = dict(db.execute(query, bounds(root.path)).fetchall())
        moved = [(at, path) for at, path in enumerate(reading_order(stored)) if stored[path] != at]
        db.executemany("UPDATE notes SET position = ? WHERE path = ?", moved)
