"""Reduce what Obsidian, Logseq and their plugins write to what the person said. No line moves."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, Literal, NamedTuple, cast

from organism.text._properties import PROPERTY, front_matter, page_properties
from organism.text.hidden import hide
from organism.text.note import _inline_markup, _outline
from organism.text.note._metadata import is_machinery
from organism.text.note._outline import OutlineLine
from organism.text.note._tags import TAG, WIKILINK, links_in, tags_in

_DESCRIPTIONS = ("description", "summary", "definition", "abstract")
_LABEL = re.compile(r"[*_]*+([^\W\d][\w ]{0,20}?)[*_]*+ ?::?[*_]*+(?:[ \t]+|$)(.*)")
_TAG_LABELS = ("tags", "tag", "topics", "keywords", "categories")
_HEAD_LABELS = re.compile(
    r"status|type|alias(?:es)?|up|parent|related|links?|source|author|url"
    r"|date|(?:date |last )?(?:created|updated|modified)"
)
_TIMESTAMP = re.compile(r"\d{12,14}|\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d)?)?")
_KEYWORD = re.compile(
    r"(#{1,6} )?(?:(TODO|DOING|NOW|LATER|WAIT(?:ING)?|IN-PROGRESS)|(DONE)|CANCELL?ED)(?: +|$)"
)
_PLANNING = re.compile(r"(SCHEDULED|DEADLINE): <(\d{4}-\d\d-\d\d)[^<>]*>")
_DRAWER = re.compile(r":(?:LOGBOOK|PROPERTIES):\s*", re.IGNORECASE)
_BEGIN = re.compile(r"#\+BEGIN_(\w+) *(\S*)", re.IGNORECASE)
_QUERIES = re.compile(
    r"dataview(?:js)?|datacore\w*|tasks|query|base|button|meta-bind[\w-]*|compressed-json|tracker"
    r"|table-of-contents|toc|todoist|leaflet|chart(?:sview)?|ccard|folder-overview"
)
_DRAWING_PARTS = re.compile(r"#+ (?:Excalidraw Data|Text Elements)\s*|==⚠.*")
_DRAWING_DATA = re.compile(r"#+ (?:Drawing|Element Links|Embedded [Ff]iles)\s*")
_FARTHEST_END = 500


class Omission(NamedTuple):
    """Something that is in the file and is never a source."""

    kind: Literal["struck", "machinery"]
    lines: tuple[int, int]


@dataclass
class Cleaned:
    fields: dict[str, Any]
    markdown: str = ""
    tags: list[str] = field(default_factory=list)
    links: list[str] = field(default_factory=list)
    """Those on lines that were taken out."""
    omitted: list[Omission] = field(default_factory=list)


def clean(text: str, fields: Mapping[str, Any], *, whole: bool) -> Cleaned:
    own, end, _ = front_matter(text)
    rows = hide("\n" * text.count("\n", 0, end) + text[end:]).split("\n")
    cleaner = _Cleaner(rows, own | {name.lower(): value for name, value in fields.items()})
    if "::" in text:
        cleaner.take_page_properties(page_properties(rows))
    if "#+" in text:
        cleaner.convert_org_blocks()
    _outline.find_code(cleaner.lines)
    cleaner.drop_queries()
    if "excalidraw-plugin" in cleaner.result.fields:
        cleaner.drop_drawing()
    cleaner.clean_lines(at_head=whole)
    cleaner.clean_running_text()
    _outline.drop_empty_bullets(cleaner.lines)
    _outline.reindent(cleaner.lines)
    cleaner.result.markdown = "\n".join(map(str, cleaner.lines))
    cleaner.result.omitted.sort(key=lambda omission: omission.lines)
    return cleaner.result


class _Cleaner:
    def __init__(self, rows: list[str], fields: dict[str, Any]) -> None:
        self.lines = [*map(_outline.split, rows)]
        self.result = Cleaned(fields)

    def take_page_properties(self, found: dict[int, tuple[str, str]]) -> None:
        for index, (name, value) in found.items():
            self.result.fields.setdefault(name, value)
            # A description is a sentence of the person's, and may be all that the page says.
            self.lines[index] = OutlineLine("", "", "", value if name in _DESCRIPTIONS else "")

    def convert_org_blocks(self) -> None:
        """Logseq writes `#+BEGIN_QUOTE` and its kin in Markdown too."""
        _outline.find_code(self.lines)
        done = -1
        for first, line in enumerate(self.lines):
            if first <= done or line.role != "text" or not (found := _BEGIN.match(line.body)):
                continue
            kind = found[1].upper()
            if (last := self._find(f"#+END_{kind}", first)) is None:
                continue
            if kind in ("SRC", "EXAMPLE"):
                line.body, self.lines[last].body, done = f"~~~~{found[2]}", "~~~~", last
            elif kind in ("QUERY", "COMMENT", "EXPORT"):
                self._omit(first, last)
            else:
                line.body = self.lines[last].body = ""
                for inner in self.lines[first + 1 : last] if kind == "QUOTE" else []:
                    inner.bullet, inner.body = "", f"> {inner.bullet}{inner.body}"
        for line in self.lines:
            line.role = "text"

    def drop_queries(self) -> None:
        for first, line in enumerate(self.lines):
            if line.role != "opens" or not (fence := _outline.fence_of(line)):
                continue
            last = first
            while last + 1 < len(self.lines) and self.lines[last + 1].role in ("code", "closes"):
                last += 1
                if self.lines[last].role == "closes":
                    break
            if _QUERIES.fullmatch(fence[1]):
                self._omit(first, last)
            elif fence[1].startswith("ad-") and self.lines[last].role == "closes":
                self._open_admonition(first, last, fence[1][3:])

    def _open_admonition(self, first: int, last: int, kind: str) -> None:
        """The Admonition plugin keeps a callout in a fence."""
        self.lines[first].body, self.lines[last].body = f"> [!{kind}]", ""
        for line in self.lines[first + 1 : last]:
            body = re.sub(r"^(?:title: *|(?:collapse|icon|color):.*)", "", line.body)
            line.bullet, line.body = "", f"> {line.bullet}{body}"
        for line in self.lines[first : last + 1]:
            line.role = "text"

    def drop_drawing(self) -> None:
        """Of an Excalidraw file, only the words on the drawing are the person's."""
        for index, line in enumerate(self.lines):
            if _DRAWING_DATA.fullmatch(line.body):
                return self._omit(index, len(self.lines) - 1)
            if _DRAWING_PARTS.fullmatch(line.body):
                self._omit(index, index)
        return None

    def clean_lines(self, *, at_head: bool) -> None:
        titled = False
        for index, line in enumerate(self.lines):
            if line.role != "text" or not (body := line.body.strip()):
                continue
            if body[0] == ":" and _DRAWER.fullmatch(body):
                self._omit(index, self._find(":END:", index) or index)
            elif "::" in body and (entry := PROPERTY.match(body)) and not at_head:
                self._block_property(index, entry[1], entry[2])
            elif ":" in body[:30] and (label := _LABEL.match(body)):
                self._labelled(index, label[1].lower(), label[2], at_head)
            elif body[0] == "#" and self._only_tags(body, links=False):
                self._take_tags(index, body)
            elif at_head and not line.bullet and _TIMESTAMP.fullmatch(body):
                self.result.fields.setdefault("created", body)
                line.body = ""
            elif set(body) == {"-"} and index and self._is_prose(self.lines[index - 1]):
                line.body = "***"  # A rule, which Markdown would take for a heading's underline.
            if line.bullet and (keyword := _KEYWORD.match(line.body)):
                box = "[ ] " if keyword[2] else "[x] " if keyword[3] else "[-] "
                line.body = box + line.body[keyword.end() :]
            if body[0] in "SD":
                line.body = _PLANNING.sub(lambda f: f"{f[1].capitalize()}: {f[2]}", line.body)
            if at_head and line.body.strip(" -*"):
                at_head, titled = body.startswith("# ") and not titled, True
                if not at_head and (entry := PROPERTY.match(line.body.strip())):
                    self._block_property(index, entry[1], entry[2])

    def _block_property(self, index: int, name: str, value: str) -> None:
        line = self.lines[index]
        if name.lower() in _TAG_LABELS:
            self._take_tags(index, value)
        elif is_machinery(name.lower()) or not value.strip():
            self._omit(index, index)
        else:
            line.body = f"{name}: {value}"

    def _labelled(self, index: int, label: str, value: str, at_head: bool) -> None:
        """A line such as `Tags: #a`, which a template puts where front matter would be."""
        at_head = at_head and not self.lines[index].bullet
        if label not in _TAG_LABELS and not (at_head and _HEAD_LABELS.fullmatch(label)):
            return
        last, values = index, [value] if value.strip() else []
        while not value.strip() and self._lists_tags(last + 1):
            last += 1
            values.append(self.lines[last].body)
        listed = ", ".join(values)
        if label in _TAG_LABELS and (at_head or self._only_tags(listed, links=True)):
            self._take_tags(index, listed)
        elif at_head and len(WIKILINK.sub("link", listed).split()) <= 8:
            self.result.fields.setdefault(label, listed)
        else:
            return
        for line in self.lines[index : last + 1]:
            line.body = ""

    def _lists_tags(self, index: int) -> bool:
        line = self.lines[index] if index < len(self.lines) else None
        return bool(line and line.role == "text" and self._only_tags(line.body, links=True))

    @staticmethod
    def _only_tags(text: str, *, links: bool) -> bool:
        rest = WIKILINK.sub("", TAG.sub("", text)) if links else TAG.sub("", text)
        return rest != text and not rest.strip(" \t,|·")

    def _take_tags(self, index: int, text: str) -> None:
        line = self.lines[index]
        # In an outline, a bullet of tags files what is nested under it, and so is its parent.
        below = self.lines[index + 1 : index + 2]
        if line.bullet and below and below[0].bullet and below[0].column > line.column:
            line.body = ", ".join(tags_in(text)) or text
        else:
            line.body = ""
        self.result.tags.append(text)
        self.result.links += links_in(text)

    @staticmethod
    def _is_prose(above: OutlineLine) -> bool:
        return above.body.rstrip().endswith((".", "]]")) or len(above.body) > 100

    def clean_running_text(self) -> None:
        first = 0
        runs = groupby(self.lines[:], lambda line: line.role == "text" and not line.blank)
        for is_text, group in runs:
            lines = [*group]
            if is_text and any(_inline_markup.MAY_HOLD_ANY.search(line.body) for line in lines):
                self._clean_run(first, lines)
            first += len(lines)

    def _clean_run(self, first: int, lines: list[OutlineLine]) -> None:
        def omit(kind: str, start: int, end: int) -> None:
            span = first + start + 1, first + end + 1
            self.result.omitted.append(Omission(cast(Literal["struck", "machinery"], kind), span))

        text = _inline_markup.tidy("\n".join(map(str, lines)), self.result.fields, omit)
        self.lines[first : first + len(lines)] = map(_outline.split, text.split("\n"))

    def _find(self, mark: str, start: int) -> int | None:
        ahead = range(start + 1, min(len(self.lines), start + _FARTHEST_END))
        return next((at for at in ahead if self.lines[at].body.strip().upper() == mark), None)

    def _omit(self, first: int, last: int) -> None:
        self.result.omitted.append(Omission("machinery", (first + 1, last + 1)))
        self.lines[first].body, self.lines[first].role = "", "text"
        for index in range(first + 1, last + 1):
            self.lines[index] = OutlineLine(self.lines[first].quote, "", "", "")
