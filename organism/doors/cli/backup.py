"""`brain backup`: choose what is the workspace's own, and pack a snapshot of it."""

import os
import shlex
import shutil
import tarfile
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from organism.disk import snapshot
from organism.disk.files import full_path
from organism.doors.cli.invocation import Invocation
from organism.errors import BrainError, InputError, StoreError
from organism.kernel.erasing import from_a_copy
from organism.workspace import Workspace

_MOST_NAMED = 8


def run(invocation: Invocation, typed: Path, *, force: bool) -> int:
    workspace = invocation.workspace
    file = _checked(workspace, typed, force)
    try:
        # Beside the archive, so that it arrives whole by a rename. Only its owner can look inside.
        with TemporaryDirectory(prefix=".backup-", dir=file.parent) as scratch:
            copy, packed = Path(scratch, "copy"), Path(scratch, "packed")
            notice = _copy(workspace, copy)
            quoting = from_a_copy(workspace, invocation.registry, copy)
            count = _pack(copy, packed, file.suffix.lower())
            if not force:
                file.touch(0o600, exist_ok=False)
            packed.replace(file)
    except OSError as error:
        cause = f"No backup was made: {error.strerror}: {error.filename or file}."
        raise BrainError(cause, "Check the disk's space and permissions.") from error

    others = sorted({*workspace.root.iterdir()} - {*_own(workspace), file, workspace.root / ".git"})
    size, name = file.stat().st_size, shlex.quote(str(file))
    unpack = f"unzip {name} -d NEW" if file.suffix.lower() == ".zip" else f"tar -xf {name} -C NEW"
    lines = [
        f"Saved {count} files to {file} ({size / 1e6:.1f} MB).",
        "Your notes are not in it: back them up too. It does quote them, so keep it private.",
        _left_out(others),
        notice,
        *(f"{each} is whole, though it quotes a note now private or deleted." for each in quoting),
        f"To restore: mkdir NEW && {unpack}",
    ]
    data = {"file": str(file), "workspace": str(workspace.root), "files": count, "bytes": size}
    data |= {"left_out": [*map(str, others)], "message": "\n".join(filter(None, lines))}
    invocation.show(data, str(data["message"]))
    return 0


def _checked(workspace: Workspace, typed: Path, force: bool) -> Path:
    if not (workspace.exists or workspace.state.exists()):
        mend = "Name one with --workspace DIR."
        raise InputError(f"There is no workspace at {workspace.root}.", mend)
    file = full_path(typed)
    if any(file.is_relative_to(own.resolve()) for own in _own(workspace)):
        raise InputError(f"{file} is part of what is being saved.", "Name a file elsewhere.")
    if file.exists() and not file.is_file():
        raise InputError(f"{file} is not a file.", "Name one, such as brain.tar.gz.")
    if file.exists() and not force:
        raise InputError(f"{file} exists.", "Name another file, or replace it with --force.")
    if not file.parent.is_dir():
        raise InputError(f"There is no folder {file.parent}.", "Make it, or name another file.")
    return file


def _own(workspace: Workspace) -> list[Path]:
    """Not all of the folder: a workspace may share it with the notes, or with a file of keys."""
    files = (workspace.settings_file, workspace.registry_file, workspace.root / ".gitignore")
    return [*files, *workspace.own_folders]


def _copy(workspace: Workspace, into: Path) -> str:
    """Returns a notice if the index had to be left out."""
    state, index = workspace.state, workspace.index / "notes.db"
    # A git worktree belongs to its repository, and a delivery makes a new one.
    passing = {workspace.locks, workspace.index, state.with_name("worktrees")}
    passing |= {Path(f"{state}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")}

    def skip(path: Path) -> bool:
        return path in passing or path.name == "__pycache__" or path.match(".*.tmp")

    stores, notice = [state, index], ""
    while True:
        into.mkdir()
        try:
            snapshot.take(workspace.root, _own(workspace), stores, skip, into)
            return notice
        except snapshot.Unreadable as damage:
            if damage.store == state:
                cause = f"No backup was made, since {state} cannot be read: {damage.reason}."
                mend = "Keep your earlier backups. Move it aside to save the rest."
                raise StoreError(cause, mend) from damage
            stores, notice = [state], "The index is damaged, and left out: run `brain ingest`."
            shutil.rmtree(into)


def _pack(folder: Path, archive: Path, suffix: str) -> int:
    """Returns how many files it holds."""
    paths = sorted(folder.rglob("*"))
    archive.touch(0o600)
    with archive.open("wb") as out:
        if suffix == ".zip":
            with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as zipped:
                for path in paths:
                    zipped.write(path, path.relative_to(folder))
        else:
            with tarfile.open(fileobj=out, mode="w" if suffix == ".tar" else "w:gz") as tar:
                for path in paths:
                    tar.add(path, path.relative_to(folder), recursive=False)
        out.flush()
        os.fsync(out.fileno())
    return sum(path.is_file() for path in paths)


def _left_out(others: list[Path]) -> str:
    names = ", ".join(path.name for path in others[:_MOST_NAMED])
    more = f", and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
    return f"Also left out, as not the workspace's own: {names}{more}." if others else ""
