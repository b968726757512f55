"""A page exported from Notion, whose title and properties are written as text at its top."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from organism.organs.memory.formats import properties
from organism.organs.memory.formats.document import Document
from organism.organs.memory.formats.names import display_name, is_from_notion

_PROPERTY = re.compile(r"([^\W\d][^:\n]{0,39}): +(\S.*)")
_DATES = ("date", "created", "created time", "created at", "date created")
_ABOUT_THE_PAGE = re.compile(
    r"tags?|status|private|public|date(?: created)?|(?:created|last edited|updated)(?: \w+)?"
)
# A relation, which Notion writes as a title and then a path or an address in brackets.
_RELATION = re.compile(r"(?<=[:,] )([^,\[\]\n]{1,200}?) \((\S*[0-9a-f]{32})(?:\.md|\?pvs=\d+)?\)")
_PAGE_ADDRESS = re.compile(
    r"\[([^\[\]|\n]{1,200})\]\(https://(?:www\.)?notion\.so/[^\s)]*[0-9a-f]{32}[^\s)]*\)"
)
_CALLOUT = re.compile(r"^[ \t]*</?aside>[ \t]*$", re.MULTILINE)


def tidy(document: Document, path: Path) -> Document:
    """A Markdown page with its title and properties as fields. No line moves."""
    if not is_from_notion(path):
        return document
    lines = _PAGE_ADDRESS.sub(r"[[\1]]", _CALLOUT.sub("", document.markdown)).split("\n")
    # The file's name has the title cut short, and without its punctuation.
    title = lines[0][2:].strip(" *") if lines[0].startswith("# ") else display_name(path)
    head = lines[2 : [*lines, "", "", ""].index("", 2)] if lines[0].startswith("# ") else []
    found = [_PROPERTY.fullmatch(line.rstrip()) for line in head]
    stated = {}
    for number, match in enumerate(found if any(found[:1]) else [], 2):
        if match and is_about_the_page(match[1]):
            stated[match[1]], lines[number] = match[2], ""
        elif match:
            lines[number] = "- " + _RELATION.sub(r"[[\1]]", match[0])
    fields = {"title": title} | fields_of(stated) | document.fields
    return replace(document, markdown="\n".join(lines), fields=fields)


def is_about_the_page(name: str) -> bool:
    """Whether a property files the page. Any other, such as `Owner`, is a fact to be quoted."""
    return bool(_ABOUT_THE_PAGE.fullmatch(name.strip().lower()))


def fields_of(stated: Mapping[str, str]) -> dict[str, Any]:
    fields = properties.checked(stated)
    for name in fields.keys() & {"tag", "tags"}:
        fields[name] = properties.listed(fields[name])
    written = next((fields[name] for name in _DATES if name in fields), "")
    day = re.match(r"@?(\w+ \d+, \d{4}|\d{4}/\d+/\d+)", written)
    for form in ("%B %d, %Y", "%Y/%m/%d") if day else ():
        with suppress(ValueError):
            fields["date"] = datetime.strptime(day[1] if day else "", form).date().isoformat()
    return fields
