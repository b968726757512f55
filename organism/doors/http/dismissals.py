"""The failed runs that a person has dismissed. One that is resumed and fails again is news."""

from contextlib import suppress
from pathlib import Path

from organism.disk.files import write_atomic
from organism.workspace import Workspace


def dismiss(workspace: Workspace, run: str, updated: str) -> None:
    write_atomic(_mark(workspace, run), updated)


def is_dismissed(workspace: Workspace, run: str, updated: str) -> bool:
    with suppress(OSError):
        return _mark(workspace, run).read_bytes() == updated.encode()
    return False


def _mark(workspace: Workspace, run: str) -> Path:
    return workspace.state.parent / "server" / "dismissed" / run
