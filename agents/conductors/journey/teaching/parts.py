"""Split a subtopic into three to six parts, each short enough to read in one turn."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from organism import Passage
from organism.text.markdown import blocks

from .facts import FAIR, GOOD, NO_QUESTION, PASSABLE, STRONG, length, sentences_in
from .idle import is_boilerplate
from .material import cut
from .state import Span

T = TypeVar("T")

FEWEST, MOST = 3, 6
READABLE = 1800
"""Characters of a note to show in one turn."""
_CONDENSED = 6000
_SMALLEST = 200
_PARAGRAPH = 60
_WEIGHED = 150


@dataclass(frozen=True)
class Piece:
    span: Span
    passage: Passage
    """Cut down to the span."""
    size: int
    worth: float


def split(
    passages: Sequence[Passage],
    worth: Callable[[Passage], float],
    *,
    composed: bool = False,
    studied: Collection[str] = (),
) -> tuple[list[list[Piece]], bool]:
    """The parts, and whether they leave much out. Passages not yet `studied` are preferred.

    Where the lesson is `composed` by the model, a part can hold more, and needs no key term.
    """
    size = _CONDENSED if composed else READABLE
    passages = [passage for passage in passages if composed or not is_boilerplate(passage)]
    pieces: list[Piece] = []
    anchors: list[int] = []
    for longest in (READABLE, READABLE // 3, _SMALLEST):
        finer = [piece for passage in passages for piece in _pieces(passage, longest, worth)]
        found = _anchors(finer, studied, composed)
        # Finer pieces must not trade a sound question for several weak ones.
        weaker = not composed and _sound(finer, found) < _sound(pieces, anchors)
        if len(found) > len(anchors) and not weaker:
            pieces, anchors = finer, found
        if len(anchors) >= FEWEST:
            break
    parts = [[at] for at in anchors]
    free = set(range(len(pieces))) - {part[0] for part in parts}
    while any([_grow(part, pieces, free, size) for part in parts]):  # noqa: C419 (each takes a turn)
        pass
    partial = any(pieces[at].worth >= GOOD for at in free)
    return [[pieces[at] for at in part] for part in parts], partial


def shortlist(passages: Sequence[Passage], studied: Collection[str]) -> tuple[list[Passage], bool]:
    """As many passages as one turn can weigh, and whether there were more."""
    if len(passages) <= _WEIGHED:
        return list(passages), False
    fresh = [passage for passage in passages if passage.id not in studied]
    return list((fresh if len(fresh) >= MOST else passages)[:_WEIGHED]), True


def stretches(items: Sequence[T], count: int) -> list[Sequence[T]]:
    """`count` runs of nearly one length, or fewer if the items run out."""
    count = min(count, len(items))
    edges = [len(items) * n // count for n in range(count + 1)] if count else []
    return [items[start:stop] for start, stop in pairwise(edges)]


def _anchors(pieces: Sequence[Piece], studied: Collection[str], composed: bool) -> list[int]:
    """The piece at the heart of each part: the best of each stretch of the subtopic."""
    ranked = sorted(range(len(pieces)), key=lambda at: -pieces[at].worth)
    good = sorted(at for at in ranked if pieces[at].worth >= STRONG)
    if len(good) < FEWEST:
        asking = [at for at in ranked if pieces[at].worth > (0 if composed else NO_QUESTION)]
        enough = [at for at in asking if pieces[at].worth >= FAIR]
        if composed or not enough:
            enough += [at for at in asking if at not in enough and _is_prose(pieces[at])]
        last = [at for at in asking[:1] if composed or pieces[at].worth >= PASSABLE]
        return sorted(enough[:FEWEST] or last)
    fresh = [at for at in good if pieces[at].span.passage not in studied]
    if len(good) > MOST and len(fresh) >= FEWEST:
        good = fresh
    if len(best := [at for at in good if pieces[at].worth > STRONG + 0.5]) > FEWEST:
        good = best
    return [
        max(stretch, key=lambda at: (pieces[at].span.passage not in studied, pieces[at].worth))
        for stretch in stretches(good, MOST)
    ]


def _sound(pieces: Sequence[Piece], anchors: Sequence[int]) -> int:
    return sum(pieces[at].worth >= FAIR for at in anchors)


def _is_prose(piece: Piece) -> bool:
    """It has a paragraph's worth to explain, even if no term stands out."""
    said = (s.text for s in sentences_in(piece.passage.text) if s.kind == "paragraph")
    return length(" ".join(said)) >= _PARAGRAPH


def _grow(part: list[int], pieces: Sequence[Piece], free: set[int], size: int) -> bool:
    """Take in one neighbour from the same note, if there is room."""
    room = size - sum(pieces[at].size for at in part)
    note = pieces[part[0]].passage.source
    for at in (part[0] - 1, part[-1] + 1):
        if at in free and pieces[at].size <= room and pieces[at].passage.source == note:
            free.remove(at)
            part[:] = sorted([*part, at])
            return True
    return False


def _pieces(passage: Passage, longest: int, worth: Callable[[Passage], float]) -> Iterator[Piece]:
    rows = passage.text.split("\n")
    edges, size = [0], 0
    if len(passage.text) > longest:
        introduced = False
        for block in blocks(passage.text):
            opens = block.depth == 0 or (block.depth == 1 and bool(block.label))
            limit = READABLE if block.kind == "item" else longest
            if introduced or block.kind == "code":
                limit = 2 * READABLE
            if size and opens and size + len(block.text) > limit:
                edges.append(block.lines[0] - 1)
                size = 0
            size += len(block.text)
            introduced = block.text.endswith((":", "：")) and size < READABLE
    for start, stop in pairwise([*edges, len(rows)]):
        span = Span(passage=passage.id, start=start, stop=stop)
        piece = cut(passage, span)
        yield Piece(span, piece, len(piece.text), worth(piece))
