"""The Markdown and its pictures in a folder, never over a file that is not ours."""

import os
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from organism.disk.files import full_path, write_atomic
from organism.errors import BrainError
from organism.order import Order
from organism.packs.writing.delivery.attachments import picture_name
from organism.packs.writing.delivery.protocol import Post, Receipt
from organism.packs.writing.targets.options import Options
from organism.text import frontmatter
from organism.text.links import Link, rewrite
from organism.text.markdown import escape


class FolderOptions(Options):
    path: str = "outbox"
    """Where it goes without `--folder`, relative to the workspace."""


@dataclass(frozen=True)
class Folder:
    folder: Path

    def problems(self) -> list[tuple[str, str]]:
        return unwritable(self.folder)

    def drift(self, post: Post, previous: Receipt | None) -> str | None:
        return None  # Nothing is ever destroyed: a file in the way keeps its name.

    def deliver(self, post: Post, previous: Receipt | None) -> Receipt:
        ours = dict(previous.memo) if previous else {}
        try:
            names = {name: self._picture(name, content) for name, content in post.pictures.items()}
            content = _document(post, names).encode()
            wanted = self.folder / f"{post.slug}.md"
            file = _place(wanted, content, ours)
            write_atomic(file, content)
        except OSError as error:
            cause = f"Cannot write to {self.folder}: {error.strerror}."
            raise BrainError(cause, "Mend that, or name another folder.") from error
        beside = f"{wanted.name} is a different file, so it was kept, and this is {file.name}."
        return Receipt(
            location=str(file),
            state="local",
            memo=ours | {str(file): sha256(content).hexdigest()},
            notices=[beside] * (file != wanted),
            files=[file, *(self.folder / name for name in names.values())],
        )

    def _picture(self, name: str, content: bytes) -> str:
        file = _place(self.folder / picture_name(name, content), content, {})
        write_atomic(file, content)
        return file.name


def target(order: Order, settings: dict[str, Any], workspace: Path) -> Folder:
    options = FolderOptions.of(order.target, settings)
    return Folder(order.folder or full_path(options.path, workspace))


def unwritable(folder: Path) -> list[tuple[str, str]]:
    nearest = next(each for each in (folder, *folder.parents) if os.path.lexists(each))
    if not nearest.is_dir():
        return [(f"{nearest} is a file, not a folder.", "Name a folder.")]
    if not os.access(nearest, os.W_OK | os.X_OK):
        return [(f"{nearest} cannot be written to.", "Change its permissions, or name another.")]
    return []


def _place(wanted: Path, content: bytes, ours: dict[str, str]) -> Path:
    """Our last delivery if it is as we left it. Else the first name that is free or the same."""

    def holds(file: Path, digest: str) -> bool:
        plain = file.is_file() and not file.is_symlink()
        return plain and sha256(file.read_bytes()).hexdigest() == digest

    for name, digest in ours.items():
        if Path(name).parent == wanted.parent and holds(Path(name), digest):
            return Path(name)
    files = (wanted.with_stem(f"{wanted.stem}-{n}") if n > 1 else wanted for n in count(1))
    digest = sha256(content).hexdigest()
    return next(file for file in files if not os.path.lexists(file) or holds(file, digest))


def _document(post: Post, names: dict[str, str]) -> str:
    def renamed(link: Link) -> str | None:
        if not link.shows or link.address not in names:
            return None
        before, _, after = post.body[link.start : link.end].rpartition(link.address)
        return before + names[link.address] + after

    listing = {"title": post.title, "description": post.description, "tags": post.tags}
    listing |= {"lang": post.language, "cover": names.get(post.cover or "", "")}
    fields = {name: value for name, value in listing.items() if value} | post.fields
    top = [f"# {escape(post.title)}"] * post.headline
    top += [f"### {escape(post.deck)}"] if post.deck else []
    return frontmatter.join(fields, "\n" + "\n\n".join([*top, rewrite(post.body, renamed)]))
