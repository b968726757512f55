"""Find a quote in its passage, and give it back in the passage's own words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from textwrap import dedent

from organism import Passage
from organism.text.markdown import Block, blocks, plain
from organism.text.quotes import fold
from organism.text.sentences import sentences_of

Lines = tuple[int, int]

_LONGEST = 8_000


@dataclass(frozen=True)
class Quote:
    passage: Passage
    markdown: str
    lines: Lines
    """In the note."""


@dataclass(frozen=True)
class _Unit:
    """The least that is quoted: a sentence, a table's row or a code block."""

    block: int
    words: str
    markdown: str
    lines: Lines


def whole(passage: Passage) -> Quote:
    """All of it, or the opening of one that has no breaks and would fill a prompt."""
    if len(passage.text) > _LONGEST and (
        opening := locate(passage, plain(passage.text)[:_LONGEST])
    ):
        return opening
    return Quote(passage, passage.text.strip("\n"), passage.lines)


def locate(passage: Passage, wanted: str) -> Quote | None:
    """The whole sentences that hold `wanted`, so that no "not" is ever cut off."""
    parsed = blocks(passage.text)
    units = _units(parsed)
    text = " ".join(unit.words for unit in units)
    rows = "\n".join(line.strip().strip("|") for line in wanted.split("\n"))
    for words in map(fold, (plain(wanted), wanted, plain(rows))):
        if words and (start := text.find(words)) >= 0:
            break
    else:
        return None
    chosen, at = [], 0
    for unit in units:
        if at < start + len(words) and start < at + len(unit.words):
            chosen.append(unit)
        at += len(unit.words) + 1
    parts = []
    for index, group in groupby(chosen, key=lambda unit: unit.block):
        block, within = parsed[index], list(group)
        if block.kind == "table":
            top = block.lines[0]
            body = [unit.lines for unit in within if unit.lines[0] > top]
            parts.append(dedent("\n".join(_raw(passage, at) for at in [(top, top + 1), *body])))
        elif block.kind == "code":
            parts.append(_exact(passage, [block]))
        else:
            marker = f"{block.label} " if block.kind == "item" and block.label else ""
            parts.append(marker + " ".join(unit.markdown for unit in within))
    return _quote(passage, "\n\n".join(parts), (chosen[0].lines[0], chosen[-1].lines[1]))


def procedures(passage: Passage) -> Iterator[Quote]:
    """Each run of ordered steps and code as written, after the paragraph that leads in to it."""
    parsed = blocks(passage.text)
    marked, inside = [], 0
    for block in parsed:
        if inside and (block.depth < inside or (block.depth == inside and block.kind == "item")):
            inside = 0 if block.label or block.depth < inside else inside
        if not inside and block.kind == "item" and block.label[:1].isdigit():
            inside = block.depth
        marked.append(bool(inside) or (block.kind == "code" and bool(block.text.strip())))
    for wanted, group in groupby(range(len(parsed)), key=marked.__getitem__):
        run = [parsed[index] for index in group]
        if not wanted:
            lead = sentences_of(run[-1:]) if run[-1].kind in ("paragraph", "item") else []
            continue
        text, first = _exact(passage, run), run[0].lines[0]
        if run[0] is not parsed[0] and lead:
            text, first = f"{' '.join(s.markdown for s in lead)}\n\n{text}", lead[0].lines[0]
        yield _quote(passage, text, (first, run[-1].lines[1]))


def _units(parsed: Sequence[Block]) -> list[_Unit]:
    units = [_Unit(s.block, fold(s.text), s.markdown, s.lines) for s in sentences_of(parsed)]
    units += [_Unit(i, fold(b.text), "", b.lines) for i, b in enumerate(parsed) if b.kind == "code"]
    return sorted((unit for unit in units if unit.words), key=lambda unit: unit.block)


def _raw(passage: Passage, lines: Lines) -> str:
    return "\n".join(passage.text.split("\n")[lines[0] - 1 : lines[1]])


def _exact(passage: Passage, run: Sequence[Block]) -> str:
    """The blocks' own lines, less the indent of a list that they are lifted out of."""
    text = _raw(passage, (run[0].lines[0], run[-1].lines[1])).strip("\n")
    indent = len(text) - len(text.lstrip(" ")) if run[0].depth else 0
    return re.sub(rf"(?m)^ {{1,{indent}}}", "", text) if indent else text


def _quote(passage: Passage, markdown: str, lines: Lines) -> Quote:
    shift = passage.lines[0] - 1
    return Quote(passage, markdown, (lines[0] + shift, lines[1] + shift))
