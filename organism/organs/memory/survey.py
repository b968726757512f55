"""Compare the notes on disk with the notes in the index."""

import os
import sqlite3
from collections.abc import Collection, Sequence
from pathlib import Path

from organism.organs.memory.discovery import Listing, is_current, list_notes
from organism.organs.memory.protocol import Folder
from organism.organs.memory.roots import Root, Roots
from organism.organs.memory.schema import AT_OR_UNDER, bounds


def survey(
    db: sqlite3.Connection, roots: Roots, targets: Sequence[Path], excluded: Collection[Path]
) -> tuple[Listing, dict[str, sqlite3.Row]]:
    """What is on disk under these roots, and what the index holds for them, by path."""
    missing = [target for target in targets if _is_missing(roots.around(target)[0])]
    present = [target for target in targets if target not in missing]
    listing = list_notes({root.path for at in present for root in roots.under(at)}, excluded)
    for path in missing:
        listing.skip(path, "It is missing. Its notes are kept, and marked stale, until it is back.")
        listing.unreachable.append(path)
    query = f"SELECT path, stamp, digest FROM notes WHERE {AT_OR_UNDER}"
    return listing, {row["path"]: row for at in targets for row in db.execute(query, bounds(at))}


def folders(db: sqlite3.Connection, excluded: Collection[Path]) -> list[Folder]:
    roots = Roots(db)
    found = []
    for root in roots.outermost():
        listing, known = survey(db, roots, [root.path], excluded)
        changed = sum(map(listing.lacks, known)) + sum(
            not is_current(Path(path), known[path]["stamp"], known[path]["digest"])
            if path in known
            else _would_be_added(Path(path))
            for path in listing.stamps
        )
        found.append(
            Folder(
                path=root.path,
                public=bool(root.public),
                notes=len(known),
                missing=_is_missing(root),
                changed=changed,
            )
        )
    return found


def _is_missing(root: Root) -> bool:
    """A folder that is gone may be on an unplugged disk. A note gone from its folder is deleted."""
    return not os.access(root.path.parent if root.is_file else root.path, os.F_OK)


def _would_be_added(path: Path) -> bool:
    """A file that ingest skips is no change: no ingest would ever settle it."""
    from organism.organs.memory.reading import Unread, read_source

    try:
        read_source(path)
    except Unread:
        return False
    return True
