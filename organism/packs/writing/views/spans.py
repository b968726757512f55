"""Rendered text cut into stretches of one style, so that a template can mark words in it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from organism.text.analysis import is_spaced, terms
from organism.text.inline import Rendered
from organism.text.markdown import blocks

Range = tuple[int, int]

_WORD = re.compile(r"\d+(?:[.,]\d+)+|\w+(?:['’]\w+)*")
_EMPHASIS = {"*": ["em"], "**": ["strong"], "***": ["em", "strong"]}
# Many sentences cite one source.
_parsed = lru_cache(maxsize=64)(blocks)


@dataclass(frozen=True)
class Stretch:
    text: str
    styles: tuple[str, ...]


@dataclass(frozen=True)
class SourceBlock:
    """A block of a source."""

    kind: str
    spans: list[Stretch]


def cut(
    shown: Rendered, start: int, end: int, marks: Mapping[str, Sequence[Range]]
) -> list[Stretch]:
    """This part of the text. `marks` gives the ranges of each style beyond the text's own."""
    styled = [(a, b, name) for name, ranges in marks.items() for a, b in ranges]
    for run in shown.runs:
        names = [*_EMPHASIS.get(run.emphasis, []), *["code"] * run.code]
        styled += [(run.start, run.end, name) for name in names]
    styled = [each for each in styled if each[0] < end and each[1] > start]
    edges = sorted({start, end, *(at for a, b, _ in styled for at in (a, b) if start < at < end)})
    pieces = [
        (tuple(sorted({name for a, b, name in styled if a <= left < b})), shown.text[left:right])
        for left, right in pairwise(edges)
    ]
    return [
        Stretch("".join(text for _, text in same), styles)
        for styles, same in groupby(pieces, key=lambda piece: piece[0])
    ]


def occurrence(words: str, text: str, start: int = 0, end: int | None = None) -> list[Range]:
    at = text.find(words, start, end) if words else -1
    return [(at, at + len(words))] if at >= 0 else []


def passage(markdown: str, claim: str, nearest: Sequence[str], language: str) -> list[SourceBlock]:
    """A source, with its sentences nearest to the claim marked, and in them the shared words."""
    wanted = set(terms(claim, language))
    # A table's row is given under its header.
    sought = list(_needed([text.rpartition("\n")[2] for text in nearest], wanted, language))
    lines = []
    for block in _parsed(markdown):
        for shown in block.rendered or (Rendered(block.text),):
            near = [found for text in sought for found in occurrence(text, shown.text)]
            shared = [each for a, b in near for each in _shared(shown.text, a, b, wanted, language)]
            shared += occurrence(claim, shown.text) if near else []
            if spans := cut(shown, 0, len(shown.text), {"near": near, "match": shared}):
                lines.append(SourceBlock(block.kind, spans))
    return lines


def _needed(nearest: Sequence[str], wanted: set[str], language: str) -> Iterator[str]:
    """The nearest sentence, and any other that holds much of what that one lacks."""
    for rank, text in enumerate(nearest):
        held = wanted.intersection(terms(text, language))
        if not rank or len(held) > 1:
            wanted = wanted - held
            yield text


def _shared(text: str, start: int, end: int, wanted: set[str], language: str) -> Iterator[Range]:
    found: list[Range] = []
    for word in _WORD.finditer(text, start, end):
        if all(map(is_spaced, word[0])):
            own = terms(word[0], language)
            found += [word.span()] if own and wanted.issuperset(own) else []
        else:  # Chinese, Japanese and Thai are matched by pairs of characters.
            pairs = range(word.start(), word.end() - 1)
            found += [(at, at + 2) for at in pairs if text[at : at + 2] in wanted]
    yield from found
    yield from ((a[1], b[0]) for a, b in pairwise(found) if text[a[1] : b[0]] in (" ", "-"))
