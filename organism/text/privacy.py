"""The one reading of a note's `private:` and `public:` marks, for the index and for the gate."""

import re
from collections.abc import Mapping
from typing import Any

from organism.text._properties import front_matter, page_properties

# On any block of a Logseq page, it keeps the whole page in.
_PROPERTY = re.compile(r"^[ \t>*-]*+private::(.*)", re.IGNORECASE | re.MULTILINE)
_FIELD = re.compile(r"^private\s*:(.*)", re.IGNORECASE | re.MULTILINE)


class Private(ValueError):
    """The note is marked private, or may be. The message says which."""


def open_fields(text: str) -> dict[str, Any]:
    """The properties of a note that is not private, with names in lower case."""
    fields, end, broken = front_matter(text)
    marks = [fields.get("private"), *_FIELD.findall(text, 0, end)]
    for inside, error in broken:
        # It may have been trying to keep the note in, so err on that side.
        if "private" in inside.lower():
            raise Private(f"It may be marked private, but {error}.")
        fields["public"] = False
    if "::" in text:
        marks += _PROPERTY.findall(text)
        fields = dict(page_properties(text[end:].split("\n")).values()) | fields
    if not all(map(_denies, marks)):
        raise Private("It is marked private.")
    return fields


def says_public(fields: Mapping[str, Any]) -> bool | None:
    """`publish: true` is about another site, so only its `false` counts here."""
    return False if flag(fields.get("publish")) is False else flag(fields.get("public"))


def flag(value: object) -> bool | None:
    return None if value is None else str(value).strip().lower() in ("true", "yes", "on", "1")


def _denies(mark: object) -> bool:
    """Only a plain no lets it in: “true” in curly quotes, or "sí", is meant to keep it out."""
    word = str(mark or "").partition(" #")[0].strip().strip("\"'").lower()
    return word in ("", "false", "no", "off", "0", "null", "~")
