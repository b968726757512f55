"""Research without a tool loop: choose quotes from what the notes and the pages gave."""

from collections.abc import Callable, Iterator, Sequence

from organism import Passage
from organism.text.analysis import language, terms

from . import extract
from .guideline import Guideline
from .quoting import procedures, whole
from .reading import PassageReading, Quote, length
from .web import rank

PASSAGES_FOR_A_HEADING = 4
_SHORT_NOTE = 300
_WORDS_ALWAYS_GIVEN = 1500
_MOST_GIVEN = 60
_WEB_SHARE = 0.4
"""Of a brief's words, when the notes cover the topic too."""

Quotes = Iterator[tuple[str, Quote]]
Retrieve = Callable[[str], list[Passage]]


def sentences(
    topic: str,
    plan: Guideline,
    about: Retrieve,
    best: Sequence[Passage],
    web: Sequence[Passage],
    *,
    code: bool,
) -> Quotes:
    """Without a model, the research is already the brief: lines that can stand alone."""
    for_web = round(plan.words * (_WEB_SHARE if best else 1)) if web else 0
    if best:
        # A heading that the person typed is a topic of its own.
        own = {*extract.outline(topic, best, plan.words), *(passage.heading for passage in best)}
        more = [passage for h in plan.outline if h not in own for passage in about(h)]
        words = plan.words - for_web
        chosen = extract.choose(topic, best, words=words, outline=plan.outline, more=more)
        yield from _quotes(chosen, best if code else [], plan)
    # Page by page, so that one long page does not crowd out another that the user named.
    addresses = list(dict.fromkeys(passage.source for passage in web))
    for address in addresses:
        page = [passage for passage in web if passage.source == address]
        chosen = extract.choose(topic, page, words=max(for_web // len(addresses), 40), whole=False)
        for _, quote in _quotes(chosen, page if code else [], plan):
            yield _place(quote, plan), quote


def passages(
    topic: str, plan: Guideline, retrieve: Retrieve, best: Sequence[Passage], web: Sequence[Passage]
) -> Quotes:
    """A model gets whole passages, code and tables included, and all of a short note."""
    groups = [(h, (retrieve(h) if best else []) + rank(h, web, 0.5)[:2]) for h in plan.outline]
    leading = {passage.source: passage for passage in reversed(web)}
    own = best if are_few(best, plan) else [*best[:1], *rank(topic, best)[:PASSAGES_FOR_A_HEADING]]
    taken = [*(passage for _, found in groups for passage in found), *own]
    rest = [*with_short_notes(taken, best), *web[:PASSAGES_FOR_A_HEADING], *leading.values()]
    seen: set[str] = set()
    for heading, found in [*groups, (topic if best else plan.title, rest)]:
        for passage in (passage for passage in found if passage.id not in seen):
            seen.add(passage.id)
            yield heading, whole(passage)


def are_few(found: Sequence[Passage], plan: Guideline) -> bool:
    """Whether the writer can be given them all, so that nobody has to choose."""
    words = sum(length(passage.text) for passage in found)
    return words <= max(3 * plan.words, _WORDS_ALWAYS_GIVEN) and len(found) <= _MOST_GIVEN


def with_short_notes(taken: Sequence[Passage], best: Sequence[Passage]) -> list[Passage]:
    """These, and the rest of each short note among them: its `why` may share no word with them."""
    found = {passage.id: passage for passage in taken}
    for source in dict.fromkeys(passage.source for passage in taken):
        note = [passage for passage in best if passage.source == source]
        if sum(length(passage.text) for passage in note) <= _SHORT_NOTE:
            found |= {passage.id: passage for passage in note}
    return [*found.values()]


def _quotes(
    chosen: Sequence[extract.Section], how_to: Sequence[Passage], plan: Guideline
) -> Quotes:
    """The excerpts. For a how-to, each passage's steps and code too, in the order of the note."""
    quoted = {excerpt.passage.id for section in chosen for excerpt in section.paragraphs}
    done: set[str] = set()
    for section in chosen:
        quotes = [excerpt.quote for excerpt in section.paragraphs]
        homes = {(quote.passage.source, quote.passage.heading) for quote in quotes}
        # A section's steps may be a passage of their own, with no sentence that stands alone.
        beside = [p for p in how_to if p.id not in quoted and (p.source, p.heading) in homes]
        for passage in [*(quote.passage for quote in quotes), *beside] if how_to else []:
            if passage.id not in done:
                done.add(passage.id)
                steps = [s for s in _steps(passage) if not any(_holds(q, s) for q in quotes)]
                quotes = [q for q in quotes if not any(_overlap(q, s) for s in steps)] + steps
        if how_to:
            notes = list(dict.fromkeys(e.passage.source for e in section.paragraphs))
            quotes.sort(key=lambda quote: (notes.index(quote.passage.source), quote.lines))
        yield from ((section.heading, quote) for quote in quotes)
    for passage in (passage for passage in how_to[:2] if passage.id not in done):
        yield from ((_place(quote, plan), quote) for quote in _steps(passage))


def _steps(passage: Passage) -> list[Quote]:
    return [excerpt.quote for excerpt in procedures(PassageReading(passage))]


def _holds(one: Quote, other: Quote) -> bool:
    return _overlap(one, other) and other.markdown in one.markdown


def _overlap(one: Quote, other: Quote) -> bool:
    same = one.passage.id == other.passage.id
    return same and one.lines[0] <= other.lines[1] and other.lines[0] <= one.lines[1]


def _place(quote: Quote, plan: Guideline) -> str:
    """The outline's nearest heading. A page never writes a heading of its own."""
    code = language(quote.passage.text)
    above, said = (set(terms(text, code)) for text in (quote.passage.heading, quote.markdown))

    def fit(heading: str) -> float:
        wanted = set(terms(heading, code))
        return (len(wanted & above) + len(wanted & said)) / (len(wanted) or 1)

    return max(reversed(plan.outline), key=fit, default="")
