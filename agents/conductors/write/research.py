"""Decide which notes a topic is about, and gather what they and the web say on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import groupby
from pathlib import Path

from organism import BrainError, ConductorContext, Passage
from organism.text.analysis import terms
from organism.text.counts import counted

from ...faculties.retrieval.contract import RetrievalRequest
from . import mcp_sources, research_by_rules
from .collector import QuoteCollector
from .guideline import Guideline
from .quoting import whole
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
    collector = QuoteCollector(ctx, task, topic, plan.outline, on_progress)
    given = _read(ctx, collector, addresses)
    typed = without_addresses(topic)
    if not (subject := typed or (given[0].title if given else "")):
        return None
    # A page's title does not get to choose which notes are quoted.
    best = _retrieved(ctx, typed, notes) if typed else []
    sources = mcp_sources.servers(ctx)
    if not (best or given or web or sources):
        return None
    # Only the web needs a model to decide what to read next. Code finds what the notes say.
    explores = web or bool(addresses or sources)
    if ctx.model.calls_tools and (explores or not research_by_rules.are_few(best, plan)):
        retrieve = partial(_within, ctx, best, notes, _PASSAGES_FOR_A_TOOL)
        researcher = Researcher(
            ctx, collector, topic, plan, retrieve, web=web, addresses=addresses, code=code
        )
        if explores:
            researcher.run()
        else:
            researcher.sift(best)
            _cite(ctx, collector, _rest_of_short_notes(collector, subject, best))
        if collector.findings:
            return collector.text() if explores else _done(ctx, collector)
        ctx.status("The model cited nothing, so the research runs in its fixed order.")
    # The user vouches for a page that they named. One that a search found must be on the topic.
    pages = rank(subject, given) + (_found(ctx, collector, subject, addresses) if web else [])
    if ctx.model.off:
        retrieve = partial(about, ctx, notes=notes)
        quotes = research_by_rules.sentences(subject, plan, retrieve, best, pages, code=code)
    else:
        retrieve = partial(_within, ctx, best, notes, research_by_rules.PASSAGES_FOR_A_HEADING)
        quotes = research_by_rules.passages(subject, plan, retrieve, best, pages)
    _cite(ctx, collector, quotes)
    return _done(ctx, collector) if collector.findings else None


def _retrieved(ctx: ConductorContext, topic: str, notes: Path | None) -> list[Passage]:
    with ctx.tool("retrieve_content", query=topic) as result:
        found = about(ctx, topic, notes)
        sources = {passage.source for passage in found}
        result.append(f"{counted(len(found), 'passage')} in {counted(len(sources), 'note')}.")
    return found


def _read(
    ctx: ConductorContext, collector: QuoteCollector, addresses: Sequence[str]
) -> list[Passage]:
    if not addresses:
        return []
    with ctx.tool("fetch_page", addresses=[*addresses]) as result:
        found = collector.read(addresses)
        result.append(f"Read {sum(a in collector.pages for a in addresses)} of {len(addresses)}.")
    return found


def _found(
    ctx: ConductorContext, collector: QuoteCollector, subject: str, known: Sequence[str]
) -> list[Passage]:
    """Only the topic is searched for: the outline is made from the notes, which are private."""
    with ctx.tool("web_search", query=subject) as addresses, suppress(BrainError):
        # The collector notes a failure.
        addresses += [hit.address for hit in collector.search(subject) if hit.address not in known]
    passages = _read(ctx, collector, addresses[:_PAGES_FROM_A_SEARCH])
    return rank(subject, passages, 0.6)[:_PASSAGES_FOR_A_TOPIC]


def _rest_of_short_notes(
    collector: QuoteCollector, heading: str, best: Sequence[Passage]
) -> research_by_rules.Quotes:
    quoted = [passage for passage in best if collector.quotes_from(passage)]
    for passage in research_by_rules.with_short_notes(quoted, best):
        if passage not in quoted:
            yield heading, whole(passage)


def _cite(
    ctx: ConductorContext, collector: QuoteCollector, quotes: research_by_rules.Quotes
) -> None:
    for heading, group in groupby(quotes, key=lambda pair: pair[0]):
        with ctx.tool("cite", heading=heading) as result:
            before = len(collector.findings)
            for _, quote in group:
                try:
                    collector.cite(heading, quote)
                except BrainError as error:
                    ctx.status(f"Left out a quote from {quote.passage.source}: {error}")
            result.append(f"Kept {counted(len(collector.findings) - before, 'quote')}.")


def _done(ctx: ConductorContext, collector: QuoteCollector) -> str:
    with ctx.tool("done") as result:
        result.append(f"{counted(len(collector.findings), 'quote')} in all.")
    return collector.text()
