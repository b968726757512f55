"""What an article's file says of itself: its front matter and its title."""

from pathlib import Path
from typing import Any

from organism.errors import InputError
from organism.text import frontmatter
from organism.text.headers import read_title


def fields_of(text: str, file: Path) -> dict[str, Any]:
    """The front matter, or an error that names the file."""
    try:
        return frontmatter.parse(text)[0]
    except ValueError as error:
        raise InputError(f"In {file}, {error}.", "Correct it, or remove it.") from error


def title_of(text: str) -> str:
    """The `title:` field, else the heading, else nothing."""
    return str(frontmatter.split(text)[0].get("title") or read_title(text))
