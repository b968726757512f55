"""Bring changed notes up to date for a run: by words before it reads, and by meaning after it."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from organism.disk.locks import is_held
from organism.errors import BrainError, StoreError
from organism.kernel.embedding.choose import embedder
from organism.text.counts import counted
from organism.workspace import Workspace

if TYPE_CHECKING:
    from organism.kernel.services import Services


@contextmanager
def kept_fresh(brain: "Services", status: Callable[[str], None]) -> Iterator[None]:
    """Within this, the first read of the notes refreshes them. To read none costs nothing."""
    organs, read = brain.organs, False

    def once() -> None:
        nonlocal read
        with organs.lock:
            if not read:
                read = True
                _refresh(brain, status)

    organs.before_reading, outer = once, organs.before_reading
    try:
        yield
    finally:
        organs.before_reading = outer
    if read:
        embed_later(brain)


def embed_later(brain: "Services") -> None:
    """Start a process that embeds the new passages and then ends, so that nobody waits for it.

    Notes that were never embedded are left alone: the first time may download a model, or cost.
    """
    workspace = brain.workspace
    if not workspace.settings.embedding.background or is_held(workspace.locks / "embed"):
        return
    with suppress(BrainError, OSError):  # Searches and vitals say what is not embedded.
        if brain.organs.memory.has_vectors_to_add():
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, workspace.root],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            threading.Thread(target=process.wait, name="embedding", daemon=True).start()


def _refresh(brain: "Services", status: Callable[[str], None]) -> None:
    try:
        report = brain.organs.memory.refresh(status)
    except (StoreError, OSError) as error:
        status(f"The index could not be brought up to date. {error}")
        report = None
    if report is None:
        brain.organs.memory.look_again()
        brain.views.memory.look_again()
    elif report.notice:
        status(report.notice)
    elif changed := report.added + report.updated + report.removed:
        status(f"Brought {counted(changed, 'note')} up to date")


def _embed(workspace: Workspace) -> None:
    from organism.organs.memory.organ import MemoryOrgan

    os.nice(10)
    with closing(MemoryOrgan(workspace, readonly=False, embedder=embedder(workspace))) as memory:
        # Notes may change meanwhile, and no second process starts while this one works.
        while memory.has_vectors_to_add() and memory.embed() is None:
            pass


if __name__ == "__main__":
    _embed(Workspace(Path(sys.argv[1])))
