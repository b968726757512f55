"""The Markdown and its pictures in a folder, never over a file that is not ours."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from organism.disk.files import full_path, write_atomic
from organism.errors import BrainError
from organism.order import Order
from organism.packs.writing.delivery.attachments import picture_name
from organism.packs.writing.delivery.document import document
from organism.packs.writing.delivery.protocol import Edition, Post, Receipt
from organism.packs.writing.targets.options import Options
from organism.packs.writing.targets.sent import SendLog


class FolderOptions(Options):
    path: str = "outbox"
    """Where it goes without `--folder`, relative to the workspace."""


@dataclass(frozen=True)
class FolderTarget:
    folder: Path
    journal: SendLog

    def problems(self) -> list[tuple[str, str]]:
        return unwritable(self.folder)

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        return None  # Nothing is ever destroyed: a file in the way keeps its name.

    def would_replace(self, post: Post, previous: Receipt | None) -> dict[str, bytes]:
        with self._explained():
            held = self._held(post, previous)
            return {} if self._content(post) in held.values() else held

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        with self._explained():
            pictures = {self._picture(name, data): data for name, data in post.pictures.items()}
            content, wanted = self._content(post), self.folder / f"{post.slug}.md"
            earlier = self._ours(post, previous)
            file = earlier or _place(wanted, content)
            unused = {*self._pictures_of(earlier)} - {*pictures} if earlier else set()
            self.journal.announce(post.id, _entry(file, content))
            for picture in unused:
                picture.unlink()
            for picture, data in pictures.items():
                write_atomic(picture, data)
            write_atomic(file, content)
        beside = f"{wanted.name} is a different file, so it was kept, and this is {file.name}."
        return Receipt(
            location=str(file),
            state="local",
            memo=(previous.memo if previous else {}) | {str(file): _digest(content)},
            notices=[beside] * (file != wanted),
            files=[file, *pictures],
        )

    def would_withdraw(self, edition: Edition, previous: Receipt | None) -> dict[str, bytes]:
        with self._explained():
            return self._held(edition, previous)

    def withdraw(self, edition: Edition, previous: Receipt | None) -> Receipt:
        with self._explained():
            if file := self._ours(edition, previous):
                for each in (*self._pictures_of(file), file):
                    each.unlink()
        memo = previous.memo if previous else {}
        left = {name: digest for name, digest in memo.items() if os.path.lexists(name)}
        edited = [Path(name) for name in left if Path(name).parent == self.folder]
        notices = [f"{each} is not as it was delivered. Delete it yourself." for each in edited]
        for name in left.keys() - {*map(str, edited)}:
            notices.append(f"It was also delivered as {name}. Withdraw that with --folder.")
        return Receipt(
            location=str(next(iter(edited), self.folder)),
            state="local" if edited else "withdrawn",
            memo=left,
            notices=sorted(notices),
        )

    def _ours(self, post: Post | Edition, previous: Receipt | None) -> Path | None:
        """A delivery that is as we left it. By name, since the folder may be a clone's."""
        memo = previous.memo if previous else {}
        for name, digest in reversed(memo.items()):
            if _holds(file := self.folder / Path(name).name, digest):
                return file
        sent, files = self.journal.read(post.id), sorted(self.folder.glob(f"{post.slug}*.md"))
        plain = (file for file in files if file.is_file() and not file.is_symlink())
        return next((file for file in plain if sent.has(_entry(file, file.read_bytes()))), None)

    def _held(self, post: Post | Edition, previous: Receipt | None) -> dict[str, bytes]:
        file = self._ours(post, previous)
        files = [file, *self._pictures_of(file)] if file else []
        return {each.name: each.read_bytes() for each in files}

    def _pictures_of(self, file: Path) -> list[Path]:
        """Those that we put beside it, and that no other post there shows."""
        text = file.read_text(errors="replace")
        named = [each for each in self.folder.iterdir() if each.name in text and each.is_file()]
        ours = [each for each in named if picture_name(each.name, each.read_bytes()) == each.name]
        others = (each for each in self.folder.glob("*.md") if ours and each != file)
        theirs = [each.read_text(errors="replace") for each in others if each.is_file()]
        return [each for each in ours if not any(each.name in other for other in theirs)]

    def _content(self, post: Post) -> bytes:
        names = {name: self._picture(name, data).name for name, data in post.pictures.items()}
        return document(post, names).encode()

    def _picture(self, name: str, content: bytes) -> Path:
        return _place(self.folder / picture_name(name, content), content)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"Cannot write to {self.folder}: {error.strerror}."
            raise BrainError(cause, "Mend that, or name another folder.") from error


def target(order: Order, settings: dict[str, Any], workspace: Path) -> FolderTarget:
    options = FolderOptions.of(order.target, settings)
    folder = order.folder or full_path(options.path, workspace)
    return FolderTarget(folder, SendLog(workspace, order.target))


def unwritable(folder: Path) -> list[tuple[str, str]]:
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if not nearest.is_dir():
        return [(f"{nearest} is a file, not a folder.", "Name a folder.")]
    if not os.access(nearest, os.W_OK | os.X_OK):
        return [(f"{nearest} cannot be written to.", "Change its permissions, or name another.")]
    return []


def _place(wanted: Path, content: bytes) -> Path:
    """The first name that is free, or holds the same."""
    files = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    digest = _digest(content)
    return next(file for file in files if not os.path.lexists(file) or _holds(file, digest))


def _holds(file: Path, digest: str) -> bool:
    if not file.is_file() or file.is_symlink():
        return False
    # git may check a file out with other line ends, and that is no edit.
    content = file.read_bytes()
    return digest in (_digest(content), _digest(content.replace(b"\r\n", b"\n")))


def _entry(file: Path, content: bytes) -> str:
    return f"{file.name} {_digest(content)}"


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()
