"""The Memory organ: an index of the notes in one SQLite file."""

import datetime
import sqlite3
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from organism.disk.exclusions import Exclusions
from organism.disk.locks import is_held
from organism.disk.roots import Roots
from organism.errors import BrainError, StoreError
from organism.organs.memory import indexing, linking, menus, survey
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
from organism.organs.memory.search import Searcher
from organism.organs.memory.snapshots import BEHIND, Snapshot, Snapshots, is_on_disk
from organism.organs.memory.visibility import CHANGED, Present
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.organs.memory.removals import Erase
    from organism.organs.memory.writer import Writer

_WITHHELD = "Notes made private or excluded since the last ingest were left out."


class MemoryOrgan:
    """Implements `Memory`. Only an ingest and `forget` open the index for writing."""

    def __init__(
        self,
        workspace: Workspace,
        *,
        readonly: bool,
        embedder: Embedder | None = None,
        erase: "Erase" = lambda removed, trace: None,
        index: Path | None = None,
        before_reading: Callable[[], None] = lambda: None,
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
        self._snapshots = Snapshots(self._file, self._rules)
        self._before_reading = before_reading
        self._inode: int | None = None
        self._turn = threading.RLock()

    def close(self) -> None:
        with self._turn:
            self._snapshots.close()

    def look_again(self) -> None:
        """Before the next read, see which notes have changed: read a few in memory, or say so."""
        with self._turn:
            self._snapshots.look_again()

    def refresh(self, progress: Callable[[str], None] | None = None) -> IngestReport | None:
        """Index the changed notes by their words. None if another ingest is at work on them."""
        roots, exclusions = self._rules()
        if not roots.paths():
            return IngestReport()
        with self._snapshot() as db:
            changes = survey.changes(db, roots, exclusions)
            if is_on_disk(db) and not (changes.notes or changes.upkeep):
                return IngestReport()
        if is_held(self._workspace.locks / "ingest"):
            return None
        return self.ingest(embed=False, progress=progress)

    def has_vectors_to_add(self) -> bool:
        """Whether this embedder has been used on the notes, and some passages are new to it."""
        with self._snapshot() as db:
            used = self._embedder and indexing.made_by(db) == self._embedder.name
            return bool(used and indexing.unembedded(db, self._embedder))

    def embed(self) -> str | None:
        """Embed the passages that wait. Returns a notice if that could not finish."""
        with self._writer(None) as writer:
            return writer.embed(self._embedder) if self._embedder else None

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
        reread = bool(tags or since or until or links_to or tasks)
        with self._notes(reread=reread) as (db, notice):
            present = self._present(db)
            filters = Filters(present, topic, within, tags, since, until, links_to, tasks)
            result = self._searcher.search(db, query, k, filters, mode)
            shown = list(filter(present.may_show, result.passages))
        result.notice = _joined(result.notice, notice)
        if len(shown) == len(result.passages):
            return result
        # The best passage may have been the only one that covered the query.
        found = result.found and (
            shown[:1] == result.passages[:1] if query.strip() else bool(shown)
        )
        notice = _joined(result.notice, _WITHHELD)
        return result.model_copy(update={"found": found, "passages": shown, "notice": notice})

    def note(self, name: str) -> Note:
        from organism.organs.memory import whole

        with self._notes(reread=True) as (db, _):
            present = self._present(db)
            return whole.note(db, present, linking.find(db, present, name))

    def about(self, subject: str, *, topic: str | None = None, within: Path | None = None) -> About:
        with self._notes(reread=True) as (db, notice):
            about = self._searcher.about(db, subject, Filters(self._present(db), topic, within))
        about.notice = _joined(about.notice, notice)
        return about

    def topics(self) -> list[Topic]:
        with self._notes() as (db, _):
            return menus.topics(db, self._present(db))

    def subtopics(self, topic: str) -> list[Topic]:
        with self._notes() as (db, _):
            present = self._present(db)
            return menus.subtopics(db, present, menus.find_topic(db, present, topic))

    def passages(self, topic: str, subtopic: str | None = None) -> list[Passage]:
        with self._notes() as (db, _):
            present = self._present(db)
            name = menus.find_topic(db, present, topic)
            return present.passages(menus.passage_ids(db, present, name, subtopic))

    def standing(self, sources: Sequence[str]) -> dict[str, Standing]:
        with self._snapshot() as db:
            present = self._present(db)
            return {source: present.standing(printable(source)) for source in sources}

    def trace(self, quotes: Quotes) -> list[Trace]:
        from organism.organs.memory.tracing import Tracer

        with self._snapshot() as db:
            return Tracer(db, *self._rules()).trace(quotes)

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
        with self._snapshot() as db:
            return survey.folders(db, *self._rules())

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
        notice = _joined(report.notice, trouble)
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

    def _rules(self) -> tuple[Roots, Exclusions]:
        roots = Roots(self._roots_file)
        return roots, Exclusions(self._now(), roots.paths())

    def _present(self, db: sqlite3.Connection) -> Present:
        return Present(db, *self._rules())

    @contextmanager
    def _snapshot(self) -> Iterator[sqlite3.Connection]:
        """The index as it is stored. Tracing needs what a note said before it changed."""
        with self._reading(lambda: Snapshot(self._snapshots.stored())) as (db, _):
            yield db

    def _notes(self, *, reread: bool = False) -> AbstractContextManager[Snapshot]:
        self._before_reading()
        return self._reading(lambda: self._snapshots.current(reread=reread))

    @contextmanager
    def _reading(self, opened: Callable[[], Snapshot]) -> Iterator[Snapshot]:
        """The index as of one moment, even while another process ingests."""
        with self._turn, self._store_errors():
            inode = self._file.stat().st_ino if self._file.exists() else None
            if inode != self._inode:  # It was deleted or rebuilt.
                self.close()
                self._inode = inode
                self._searcher = Searcher(self._file.parent, self._embedder)
            snapshot = opened()
            snapshot.db.execute("BEGIN")
            try:
                yield snapshot
            finally:
                snapshot.db.rollback()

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


def _joined(*notices: str | None) -> str | None:
    said = " ".join(filter(None, notices))
    # A count of the changed notes says all that this does.
    return (said.replace(f"{CHANGED} ", "") if BEHIND in said else said) or None


def _silently(_: str) -> None:
    """Takes the progress that nobody asked for."""
