"""Copy files and SQLite stores as they all stood at one moment, while others go on writing.

Nothing is locked. The files are copied, a read transaction then pins each store, and the copy
stands only if no file changed in between. So it is what a power cut at that moment would leave.
"""

import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from organism.errors import BrainError

PATIENCE = 30.0
_Listing = dict[Path, tuple[int, int, int] | None]
"""Each file's stamp, and None for a folder."""


class Unreadable(Exception):
    def __init__(self, store: Path, reason: str) -> None:
        self.store, self.reason = store, reason


def take(
    root: Path,
    starts: Sequence[Path],
    stores: Sequence[Path],
    skip: Callable[[Path], bool],
    into: Path,
) -> None:
    """Copy what is at or under `starts`, and the `stores`, to their places relative to `into`."""
    deadline = time.monotonic() + PATIENCE
    copied: _Listing = {}
    listing = dict(_walk(starts, skip))
    while time.monotonic() < deadline:
        _catch_up(copied, listing, lambda path: into / path.relative_to(root))
        with ExitStack() as stack:
            pinned = {path: stack.enter_context(closing(_pin(path))) for path in _there(stores)}
            if (listing := dict(_walk(starts, skip))) == copied:
                for path, db in pinned.items():
                    _copy_store(path, db, into / path.relative_to(root))
                return
    cause = f"The files in {root} did not stop changing for {PATIENCE:g} seconds."
    raise BrainError(cause, "Try again when fewer runs are going on.")


def _there(paths: Iterable[Path]) -> Iterator[Path]:
    return (path for path in paths if path.exists())


def _walk(
    paths: Iterable[Path], skip: Callable[[Path], bool], above: tuple[Path, ...] = ()
) -> Iterator[tuple[Path, tuple[int, int, int] | None]]:
    """Links are followed, since what they point to may not exist where the copy is opened."""
    for path in _there(paths):
        if skip(path):
            continue
        with suppress(FileNotFoundError):
            if path.is_file():
                status = path.stat()
                yield path, (status.st_ino, status.st_size, status.st_ctime_ns)
            elif path.is_dir():
                real = path.resolve()
                if not any(folder.is_relative_to(real) for folder in above):
                    yield path, None
                    yield from _walk(sorted(path.iterdir()), skip, (*above, real))


def _catch_up(copied: _Listing, listing: _Listing, place: Callable[[Path], Path]) -> None:
    for path in sorted(copied, reverse=True):
        if path not in listing or listing[path] != copied[path]:
            (os.rmdir if copied.pop(path) is None else os.unlink)(place(path))
    for path, stamp in listing.items():
        if path in copied:
            continue
        if stamp is None:
            place(path).mkdir(parents=True, exist_ok=True)
        else:
            try:
                shutil.copy2(path, place(path))
            except FileNotFoundError:  # It has just moved, and the next listing will show where.
                place(path).unlink(missing_ok=True)
                continue
        copied[path] = stamp


def _pin(path: Path) -> sqlite3.Connection:
    # On a read-only disk SQLite cannot make its -shm file, and nobody else can write.
    frozen = not os.access(path.parent, os.W_OK) and not Path(f"{path}-wal").exists()
    db = sqlite3.connect(f"{path.as_uri()}?mode=ro&immutable={frozen:d}", PATIENCE, uri=True)
    try:
        db.execute("BEGIN")
        db.execute("SELECT count(*) FROM sqlite_master").fetchone()
    except sqlite3.Error as error:
        db.close()
        raise Unreadable(path, str(error)) from error
    return db


def _copy_store(path: Path, db: sqlite3.Connection, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(to)) as copy:
            db.backup(copy)
            (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError as error:
        mend = "Check that its disk has room."
        raise BrainError(f"Cannot copy {path} to {to}: {error}.", mend) from error
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        to.unlink()
        raise Unreadable(path, " ".join(verdict.split()))
