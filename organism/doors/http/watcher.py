"""Keep the index up to date with the ingested folders for as long as the server runs."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import watchfiles

from organism.disk.roots import Roots
from organism.errors import BrainError
from organism.kernel.brain import Brain
from organism.kernel.freshness import embed_later
from organism.workspace import Workspace

_TICK_MS = 1000
_LONGEST_SECONDS = 10
"""Changes are read once a tick passes without one, or once they have gone on for so long."""
_RETRY_SECONDS = 30

_log = logging.getLogger(__name__)


class Watcher:
    def __init__(self, workspace: Workspace, brains: Callable[[], Brain]) -> None:
        self._workspace = workspace
        self._brains = brains
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._trouble = ""

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join(2)  # An ingest that is cut off keeps what it has finished.

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self._watch()
            except (BrainError, OSError, RuntimeError) as error:
                self._report(error)
                self._stop.wait(_RETRY_SECONDS)
                self._refresh()

    def _watch(self) -> None:
        """Returns when there are other folders to watch, or other rules."""
        folders, _ = before = self._watched()
        # The first refresh comes after the watch has begun, so that no change falls between them.
        due: float | None = 0
        for changed in self._ticks([*folders]):
            if changed and due is None:
                due = time.monotonic() + _LONGEST_SECONDS
            if due is not None and (not changed or time.monotonic() > due) and self._refresh():
                due = None
            if self._watched() != before:
                return

    def _ticks(self, folders: list[Path]) -> Iterator[bool]:
        """Whether anything in the folders has changed, after each change or tick until the stop."""
        if not folders:
            while not self._stop.wait(_TICK_MS / 1000):
                yield False
            return
        own = [folder.resolve() for folder in self._workspace.own_folders]
        for changes in watchfiles.watch(
            *folders,
            watch_filter=None,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            stop_event=self._stop,
            ignore_permission_denied=True,
        ):
            paths = (Path(name) for _, name in changes if "/.git/" not in name)
            yield any(not any(map(path.is_relative_to, own)) for path in paths)

    def _watched(self) -> tuple[dict[Path, int], dict[Path, int]]:
        """The folders that are there, and the lone files that matter, each with a sign of change.

        A watch would not outlast an editor's replacing a file, or a disk's being unplugged.
        """
        roots = [root.path for root in Roots(self._workspace.roots_file).outermost()]
        files = [self._workspace.settings_file, *roots]
        return (
            {path: path.stat().st_ino for path in roots if path.is_dir()},
            {path: path.stat().st_ctime_ns for path in files if path.is_file()},
        )

    def _refresh(self) -> bool:
        """False if another ingest was at work, which may have passed over a change."""
        try:
            if not self._workspace.roots_file.exists():
                return True
            with self._brains() as brain:
                if brain.organs.memory.refresh() is None:
                    return False
                embed_later(brain)
        except (BrainError, OSError) as error:
            self._report(error)
        return True

    def _report(self, error: Exception) -> None:
        if str(error) != self._trouble:
            self._trouble = str(error)
            _log.warning("Changes to the notes are not being followed: %s", error)
