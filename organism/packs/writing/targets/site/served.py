"""The served folder, and which of its files are as we wrote them."""

import json
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from organism.disk.files import write_atomic


class Served:
    def __init__(self, folder: Path, archive: Path) -> None:
        self._folder = folder
        self._earlier = archive / "earlier"
        self._ledger = archive / "written.json"
        self._written: dict[str, list[str]] = {}
        # Without the ledger every file counts as someone else's, which loses nothing.
        with suppress(FileNotFoundError, ValueError, AttributeError, TypeError):
            stored = json.loads(self._ledger.read_bytes())
            self._written = {name: list(digests) for name, digests in stored.items()}

    def foreign(self, name: str, wanted: bytes | None = None) -> bytes | None:
        """The file's content, if someone else wrote or edited it."""
        now = self._read(name)
        ours = now is None or now == wanted or _digest(now) in self._written.get(name, [])
        return None if ours else now

    def write(
        self, files: Mapping[str, bytes], *, over: Collection[str], stale: Callable[[str], bool]
    ) -> list[str]:
        """Write the files in order, and remove our `stale` ones. Returns what to tell the person.

        Someone else's file is replaced only if `over` names it, and then a copy is kept.
        """
        notices, writing = [], dict(files)
        for name, content in files.items():
            if (theirs := self.foreign(name, content)) is None:
                continue
            if name in over:
                copy = self._keep(name, theirs)
                notices.append(f"The {name} that was replaced is kept as {copy}.")
            else:
                del writing[name]
                notices.append(
                    f"{self._folder / name} was changed by hand, so it stays as it is. "
                    "Delete it and run `brain build` to have it made again."
                )
        # Both versions are ours until the new one is in place, wherever a kill falls.
        for name, content in writing.items():
            self._written[name] = sorted({*self._written.get(name, []), _digest(content)})
        self._save()
        for name, content in writing.items():
            if self._read(name) != content:
                write_atomic(self._folder / name, content)
            self._written[name] = [_digest(content)]
        for name in [name for name in self._written if name not in files and stale(name)]:
            self._remove(name)
        self._save()
        return notices

    def discard(self, name: str) -> list[str]:
        """Remove the file, whoever wrote it. Of someone else's, a copy is kept."""
        theirs = self.foreign(name)
        copies = [] if theirs is None else [self._keep(name, theirs)]
        (self._folder / name).unlink(missing_ok=True)
        return [f"{name} had been edited by hand, and is kept as {copy}." for copy in copies]

    def _keep(self, name: str, content: bytes) -> Path:
        copy = self._earlier / _digest(content)[:12] / name
        write_atomic(copy, content)
        return copy

    def _remove(self, name: str) -> None:
        path = self._folder / name
        if self.foreign(name) is None and path.resolve().is_relative_to(self._folder):
            path.unlink(missing_ok=True)
            with suppress(OSError):
                path.parent.rmdir()
        del self._written[name]

    def _read(self, name: str) -> bytes | None:
        try:
            return (self._folder / name).read_bytes()
        except FileNotFoundError:
            return None

    def _save(self) -> None:
        write_atomic(self._ledger, json.dumps(self._written, indent=1, sort_keys=True) + "\n")


def _digest(content: bytes) -> str:
    # git may check a page out with other line ends, and that is no edit.
    return sha256(content.replace(b"\r\n", b"\n")).hexdigest()
