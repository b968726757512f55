"""The one reading of a note: what it is called, when it was written, and a tree of what it says.

`parse` reads a whole note, a passage of one or a kept source in the same way. An article is read
by `organism.text.markdown` instead, since everything that its reader sees must be checked.
"""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from organism.text.note import _metadata
from organism.text.note._cleaning import Omission, clean
from organism.text.note._node import Node
from organism.text.note._tree import build

__all__ = ["Node", "Note", "Omission", "parse"]

_SHORT = 8000


@dataclass(frozen=True)
class Note:
    title: str
    aliases: tuple[str, ...]
    tags: tuple[str, ...]
    """Those of the whole note, without `#`. A tag at the end of a line is that node's alone."""
    date: datetime.date | None
    """That of its properties, else of its name."""
    properties: Mapping[str, str]
    """The person's own, such as `status` or `author`, as plain text."""
    links: tuple[str, ...]
    """The notes that it links to, from its properties and its text, named as they were written."""
    markdown: str
    """Without properties, comments, struck text and machinery. No line has moved."""
    nodes: tuple[Node, ...]
    """In reading order."""
    omitted: tuple[Omission, ...]

    @property
    def outdated(self) -> bool:
        return _metadata.is_outdated(self.properties, self.tags)


def parse(markdown: str, name: str = "", fields: Mapping[str, Any] | None = None) -> Note:
    """Read a note. Nesting too deep to be read whole raises ValueError, if it has a `name`.

    `name` is its file's, without the suffix. Without one the text may be from the middle of a
    note, so an opening line such as `Status: late` is left as text. `fields` are properties that
    were read elsewhere.
    """
    if not name and not fields and len(markdown) <= _SHORT:
        return _remembered(markdown)
    return _parse(markdown, name, fields or {})


@lru_cache(maxsize=1024)
def _remembered(markdown: str) -> Note:
    """Each stage of a run reads the same passages again."""
    return _parse(markdown, "", {})


def _parse(markdown: str, name: str, fields: Mapping[str, Any]) -> Note:
    cleaned = clean(markdown, fields, whole=bool(name))
    nodes, embedded = build(cleaned.markdown, whole=bool(name))
    fields = cleaned.fields
    links = [*_metadata.links(fields), *cleaned.links, *embedded]
    return Note(
        title=_metadata.title(name, fields, nodes),
        aliases=_metadata.names(fields.get("aliases"), fields.get("alias")),
        tags=_metadata.tags(fields.get("tags"), fields.get("tag"), cleaned.tags),
        date=_metadata.date(name, fields),
        properties=_metadata.properties(fields),
        links=tuple(dict.fromkeys([*links, *(link for node in nodes for link in node.links)])),
        markdown=cleaned.markdown,
        nodes=tuple(nodes),
        omitted=tuple(cleaned.omitted),
    )
