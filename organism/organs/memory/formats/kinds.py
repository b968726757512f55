"""The formats that are read, with the reader and size limit of each that is converted."""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from organism.organs.memory.formats.document import Document

# Modules are named, not imported: each brings a parser that most ingests never need.
_KINDS = {
    ".html": ("html", 20),
    ".htm": ("html", 20),
    ".pdf": ("pdf", 200),
    ".docx": ("word", 100),
    ".org": ("org", 5),
    ".ipynb": ("notebook", 100),
    ".epub": ("epub", 200),
}

MAX_BYTES = {suffix: megabytes * 1_000_000 for suffix, (_, megabytes) in _KINDS.items()}
MARKDOWN = (".md", ".markdown", ".mdx")
SUFFIXES = (*MARKDOWN, ".txt", *_KINDS)


def read(data: bytes, path: Path) -> "Document":
    reader = import_module(f"{__package__}.{_KINDS[path.suffix.lower()][0]}")
    document: Document = reader.read(data)
    return document
