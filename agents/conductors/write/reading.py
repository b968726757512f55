"""A passage as a tree, under its heading and parents, and the quotes that are made from it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from organism import Passage
from organism.packs.writing.text import outline
from organism.packs.writing.text.outline import Picks
from organism.text import note
from organism.text.markdown import escape
from organism.text.note import Node
from organism.text.sentences import Sentence
from organism.text.standalone import is_lead_in

_UNSPACED = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_WORDS_OF_A_STATEMENT = 5


@dataclass(frozen=True)
class Quote:
    passage: Passage
    markdown: str
    lines: tuple[int, int]
    """In the note."""


def length(text: str) -> int:
    """Words; in a script without spaces, two characters count as one."""
    return len(text.split()) + len(_UNSPACED.findall(text)) // 2


def size(picks: Picks) -> int:
    return sum(length(piece.text) for piece in _pieces(picks))


def _pieces(picks: Picks) -> Iterator[Sentence | Node]:
    """Code has no sentences, and counts whole."""
    for node, chosen in picks.items():
        yield from chosen or (node,)


def read(passages: Sequence[Passage]) -> list["PassageReading"]:
    """Open tasks state no fact, so they are left out unless the first note is a checklist."""
    first = [
        PassageReading(passage) for passage in passages if passage.source == passages[0].source
    ]
    nodes = [node for reading in first for node in reading.nodes if not node.level]
    to_do = sum(any(each.task == "open" for each in (node, *node.parents)) for node in nodes)
    checklist = passages[0].source if 2 * to_do > len(nodes) else None
    return [PassageReading(passage, tasks=passage.source == checklist) for passage in passages]


class PassageReading:
    def __init__(self, passage: Passage, *, tasks: bool = True) -> None:
        """Without `tasks`, what is still to do is not content."""
        self.passage = passage
        self._unwanted = ("cancelled",) if tasks else ("cancelled", "open")
        # Whether a list of links says something depends on the heading above it.
        trail = [heading for heading in passage.headings[-1:] if heading != passage.title]
        heading = "".join(f"## {escape(heading)}\n\n" for heading in trail)
        self.tree = note.parse(heading + outline.under(passage.parents, passage.text))
        self._added = 2 * (len(trail) + len(passage.parents))
        own = [node for node in self.tree.nodes if node.lines[0] > self._added]
        self._only_headings = all(node.level for node in own)
        self.nodes = [node for node in own if self._is_content(node)]
        """What the passage itself says, in order."""

    def quote(self, picks: Picks) -> Quote:
        """The lines with their parents, and the place of those that the passage holds."""
        shown = outline.with_parents(picks)
        spans = [piece.lines for piece in _pieces(shown)]
        own = [line - self._added for span in spans for line in span if line > self._added]
        first, last = (self.passage.lines[0] + line - 1 for line in (min(own), max(own)))
        return Quote(self.passage, outline.written(self.tree, shown), (first, last))

    def subtrees(self, roots: Iterable[Node]) -> Iterator[Node]:
        """Each of these and the content under it, in order."""
        for root in roots:
            yield root
            yield from self.subtrees(self.children(root))

    def children(self, node: Node) -> list[Node]:
        return [child for child in node.children if not node.level and self._is_content(child)]

    def _is_content(self, node: Node) -> bool:
        undone = any(each.task in self._unwanted for each in (node, *node.parents))
        if undone or node.kind in ("aside", "footnote"):
            return False
        if node.level:
            return self._only_headings or length(node.text) >= _WORDS_OF_A_STATEMENT
        if any(self._is_content(child) for child in node.children):
            return True
        linked = node.links or any(each.links for each in node.sentences)
        if node.navigation or (linked and any(parent.navigation for parent in node.parents)):
            return False
        # A lead-in whose picture or query was left behind announces nothing.
        announces = bool(node.sentences) and is_lead_in(node.sentences[-1]) and not node.task
        return not (announces and len(node.sentences) == 1 and node.kind != "row")
