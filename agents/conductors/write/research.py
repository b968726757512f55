"""Gather what the notes say under each of the guideline's headings."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from organism import ConductorContext, KeptSource, Passage
from organism.text.citations import source_id
from organism.text.research import Finding, write_research

from ...faculties.retrieval.contract import RetrievalRequest
from . import extract
from .guideline import Guideline

_PASSAGES_FOR_A_TOPIC = 40
_PASSAGES_FOR_A_HEADING = 4


def search(
    ctx: ConductorContext,
    query: str,
    notes: Path | None,
    k: int = _PASSAGES_FOR_A_TOPIC,
    *,
    covered: bool = True,
) -> list[Passage]:
    """The best current passages, or none if the query must be `covered` and is not."""
    opinion = ctx.consult(RetrievalRequest(query=query, k=k, within=notes))
    if covered and not opinion.found:
        return []
    return [passage for passage in opinion.passages if not passage.stale]


def survey(ctx: ConductorContext, topic: str, notes: Path | None) -> list[Passage]:
    """The topic's passages and more of the notes that are most about it, if it is covered."""

    def nearest(query: str) -> list[Passage]:
        return search(ctx, query, notes, covered=query == topic)

    return extract.gather(topic, nearest)


def uncovered(ctx: ConductorContext, topic: str, notes: Path | None) -> str:
    """The refusal, with what the notes do cover."""
    topics = ctx.consult(RetrievalRequest(topics=True, within=notes)).topics or []
    if not topics:
        return "There are no notes to write from. Name a folder of them with --notes."
    if len(topics) == 1:
        topics = ctx.consult(RetrievalRequest(subtopics=topics[0].name)).subtopics or topics
    largest = sorted(topics, key=lambda each: -each.passages)[:12]
    names = "; ".join(each.name for each in topics if each in largest)
    more = f"; and {len(topics) - len(largest)} more" if len(topics) > len(largest) else ""
    return f"The notes don't cover “{topic}”, so nothing was written.\nThey cover: {names}{more}."


def addresses_in(text: str) -> list[str]:
    """The web addresses that a person typed."""
    return list(dict.fromkeys(a.rstrip(".,;:!?)") for a in re.findall(r"https?://[^\s<>]+", text)))


def gather(
    ctx: ConductorContext,
    task: str,
    topic: str,
    plan: Guideline,
    *,
    notes: Path | None,
    web: bool,
    addresses: Sequence[str],
    code: bool,
    on_progress: Callable[[str], None],
) -> str | None:
    """The text of research.md, or None if nothing covers the topic."""
    passages = survey(ctx, topic, notes)
    if not passages:
        return None
    quoted = (_sentences if ctx.model.off else _passages)(ctx, topic, plan, notes, passages)
    findings: list[Finding] = []
    for number, (section, passage, quote, lines) in enumerate(quoted, 1):
        findings.append(Finding(number, section, _kept(passage), quote, lines))
        ctx.mind.keep_source(task, findings[-1].source)
        on_progress(write_research(topic, findings))
    return write_research(topic, findings) if findings else None


_Quoted = Iterator[tuple[str, Passage, str, tuple[int, int]]]


def _sentences(
    ctx: ConductorContext, topic: str, plan: Guideline, notes: Path | None, best: Sequence[Passage]
) -> _Quoted:
    """Without a model, the research is already the brief: sentences that can stand alone."""
    passages = {passage.id: passage for passage in best}
    own = set(extract.outline(topic, best, plan.words))
    for heading in (heading for heading in plan.outline if heading not in own):
        for passage in search(ctx, heading, notes, _PASSAGES_FOR_A_HEADING):
            passages.setdefault(passage.id, passage)
    chosen = extract.choose(topic, [*passages.values()], words=plan.words, outline=plan.outline)
    for section in chosen:
        for excerpt in section.paragraphs:
            yield section.heading, excerpt.passage, excerpt.markdown(), excerpt.lines


def _passages(
    ctx: ConductorContext, topic: str, plan: Guideline, notes: Path | None, best: Sequence[Passage]
) -> _Quoted:
    """A model gets whole passages, code and tables included."""
    seen: set[str] = set()
    groups = [(h, search(ctx, h, notes, _PASSAGES_FOR_A_HEADING)) for h in plan.outline]
    for heading, passages in [*groups, (topic, best[:_PASSAGES_FOR_A_HEADING])]:
        for passage in (passage for passage in passages if passage.id not in seen):
            seen.add(passage.id)
            yield heading, passage, passage.text.strip("\n"), passage.lines


def _kept(passage: Passage) -> KeptSource:
    return KeptSource(
        id=source_id(f"{passage.source}:{passage.lines[0]}", passage.text),
        kind="note",
        title=passage.title,
        origin=passage.source,
        text=passage.text,
        headings=passage.headings,
        lines=passage.lines,
        page=passage.page,
        public=passage.public,
    )
