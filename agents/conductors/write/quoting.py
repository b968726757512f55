"""Find a quote in its passage, and give it back in the passage's own words."""

from collections.abc import Iterator
from itertools import groupby

from organism import Passage
from organism.packs.writing.text.outline import all_of, under
from organism.text import note
from organism.text.markdown import plain
from organism.text.note import Node
from organism.text.quotes import fold
from organism.text.sentences import Sentence

from .excerpts import Excerpt
from .reading import PassageReading, Quote

_LONGEST = 8_000


def whole(passage: Passage) -> Quote:
    """All of it, or the opening of one that has no breaks and would fill a prompt."""
    if len(passage.text) > _LONGEST and (
        opening := locate(passage, plain(passage.text)[:_LONGEST])
    ):
        return opening
    return Quote(passage, under(passage.parents, passage.text.strip("\n")), passage.lines)


def locate(passage: Passage, wanted: str) -> Quote | None:
    """The whole sentences that hold `wanted`, with their parents, so no "not" is ever cut off."""
    reading = PassageReading(passage)
    nodes = [node for node in reading.tree.nodes if node in reading.nodes or node.level]
    units = [unit for unit in _units(nodes) if unit[0]]
    text = " ".join(words for words, _, _ in units)
    rows = "\n".join(line.strip().strip("|") for line in wanted.split("\n"))
    as_a_tree = " ".join(words for words, _, _ in _units([*note.parse(wanted).nodes]))
    for sought in map(fold, (as_a_tree, plain(wanted), wanted, plain(rows))):
        if sought and (start := text.find(sought)) >= 0:
            break
    else:
        return None
    picks: dict[Node, list[Sentence]] = {}
    at = 0
    for words, node, sentences in units:
        if at < start + len(sought) and start < at + len(words) and node in reading.nodes:
            picks.setdefault(node, []).extend(sentences)
        at += len(words) + 1
    return reading.quote(picks) if picks else None


def procedures(reading: PassageReading) -> Iterator[Excerpt]:
    """Each run of ordered steps and code, after the paragraph that leads in to it."""

    def wanted(node: Node) -> bool:
        steps = any(each.marker[:1].isdigit() for each in (node, *node.parents))
        return steps or node.kind == "code"

    lead: list[Node] = []
    for is_wanted, group in groupby(reading.nodes, key=wanted):
        run = list(group)
        if is_wanted:
            yield Excerpt(reading, all_of(lead + run))
        lead = [node for node in run[-1:] if node.kind in ("statement", "item")]


def _units(nodes: list[Node]) -> Iterator[tuple[str, Node, tuple[Sentence, ...]]]:
    """The least that is quoted: a sentence, a table's row or a code block."""
    for node in nodes:
        if node.cells:
            yield fold(" | ".join(value for _, value in node.cells)), node, node.sentences
        elif node.kind == "code":
            yield fold(node.text), node, ()
        else:
            yield from ((fold(each.text), node, (each,)) for each in node.sentences)
