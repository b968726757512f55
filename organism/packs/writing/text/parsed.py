"""An article as its reader sees it: every title, sentence, row and caption, with its citations.

The blocks are those of the parser that renders the page, so nothing is shown that is not here.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal

from organism.packs.writing.text.article import frame_lines
from organism.packs.writing.text.citations import Footnote, footnotes
from organism.text import frontmatter
from organism.text.analysis import language
from organism.text.hidden import hide
from organism.text.inline import render
from organism.text.markdown import Block, Kind, blocks, escape
from organism.text.quotes import fold
from organism.text.render_parser import parser
from organism.text.sentences import Sentence, sentences_of

if TYPE_CHECKING:
    from markdown_it.token import Token

Place = Literal[
    "title",
    "deck",
    "description",
    "heading",
    "paragraph",
    "item",
    "callout title",
    "caption",
    "table header",
    "table row",
    "formula",
    "footnote",
]

_FIELDS: dict[str, Place] = {
    "title": "title",
    "deck": "deck",
    "subtitle": "deck",
    "description": "description",
    "summary": "description",
}
_WHOLE: dict[Place, Kind] = {
    "title": "heading",
    "deck": "heading",
    "heading": "heading",
    "table header": "table",
    "table row": "table",
    "formula": "maths",
}
"""The places that are one unit, however many full stops they have."""
# The prompt of a picture that is still to be drawn is no address, and nobody reads it.
_PROMPT = re.compile(r"(?<=\]\()\s*image:(?:[^()]|\([^()]{0,300}\)){0,3000}(?=\))")
_BOX = re.compile(r"\A([☐☑]) ")
_ANCHOR = re.compile(r"(?: \{#[\w:.-]+\}|[ \n]\^[A-Za-z0-9-]{4,})\Z")


@dataclass(frozen=True)
class Unit:
    """A sentence, or a title, heading, table row or formula."""

    place: Place
    text: str
    markdown: str
    """One line that renders as `text`, with its code spans."""
    lines: tuple[int, int]
    """First and last, in the file."""
    labels: tuple[str, ...] = ()
    """Of its footnote marks."""
    links: tuple[str, ...] = ()
    block: int = 0
    """The same for the sentences of one paragraph."""
    header: str = ""
    """For a table row, the table's first."""
    task: bool = False
    """It is shown as something to do, by an empty box on it or above it."""


@dataclass(frozen=True)
class ParsedArticle:
    fields: dict[str, Any]
    footnotes: dict[str, Footnote]
    units: tuple[Unit, ...]
    """In reading order, less code blocks, references and the lines that code signs with."""

    @property
    def cited(self) -> dict[str, str]:
        """The id of the kept source that each label names."""
        return {label: note.source for label, note in self.footnotes.items() if note.source}

    @cached_property
    def language(self) -> str:
        return language(" ".join(unit.text for unit in self.units))


@lru_cache(maxsize=8)
def parse(text: str, signature: str | None = None) -> ParsedArticle:
    fields, notes = frontmatter.split(text)[0], footnotes(text)
    shown = _PROMPT.sub(lambda prompt: "image" + "\n" * prompt[0].count("\n"), hide(text))
    framing = frame_lines(shown, signature)
    shown = "\n".join("" if n in framing else line for n, line in enumerate(shown.split("\n")))
    body = list(_Reader(notes).units(shown))
    said = {fold(unit.text) for unit in body}
    head = [unit for unit in _of_fields(text, fields) if fold(unit.text) not in said]
    return ParsedArticle(fields, notes, (*head, *sorted(body, key=lambda unit: unit.lines[0])))


def units_of(text: str, place: Place, line: int = 1) -> list[Unit]:
    """Plain text that is shown with an article and is not in its body, such as a description."""
    return _split(escape(text), place, line, {})


