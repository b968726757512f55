"""A file's bytes, its text and its front matter, without any parser."""

from pathlib import Path
from typing import Any

from organism.disk.files import MAX_TEXT_BYTES
from organism.organs.memory.formats.document import Unread
from organism.text.decoding import decode
from organism.text.privacy import Private, open_fields


def load(path: Path, limit: int = MAX_TEXT_BYTES) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise Unread(f"It is over the limit of {limit / 1e6:g} MB. Split or shorten it.")
        if not path.is_file():
            raise Unread("It is not a regular file.")
        return path.read_bytes()
    except OSError as error:
        raise Unread(f"It cannot be opened: {error.strerror}.") from error


def text_of(data: bytes, declared: str | None = None) -> str:
    try:
        return decode(data, declared)
    except UnicodeError as error:
        raise Unread("It is cut short or damaged. Save it as UTF-8 text.") from error
    except ValueError as error:
        raise Unread(f"{str(error).capitalize()}. Save it as UTF-8 text.") from error


def fields_of(text: str) -> dict[str, Any]:
    """The front matter, with names in lower case. Raises Unread if the note is private."""
    try:
        return open_fields(text)
    except Private as error:
        raise Unread(str(error)) from error
