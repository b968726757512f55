"""Decide which notes a topic is about, and gather what they and the web say on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from organism import BrainError, ConductorContext, Passage
from organism.text.analysis import terms

from ...faculties.retrieval.contract import RetrievalRequest
from . import fixed_order
from .dossier import Dossier
from .guideline import Guideline
from .research_loop import Researcher
from .web import addresses_in, rank, without_addresses

__all__ = ["about", "addresses_in", "gather", "uncovered"]

_PASSAGES_FOR_A_TOPIC = 40
_PASSAGES_FOR_A_TOOL = 8
_PAGES_FROM_A_SEARCH = 4


def about(ctx: ConductorContext, topic: str, notes: Path | None) -> list[Passage]:
    """The passages of the notes that are about the topic, best note first. None, if no note is.

    A note marked outdated counts only if the topic names it, or no current note is on the topic.
    """
    found = ctx.memory.about(topic, within=notes).notes
    if not found and notes and notes.is_file():
        # The person chose this note, so a mention in it is enough.
        opinion = ctx.consult(RetrievalRequest(query=topic, within=notes))
        mentions = [passage for passage in opinion.passages if opinion.found and not passage.stale]
        return sorted(mentions, key=lambda passage: passage.lines)
    named = [note for note in found if note.outdated and terms(note.title) == terms(topic)]
    current = [*named, *(note for note in found if not note.outdated)]
    return [passage for note in current or found for passage in note.passages]


def _within(
    ctx: ConductorContext, best: Sequence[Passage], notes: Path | None, k: int, query: str
) -> list[Passage]:
    """What the topic's notes say on a query, then notes that are about the query itself."""
    found = [*rank(query, best, 0.5)[:k], *rank(query, about(ctx, query, notes))[:k]]
    return list({passage.id: passage for passage in found}.values())[:k]


def uncovered(ctx: ConductorContext, topic: str, notes: Path | None) -> str:
    """The refusal, with the nearest notes and what the notes do cover."""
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
    if nearest := ctx.memory.about(topic, within=notes).nearest:
        refusal += f"\nThe nearest notes, which are not about it: {'; '.join(nearest)}."
        refusal += " To write from one all the same, name it with --notes FILE."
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
    best = about(ctx, typed, notes) if typed else []
    if not (best or given or web):
        return None
    if ctx.model.calls_tools:
        retrieve = partial(_within, ctx, best, notes, _PASSAGES_FOR_A_TOOL)
        Researcher(
            ctx, dossier, topic, plan, retrieve, web=web, addresses=addresses, code=code
        ).run()
        if dossier.findings:
            return dossier.text()
        ctx.status("The model cited nothing, so the research runs in its fixed order.")
    # The user vouches for a page that they named. One that a search found must be on the topic.
    pages = rank(subject, given) + (_found(dossier, subject, addresses) if web else [])
    if ctx.model.off:
        retrieve = partial(about, ctx, notes=notes)
        quotes = fixed_order.sentences(subject, plan, retrieve, best, pages, code=code)
    else:
        retrieve = partial(_within, ctx, best, notes, fixed_order.PASSAGES_FOR_A_HEADING)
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
