"""What every format is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MAX_CHARACTERS = 5_000_000


class Unread(Exception):
    """The file is left out of the index. The message says why."""


@dataclass(frozen=True)
class Document:
    markdown: str
    """With nothing hidden left in it."""
    fields: dict[str, Any] = field(default_factory=dict)
    """Front matter, or what the format has in its place."""
    origins: Sequence[int] = ()
    """Each line's number in the note, if any moved. An included line has minus its directive's."""
    pages: Sequence[int] = ()
    """Each line's page, if the format has pages."""
    depends: tuple[Path, ...] = ()


def check_length(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise Unread(f"Its text is over the limit of {MAX_CHARACTERS:,} characters. Split it.")


def fenced(code: str, language: str = "") -> str:
    fence = "```"
    while fence in code:
        fence *= 2
    return f"{fence}{language.replace('`', '')}\n{code}\n{fence}"