def _of_fields(text: str, fields: dict[str, Any]) -> Iterator[Unit]:
    for number, (name, place) in enumerate(_FIELDS.items(), 1):
        if fields.get(name):
            found = re.search(rf"(?m)^{name}\b", text)
            line = text.count("\n", 0, found.start() if found else 0) + 1
            yield from (replace(u, block=-number) for u in units_of(str(fields[name]), place, line))


class _Reader:
    def __init__(self, notes: dict[str, Footnote]) -> None:
        self._notes = notes
        self._env: dict[str, Any] = {}
        self._open: list[Token] = []
        self._places: list[Place] = []
        self._cells: list[str] = []
        self._header = ""
        self._line = 1

    def units(self, shown: str) -> Iterator[Unit]:
        tokens = parser().parse(shown, self._env)
        for index, token in enumerate(tokens):
            self._line = token.map[0] + 1 if token.map else self._line
            if found := self._read(token, tokens[index - 1]):
                self._places.append(found[0].place)
            yield from (replace(unit, block=index) for unit in found)
            if token.nesting > 0:
                self._open.append(token)
            elif token.nesting < 0 and self._open and token.type != "callout_close":
                self._open.pop()

    def _read(self, token: Token, before: Token) -> list[Unit]:
        if token.type == "maths_block":
            return self._split(" ".join(token.content.split("\n")), "formula")
        if token.type == "tr_close":
            return self._row()
        if token.type != "inline" or self._in_a_reference():
            return []
        if before.type in ("th_open", "td_open"):
            self._cells.append(token.content)
            return list(self._captions(token))
        if before.map and before.type == "paragraph_open":
            # An alert's first line has become its title.
            self._line = before.map[1] - token.content.count("\n")
        source = _ANCHOR.sub("", token.content)
        box = _BOX.match(source)
        found = self._split(_BOX.sub("", source), self._place(source, before))
        items = [each for each in self._open if each.type == "list_item_open"]
        if box and items:
            items[-1].meta["to do"] = box[1] == "☐"
        is_open = any(item.meta.get("to do") for item in items)
        return [*(replace(unit, task=is_open) for unit in found), *self._captions(token)]

    def _place(self, source: str, before: Token) -> Place:
        around = {token.type for token in self._open}
        if before.type == "callout_open":
            return "callout title"
        if before.type == "heading_open":
            if before.tag == "h1" and not self._places:
                return "title"
            return "deck" if before.tag == "h3" and self._places == ["title"] else "heading"
        if "footnote_open" in around:
            return "footnote"
        if source.startswith(("$$", "\\[")) and [b.kind for b in blocks(source)] == ["maths"]:
            return "formula"
        return "item" if "list_item_open" in around else "paragraph"

    def _in_a_reference(self) -> bool:
        labels = (each.meta["label"] for each in self._open if each.type == "footnote_open")
        return any(label in self._notes and self._notes[label].source for label in labels)

    def _row(self) -> list[Unit]:
        source, self._cells = " | ".join(self._cells), []
        if any(token.type == "thead_open" for token in self._open):
            found = self._split(source, "table header")
            self._header = found[0].text if found else ""
            return found
        return [replace(unit, header=self._header) for unit in self._split(source, "table row")]

    def _captions(self, token: Token) -> Iterator[Unit]:
        for child in token.children or []:
            if child.type == "image":
                alt = child.content or escape("".join(c.content for c in child.children or []))
                for source in dict.fromkeys([alt, escape(str(child.attrs.get("title", "")))]):
                    yield from self._split(source, "caption")

    def _split(self, source: str, place: Place) -> list[Unit]:
        return _split(source, place, self._line, self._env)


def _split(source: str, place: Place, line: int, env: dict[str, Any]) -> list[Unit]:
    shown = render(source, line, env)
    block = Block(_WHOLE.get(place, "paragraph"), (line, line), shown.text, rendered=(shown,))
    return [_unit(sentence, place) for sentence in sentences_of([block])]


def _unit(said: Sentence, place: Place) -> Unit:
    return Unit(place, said.text, said.markdown, said.lines, said.citations, said.links)
