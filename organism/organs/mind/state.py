"""The state store's connection, which its tables share."""

import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

from organism.disk.database import Migration, in_memory, open_readonly, open_writable, transaction
from organism.errors import InputError, StoreError
from organism.organs.mind.migrations import MIGRATIONS
from organism.workspace import Workspace


class StateStore:
    def __init__(self, workspace: Workspace, *, readonly: bool) -> None:
        self._path = workspace.state
        self._readonly = readonly
        self._lock = threading.RLock()  # Consults that go side by side share the connection.
        with self._explained():
            self._db = (open_readonly if readonly else open_writable)(self._path, MIGRATIONS)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def together(self) -> Iterator[None]:
        """Store all of the writes inside, or none."""
        with self._lock, self._explained(), transaction(self._db):
            yield

    @contextmanager
    def durably(self) -> Iterator[None]:
        """As `together`, and the writes outlive a power cut too, not only a killed process."""
        with self._lock:
            self.sql("PRAGMA synchronous = FULL")
            with self.together():
                yield
            self.sql("PRAGMA synchronous = NORMAL")

    def sql(self, query: str, *values: object) -> list[Any]:
        try:
            with self._lock:
                return self._db.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise self._explanation(error) from error

    def insert(self, query: str, *values: object) -> int:
        """The new row's id."""
        try:
            with self._lock:
                return self._db.execute(query, values).lastrowid or 0
        except sqlite3.Error as error:
            raise self._explanation(error) from error

    def migrate(self, store: str, steps: Sequence[str | Migration]) -> None:
        """Give a pack's store the steps that it lacks. Read-only, that is done to a copy."""
        if self._version(store, steps) == len(steps):
            return
        if self._readonly:
            self._db = in_memory(self._db)
        with self.together():
            self.sql("CREATE TABLE IF NOT EXISTS stores (name TEXT PRIMARY KEY, version INTEGER)")
            # Read again under the write lock: another process may have just migrated.
            for number in range(self._version(store, steps), len(steps)):
                step = steps[number]
                try:
                    self._db.execute(step) if isinstance(step, str) else step(self._db)
                except sqlite3.Error as error:
                    cause = f"Migration {number + 1} of the store {store} failed: {error}."
                    raise StoreError(cause, "Nothing was changed. Correct its pack.") from error
            self.sql("REPLACE INTO stores VALUES (?, ?)", store, len(steps))
        self.sql(f"PRAGMA query_only = {int(self._readonly)}")

    def _version(self, store: str, steps: Sequence[object]) -> int:
        kept = self.sql("SELECT 1 FROM sqlite_master WHERE name = 'stores'")
        rows = kept and self.sql("SELECT version FROM stores WHERE name = ?", store)
        if (version := int(rows[0][0]) if rows else 0) > len(steps):
            cause = f"The store {store} has format {version}; its pack reads up to {len(steps)}."
            raise InputError(cause, "Upgrade the pack. Nothing was changed.")
        return version

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._explanation(error) from error

    def _explanation(self, error: sqlite3.Error) -> StoreError:
        mend = "Check that its disk has room and is writable, then go on."
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            mend = (
                "It is damaged, and was left as it is. Restore it from a backup, or move it "
                "aside to start without past runs, threads and cards: tasks and articles are "
                "not in it."
            )
        return StoreError(f"Cannot use {self._path}: {error}.", mend)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="microseconds")
