"""Citations: footnote marks in the prose, their definitions, and the kept sources they name."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256
from typing import TYPE_CHECKING

from organism import KeptSource as KeptSource
from organism.packs.writing.text.phrases import phrases
from organism.text.hidden import hide
from organism.text.markdown import escape, prose
from organism.text.render_parser import parser

if TYPE_CHECKING:
    from markdown_it.token import Token

MARK = re.compile(r"(?<!\\)\[\^([^\]\s]{1,40})\]")
SOURCE_ID = re.compile(r"\bsrc:([0-9a-f]{10})\b")
OWN = "own"
"""The label of the mark by which a person takes a sentence as their own claim."""
_WITHOUT_LINES = (".html", ".htm", ".xhtml", ".docx")
_OPENING = "footnote_reference_open"
_DEFINITION = re.compile(r" {0,3}\[\^([^\]\s]{1,40})\]:")


def source_id(origin: str, text: str) -> str:
    return sha256(f"{origin}\0{text}".encode()).hexdigest()[:10]


def reference(source: KeptSource, lines: tuple[int, int] | None, language: str = "en") -> str:
    """How research.md and a footnote name a source: its title, date, status, place and id."""
    place = f"<{source.origin}>" if source.kind == "web" else escape(source.origin)
    if source.page:
        place += f", p. {source.page}"
    elif source.kind == "note" and source.origin.lower().endswith(_WITHOUT_LINES):
        place += f", § {escape(source.headings[-1])}" if source.headings else ""
    elif lines:
        # Text that a note includes from another file stands on the directive's one line.
        first, last = (min(line, (source.lines or lines)[1]) for line in lines)
        one, several = phrases(language).lines
        place += f", {one} {first}" if first == last else f", {several} {first}–{last}"
    day = str(source.date or "")
    facts = [day] * (day not in source.title) + ["outdated"] * source.outdated
    title = escape(source.title) + (f" ({', '.join(facts)})" if facts else "")
    return f"{title}, {place} (`src:{source.id}`)"


@dataclass(frozen=True)
class Footnote:
    label: str
    text: str
    lines: tuple[int, int]

    @property
    def source(self) -> str | None:
        """The kept source's id. A person's explanatory footnote has none, and is no citation."""
        found = SOURCE_ID.search(self.text)
        return found[1] if found else None


def footnotes(text: str) -> dict[str, Footnote]:
    """The footnote definitions, as the page's parser reads them. The first of a label counts."""
    found: dict[str, Footnote] = {}
    for note in definitions(text):
        found.setdefault(note.label, note)
    return found


@lru_cache(maxsize=16)
def definitions(text: str) -> tuple[Footnote, ...]:
    """Every footnote definition in order, with those that repeat a label."""
    if "]:" not in text:
        return ()
    md, shown = parser(), hide(text)
    tokens: list[Token] = []
    md.block.parse(shown, md, {}, tokens)
    lines = shown.split("\n")
    spans = [(t.meta["label"], t.map[0], t.map[1]) for t in tokens if t.type == _OPENING and t.map]
    found = []
    for n, (label, first, end) in enumerate(spans):
        # One that is indented under another is its own, though the parser nests it.
        end = min([end, *(start for _, start, _ in spans[n + 1 : n + 2] if start > first)])
        written = "\n".join(lines[first:end]).rstrip()
        last = first + written.count("\n") + 1
        found.append(Footnote(label, written.partition("]:")[2].strip(), (first + 1, last)))
    return tuple(found)


def marks(text: str) -> list[re.Match[str]]:
    """The footnote marks outside code and comments, in order. A definition's is not one."""
    masked, shown = prose(text), hide(text).split("\n")
    found, line, start, seen = [], 0, 0, 0
    for mark in MARK.finditer(masked):
        if breaks := masked.count("\n", seen, mark.start()):
            line, start = line + breaks, masked.rfind("\n", seen, mark.start()) + 1
        seen = mark.start()
        defines = (opening := _DEFINITION.match(masked, start)) and opening.end() > mark.start()
        if not defines and mark[0] in shown[line]:
            found.append(mark)
    return found


def relabel(text: str, labels: Mapping[str, str]) -> str:
    """Change the marks' labels, leaving code as it is."""
    pieces, end = [], 0
    for mark in marks(text):
        pieces += [text[end : mark.start(1)], labels.get(mark[1], mark[1])]
        end = mark.end(1)
    return "".join([*pieces, text[end:]])


def without_own_marks(text: str) -> str:
    """Remove every `[^own]` outside code, and any footnote that defines it."""
    if note := footnotes(text).get(OWN):
        lines = text.split("\n")
        del lines[note.lines[0] - 1 : note.lines[1]]
        return without_own_marks("\n".join(lines))
    shorter = without_marks(text, lambda label: label.casefold() == OWN)
    # Taking a mark out of `[^o[^own]wn]` would leave one.
    return without_own_marks(shorter) if shorter != text else text


def without_marks(text: str, unwanted: Callable[[str], bool]) -> str:
    """Remove the marks with these labels, and the space before each unless it indents."""
    pieces, end = [], 0
    for mark in marks(text):
        if unwanted(mark[1]):
            before = text[end : mark.start()]
            indents = ("\n" in before or not end) and not before.rpartition("\n")[2].strip()
            pieces.append(before if indents else before.rstrip(" \t"))
            end = mark.end()
    return "".join([*pieces, text[end:]])
