"""Compare the notes on disk with the notes in the index."""

import os
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from organism.disk.exclusions import Exclusions
from organism.disk.roots import Root, Roots
from organism.organs.memory.discovery import (
    FileListing,
    content_digest,
    digest,
    is_current,
    list_notes,
    split_stamps,
    stamp_included,
    unread_format,
)
from organism.organs.memory.protocol import Folder
from organism.organs.memory.rows import READER
from organism.organs.memory.schema import AT_OR_UNDER, bounds

_LITTER = {".DS_Store", "lost+found"}
_MISSING = (
    "It is missing or empty, as on an unplugged disk, so its notes are kept and marked stale. "
    "If it is gone for good, use brain ingest --forget."
)
_NONE_READ = "Nothing in it could be read."
_ALL_EXCLUDED = "It has no note to read, or all are excluded, hidden or git-ignored."


@dataclass
class Survey:
    listing: FileListing
    known: dict[str, sqlite3.Row]
    """What the index holds, by path."""
    missing: list[Path]
    gone: list[str]
    """Indexed, but deleted or excluded since."""
    touched: list[str]
    """Saved again with the same content."""
    due: list[str]
    """New or changed, in itself or in a file that it includes."""


def survey(
    db: sqlite3.Connection, roots: Roots, targets: Sequence[Path], exclusions: Exclusions
) -> Survey:
    query = f"SELECT id, path, stamp, digest, reader FROM notes WHERE {AT_OR_UNDER}"
    held = {at: db.execute(query, bounds(at)).fetchall() for at in targets}
    known = {row["path"]: row for rows in held.values() for row in rows}
    missing = [at for at in targets if is_missing(roots.around(at)[0], len(held[at]))]
    starts = {root.path for at in targets if at not in missing for root in roots.under(at)}
    listing = list_notes(starts, exclusions)
    for target in missing:
        listing.skip(target, _MISSING)
        listing.unreachable.append(target)
    if not (listing.stamps or listing.skipped or known):
        for target in targets:
            listing.skip(
                target, f"{_NONE_READ} {unread_format()}" if listing.unread else _ALL_EXCLUDED
            )
    gone = [
        path
        for path in known
        if path not in listing.stamps and (listing.lacks(path) or not exclusions.allows(path))
    ]
    found = Survey(listing, known, missing, gone, [], [])
    for path, now in listing.stamps.items():
        own, included = split_stamps(known[path]["stamp"]) if path in known else (None, {})
        if (
            own is None
            or known[path]["reader"] < READER
            or any(stamp_included(f, exclusions) != was for f, was in included.items())
        ):
            found.due.append(path)
        elif own != now:
            same = content_digest(Path(path)) == known[path]["digest"]
            (found.touched if same else found.due).append(path)
    return found


class NoteChanges(NamedTuple):
    due: dict[str, str]
    """The notes that are new or edited, each with its stamp."""
    gone: list[str]
    upkeep: bool = False
    """Whether an ingest has work to do that changes no note."""

    @property
    def notes(self) -> int:
        return len(self.due) + len(self.gone)


def changes(db: sqlite3.Connection, roots: Roots, exclusions: Exclusions) -> NoteChanges:
    """What has changed under all the roots. No note is parsed, unless an earlier release's is."""
    found = survey(db, roots, [root.path for root in roots.outermost()], exclusions)
    refused = dict(db.execute("SELECT path, stamp FROM refused").fetchall())
    earlier = any(found.known[path]["reader"] < READER for path in found.due if path in found.known)

    def is_change(path: str) -> bool:
        if path in found.known:
            return _has_changed(found.known[path], exclusions)
        if earlier:  # It kept no list of the files that it refused.
            return _would_be_added(path, roots, exclusions)
        return refused.get(digest(path)) != found.listing.stamps[path]

    due = {path: found.listing.stamps[path] for path in found.due if is_change(path)}
    owed = db.execute("SELECT 1 FROM chores UNION ALL SELECT 1 FROM removals").fetchall()
    return NoteChanges(due, found.gone, bool(earlier or found.touched or owed))


def folders(db: sqlite3.Connection, roots: Roots, exclusions: Exclusions) -> list[Folder]:
    listed = []
    for root in roots.outermost():
        found = survey(db, roots, [root.path], exclusions)
        due = (
            _has_changed(found.known[path], exclusions)
            if path in found.known
            else _would_be_added(path, roots, exclusions)
            for path in found.due
        )
        listed.append(
            Folder(
                path=root.path,
                topic=root.topic,
                public=bool(root.public),
                notes=len(found.known),
                missing=bool(found.missing),
                changed=len(found.gone) + sum(due),
            )
        )
    return listed


def is_missing(root: Root, notes: int) -> bool:
    """A folder that is gone may be on an unplugged disk. A note gone from its folder is deleted."""
    folder = root.path.parent if root.is_file else root.path
    try:
        if root.is_file or not notes or not _LITTER.issuperset(p.name for p in folder.iterdir()):
            return not os.access(folder, os.F_OK)
        # Deleting a folder's last note also leaves it empty.
        return notes > 1 or folder.stat().st_ino != root.inode
    except OSError as error:
        return isinstance(error, FileNotFoundError)


def _has_changed(note: sqlite3.Row, exclusions: Exclusions) -> bool:
    """A note may be due only because an earlier release read it, and that is no change."""
    included = split_stamps(note["stamp"])[1].items()
    if any(stamp_included(file, exclusions) != was for file, was in included):
        return True
    return not is_current(Path(note["path"]), note["stamp"], note["digest"])


def _would_be_added(path: str, roots: Roots, exclusions: Exclusions) -> bool:
    """A file that ingest skips is no change: no ingest would ever settle it."""
    from organism.organs.memory.readers import read

    return read(path, roots, exclusions).note is not None
