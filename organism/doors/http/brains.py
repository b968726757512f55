"""Make a `Brain` for each request and each run. They share one model client and one embedder."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from organism.disk.files import read_text
from organism.doors.http import file_ids
from organism.doors.http.cpu_limit import CpuLimit
from organism.doors.http.token_limit import LimitedBackend, TokenLimit
from organism.errors import BrainError, InputError
from organism.kernel.brain import Brain
from organism.kernel.contract import Door, Opinion, Request
from organism.kernel.embedding.choose import embedder
from organism.kernel.model.claude import Claude
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.kernel.journal import Journal
    from organism.organs.memory.protocol import Embedder

Op = TypeVar("Op", bound=Opinion)
T = TypeVar("T")


class RemoteBrain(Brain):
    def consult(self, request: Request[Op], journal: "Journal | None" = None) -> Op:
        """Every delivery consults vitals first, so this sees its article however it was chosen."""
        if journal is None or journal.run.door == "http":
            if isinstance(file := getattr(request, "file", None), Path):
                self._confine(file)
            if isinstance(article := getattr(request, "article", None), Path):
                self._confine(article)
                for address in file_ids.outside_pictures(
                    self.workspace, read_text(article), article
                ):
                    raise InputError(
                        f"{article.name} shows {address}, a picture outside the workspace, "
                        "which a request from another machine cannot have read.",
                        "Put the picture beside the article, or use the command line.",
                    )
        return super().consult(request, journal)

    def _confine(self, file: Path) -> None:
        if not file_ids.is_open(self.workspace, file):
            cause = "A request from another machine reaches only articles and the files of tasks."
            raise InputError(cause, "Use the command line for any other file.")


class Brains:
    """Call it for a new one, so that edits to the settings and the registry count at once."""

    def __init__(self, workspace: Workspace, model: str | None, token_limit: TokenLimit) -> None:
        self._workspace = workspace
        self._model = model
        self._token_limit = token_limit
        self.cpu_limit = CpuLimit()
        self._lock = threading.Lock()
        self._shared: dict[str, tuple[object, Any]] = {}

    def __call__(self, *, local: bool = False) -> Brain:
        workspace = self._workspace.reread()
        settings = workspace.settings
        timeout = settings.model.timeout_seconds
        claude = self._share("claude", timeout, lambda: Claude(timeout))
        backend = LimitedBackend(claude, self._token_limit, self.cpu_limit)
        door: Door = "board" if local else "http"
        brain = RemoteBrain(workspace, model=self._model, door=door, backend=backend)
        # Each would otherwise load the embedding model for itself.
        shared = self._share("embedder", settings.embedding, lambda: _loaded(workspace))
        brain.organs.embedder = brain.views.embedder = shared
        return brain

    def _share(self, name: str, settings: object, make: Callable[[], T]) -> T:
        made_from = settings, dict(os.environ)
        with self._lock:
            if name not in self._shared or self._shared[name][0] != made_from:
                self._shared[name] = made_from, make()
            kept: T = self._shared[name][1]
            return kept


def _loaded(workspace: Workspace) -> "Embedder | None":
    """Loaded now, or runs that start together would each load a copy."""
    made = embedder(workspace)
    if made and workspace.settings.embedding.provider == "local":
        with suppress(BrainError):  # Whoever needs it says what is wrong.
            made.queries([""])
    return made
