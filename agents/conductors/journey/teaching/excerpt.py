"""Some lines of a passage, read from the note's tree: what may be taught, and under what."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from organism import Passage
from organism.text.inline import code_span
from organism.text.note import Node, parse
from organism.text.quotes import fold

from .marks import CODE, unstressed, written
from .state import Span

_UNDONE = ("[ ] ", "[-] ")


def taught(passage: Passage) -> list[Node]:
    """Its nodes that a lesson may show. A quotation is among them, and is shown as one."""
    if passage.outdated or any(parent.startswith(_UNDONE) for parent in passage.parents):
        return []
    return [node for node in parse(passage.text).nodes if _is_taught(node)]


def _is_taught(node: Node) -> bool:
    line = [node, *node.parents]
    if any(each.task in ("open", "cancelled") or each.kind == "aside" for each in line):
        return False
    return node.kind != "footnote" and not node.navigation


def says(passages: Sequence[Passage], evidence: str) -> bool:
    """Whether each line of the plain text stands in what may be taught of these passages."""
    nodes = [node for passage in passages for node in taught(passage)]
    # A model, and a card of release 0.1.0, quote a row by its cells alone.
    rows = [" | ".join(value for _, value in node.cells) for node in nodes if node.cells]
    text = fold(" ".join([*(node.text for node in nodes), *rows]))
    lines = [fold(line) for line in evidence.split("\n") if line.strip()]
    return bool(lines) and all(line in text for line in lines)


def cells(row: Node) -> list[tuple[str, str]]:
    """A row's headers and values as Markdown, with their code."""
    codes = sorted({code.strip() for _, code in CODE.findall(row.markdown)} - {""}, key=len)
    either = "|".join(map(re.escape, reversed(codes))) or "(?!)"

    def marked(text: str) -> str:
        parts = re.split(rf"(?<![^\s(])({either})(?![^\s.,;:)])", text)
        spaced = (re.sub(r"\S(?:.*\S)?", lambda found: written(found[0]), part) for part in parts)
        return "".join(code_span(parts[at]) if at % 2 else part for at, part in enumerate(spaced))

    return [(written(header), marked(value)) for header, value in row.cells]


@dataclass(frozen=True)
class Excerpt:
    passage: Passage
    span: Span

    @classmethod
    def whole(cls, passage: Passage) -> "Excerpt":
        return cls(passage, Span(passage=passage.id, start=0, stop=passage.text.count("\n") + 1))

    @cached_property
    def tree(self) -> list[Node]:
        """All that may be taught of its passage."""
        return taught(self.passage)

    @cached_property
    def nodes(self) -> list[Node]:
        return [node for node in self.tree if self.span.start < node.lines[0] <= self.span.stop]

    @property
    def size(self) -> int:
        return sum(len(node.text) for node in self.nodes)

    @property
    def lines(self) -> tuple[int, int]:
        """In the note."""
        first, last = self.passage.lines
        if not self.nodes:
            return first, last
        start, end = self.nodes[0].lines[0], max(node.lines[1] for node in self.nodes)
        return min(first + start - 1, last), min(first + end - 1, last)

    def under(self, node: Node | None) -> list[Node]:
        """Its nodes right under this one, or under none."""
        return [each for each in self.nodes if each.parent is node]

    def outside(self, node: Node) -> list[str]:
        """The node's parents that come before the passage. A lead-in ends with its list."""
        roots = [each for each in self.tree if not each.parent]
        led = takewhile(lambda each: bool(each.depth) >= bool(roots[0].depth), roots)
        return self.passage.parents if [*node.parents, node][0] in led else []

    def parents(self, node: Node) -> list[str]:
        """As Markdown, outermost first. Of a paragraph, only the sentence that leads in."""
        inside = [up.sentences[-1].markdown for up in node.parents if up.sentences]
        outside = [written(text.removeprefix("[x] ")) for text in self.outside(node)]
        return [*outside, *(unstressed(text)[0] for text in inside)]

    def trail(self, node: Node) -> list[str]:
        """The note's title, the nearest headings and the nearest parents."""
        parents = self.parents(node)[-2:]
        headings = self.passage.headings[-1:] if parents else self.passage.headings[-2:]
        return [*map(written, [self.passage.title, *headings]), *parents]
