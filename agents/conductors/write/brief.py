"""A draft without a model: the research's own sentences, each cited."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from organism.packs.writing.text.phrases import phrases
from organism.packs.writing.text.requirements import read_requirements
from organism.packs.writing.text.research import Finding
from organism.text.analysis import language
from organism.text.markdown import blocks, escape, plain
from organism.text.sentences import sentences, sentences_of

from .excerpts import length
from .guideline import Guideline, Order

_POST_CHARACTERS = 2500


def assemble(order: Order, plan: Guideline, findings: Sequence[Finding]) -> str:
    label = phrases(language(" ".join(plain(f.quote) for f in findings))).brief
    labels = [f"*{label}*"] if label else []
    asked = read_requirements(order.instructions)
    if order.format == "post":
        return "\n\n".join([*_post(findings, plan.words, asked.paragraphs), *labels])
    parts = [f"# {escape(plan.title)}", *labels]
    if asked.paragraphs:
        return "\n\n".join([*parts, *_paragraphs(_runs(findings), asked.paragraphs)])
    for section, group in groupby(findings, key=lambda finding: finding.section):
        headed = section and section.casefold() != plan.title.casefold()
        parts += [f"## {escape(section)}"] if headed and asked.headings is not False else []
        parts += [_cited(finding) for finding in group]
    return "\n\n".join(part for part in parts if part)


def _cited(finding: Finding) -> str:
    """The quote with a mark on each sentence. Lists and tables keep their shape, code its bytes."""
    mark, parsed = f"[^{finding.number}]", blocks(finding.quote)
    lines, said = finding.quote.split("\n"), sentences_of(parsed)
    text, listing = "", False
    for index, block in enumerate(parsed):
        raw = lines[block.lines[0] - 1 : block.lines[1]]
        part = " ".join(each.markdown + mark for each in said if each.block == index)
        if block.kind == "code":
            part = "\n".join(raw)
        elif block.kind == "table":
            rows = [f"{row.rstrip().removesuffix('|').rstrip()}{mark} |" for row in raw[2:]]
            part = "\n".join([*raw[:2], *rows])
        elif block.kind == "item" and part:
            marker = block.label if block.label[:1].isdigit() else "-" if block.label else " "
            part = f"{'    ' * (block.depth - 1 - block.quoted)}{marker} {part}"
        if part and block.kind != "heading":
            item = block.kind == "item" and bool(block.label)
            text += ("\n" if item and listing else "\n\n") + part
            listing = item
    return text.strip("\n")


def _runs(findings: Sequence[Finding], *, styled: bool = True) -> list[list[str]]:
    """Each finding's prose, a cited sentence at a time."""
    runs = [
        [
            f"{each.markdown if styled else escape(each.text)}[^{finding.number}]"
            for each in sentences(finding.quote)
            if each.kind in ("paragraph", "item")
        ]
        for finding in findings
    ]
    return [run for run in runs if run]


def _paragraphs(runs: list[list[str]], count: int) -> Iterator[str]:
    """Share the runs out evenly. A run is split only if there are too few."""
    if len(runs) < count:
        runs = [[sentence] for run in runs for sentence in run]
    for _, group in groupby(enumerate(runs), key=lambda pair: pair[0] * count // len(runs)):
        yield " ".join(sentence for _, run in group for sentence in run)


def _post(findings: Sequence[Finding], words: int, paragraphs: int | None) -> Iterator[str]:
    """The opening sentence alone as the hook, then the runs that fit. Typed facts fit first."""
    taken: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: finding.source.kind != "typed"):
        text = " ".join(plain(each.quote) for each in (*taken, finding))
        if not taken or (length(text) <= words and len(text) <= _POST_CHARACTERS):
            taken.append(finding)
    runs = _runs([finding for finding in findings if finding in taken], styled=False)
    if paragraphs:
        yield from _paragraphs(runs, paragraphs)
    elif runs:
        yield from (" ".join(run) for run in (runs[0][:1], runs[0][1:], *runs[1:]) if run)
