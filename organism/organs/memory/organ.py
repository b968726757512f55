"""The Memory organ: an index of the notes in one SQLite file."""

import datetime
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from organism.disk.database import open_readonly
from organism.disk.exclusions import Exclusions
from organism.disk.roots import Roots
from organism.errors import BrainError, StoreError
from organism.organs.memory import indexing, linking, menus, rows
from organism.organs.memory.discovery import printable, stamp
from organism.organs.memory.filters import Filters
from organism.organs.memory.protocol import (
    About,
    Embedder,
    Folder,
    IngestReport,
    Note,
    Passage,
    Quotes,
    Search,
    Standing,
    Texts,
    Topic,
    Trace,
)
from organism.organs.memory.schema import MIGRATIONS
from organism.organs.memory.search import Searcher
from organism.organs.memory.visibility import Present
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.organs.memory.removals import Erase
    from organism.organs.memory.writer import Writer

_WITHHELD = "Notes made private or excluded since the last ingest were left out."
_EARLIER = "An earlier release made this index. To search it better: brain ingest."
_QUICKLY_READ = 5000
"""Passages. So many are read again in a few seconds."""


class MemoryOrgan:
    """Implements `Memory`. Only `ingest` and `forget` open the index for writing."""

    def __init__(
        self,
        workspace: Workspace,
        *,
        readonly: bool,
        embedder: Embedder | None = None,
        erase: "Erase" = lambda removed, trace: None,
        index: Path | None = None,
    ) -> None:
        """`index` is the folder of a copy of the workspace's index, to use in its place."""
        index = index or workspace.index
        self._erase = erase
        self._workspace = workspace
        self._file = index / "notes.db"
        self._roots_file = workspace.roots_file
        self._known_roots: tuple[str, list[Path]] = "", []
        self._readonly = readonly
        self._embedder = embedder
        self._searcher = Searcher(index, embedder)
        self._reader: sqlite3.Connection | None = None
        self._copy: tuple[str, sqlite3.Connection] | None = None
        self._inode: int | None = None
        self._turn = threading.RLock()

    def close(self) -> None:
        with self._turn:
            if self._reader:
                self._reader.close()
            if self._copy:
                self._copy[1].close()
            self._reader = self._copy = None

    def search(
        self,
        query: str,
        *,
        k: int = 8,
        topic: str | None = None,
        within: Path | None = None,
        mode: Literal["auto", "lexical", "hybrid"] = "auto",
        tags: Sequence[str] = (),
        since: datetime.date | None = None,
        until: datetime.date | None = None,
        links_to: str | None = None,
        tasks: bool = False,
    ) -> Search:
        with self._snapshot(reread=bool(tags or since or until or links_to or tasks)) as db:
            present = self._present(db)
            filters = Filters(present, topic, within, tags, since, until, links_to, tasks)
            result = self._searcher.search(db, query, k, filters, mode)
            shown = list(filter(present.may_show, result.passages))
            if not self._copy and rows.read_by_an_earlier_release(db):
                result.notice = f"{result.notice or ''} {_EARLIER}".strip()
        if len(shown) == len(result.passages):
            return result
        # The best passage may have been the only one that covered the query.
        found = result.found and (
            shown[:1] == result.passages[:1] if query.strip() else bool(shown)
        )
        notice = f"{result.notice or ''} {_WITHHELD}".strip()
        return result.model_copy(update={"found": found, "passages": shown, "notice": notice})

    def note(self, name: str) -> Note:
        from organism.organs.memory import whole

        with self._snapshot(reread=True) as db:
            present = self._present(db)
            return whole.note(db, present, linking.find(db, present, name))

    def about(self, subject: str, *, topic: str | None = None, within: Path | None = None) -> About:
        with self._snapshot(reread=True) as db:
            return self._searcher.about(db, subject, Filters(self._present(db), topic, within))

    def topics(self) -> list[Topic]:
        with self._snapshot() as db:
            return menus.topics(db, self._present(db))

    def subtopics(self, topic: str) -> list[Topic]:
        with self._snapshot() as db:
            present = self._present(db)
            return menus.subtopics(db, present, menus.find_topic(db, present, topic))

    def passages(self, topic: str, subtopic: str | None = None) -> list[Passage]:
        with self._snapshot() as db:
            present = self._present(db)
            name = menus.find_topic(db, present, topic)
            return present.passages(menus.passage_ids(db, present, name, subtopic))

    def standing(self, sources: Sequence[str]) -> dict[str, Standing]:
        with self._snapshot() as db:
            present = self._present(db)
            return {source: present.standing(printable(source)) for source in sources}

    def trace(self, quotes: Quotes) -> list[Trace]:
        from organism.organs.memory.tracing import Tracer

        roots = Roots(self._roots_file)
        with self._snapshot() as db:
            return Tracer(db, roots, self._exclusions(roots)).trace(quotes)

    def purge(self) -> Quotes:
        """For a copy of the index: erase what an ingest would. Returns those passages."""
        from organism.organs.memory import ingestion, maintenance, removals, store

        self.close()
        file = self._file
        if not file.exists():
            return []
        with self._store_errors(), store.writing(file) as db:
            ingestion.purge(db, self._now(), Roots(self._roots_file))
            removed = removals.pending(db)
            db.execute("DELETE FROM removals")
            maintenance.scrub(db, even_unowed=True)
        file.with_suffix(".sound").unlink()
        return removed

    def unembedded(self) -> int:
        with self._snapshot() as db:
            return indexing.unembedded(db, self._embedder) if self._embedder else 0

    def roots(self) -> list[Path]:
        """The ingested paths alone. Cheap enough to ask before every reply of the server."""
        now = stamp(self._roots_file)
        if self._known_roots[0] != now:
            self._known_roots = now, Roots(self._roots_file).paths()
        return self._known_roots[1]

    def folders(self) -> list[Folder]:
        from organism.organs.memory.survey import folders

        roots = Roots(self._roots_file)
        with self._snapshot() as db:
            return folders(db, roots, self._exclusions(roots))

    def read(self, paths: Sequence[Path], limit: int) -> Texts:
        from organism.organs.memory.sampling import sample

        return sample(self._workspace, paths, limit)

    def ingest(
        self,
        paths: Sequence[Path] = (),
        *,
        topic: str | None = None,
        public: bool | None = None,
        embed: bool = True,
        progress: Callable[[str], None] | None = None,
    ) -> IngestReport:
        with self._writer(progress) as writer:
            report = writer.ingest(paths, topic, public)
            trouble = writer.embed(self._embedder) if embed and self._embedder else None
        notice = " ".join(filter(None, [report.notice, trouble])) or None
        return report.model_copy(update={"unembedded": self.unembedded(), "notice": notice})

    def forget(self, path: Path) -> int:
        with self._writer(None) as writer:
            return writer.forget(path)

    @contextmanager
    def _writer(self, progress: Callable[[str], None] | None) -> Iterator["Writer"]:
        from organism.organs.memory.writer import Writer  # a search needs none of it

        if self._readonly:
            raise BrainError("This view of Memory is read-only.", "Ingest from a conductor.")
        self.close()
        with self._store_errors():
            yield Writer(
                self._now(), self._file, self._roots_file, progress or _silently, self._erase
            )

    def _now(self) -> Workspace:
        """The workspace with its settings unread: a server must see a new `exclude` at once."""
        return Workspace(self._workspace.root)

    def _exclusions(self, roots: Roots) -> Exclusions:
        return Exclusions(self._now(), roots.paths())

    def _present(self, db: sqlite3.Connection) -> Present:
        roots = Roots(self._roots_file)
        return Present(db, roots, self._exclusions(roots))

    @contextmanager
    def _snapshot(self, *, reread: bool = False) -> Iterator[sqlite3.Connection]:
        """The index as of one moment, even while another process ingests.

        `reread` is for what an earlier release did not index, and so is worth any wait.
        """
        with self._turn, self._store_errors():
            inode = self._file.stat().st_ino if self._file.exists() else None
            if inode != self._inode:  # It was deleted or rebuilt.
                self.close()
                self._inode = inode
                self._searcher = Searcher(self._file.parent, self._embedder)
            db = self._open(reread)
            db.execute("BEGIN")
            try:
                yield db
            finally:
                db.rollback()

    def _open(self, reread: bool) -> sqlite3.Connection:
        """The file, or a copy in memory while the file is missing or of an earlier release."""
        now = f"{stamp(self._file)} {stamp(f'{self._file}-wal')}"
        if self._copy and self._copy[0] == now:
            return self._copy[1]
        if self._copy or (self._reader and not _is_on_disk(self._reader)):
            self.close()
        db = self._reader = self._reader or open_readonly(self._file, MIGRATIONS)
        size = "SELECT sum(passages) FROM notes WHERE reader < ?"
        earlier = db.execute(size, (rows.READER,)).fetchone()[0]
        if earlier and (reread or earlier <= _QUICKLY_READ) and rows.read_by_an_earlier_release(db):
            from organism.organs.memory import upgrade

            roots = Roots(self._roots_file)
            db = upgrade.in_memory(db, roots, self._exclusions(roots))
            self._copy = now, db
        return db

    @contextmanager
    def _store_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            # Anything else from SQLite is a bug here, and must not pass for a damaged index.
            if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
                raise
            mend = "Rebuild it: brain ingest."
            if isinstance(error, sqlite3.OperationalError):
                mend = "Check the disk's space and permissions, then try again."
            raise StoreError(f"The index {self._file} cannot be used: {error}.", mend) from error


def _is_on_disk(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA database_list").fetchone()["file"])


def _silently(_: str) -> None:
    """Takes the progress that nobody asked for."""
