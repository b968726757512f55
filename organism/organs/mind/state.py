"""The state store's connection, which its tables share."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from organism.disk.database import open_readonly, open_writable, transaction
from organism.errors import StoreError
from organism.organs.mind.migrations import MIGRATIONS
from organism.workspace import Workspace


class State:
    def __init__(self, workspace: Workspace, *, readonly: bool) -> None:
        self._path = workspace.state
        with self._explained():
            self._db = (open_readonly if readonly else open_writable)(self._path, MIGRATIONS)

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def together(self) -> Iterator[None]:
        """Store all of the writes inside, or none."""
        with self._explained(), transaction(self._db):
            yield

    def sql(self, query: str, *values: object) -> list[Any]:
        with self._explained():
            return self._db.execute(query, values).fetchall()

    def insert(self, query: str, *values: object) -> int:
        """The new row's id."""
        with self._explained():
            return self._db.execute(query, values).lastrowid or 0

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            mend = "Check that its disk has room and is writable, then go on."
            if name.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                mend = (
                    "It is damaged, and was left as it is. Restore it from a backup, or move it "
                    "aside to start without past runs, threads and cards: tasks and articles are "
                    "not in it."
                )
            raise StoreError(f"Cannot use {self._path}: {error}.", mend) from error


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
