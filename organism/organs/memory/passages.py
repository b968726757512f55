"""Cut a Markdown document into passages: runs of whole blocks under one heading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from organism.text.markdown import Block

TARGET = 1500
"""Characters of rendered text. A passage ends at the first good break that keeps it under this."""
LONGEST = 6000
"""Past this, a poor break will do: inside a nested list, or between a paragraph's lines."""


@dataclass(frozen=True)
class Cut:
    headings: tuple[str, ...]
    lines: tuple[int, int]
    text: str
    plain: str
    page: int | None = None


def cut(lines: Sequence[str], blocks: Sequence[Block]) -> list[Cut]:
    """The passages of a document, given its lines (hidden text blanked) and its blocks."""
    cuts = []
    for headings, section in _sections(blocks):
        pieces = [piece for block in section for piece in _pieces(block, lines)]
        for run in _runs(pieces):
            first, last = run[0].lines[0], run[-1].lines[1]
            while last > first and not "".join(lines[last - 1 : last]).strip():
                last -= 1
            plain = "\n".join(block.text for block in run)
            cuts.append(Cut(headings, (first, last), "\n".join(lines[first - 1 : last]), plain))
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


def _pieces(block: Block, lines: Sequence[str]) -> Iterator[Block]:
    """The block, or parts of one that is no real paragraph: text saved without blank lines."""
    first, last = block.lines
    if block.kind != "paragraph" or len(block.text) <= LONGEST or first == last:
        yield block
        return
    size = 0
    for number, line in enumerate(lines[first - 1 : last], first):
        size += len(line)
        ends_sentence = line.rstrip(" \"'”’)").endswith(tuple(".!?。！？"))
        if number == last or size > (TARGET if ends_sentence else LONGEST):
            yield Block("paragraph", (first, number), " ".join(lines[first - 1 : number]))
            first, size = number + 1, 0


def _runs(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    run: list[Block] = []
    size = 0
    for block in blocks:
        if run and size + len(block.text) > (TARGET if _good_break(run[-1], block) else LONGEST):
            yield run
            run, size = [], 0
        run.append(block)
        size += len(block.text)
    if run:
        yield run


def _good_break(before: Block, block: Block) -> bool:
    """Whether the block parses alone as it does in place, and was not just introduced."""
    outermost = block.depth == 0 or (block.depth == 1 and bool(block.quoted or block.label))
    return outermost and block.kind != "code" and not before.text.endswith((":", "："))
