"""Read a Markdown file that a person edits for the model: its front matter, and its prose."""

import re
from pathlib import Path
from typing import Any

from organism.disk.files import read_text
from organism.errors import InputError
from organism.text import frontmatter
from organism.text.hidden import hide

MAX_BYTES = 200_000


def read(path: Path) -> tuple[dict[str, Any], str]:
    text = read_text(path, MAX_BYTES)
    # Pasted from a page. YAML would take a no-break space for part of a rule's name or term.
    end = found[2] if (found := frontmatter.locate(text.replace("\xa0", " "))) else 0
    try:
        fields, body, _ = frontmatter.parse(text[:end].replace("\xa0", " ") + text[end:])
    except ValueError as error:
        raise InputError(f"Cannot use {path}: {error}.", "Correct its front matter.") from error
    if re.match(r"\s*---[ \t]*\n[\w -]+:", body):
        raise InputError(f"Cannot use {path}: its front matter is not closed.", "Add a --- line.")
    return {re.sub("[- ]", "_", name.lower()): value for name, value in fields.items()}, body


def uncommented(text: str) -> str:
    """A comment is for the person who edits the file."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(str.rstrip, hide(text).split("\n")))).strip()
