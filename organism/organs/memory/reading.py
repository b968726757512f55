"""Read one file as a note: its title, language, privacy and passages."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from organism.disk.files import read_text
from organism.errors import InputError
from organism.organs.memory import passages
from organism.organs.memory.order import is_contents
from organism.text import analysis, frontmatter, markdown

SUFFIXES = (".md", ".markdown", ".mdx", ".txt")
_LONGEST_TITLE = 300


class Unread(Exception):
    """The file is left out of the index. The message says why."""


@dataclass(frozen=True)
class Note:
    digest: str
    title: str
    language: str
    says_public: bool | None
    passages: list[passages.Cut]
    aliases: tuple[str, ...] = ()
    depends: tuple[Path, ...] = ()


def fingerprint(path: Path) -> str:
    """The note's digest, without parsing it. Raises Unread."""
    return _digest(read_source(path)[0])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def read_source(path: Path) -> tuple[str, dict[str, Any]]:
    """The note's text and its front matter, or Unread."""
    try:
        text = read_text(path)
    except InputError as error:
        cause = str(error).removeprefix(f"Cannot read {path}: ").replace(str(path), "It")
        raise Unread(cause[0].upper() + cause[1:]) from error
    fields = _fields(text)
    if _flag(fields.get("private")):
        raise Unread("It is marked private.")
    return text, fields


def read_note(
    path: Path, root: Path | None = None, *, allowed: Callable[[Path], bool] | None = None
) -> Note:
    text, fields = read_source(path)
    try:
        lines = markdown.hide(text).split("\n")
        blocks = [] if is_contents(path, text) else markdown.blocks(text)
    except (InputError, ValueError) as error:
        raise Unread(f"It cannot be parsed: {str(error).rstrip('.')}.") from error
    prose = " ".join(block.text for block in blocks if block.kind != "code")
    return Note(
        digest=_digest(text),
        title=_title(path, fields, blocks),
        language=analysis.language(prose),
        says_public=_flag(fields.get("public")),
        passages=passages.cut(lines, blocks),
    )


def _fields(text: str) -> dict[str, Any]:
    try:
        return {name.lower(): value for name, value in frontmatter.parse(text)[0].items()}
    except ValueError:
        # It may have been trying to keep the note in, so err on that side.
        inside = found[1] if (found := frontmatter.locate(text)) else ""
        return {"public": False, "private": "private" in inside.lower()}


def _flag(value: object) -> bool | None:
    return None if value is None else str(value).strip().lower() in ("true", "yes", "1")


def _title(path: Path, fields: dict[str, Any], blocks: list[markdown.Block]) -> str:
    shown = [block for block in blocks if block.text.strip()]
    stated = fields.get("title")
    candidates = [
        "" if isinstance(stated, list | dict) else str(stated or ""),
        *(block.text for block in shown[:1] if block.kind == "heading"),
        *(block.text for block in shown if block.level == 1 and not block.depth),
    ]
    title = next((text for text in candidates if text.strip()), path.stem)
    return " ".join(title.split()).encode(errors="replace").decode()[:_LONGEST_TITLE]
