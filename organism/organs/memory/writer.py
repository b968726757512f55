"""The changes that a user can ask of the index, each checked and then made under a lock."""

import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from organism.disk.exclusions import Exclusions
from organism.disk.locks import Held, hold
from organism.disk.roots import Roots
from organism.errors import InputError
from organism.organs.memory import codes, indexing, maintenance, removals, store
from organism.organs.memory.discovery import printable, suffixes, unread_format
from organism.organs.memory.ingestion import ingest
from organism.organs.memory.protocol import Embedder, IngestReport
from organism.organs.memory.schema import AT_OR_UNDER, bounds
from organism.organs.memory.tracing import Tracer
from organism.workspace import Workspace


@dataclass(frozen=True)
class Writer:
    workspace: Workspace
    file: Path
    roots_file: Path
    progress: Callable[[str], None]
    erase: removals.Erase

    def ingest(self, paths: Sequence[Path], topic: str | None, public: bool | None) -> IngestReport:
        if not paths and (topic is not None or public is not None):
            raise InputError("A topic or a privacy setting needs a path.", "Name the folder.")
        if topic is not None and not (topic := printable(" ".join(topic.split()))):
            raise InputError("The topic is empty.", "Give it a name, or leave --topic out.")
        targets = [self._checked(path) for path in paths]
        with store.take_turn(self.workspace.locks / "ingest", self.progress):
            roots = Roots(self.roots_file)
            loss = "missing" if roots.paths() and not self.file.exists() else None
            for path in targets:
                roots.remember(path, topic, public)
            roots.save()
            if not loss:
                try:
                    return self._refresh(roots, targets)
                except sqlite3.Error as error:
                    if not store.is_damage(error):
                        raise
                    loss = "damaged"
            store.discard(self.file)
            notice = f"The index was {loss}, so it was rebuilt from the notes."
            return self._refresh(roots, []).model_copy(update={"notice": notice})

    def embed(self, embedder: Embedder) -> str | None:
        """It has a lock of its own, so that minutes of embedding hold up no other refresh."""
        try:
            with hold(self.workspace.locks / "embed"), store.writing(self.file) as db:
                trouble = indexing.embed(db, embedder, self.progress)
                codes.store(db)
                return trouble
        except Held:
            return "Another ingest is embedding the notes."

    def forget(self, typed: Path) -> int:
        path = Path(printable(str(typed.expanduser().resolve())))
        with store.take_turn(self.workspace.locks / "ingest", self.progress):
            roots = Roots(self.roots_file)
            if outer := [root.path for root in roots.around(path) if root.path != path]:
                raise InputError(
                    f"{path} is part of {outer[-1]}, which would bring it back.",
                    "Forget that folder, or add this path to exclude under [notes] in brain.toml.",
                )
            if not (dropped := roots.under(path)):
                raise InputError(f"{path} was not ingested.", "See brain ingest --list.")
            for root in dropped:
                roots.drop(root)
            with store.writing(self.file) as db:
                query = f"SELECT count(*) FROM notes WHERE {AT_OR_UNDER}"
                count: int = db.execute(query, bounds(path)).fetchone()[0]
                roots.save()
                maintenance.place(db, roots)
                maintenance.finish(db, roots)
                self._erase(db, roots)
            return count

    def _refresh(self, roots: Roots, targets: Sequence[Path]) -> IngestReport:
        with store.writing(self.file) as db:
            report = ingest(db, self.workspace, roots, targets, self.progress)
            self._erase(db, roots)
            return report

    def _erase(self, db: sqlite3.Connection, roots: Roots) -> None:
        tracer = Tracer(db, roots, Exclusions(self.workspace, roots.paths()))
        removals.hand_over(db, self.erase, tracer.trace)
        maintenance.scrub(db)
        maintenance.pack(db)

    def _checked(self, typed: Path) -> Path:
        shown = printable(str(typed))
        try:
            path = typed.expanduser().resolve(strict=True)
        except (OSError, RuntimeError) as error:
            cause = error.strerror if isinstance(error, OSError) else "its links form a loop"
            raise InputError(f"Cannot ingest {shown}: {cause}.", "Check the path.") from error
        if printable(str(path)) != str(path):
            raise InputError(f"The name {shown} is not valid UTF-8.", "Rename it.")
        if any(path.is_relative_to(own.resolve()) for own in self.workspace.own_folders):
            raise InputError(
                f"{shown} is the workspace's own, and an article must not cite it.",
                "Keep your notes in another folder.",
            )
        if not path.is_dir() and path.suffix.lower() not in suffixes():
            raise InputError(f"Cannot ingest {shown}.", unread_format())
        return path
