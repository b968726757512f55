"""Read notes again into a copy of the index in memory, for a command that may not write."""

import sqlite3
from collections.abc import Iterable

from organism.disk.database import transaction
from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.organs.memory import maintenance, rows
from organism.organs.memory.readers import read
from organism.organs.memory.survey import NoteChanges


def in_memory(
    db: sqlite3.Connection,
    roots: Roots,
    exclusions: Exclusions,
    earlier: Iterable[str],
    changes: NoteChanges,
) -> sqlite3.Connection:
    """A copy with the changes made, and with the notes of an earlier release read again.

    The next ingest does the same on disk.
    """
    copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    copy.row_factory = sqlite3.Row
    db.backup(copy)
    with transaction(copy):
        for path in changes.gone:
            rows.remove(copy, path)
        for path in dict.fromkeys([*earlier, *changes.due]):
            if roots.around(path) and exclusions.allows(path):
                _, stamp, note, _ = read(path, roots, exclusions)
                if note:
                    rows.store(copy, roots, path, stamp, note)
                else:
                    rows.remove(copy, path)
        maintenance.arrange(copy, roots)
    copy.execute("PRAGMA query_only = ON")
    return copy
