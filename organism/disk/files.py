"""Read a file that a person may have saved, and write one so that a crash leaves no half."""

import os
from contextlib import suppress
from itertools import count
from pathlib import Path
from zlib import crc32

from organism.disk.locks import take
from organism.errors import InputError
from organism.text.decoding import decode

MAX_TEXT_BYTES = 5_000_000


def full_path(typed: str | Path, base: Path = Path()) -> Path:
    """Where a path that a person typed leads, from `base` if it is relative."""
    try:
        return (base / Path(typed).expanduser()).resolve()
    except RuntimeError as error:  # `~notes` for `~/notes`, or a loop of links
        raise InputError(f"Cannot follow {typed}. {error}", "Check the path.") from error


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """Return the file's text, whatever its encoding and line ends, or raise InputError."""
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.", "Check the path.") from error
    if len(data) > limit:
        size = f"{limit / 1e6:g} MB" if limit >= 1e6 else f"{limit / 1e3:g} kB"
        raise InputError(f"{path} is over the limit of {size}.", "Split or shorten it.")
    try:
        return decode(data)
    except ValueError as error:
        raise InputError(f"Cannot read {path}: {error}.", "Save it as UTF-8 text.") from error


def write_atomic(path: Path, content: str | bytes) -> None:
    """Replace the file in one step, after its bytes have reached the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch, descriptor = _scratch(path)
    try:
        with os.fdopen(descriptor, "wb", closefd=False) as file:
            with suppress(FileNotFoundError):  # A private file stays private.
                scratch.chmod(path.stat().st_mode)
            file.truncate()
            file.write(content.encode() if isinstance(content, str) else content)
        os.fsync(descriptor)
        scratch.replace(path)
    except BaseException:
        scratch.unlink(missing_ok=True)
        raise
    finally:
        os.close(descriptor)


def _scratch_of(path: Path) -> Path:
    """Named after its file, so that writing again uses up what a killed writer left."""
    return path.with_name(f".{crc32(os.fsencode(path.name)):012x}.tmp")


def _scratch(path: Path) -> tuple[Path, int]:
    scratch = _scratch_of(path)
    with suppress(OSError):  # Not every file system has locks.
        if not scratch.is_symlink() and (descriptor := take(scratch)) is not None:
            return scratch, descriptor
    scratch = path.with_name(f".{os.urandom(6).hex()}.tmp")
    return scratch, os.open(scratch, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666)


def write_keeping(path: Path, content: str, earlier: Path) -> Path | None:
    """Write the file, first copying any different content into the folder `earlier`.

    Returns the copy, if one was needed. Doing this twice makes no second copy.
    """
    copy = None
    if path.exists():
        old = path.read_bytes()
        if old == content.encode():
            if _scratch_of(path).exists():  # A killed writer left it.
                write_atomic(path, content)
            return None
        names = (earlier / f"{path.stem}.{number}{path.suffix}" for number in count(1))
        copy = next(name for name in names if not name.exists() or name.read_bytes() == old)
        write_atomic(copy, old)
    write_atomic(path, content)
    return copy
