"""A note's title, other names, tags, date and properties."""

import datetime
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from organism.text.note._node import Node
from organism.text.note._tags import WIKILINK, links_in

_LONGEST = 300
_MOST_PROPERTIES = 40
_OWN_FIELDS = ("title", "alias", "aliases", "tag", "tags", "public", "private")
_MACHINERY = re.compile(
    r"id|uid|uuid|collapsed|heading|background-color|icon|filters|template.*|logseq\..*|ls-type"
    r"|(?:card|query|hl|sr|excalidraw|kanban|dg)-.*|(?:created|updated)[-_]at"
    r"|todo|doing|done|now|later|css[-_]?class(?:es)?|banner.*|permalink|slug|layout|weight"
    r"|sidebar_.*|position|exclude-from-graph-view"
)
_OUTDATED = re.compile(r"outdated|out of date|obsolete|deprecated|superseded|stale|retracted", re.I)
_DATE_FIELDS = ("date", "created", "date created", "updated", "last updated", "modified")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*+\.?"
_YEAR, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# 01-02-2026 is two different days to two different people, so it is no date here.
_DATES = [
    re.compile(rf"(?<![^\W_]){pattern}(?!\d)", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}(?P<gap>[-_./ ])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)(?:\d{{4}}|\d{{6}})?",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_DAY}[ -]{_MONTH},?[ -]{_YEAR}",
    )
]
_NUMBERING = re.compile(r"\A(?:[a-z]{1,8}[-_]?)?\d[\d._-]*[-_ ]")
_MEANINGLESS = re.compile(r"[\W\d_]*+(?:(?:untitled|index|readme|notes?|new note)[\W\d_]*+)?", re.I)


def is_machinery(name: str) -> bool:
    """Whether a property is an application's bookkeeping."""
    return bool(_MACHINERY.fullmatch(name))


def title(name: str, fields: Mapping[str, Any], nodes: Sequence[Node]) -> str:
    """The stated title, else the opening heading if it names the whole note, else `name`."""
    stated = fields.get("title")
    # Logseq writes the `/` of a page's name as `___` or `%2F`.
    name = unquote(name).replace("___", "/").removesuffix(".excalidraw")
    own = "" if isinstance(stated, list | dict) else _plain(stated)
    return own or _plain(_heading_as_title(name, nodes) or name)


def _heading_as_title(name: str, nodes: Sequence[Node]) -> str:
    headings = [node for node in nodes if node.level and not node.depth]
    if not headings or (headings[0] is not nodes[0] and headings[0].level > 1):
        return ""
    first, *others = headings
    alone = all(other.level > first.level for other in others)
    if _MEANINGLESS.fullmatch(name):
        return first.text if first.level == 1 or (alone and not date(name, {})) else ""
    in_name, in_heading = _stems(_NUMBERING.sub("", name)), _stems(first.text)
    shared = len(in_name & in_heading)
    if in_name == in_heading or (alone and 2 * shared > len(in_name)):
        return first.text
    # "Scarf joint" was typed as a title. "ch04-01-slices" and "scarf_v2" were typed as file names.
    if " " in name or (name != name.lower() and not re.search(r"[-_]", name)):
        return ""
    numbered = bool(_NUMBERING.match(name))
    names_it = (first.level == 1 or numbered or shared) if alone else (numbered and shared)
    return first.text if names_it else ""


def _stems(text: str) -> set[str]:
    return {word[:5] for word in re.findall(r"[^\W\d_]+", text.casefold())}


def names(*values: object) -> tuple[str, ...]:
    """The entries of a list, or of a line that has commas or links in it."""
    found = []
    for value in values:
        for entry in _leaves(value):
            parts = [entry] if isinstance(value, list) else _entries(entry)
            found += [_plain(part).lstrip("#") for part in parts]
    return tuple(dict.fromkeys(filter(None, found)))


def _entries(line: str) -> list[str]:
    return re.findall(r"#?\[\[[^\[\]]*\]\]|(?:(?! #|\[\[)[^,|·])+", line.replace(" #", ",#"))


def tags(*values: object) -> tuple[str, ...]:
    return names(*(entry for value in values for entry in _leaves(value)))


def links(fields: Mapping[str, Any]) -> list[str]:
    return [link for value in fields.values() for leaf in _leaves(value) for link in links_in(leaf)]


def properties(fields: Mapping[str, Any]) -> dict[str, str]:
    own = (name for name in fields if name not in _OWN_FIELDS and not is_machinery(name))
    values = ((_plain(name), _plain(", ".join(_leaves(fields[name])))) for name in own)
    return dict([(name, value) for name, value in values if value][:_MOST_PROPERTIES])


def is_outdated(properties: Mapping[str, str], tags: Sequence[str]) -> bool:
    if _OUTDATED.match(properties.get("status", "").lstrip("#")):
        return True
    said = [name for name, value in properties.items() if value.lower() not in ("false", "no")]
    said += [tag.rpartition("/")[2] for tag in tags]
    return any(_OUTDATED.fullmatch(re.sub(r"[-_ ]by$", "", word)) for word in said)


def date(name: str, fields: Mapping[str, Any]) -> datetime.date | None:
    spelt = {re.sub(r"[-_]", " ", key).removesuffix(" at"): value for key, value in fields.items()}
    for text in (*(str(spelt[key])[:_LONGEST] for key in _DATE_FIELDS if key in spelt), name):
        for found in filter(None, (pattern.search(text) for pattern in _DATES)):
            month = found["month"].lower()
            number = int(month) if month.isdigit() else _MONTHS.index(month) + 1
            with suppress(ValueError):
                return datetime.date(int(found["year"]), number, int(found["day"]))
    return None


def _leaves(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, list | tuple) and depth < 4:
        # Unquoted in YAML, `[[Note]]` is a list in a list.
        if len(value) == 1 and isinstance(inner := value[0], list) and len(inner) == 1:
            value = [f"[[{inner[0]}]]"] if isinstance(inner[0], str) else value
        for item in value:
            yield from _leaves(item, depth + 1)
    elif isinstance(value, str | int | float | datetime.date):
        yield str(value)


def _plain(value: object) -> str:
    text = WIKILINK.sub(lambda link: link[0][2:-2].rpartition("|")[2], str(value or ""))
    return " ".join(text.split()).encode(errors="replace").decode()[:_LONGEST]
