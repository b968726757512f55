"""Open the index for writing: one ingest at a time, and never on a damaged file."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from organism.disk.database import open_writable
from organism.disk.locks import Held, hold
from organism.errors import BrainError
from organism.organs.memory.discovery import stamp
from organism.organs.memory.schema import MIGRATIONS

_PATIENCE = 3600.0


@contextmanager
def take_turn(lock: Path, progress: Callable[[str], None]) -> Iterator[None]:
    with ExitStack() as stack:
        try:
            stack.enter_context(hold(lock))
        except Held:
            progress("Waiting for another ingest to finish")
            try:
                stack.enter_context(hold(lock, _PATIENCE))
            except Held:
                raise BrainError("Another ingest is still running.", "Try again later.") from None
        yield


@contextmanager
def writing(file: Path) -> Iterator[sqlite3.Connection]:
    """The index. It is checked whole only if something other than an ingest last changed it."""
    seal = file.with_suffix(".sound")
    sealed = seal.exists() and seal.read_bytes() == stamp(file).encode()
    with closing(open_writable(file, MIGRATIONS)) as db:
        if not sealed and (verdict := db.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise sqlite3.DatabaseError(verdict)
        db.execute("PRAGMA secure_delete = ON")
        yield db
    if seal.parent.exists() and not (sealed and seal.read_bytes() == stamp(file).encode()):
        seal.write_text(stamp(file))


def is_damage(error: sqlite3.Error) -> bool:
    """As against a full disk, a lock, or a mistake in a statement."""
    return type(error) is sqlite3.DatabaseError


def discard(file: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{file}{suffix}").unlink(missing_ok=True)
