"""Read one file as a note: its title, language, privacy and passages."""

from __future__ import annotations

import datetime
import hashlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from organism.organs.memory.formats import kinds, names, source
from organism.organs.memory.formats.document import Document, Unread, check_length
from organism.text.privacy import says_public

if TYPE_CHECKING:
    from organism.organs.memory.passages import Cut

__all__ = ["FileNote", "Unread", "fingerprint", "read_markdown", "read_note"]

_IDS = ("id", "uid", "uuid")


@dataclass(frozen=True)
class FileNote:
    digest: str
    title: str
    language: str
    says_public: bool | None
    passages: list[Cut]
    aliases: tuple[str, ...] = ()
    name: str = ""
    """Its file's, without the suffix or an application's id."""
    tags: tuple[str, ...] = ()
    """Wherever in the note they are written."""
    own_tags: tuple[str, ...] = ()
    """Those that are the whole note's."""
    ids: tuple[str, ...] = ()
    """What an application knows it by."""
    date: datetime.date | None = None
    properties: Mapping[str, str] = field(default_factory=dict)
    outdated: bool = False
    links: tuple[str, ...] = ()
    depends: tuple[Path, ...] = ()
    """The files inside the folder that it includes, or would if they were there and allowed."""


def fingerprint(path: Path) -> str:
    """The note's digest, without parsing it. Raises Unread if the file cannot be had."""
    return _digest(_content(path))


def read_note(
    path: Path, root: Path | None = None, *, allowed: Callable[[Path], bool] | None = None
) -> FileNote:
    """The note, or Unread. It includes only `allowed` files under `root`, by default its folder."""
    from organism.organs.memory import passages
    from organism.organs.memory.order import is_contents
    from organism.text import analysis, note

    content, name = _content(path), names.display_name(path)
    try:
        document = _document(content, path, root or path.parent, allowed or (lambda _: True))
        check_length(len(document.markdown))
        listing = is_contents(path, document.markdown)
        tree = note.parse("" if listing else document.markdown, name, document.fields)
    except RecursionError:
        raise Unread("It is nested too deeply to be read.") from None
    except ValueError as error:
        raise Unread(f"It cannot be parsed: {str(error).rstrip('.')}.") from error
    prose = (node.text for node in tree.nodes if node.kind not in ("code", "maths"))
    return FileNote(
        digest=_digest(content),
        title=tree.title,
        language=analysis.language(" ".join(prose)),
        says_public=says_public(document.fields),
        passages=[] if listing else passages.cut(document, tree),
        aliases=tree.aliases,
        name=name,
        tags=(*dict.fromkeys([*tree.tags, *(tag for node in tree.nodes for tag in node.tags)]),),
        own_tags=tree.tags,
        ids=_ids(document.fields),
        date=tree.date,
        properties=tree.properties,
        outdated=tree.outdated,
        links=tree.links,
        depends=document.depends,
    )


def read_markdown(path: Path, root: Path, allowed: Callable[[Path], bool]) -> str:
    """The note whole, as Markdown, or Unread."""
    from organism.text import note

    try:
        document = _document(_content(path), path, root, allowed)
        name = names.display_name(path)
        body = note.parse(document.markdown, name, document.fields).markdown.strip("\n")
    except (RecursionError, ValueError) as error:
        raise Unread(f"It cannot be parsed: {str(error).rstrip('.')}.") from error
    title = document.fields.get("title")
    if isinstance(title, str) and title.strip() and not body.lstrip().startswith("# "):
        return f"# {' '.join(title.split())}\n\n{body}"
    return body


def _ids(fields: Mapping[str, Any]) -> tuple[str, ...]:
    values = [fields.get(key) for key in _IDS]
    each = (one for value in values for one in (value if isinstance(value, list) else [value]))
    return tuple(str(one) for one in each if isinstance(one, str | int))


def _content(path: Path) -> str | bytes:
    """Text is decoded first, so that saving a note in another encoding is no change."""
    limit = kinds.MAX_BYTES.get(path.suffix.lower())
    return source.load(path, limit) if limit else source.text_of(source.load(path))


def _digest(content: str | bytes) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return hashlib.sha256(data).hexdigest()[:16]


def _document(
    content: str | bytes, path: Path, root: Path, allowed: Callable[[Path], bool]
) -> Document:
    if isinstance(content, bytes):
        return kinds.read(content, path)
    from organism.organs.memory.formats import notes, notion, plain

    if path.suffix.lower() == ".txt" and not plain.is_markdown(content):
        return plain.read(content)
    return notion.tidy(notes.read(content, path, root, allowed), path)
