"""Read again the notes that an earlier release indexed, for a command that may not write."""

import sqlite3

from organism.disk.database import transaction
from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.organs.memory import maintenance, rows
from organism.organs.memory.readers import read


def in_memory(db: sqlite3.Connection, roots: Roots, exclusions: Exclusions) -> sqlite3.Connection:
    """A copy of the index in which they are up to date. The next ingest does the same on disk."""
    copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    copy.row_factory = sqlite3.Row
    db.backup(copy)
    with transaction(copy):
        for path in rows.read_by_an_earlier_release(db):
            if roots.around(path) and exclusions.allows(path):
                _, stamp, note, _ = read(path, roots, exclusions)
                if note:
                    rows.store(copy, roots, path, stamp, note)
                else:
                    rows.remove(copy, path)
        maintenance.retitle(copy)
    copy.execute("PRAGMA query_only = ON")
    return copy
