"""Every delivered post, kept outside the served folder, so the site can be rendered again."""

import json
import re
import shutil
from datetime import UTC, datetime
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, Field, ValidationError

from organism.disk.files import read_text, write_atomic
from organism.errors import InputError
from organism.packs.writing.delivery.protocol import Post
from organism.record import Record, explain
from organism.text.slug import slugify

FORMAT = 1
_PICTURE = re.compile(r"\w[\w.-]*\.(png|jpe?g|gif|webp|svg|avif)", re.IGNORECASE)
_LANGUAGE = re.compile(r"[A-Za-z]{2,8}(?:[-_][A-Za-z0-9]{1,8})*")
_MOST_BYTES = 50_000_000


class Quoted(Record):
    title: str
    quote: str = ""
    url: str | None = None


class Entry(Record):
    """A `post.json`. It is stored, so it stands apart from `Post`: give a new field a default."""

    format: int = FORMAT
    id: str
    slug: str = Field("", exclude=True)
    """The name of its folder."""
    title: str
    headline: bool = True
    deck: str = ""
    description: str = ""
    author: str = ""
    tags: list[str] = []
    language: str = "en"
    date: AwareDatetime
    updated: AwareDatetime
    body: str
    citations: dict[str, Quoted] = {}
    pictures: dict[str, str] = {}
    """From a picture's address in `body` to its file beside this one."""
    cover: str | None = None


def is_site(target: str, settings: Any) -> bool:
    return bool(settings.targets.get(target, {}).get("kind", target) == "site")


class Archive:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def of(cls, workspace: Path, target: str) -> "Archive":
        # By name, not by the site's folder, so that the posts follow when that changes.
        return cls(workspace / "published" / slugify(target))

    def has(self, slug: str) -> bool:
        return (self.folder / "posts" / slug / "post.json").exists()

    def entries(self) -> list[Entry]:
        return [_read(path) for path in sorted(self.folder.glob("posts/*/post.json"))]

    def keep(self, entry: Entry, post: Post) -> None:
        """Pictures are named by their content and go first, so a cut leaves the old post whole."""
        folder = self.folder / "posts" / entry.slug
        for address, name in entry.pictures.items():
            if not (folder / name).exists():
                write_atomic(folder / name, post.pictures[address])
        write_atomic(folder / "post.json", entry.model_dump_json(indent=2) + "\n")
        for path in folder.iterdir():
            if _PICTURE.fullmatch(path.name) and path.name not in entry.pictures.values():
                path.unlink()

    def files(self, entry: Entry) -> dict[str, bytes]:
        files = (self.folder / "posts" / entry.slug).iterdir()
        return {file.name: file.read_bytes() for file in files if file.name[0] != "."}

    def remove(self, entry: Entry | None) -> None:
        """By a rename, so that a cut leaves the post whole or gone. None finishes a cut-off one."""
        aside = self.folder / ".withdrawn"
        shutil.rmtree(aside, ignore_errors=True)
        if entry:
            shutil.rmtree((self.folder / "posts" / entry.slug).rename(aside))

    def pictures(self, entry: Entry) -> dict[str, bytes]:
        folder = self.folder / "posts" / entry.slug
        try:
            return {name: (folder / name).read_bytes() for name in entry.pictures.values()}
        except FileNotFoundError as error:
            mend = "Restore it, or publish that article again."
            raise InputError(f"The picture {error.filename} is missing.", mend) from error


def entry_for(post: Post, entries: list[Entry]) -> Entry:
    """The post as it will be kept: at the address that it has, or else at one that is free."""
    earlier = next((entry for entry in entries if entry.id == post.id), None)
    wanted, taken = slugify(post.slug), {entry.slug for entry in entries}
    slugs = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    date = post.date if post.date.tzinfo else post.date.replace(tzinfo=UTC)
    author = post.fields.get("author")
    entry = Entry(
        **post.model_dump(exclude={"slug", "date", "fields", "language", "pictures"}),
        slug=earlier.slug if earlier else next(slug for slug in slugs if slug not in taken),
        author=author if isinstance(author, str) else "",
        language=post.language.replace("_", "-") if _LANGUAGE.fullmatch(post.language) else "und",
        date=earlier.date if earlier else date,
        updated=earlier.updated if earlier else date,
        pictures={
            address: f"{sha256(content).hexdigest()[:16]}.{found[1].lower()}"
            for address, content in post.pictures.items()
            if (found := _PICTURE.fullmatch(address))
        },
    )
    if earlier and entry.model_dump() != earlier.model_dump():
        entry.updated = max(entry.date, datetime.now(UTC).replace(microsecond=0))
    return entry


def _read(path: Path) -> Entry:
    mend = "Restore it, or delete it and publish that article again."
    try:
        stored: Any = json.loads(read_text(path, _MOST_BYTES))
        version = stored.get("format") if isinstance(stored, dict) else None
        if isinstance(version, int) and version > FORMAT:
            raise InputError(f"{path} is from a later release.", "Upgrade organism-brain.")
        entry = Entry.model_validate(stored)
    except ValidationError as error:
        raise InputError(f"{path} is damaged: {explain(error)}", mend) from error
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}.", mend) from error
    if not all(_PICTURE.fullmatch(name) for name in entry.pictures.values()):
        raise InputError(f"{path} names a picture that is not an image file beside it.", mend)
    entry.slug = path.parent.name
    return entry
