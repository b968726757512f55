"""Gather what the notes and the web say under each of the guideline's headings."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from organism import BrainError, ConductorContext, Passage

from ...faculties.retrieval.contract import RetrievalRequest
from . import extract, fixed_order
from .dossier import Dossier
from .guideline import Guideline
from .research_loop import Researcher
from .web import addresses_in, rank, without_addresses

__all__ = ["about", "addresses_in", "gather", "survey", "uncovered"]

_PASSAGES_FOR_A_TOPIC = 40
_PASSAGES_FOR_A_TOOL = 8
_PAGES_FROM_A_SEARCH = 4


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


def about(ctx: ConductorContext, topic: str, notes: Path | None) -> list[Passage]:
    """The topic's passages, or none if the notes do not cover it or only touch on it."""
    opinion = ctx.consult(RetrievalRequest(query=topic, k=_PASSAGES_FOR_A_TOPIC, within=notes))
    covered = opinion.found and not opinion.lacking
    return [passage for passage in opinion.passages if covered and not passage.stale]


def survey(ctx: ConductorContext, topic: str, notes: Path | None) -> list[Passage]:
    """The topic's passages and more of the notes that are most about it, if it is covered."""

    def nearest(query: str) -> list[Passage]:
        if query == topic:
            return about(ctx, topic, notes)
        return search(ctx, query, notes, covered=False)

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
    lacking = ctx.consult(RetrievalRequest(query=topic, k=1, within=notes)).lacking
    why = f" In no note: {', '.join(lacking)}." if lacking else ""
    refusal = f"The notes don't cover “{topic}”, so nothing was written.{why}"
    return f"{refusal}\nThey cover: {names}{more}."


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
    """The text of research.md, or None if nothing covers the topic.

    `addresses` are read even without `web`. `code` asks for steps and code blocks too.
    `on_progress` gets the whole text after each citation.
    """
    dossier = Dossier(ctx, task, topic, plan.outline, on_progress)
    given = dossier.read(addresses)
    typed = without_addresses(topic)
    if not (subject := typed or (given[0].title if given else "")):
        return None
    # A page's title does not get to choose which notes are quoted.
    best = survey(ctx, typed, notes) if typed else []
    if not (best or given or web):
        return None
    if ctx.model.calls_tools:
        retrieve = partial(search, ctx, notes=notes, k=_PASSAGES_FOR_A_TOOL)
        Researcher(
            ctx, dossier, topic, plan, retrieve, web=web, addresses=addresses, code=code
        ).run()
        if dossier.findings:
            return dossier.text()
        ctx.status("The model cited nothing, so the research runs in its fixed order.")
    # The user vouches for a page that they named. One that a search found must be on the topic.
    pages = rank(subject, given) + (_found(dossier, subject, addresses) if web else [])
    retrieve = partial(search, ctx, notes=notes, k=fixed_order.PASSAGES_FOR_A_HEADING)
    if ctx.model.off:
        quotes = fixed_order.sentences(subject, plan, retrieve, best, pages, code=code)
    else:
        quotes = fixed_order.passages(subject, plan, retrieve, best, pages)
    for section, quote in quotes:
        try:
            dossier.cite(section, quote)
        except BrainError as error:
            ctx.status(f"Left out a quote from {quote.passage.source}: {error}")
    return dossier.text() if dossier.findings else None


def _found(dossier: Dossier, subject: str, known: Sequence[str]) -> list[Passage]:
    """Only the topic is searched for: the outline is made from the notes, which are private."""
    addresses = []
    with suppress(BrainError):  # The dossier notes it.
        addresses = [hit.address for hit in dossier.search(subject) if hit.address not in known]
    passages = dossier.read(addresses[:_PAGES_FROM_A_SEARCH])
    return rank(subject, passages, 0.6)[:_PASSAGES_FOR_A_TOPIC]
