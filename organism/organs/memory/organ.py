"""The Memory organ: an index of the notes in one SQLite file."""

import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from organism.disk.database import open_readonly, open_writable
from organism.errors import BrainError, InputError, StoreError
from organism.organs.memory import menus, survey
from organism.organs.memory.discovery import SUFFIXES, UNREAD_FORMAT, printable
from organism.organs.memory.protocol import Folder, IngestReport, Search, Topic
from organism.organs.memory.schema import MIGRATIONS
from organism.organs.memory.search import search
from organism.workspace import Workspace


class MemoryOrgan:
    """Implements `Memory`. Only `ingest` opens the index for writing."""

    def __init__(self, workspace: Workspace, *, readonly: bool) -> None:
        self._file = workspace.index / "notes.db"
        self._own_folders = frozenset(folder.resolve() for folder in workspace.own_folders)
        self._readonly = readonly
        self._reader: sqlite3.Connection | None = None
        self._turn = threading.RLock()

    def close(self) -> None:
        with self._turn:
            if self._reader:
                self._reader.close()
            self._reader = None

    def search(
        self,
        query: str,
        *,
        k: int = 8,
        topic: str | None = None,
        within: Path | None = None,
        mode: Literal["auto", "lexical", "hybrid"] = "auto",
    ) -> Search:
        scope = Path(printable(str(within.expanduser().resolve()))) if within else None
        with self._snapshot() as db:
            name = None if topic is None else menus.find_topic(db, topic)
            return search(db, query, k, name, scope, hybrid=mode == "hybrid")

    def topics(self) -> list[Topic]:
        with self._snapshot() as db:
            return menus.topics(db)

    def subtopics(self, topic: str) -> list[Topic]:
        with self._snapshot() as db:
            return menus.subtopics(db, menus.find_topic(db, topic))

    def folders(self) -> list[Folder]:
        with self._snapshot() as db:
            return survey.folders(db, self._own_folders)

    def ingest(
        self,
        paths: Sequence[Path] = (),
        *,
        topic: str | None = None,
        public: bool | None = None,
        progress: Callable[[str], None] | None = None,
    ) -> IngestReport:
        from organism.organs.memory.ingestion import ingest  # a search needs no Markdown parser

        if self._readonly:
            raise BrainError("This view of Memory is read-only.", "Ingest from a conductor.")
        if not paths and (topic is not None or public is not None):
            raise InputError("A topic or a privacy setting needs a path.", "Name the folder.")
        if topic is not None and not (topic := printable(" ".join(topic.split()))):
            raise InputError("The topic is empty.", "Give it a name, or leave --topic out.")
        targets = [self._checked(path) for path in paths]
        with self._store_errors(), closing(open_writable(self._file, MIGRATIONS)) as db:
            return ingest(db, targets, self._own_folders, topic, public, progress or _silently)

    def _checked(self, typed: Path) -> Path:
        shown = printable(str(typed))
        try:
            path = typed.expanduser().resolve(strict=True)
        except (OSError, RuntimeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "its links form a loop"
            raise InputError(f"Cannot ingest {shown}: {cause}.", "Check the path.") from error
        if printable(str(path)) != str(path):
            raise InputError(f"The name {shown} is not valid UTF-8.", "Rename it.")
        if any(map(path.is_relative_to, self._own_folders)):
            raise InputError(
                f"{shown} is the workspace's own, and an article must not cite it.",
                "Keep your notes in another folder.",
            )
        if not path.is_dir() and path.suffix.lower() not in SUFFIXES:
            raise InputError(f"Cannot ingest {shown}.", UNREAD_FORMAT)
        return path

    @contextmanager
    def _snapshot(self) -> Iterator[sqlite3.Connection]:
        """The index as of one moment, even while another process ingests."""
        with self._turn, self._store_errors():
            db = self._reader = self._reader or open_readonly(self._file, MIGRATIONS)
            db.execute("BEGIN")
            try:
                yield db
            finally:
                db.rollback()
                # A stand-in for a missing or older index would never see the next ingest.
                if not db.execute("PRAGMA database_list").fetchone()["file"]:
                    self.close()

    @contextmanager
    def _store_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            # Anything else from SQLite is a bug here, and must not pass for a damaged index.
            if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
                raise
            mend = f"Delete {self._file.parent} and ingest your notes again."
            if isinstance(error, sqlite3.OperationalError):
                mend = "Check the disk's space and permissions, then try again."
            raise StoreError(f"The index {self._file} cannot be used: {error}.", mend) from error


def _silently(_: str) -> None:
    """Takes the progress that nobody asked for."""
