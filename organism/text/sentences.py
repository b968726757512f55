"""The sentences of a Markdown document, each with its lines, citations and links."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from organism.text.boundaries import CODE, ends
from organism.text.inline import Rendered, Run, code_span, escape_inside, protect_start
from organism.text.markdown import Block, Kind, blocks, escape, plain

_ADDRESS = re.compile(r"https?://[^\s<>\"”’，。\ue000]+")


@dataclass(frozen=True)
class Sentence:
    text: str
    """As a reader sees it."""
    markdown: str
    """One line that renders as `text`, with its code spans and emphasis but no links or tags."""
    lines: tuple[int, int]
    """First and last line, from 1."""
    citations: tuple[str, ...] = ()
    """The labels of its footnote marks."""
    links: tuple[str, ...] = ()
    kind: Kind = "paragraph"
    block: int = 0
    """Its block's index in `blocks(text)`."""


def sentences(text: str) -> list[Sentence]:
    """Every sentence outside code blocks. A heading or a table row counts as one."""
    return sentences_of(blocks(text))


def sentences_of(parsed: Sequence[Block]) -> list[Sentence]:
    """The same, for a document that is already parsed."""
    return [
        sentence
        for index, block in enumerate(parsed)
        for shown in block.rendered
        if shown.text.strip()
        for sentence in _split(shown, block.kind, index)
    ]


def _split(shown: Rendered, kind: Kind, block: int) -> Iterator[Sentence]:
    text = shown.text
    masked = "".join(
        CODE * (run.end - run.start) if run.code or run.maths else text[run.start : run.end]
        for run in shown.runs
    )[: len(text)]
    cuts = [] if kind in ("heading", "table", "maths") else list(ends(masked))
    cited: dict[int, list[tuple[str, int]]] = {}
    for offset, label, line in shown.citations:
        cited.setdefault(bisect_left(cuts, offset), []).append((label, line))
    starts = [run.start for run in shown.runs]
    for index, (start, end) in enumerate(pairwise([0, *cuts, len(text)])):
        start = end - len(text[start:end].lstrip())
        runs = [
            run._replace(start=max(run.start, start), end=min(run.end, end))
            for run in shown.runs[bisect_right(starts, start) - 1 : bisect_left(starts, end)]
        ]
        marks = cited.get(index, [])
        yield Sentence(
            text=text[start:end],
            markdown=_markdown(text, runs),
            lines=(runs[0].line, max([runs[-1].line, *(line for _, line in marks)])),
            citations=tuple(dict.fromkeys(label for label, _ in marks)),
            links=tuple(dict.fromkeys(_links(masked, runs))),
            kind=kind,
            block=block,
        )


def _links(masked: str, runs: list[Run]) -> Iterator[str]:
    for link, group in groupby(runs, key=lambda run: run.link):
        if link:
            yield link
            continue
        for address in _ADDRESS.findall("".join(masked[run.start : run.end] for run in group)):
            address = address.rstrip(".,;:!?']")
            unopened = address.count(")") > address.count("(")
            yield address.removesuffix(")").rstrip(".,;:!?") if unopened else address


def _markdown(text: str, runs: list[Run]) -> str:
    expected = text[runs[0].start : runs[-1].end]
    if any(run.code or run.emphasis or run.maths for run in runs):
        # Whether a delimiter works depends on its neighbours, so the parser has the last word.
        for attempt in (runs, [run._replace(emphasis="") for run in runs]):
            written = protect_start("".join(_styled(text, attempt)))
            if plain(written) == expected:
                return written
    return escape(expected)


def _styled(text: str, runs: list[Run]) -> Iterator[str]:
    for emphasis, group in groupby(runs, key=lambda run: run.emphasis):
        inside = "".join(
            write("".join(text[run.start : run.end] for run in same))
            for write, same in groupby(group, key=_writer)
        )
        core = inside.strip()
        yield inside.replace(core, f"{emphasis}{core}{emphasis}", 1) if core else inside


def _writer(run: Run) -> Callable[[str], str]:
    return code_span if run.code else str if run.maths else escape_inside
