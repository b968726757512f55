"""A draft without a model: the research's own lines, each cited and in its place."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from organism.packs.writing.text.outline import Outline, all_of, is_listed
from organism.packs.writing.text.phrases import phrases
from organism.packs.writing.text.requirements import read_requirements
from organism.packs.writing.text.research import Finding
from organism.packs.writing.voice.profiles import Profile
from organism.text import note
from organism.text.analysis import language, words
from organism.text.markdown import escape, plain
from organism.text.note import Node

from .guideline import Assignment, Guideline
from .reading import length

_POST_CHARACTERS = 2500
_EXHIBITS = ("code", "maths", "row")


def assemble(
    order: Assignment, plan: Guideline, findings: Sequence[Finding], voice: Profile
) -> str:
    label = phrases(language(" ".join(plain(f.quote) for f in findings))).brief
    labels = [f"*{label}*"] if label else []
    asked = read_requirements(order.instructions)
    if order.format == "post":
        return "\n\n".join([*_post(findings, plan, asked.paragraphs), *labels])
    parts = [f"# {escape(plan.title)}", *labels]
    if asked.paragraphs:
        return "\n\n".join([*parts, *_paragraphs(findings, plan.title, asked.paragraphs)])
    headings = "headings" not in voice.without if asked.headings is None else asked.headings
    for number, (section, group) in enumerate(groupby(findings, key=lambda f: f.section)):
        headed = section and (number or section.casefold() != plan.title.casefold())
        parts += [f"## {escape(section)}"] if headed and headings else []
        led = _led([*group], plan.title, headed=headings)
        for (lead_in, _), same in groupby(led, key=lambda pair: (pair[0], pair[1].source.origin)):
            parts += [lead_in, _cited([finding for _, finding in same])]
    return "\n\n".join(part for part in parts if part)


def _led(
    findings: Sequence[Finding], title: str, *, headed: bool = False
) -> Iterator[tuple[str, Finding]]:
    """Each with the lead-in that says what it stands under. `headed`: its section is shown.

    Without its heading, a list under "Never feed" would pass for advice.
    """
    led = False
    for finding in findings:
        source, section = finding.source, finding.section
        own = source.headings[-1:] if source.kind == "note" else []
        own = [each for each in own if each != source.title and not _says(section, each)]
        names = own if headed else [section, *own]
        names = [name.rstrip(":：") for name in names if not _says(title, name)]
        # What follows a lead-in would seem to stand under it.
        names = names or ([(section or title).rstrip(":：")] if led else [])
        led = led or bool(names)
        yield f"{escape(', '.join(names))}:" if names else "", finding


def _says(text: str, heading: str) -> bool:
    return {*words(heading)} <= {*words(text)}


def _cited(findings: Sequence[Finding], *, styled: bool = True) -> str:
    """The quotes of one note, with a mark on each sentence and row."""
    outline = Outline(styled=styled)
    for finding in findings:
        tree = note.parse(finding.quote)
        shown = [n for n in _shown(tree.nodes) if styled or n.kind not in _EXHIBITS]
        outline.add(tree, all_of(shown), f"[^{finding.number}]")
    return outline.text


def _shown(nodes: Sequence[Node]) -> list[Node]:
    return [node for node in nodes if node.kind not in ("heading", "footnote", "aside")]


def _run(finding: Finding, *, styled: bool = True) -> list[str]:
    """A finding as running text, a cited sentence at a time. A task has no place in that."""
    run = []
    for node in _shown(note.parse(finding.quote).nodes):
        if node.kind in _EXHIBITS or not (node.asserted or node.quoted):
            continue
        for each in node.sentences:
            said = each.markdown if styled else escape(each.text)
            if node.quoted:
                said = f"“{said}”"
            elif each.text[-1].isalnum():
                said += ":" if node.children else "."
            run.append(f"{said}[^{finding.number}]")
    return run


def _runs(
    findings: Sequence[Finding], title: str, *, styled: bool
) -> Iterator[tuple[str, Finding, list[str]]]:
    """Those that have running text, each with its lead-in where that changes."""
    runs = {id(finding): _run(finding, styled=styled) for finding in findings}
    last = ""
    for lead_in, finding in _led([each for each in findings if runs[id(each)]], title):
        yield "" if lead_in == last else lead_in, finding, runs[id(finding)]
        last = lead_in


def _paragraphs(
    findings: Sequence[Finding], title: str, count: int, *, styled: bool = True
) -> Iterator[str]:
    """Share the runs out evenly. A run is split only if there are too few."""
    runs = [
        [f"{lead_in} {first}".strip(), *rest]
        for lead_in, _, (first, *rest) in _runs(findings, title, styled=styled)
    ]
    if len(runs) < count:
        runs = [[sentence] for run in runs for sentence in run]
    for _, group in groupby(enumerate(runs), key=lambda pair: pair[0] * count // len(runs)):
        yield " ".join(sentence for _, run in group for sentence in run)


def _post(findings: Sequence[Finding], plan: Guideline, paragraphs: int | None) -> Iterator[str]:
    """The opening sentence alone as the hook, then the runs that fit. Typed facts fit first."""
    taken: list[Finding] = []
    for finding in sorted(findings, key=lambda finding: finding.source.kind != "typed"):
        text = " ".join(plain(each.quote) for each in (*taken, finding))
        if not taken or (length(text) <= plan.words and len(text) <= _POST_CHARACTERS):
            taken.append(finding)
    taken = [finding for finding in findings if finding in taken]
    if paragraphs:
        yield from _paragraphs(taken, plan.title, paragraphs, styled=False)
        return
    for number, (lead_in, finding, run) in enumerate(_runs(taken, plan.title, styled=False)):
        yield from filter(None, [lead_in])
        if any(map(is_listed, note.parse(finding.quote).nodes)):
            yield _cited([finding], styled=False)
        else:
            yield from map(" ".join, filter(None, [run] if number else [run[:1], run[1:]]))
