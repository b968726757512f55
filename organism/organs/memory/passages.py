"""Cut a note's tree into passages: runs of whole blocks under one heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile

from organism.organs.memory.formats.document import Document
from organism.organs.memory.formats.oversized import LONGEST, TARGET, pieces
from organism.text.note import Node, Note

__all__ = ["LONGEST", "TARGET", "Cut", "cut"]

_LONGEST_PARENT = 300
_WORDS_OF_A_STATEMENT = 5
_QUOTE_MARK = re.compile(r"[ \t]*> ?")

Run = list[Node]


@dataclass(frozen=True)
class Cut:
    headings: tuple[str, ...]
    lines: tuple[int, int]
    text: str
    plain: str
    page: int | None = None
    parents: tuple[str, ...] = ()
    """The list items and lead-ins that it stands under and does not hold."""
    tags: tuple[str, ...] = ()
    """The note's, and those written in the passage."""
    links: tuple[str, ...] = ()
    tasks: bool = False
    """Whether it has an open task."""


def cut(document: Document, note: Note) -> list[Cut]:
    """A note with no text has one empty passage, so that its name and properties are found."""
    lines = note.markdown.split("\n")
    origins = document.origins or range(1, len(lines) + 1)
    cuts = []
    for headings, section in _sections(note.nodes):
        for run in _runs(section, document):
            first, last = run[0].block[0], min(run[-1].block[1], len(lines))
            while last > first and not lines[last - 1].strip():
                last -= 1
            if run[0].block == run[-1].block and _size(run) > LONGEST:
                parts = list(pieces(run, lines))
            else:
                plain = "\n".join(node.text for node in run)
                parts = [(first, last, _alone(run[0], lines[first - 1 : last]), plain)]
            for first, last, text, plain in parts:
                own = [node for node in run if first <= node.lines[1] and node.lines[0] <= last]
                cuts.append(
                    Cut(
                        headings,
                        (abs(origins[first - 1]), abs(origins[last - 1])),
                        text,
                        plain,
                        page=document.pages[first - 1] if document.pages else None,
                        parents=_parents(run[0]),
                        tags=(*dict.fromkeys([*note.tags, *(t for n in own for t in n.tags)]),),
                        links=(*dict.fromkeys(link for node in own for link in node.links),),
                        tasks=any(node.task == "open" for node in own),
                    )
                )
    return cuts or [Cut((), (1, 1), "", "", tags=note.tags)]


def _sections(nodes: Sequence[Node]) -> Iterator[tuple[tuple[str, ...], list[Node]]]:
    if all(node.level for node in nodes):
        # An outline has nothing under its headings, and must still be found.
        yield (), list(nodes)
        return
    # A heading with nothing under it may be a template's, or a line that the writer set large.
    said = [n for n in nodes if not n.level or (not n.children and _is_statement(n))]
    for trail, section in groupby(said, lambda node: [up for up in node.parents if up.level]):
        yield tuple(heading.text[:_LONGEST_PARENT] for heading in trail), list(section)


def _is_statement(heading: Node) -> bool:
    return len(heading.text.split()) >= _WORDS_OF_A_STATEMENT


def _runs(nodes: Sequence[Node], document: Document) -> Iterator[Run]:
    run: Run = []
    size = 0
    for _, same in groupby(nodes, lambda node: node.block):
        block = list(same)
        if run and (
            size + _size(block) > (TARGET if _good_break(run[-1], block[0]) else LONGEST)
            or not _in_step(run[0], block[0], document)
            or _leaves_its_list(run[0], block[0])
        ):
            yield run
            run, size = [], 0
        run += block
        size += _size(block)
    if run:
        yield run


def _size(nodes: Run) -> int:
    return sum(len(node.text) for node in nodes)


def _in_step(first: Node, node: Node, document: Document) -> bool:
    """Whether the node's page and lines can be told from those of its passage's first node."""
    start, here = first.block[0] - 1, node.block[0] - 1
    if document.pages:
        return document.pages[start] == document.pages[here]
    if not document.origins:
        return True
    origin = document.origins[start]
    return document.origins[here] == (origin if origin < 0 else origin + here - start)


def _leaves_its_list(first: Node, node: Node) -> bool:
    """A passage that starts deep in a list ends with it, or its `parents` would not hold."""
    above = first.parent
    return bool(above and above.depth and not above.level and above not in node.parents)


def _good_break(before: Node, node: Node) -> bool:
    """Whether the node makes sense without the one before it."""
    in_a_list = node.parent and node.parent.depth and not node.parent.level
    continues = node.depth and not node.marker and not node.quoted
    introduced = node.kind in ("code", "maths") or node.parent is before
    return not (in_a_list or continues or introduced or before.text.endswith((":", "：")))


def _parents(node: Node) -> tuple[str, ...]:
    boxes = {"open": "[ ] ", "cancelled": "[-] ", "done": "[x] ", None: ""}
    return tuple(
        boxes[up.task] + (up.text if up.marker else up.sentences[-1].text)[:_LONGEST_PARENT]
        for up in node.parents
        if not up.level and up.sentences
    )


def _alone(first: Node, lines: list[str]) -> str:
    """The lines without the margin of the list or callout that they start in."""
    while not first.quoted and _QUOTE_MARK.match(lines[0]) and "[!" not in lines[0]:
        inside = [_QUOTE_MARK.sub("", line, 1) for line in takewhile(_QUOTE_MARK.match, lines)]
        lines = inside + lines[len(inside) :]
    margin = _indent(lines[0]) if first.depth else 0
    if margin:
        lines = [" " * (_indent(line) - margin) + line.lstrip(" \t") for line in lines]
    return "\n".join(lines)


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))
