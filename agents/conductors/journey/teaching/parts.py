"""Split a subject into three to six parts, each short enough to read in one turn."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import TypeVar

from organism import Passage
from organism.packs.learning.taught import Lines
from organism.text.note import Node

from .candidates import FAIR, GOOD, PASSABLE, STRONG
from .excerpt import Excerpt
from .idle import is_boilerplate
from .state import Span

T = TypeVar("T")

FEWEST, MOST = 3, 6
READABLE = 1800
"""Characters of a note to show in one turn."""
_CONDENSED = 6000
_SMALLEST = 300
_WORTH_EXPLAINING = 40
_WEIGHED = 150


@dataclass(frozen=True)
class RatedExcerpt:
    excerpt: Excerpt
    worth: float


def split(
    passages: Sequence[Passage],
    worth: Callable[[Excerpt], float],
    *,
    composed: bool = False,
    taught: Lines | None = None,
) -> tuple[list[list[RatedExcerpt]], bool]:
    """The parts, and whether they leave much out. None holds lines already `taught`.

    Where the lesson is `composed` by the model, a part can hold more, and needs no key term.
    """
    size = _CONDENSED if composed else READABLE
    passages = [passage for passage in passages if composed or not is_boilerplate(passage)]
    pieces: list[RatedExcerpt] = []
    anchors: list[int] = []
    for longest in (READABLE, READABLE // 3, _SMALLEST):
        finer = [
            RatedExcerpt(each, worth(each)) for p in passages for each in _excerpts(p, longest)
        ]
        found = _anchors(finer, _new(finer, taught or {}), composed)
        # Finer pieces must not trade a sound question for several weak ones.
        weaker = not composed and _sound(finer, found) < _sound(pieces, anchors)
        if len(found) > len(anchors) and not weaker:
            pieces, anchors = finer, found
        if len(anchors) >= FEWEST:
            break
    parts = [[at] for at in anchors]
    free = set(_new(pieces, taught or {})) - {part[0] for part in parts}
    while any([_grow(part, pieces, free, size) for part in parts]):  # noqa: C419 (each takes a turn)
        pass
    partial = any(pieces[at].worth >= GOOD for at in free)
    return [[pieces[at] for at in part] for part in parts], partial


def shortlist(passages: Sequence[Passage], taught: Collection[str]) -> tuple[list[Passage], bool]:
    """As many passages as one turn can weigh, and whether there were more."""
    if len(passages) <= _WEIGHED:
        return list(passages), False
    fresh = [passage for passage in passages if passage.id not in taught]
    return list((fresh if len(fresh) >= MOST else passages)[:_WEIGHED]), True


def stretches(items: Sequence[T], count: int) -> list[Sequence[T]]:
    """`count` runs of nearly one length, or fewer if the items run out."""
    count = min(count, len(items))
    edges = [len(items) * n // count for n in range(count + 1)] if count else []
    return [items[start:stop] for start, stop in pairwise(edges)]


def _new(pieces: Sequence[RatedExcerpt], taught: Lines) -> list[int]:
    spans = (piece.excerpt.span for piece in pieces)
    return [
        at
        for at, span in enumerate(spans)
        if not any(
            old.start < span.stop and span.start < old.stop for old in taught.get(span.passage, ())
        )
    ]


def _anchors(pieces: Sequence[RatedExcerpt], new: Sequence[int], composed: bool) -> list[int]:
    """The piece at the heart of each part: the best of each stretch of the subject."""
    good = [at for at in new if pieces[at].worth >= FAIR]
    if len(good) < FEWEST:
        enough = [
            at
            for at in sorted(new, key=lambda at: -pieces[at].worth)
            if pieces[at].worth >= PASSABLE
            or (composed and pieces[at].excerpt.size >= _WORTH_EXPLAINING)
        ]
        return sorted(enough[:FEWEST])
    # A note on the subject keeps its place, though another has better questions.
    heard = {pieces[at].excerpt.passage.source for at in good}
    for at in new:
        source = pieces[at].excerpt.passage.source
        if len(good) < MOST and pieces[at].worth >= PASSABLE and source not in heard:
            good = sorted([*good, at])
            heard.add(source)
    if len(best := [at for at in good if pieces[at].worth >= STRONG - 0.5]) >= MOST:
        good = best
    return [max(stretch, key=lambda at: pieces[at].worth) for stretch in stretches(good, MOST)]


def _sound(pieces: Sequence[RatedExcerpt], anchors: Sequence[int]) -> int:
    return sum(pieces[at].worth >= FAIR for at in anchors)


def _grow(part: list[int], pieces: Sequence[RatedExcerpt], free: set[int], size: int) -> bool:
    """Take in one neighbour from the same note, if there is room."""
    room = size - sum(pieces[at].excerpt.size for at in part)
    note = pieces[part[0]].excerpt.passage.source
    for at in (part[0] - 1, part[-1] + 1):
        if at in free and (next_to := pieces[at].excerpt).size <= room:
            if next_to.passage.source != note:
                continue
            free.remove(at)
            part[:] = sorted([*part, at])
            return True
    return False


def _excerpts(passage: Passage, longest: int) -> Iterator[Excerpt]:
    """A branch of the tree stays together, unless it is too long to read."""
    whole = Excerpt.whole(passage)
    edges, size = [0], 0
    for node in whole.nodes:
        branch = node.parent and (node.parent.children[0] is node or _size(node.parent) <= READABLE)
        joined = branch or node.kind in ("code", "maths") or node.lines[0] != node.block[0]
        if size and not joined and size + _size(node) > longest:
            edges.append(node.lines[0] - 1)
            size = 0
        size += len(node.text)
    for start, stop in pairwise([*edges, whole.span.stop] if whole.nodes else []):
        yield Excerpt(passage, Span(passage=passage.id, start=start, stop=stop))


def _size(node: Node) -> int:
    return len(node.text) + sum(map(_size, node.children))
