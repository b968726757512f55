"""Open a versioned SQLite store, migrating it forward, or open it for reading only."""

import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from organism.errors import InputError

Migration = Callable[[sqlite3.Connection], None]
"""One step in an append-only list. A store's version is the number of steps that it has had."""

OLDEST_SQLITE = (3, 35)
"""The first with `RETURNING`."""
_BUSY_SECONDS = 30.0


def open_writable(path: Path, migrations: Sequence[Migration]) -> sqlite3.Connection:
    """Open or create the store, in autocommit mode, and apply the migrations that it lacks."""
    path.parent.mkdir(parents=True, exist_ok=True)
    db = _connect(path, "mode=rwc")
    try:
        version = _version(db, path, migrations)
        _use_write_ahead_log(db)
        if version < len(migrations):
            with transaction(db):
                # Read again under the write lock: another process may have just migrated.
                _migrate(db, migrations, _version(db, path, migrations))
    except BaseException:
        db.close()
        raise
    return db


def open_readonly(path: Path, migrations: Sequence[Migration]) -> sqlite3.Connection:
    """Open the store with `mode=ro`. One that is missing or older is migrated in memory."""
    stored = None
    version = 0
    if path.exists():
        try:
            stored = _connect(path, "mode=ro")
            version = _version(stored, path, migrations)
        except sqlite3.OperationalError:
            # On a read-only disk SQLite cannot make its -shm file, and nobody else can write.
            if Path(f"{path}-wal").exists():
                raise
            stored = _connect(path, "mode=ro&immutable=1")
            version = _version(stored, path, migrations)
        if version == len(migrations):
            return stored
    db = in_memory(stored)
    _migrate(db, migrations, version)
    db.execute("PRAGMA query_only = ON")
    return db


def in_memory(stored: sqlite3.Connection | None) -> sqlite3.Connection:
    """A writable copy, in place of the connection, which is closed."""
    db = _connect(Path("/"), "mode=memory")
    if stored:
        stored.backup(db)
        stored.close()
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All or nothing. Inside another transaction, it joins that one."""
    if db.in_transaction:
        yield
        return
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


@cache
def _require_sqlite() -> None:
    lack = "is too old" if sqlite3.sqlite_version_info < OLDEST_SQLITE else ""
    with closing(sqlite3.connect(":memory:")) as db:
        for name, probe in (("JSON", "json('1')"), ("FTS5", "fts5_source_id()")):
            try:
                db.execute(f"SELECT {probe}")
            except sqlite3.OperationalError:
                lack = lack or f"was built without {name}"
    if lack:
        needed = ".".join(map(str, OLDEST_SQLITE))
        raise InputError(
            f"This Python's SQLite, {sqlite3.sqlite_version}, {lack}: organism-brain needs "
            f"{needed} or later, with JSON and FTS5.",
            "Install it under a Python that brings its own, such as python.org's or uv's.",
        )


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    _require_sqlite()
    db = sqlite3.connect(
        f"{path.absolute().as_uri()}?{mode}",
        uri=True,
        timeout=_BUSY_SECONDS,
        isolation_level=None,
        check_same_thread=False,
    )
    db.row_factory = sqlite3.Row
    return db


def _use_write_ahead_log(db: sqlite3.Connection) -> None:
    # Changing the journal mode ignores the busy timeout, so two first openers must take turns.
    deadline = time.monotonic() + _BUSY_SECONDS
    while True:
        try:
            db.execute("PRAGMA journal_mode = WAL")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.02)
    db.execute("PRAGMA synchronous = NORMAL")


def _version(db: sqlite3.Connection, path: Path, migrations: Sequence[Migration]) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(migrations):
        raise InputError(
            f"{path} has format {version}, from a newer release; this one reads up to "
            f"{len(migrations)}.",
            "Upgrade organism-brain. The file was not changed.",
        )
    return version


def _migrate(db: sqlite3.Connection, migrations: Sequence[Migration], version: int) -> None:
    for step in migrations[version:]:
        step(db)
    db.execute(f"PRAGMA user_version = {len(migrations)}")
