"""Write a set of files into a folder, and replace or remove only what an earlier call wrote."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from organism.disk.files import write_atomic
from organism.errors import InputError

_LEDGER = ".brain-board.json"
_MEND = "Nothing was written. Move it away, or name another folder."


def write_owned(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    try:
        return _write(folder, files)
    except OSError as error:
        cause = f"Cannot write {error.filename or folder}: {error.strerror}."
        raise InputError(cause, "Name a folder that you can write to.") from error


def _write(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    before = _ledger(folder)
    now = {name: [_hash(content)] for name, content in files.items()}
    either = {name: [*before.get(name, []), *now.get(name, [])] for name in {*before, *now}}
    for name in files:
        if not _is_free(folder, name, either[name]):
            cause = f"{folder / name} is in the way: the board did not write it, or it was edited."
            raise InputError(cause, _MEND)
    # Both versions go on record first, so that a crash midway leaves no file disowned.
    write_atomic(folder / _LEDGER, json.dumps(either))
    for name, content in files.items():
        write_atomic(folder / name, content)
    for name in before.keys() - files.keys():
        if _is_free(folder, name, before[name]):
            (folder / name).unlink(missing_ok=True)
    write_atomic(folder / _LEDGER, json.dumps(now, indent=1) + "\n")
    return [folder / name for name in files]


def _ledger(folder: Path) -> dict[str, list[str]]:
    file = folder / _LEDGER
    if not file.exists():
        return {}
    try:
        return {name: [*hashes] for name, hashes in json.loads(file.read_bytes()).items()}
    except (ValueError, AttributeError, TypeError) as error:
        cause = f"{file} is damaged, so the board cannot tell which files are its own."
        raise InputError(cause, "Remove it with the old pages, or name another folder.") from error


def _is_free(folder: Path, name: str, hashes: list[str]) -> bool:
    """Whether the place is empty or holds our own file. A link or a `..` leads to another's."""
    file = folder / name
    if not file.is_relative_to(folder) or file.resolve() != file or file.parent.is_file():
        return False
    return not file.exists() or (file.is_file() and _hash(file.read_bytes()) in hashes)


def _hash(content: bytes) -> str:
    # Git may check the pages out with other line ends, which is no edit.
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()
