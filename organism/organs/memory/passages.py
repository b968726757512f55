"""Cut a Markdown document into passages: runs of whole blocks under one heading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from organism.organs.memory.formats.document import Document
from organism.organs.memory.formats.oversized import LONGEST, TARGET, pieces
from organism.text.markdown import Block

__all__ = ["LONGEST", "TARGET", "Cut", "cut"]

_LONGEST_HEADING = 300
_RECORD = re.compile(r" (?=Role: [^:]{1,200} Topic: )")


@dataclass(frozen=True)
class Cut:
    headings: tuple[str, ...]
    lines: tuple[int, int]
    text: str
    plain: str
    page: int | None = None


def cut(document: Document, blocks: Sequence[Block]) -> list[Cut]:
    """The passages of a document, given its blocks."""
    lines = document.markdown.split("\n")
    origins = document.origins or range(1, len(lines) + 1)
    cuts = []
    for trail, section in _sections(blocks):
        headings = tuple(heading[:_LONGEST_HEADING] for heading in trail)
        for run in _runs(section, document):
            first, last = run[0].lines[0], min(run[-1].lines[1], len(lines))
            while last > first and not lines[last - 1].strip():
                last -= 1
            if len(run[0].text) > LONGEST:
                parts = list(pieces(run[0], lines))
            else:
                plain = "\n".join(block.text for block in run)
                parts = [(first, last, "\n".join(lines[first - 1 : last]), plain)]
            for first, last, text, plain in parts:
                span = abs(origins[first - 1]), abs(origins[last - 1])
                page = document.pages[first - 1] if document.pages else None
                cuts.append(Cut(headings, span, text, _RECORD.sub("\n", plain), page))
    return cuts


def _sections(blocks: Sequence[Block]) -> Iterator[tuple[tuple[str, ...], list[Block]]]:
    shown = [block for block in blocks if block.text.strip()]
    if all(block.kind == "heading" for block in shown):
        # An outline has nothing under its headings, and must still be found.
        yield (), shown
        return
    trail: list[Block] = []
    section: list[Block] = []
    for block in shown:
        # A heading inside a quote or a list governs only that quote or list.
        kept = [heading for heading in trail if heading.depth <= block.depth]
        if block.kind == "heading":
            kept = [h for h in kept if h.depth < block.depth or h.level < block.level] + [block]
        if kept != trail:
            yield tuple(heading.text for heading in trail), section
            trail, section = kept, []
        if block.kind != "heading":
            section.append(block)
    yield tuple(heading.text for heading in trail), section


def _runs(blocks: Sequence[Block], document: Document) -> Iterator[list[Block]]:
    run: list[Block] = []
    size = 0
    for block in blocks:
        if run and (
            size + len(block.text) > (TARGET if _good_break(run[-1], block) else LONGEST)
            or not _in_step(run[0], block, document)
        ):
            yield run
            run, size = [], 0
        run.append(block)
        size += len(block.text)
    if run:
        yield run


def _in_step(first: Block, block: Block, document: Document) -> bool:
    """Whether the block's page and lines can be told from those of its passage's first block."""
    start, here = first.lines[0] - 1, block.lines[0] - 1
    if document.pages:
        return document.pages[start] == document.pages[here]
    if not document.origins:
        return True
    origin = document.origins[start]
    return document.origins[here] == (origin if origin < 0 else origin + here - start)


def _good_break(before: Block, block: Block) -> bool:
    """Whether the block parses alone as it does in place, and was not just introduced."""
    outermost = block.depth == 0 or (block.depth == 1 and bool(block.quoted or block.label))
    return outermost and block.kind != "code" and not before.text.endswith((":", "："))
