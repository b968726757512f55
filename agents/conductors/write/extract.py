"""Choose the sentences of an extractive brief, and arrange them under headings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from organism import Passage
from organism.text.markdown import plain

from .excerpts import Excerpt
from .relevance import CHAPTER, Candidate, Subject, Terms, parts_of, share

MARGINAL = 0.55
"""A passage that fits less than this, against the best one, is left out."""
CENTRAL = 0.8
"""A note with a passage that fits this well is about the topic."""
WEAK = 0.27
"""The brief ends early rather than take an excerpt worth less than this, against the first."""
WORDS_PER_SECTION = 65


@dataclass(frozen=True)
class Section:
    heading: str
    """Plain text."""
    paragraphs: list[Excerpt]


def gather(topic: str, search: Callable[[str], Sequence[Passage]]) -> list[Passage]:
    """The hits for the topic, and more of the few notes that are most about it.

    A search favours passages that repeat the topic's words, and so misses much of the note that
    explains it. `search` gives the best 40 or so passages for a query.
    """
    hits = list(search(topic))
    if not hits:
        return []
    found = {(passage.source, passage.lines): passage for passage in hits}
    # Scores for different queries do not compare, so a latecomer ranks with the last hit.
    last = {"score": min(passage.score for passage in hits)}
    parts = parts_of(topic)
    for part in parts[:4] if len(parts) > 1 else ():
        for passage in search(part)[:10]:
            found.setdefault((passage.source, passage.lines), passage.model_copy(update=last))
    hits = list(found.values())
    fits = zip(hits, Subject(topic, hits).fits(), strict=True)
    ranked = sorted(fits, key=lambda pair: -max(pair[1]))
    homes = {passage.source: passage.title for passage, fit in ranked if max(fit) >= CENTRAL}
    for source, title in list(homes.items())[:4]:
        for passage in search(title):
            if passage.source == source:
                found.setdefault((source, passage.lines), passage.model_copy(update=last))
    return list(found.values())


def choose(
    topic: str, passages: Sequence[Passage], *, words: int = 550, outline: Sequence[str] = ()
) -> list[Section]:
    """A brief of up to about `words` words from ranked passages; empty if none can be quoted.

    A heading of `outline` that the brief would have had anyway keeps its content, so deleting or
    moving headings changes nothing else. Any other heading is filled with what matches it.
    """
    if not passages:
        return []
    subject = Subject(topic, passages)
    relevant = subject.candidates(MARGINAL)
    sections = _arrange(_select(relevant, words, [], _by_topic(len(subject.parts), words)))
    if outline:
        sections = _follow(outline, sections, subject, words)
    return [
        Section(heading, [candidate.excerpt for candidate in chosen])
        for heading, chosen in sections.items()
        if chosen
    ]


def outline(topic: str, passages: Sequence[Passage], words: int = 550) -> list[str]:
    """The headings that `choose` would use."""
    return [section.heading for section in choose(topic, passages, words=words)]


_Worth = Callable[[Candidate, list[Candidate]], float]


def _by_topic(parts: int, words: int) -> _Worth:
    def worth(candidate: Candidate, chosen: list[Candidate]) -> float:
        headings = [other.heading for other in chosen]
        beside = headings.count(candidate.heading)
        if not beside and len(set(headings)) >= max(parts, 2, words // WORDS_PER_SECTION):
            return 0
        # The part of the topic that has had least so far counts most.
        leading = [other.fit.index(max(other.fit)) for other in chosen]
        served = [leading.count(part) for part in range(parts)]
        least = min(served)
        needs = [max(0.6, 0.8 ** (n - least)) * (2 if chosen and not n else 1) for n in served]
        fit = max(fit**2 * need for fit, need in zip(candidate.fit, needs, strict=True))
        excerpt = candidate.excerpt
        scrap = not beside and excerpt.words < 20 and not (excerpt.markers or candidate.defines)
        return (0.7 if scrap else 1) * fit * candidate.merit * 0.8 ** max(beside - 1, 0)

    return worth


def _select(
    candidates: list[Candidate], words: int, elsewhere: list[Candidate], worth: _Worth
) -> list[Candidate]:
    """Take the worthiest excerpt that fits and repeats nothing, until none is left."""
    chosen: list[Candidate] = []
    left = [c for c in candidates if not any(_repeats(c, other) for other in elsewhere)]
    floor = 0.0
    while left:
        fitting = [candidate for candidate in left if candidate.excerpt.words <= words]
        if not fitting:
            return chosen or [min(left, key=lambda candidate: candidate.excerpt.words)]
        value, best = max(((worth(c, chosen), c) for c in fitting), key=lambda pair: pair[0])
        if value <= floor:
            break
        # A definition's bonus would set the bar too high for everything after it.
        floor = floor or WEAK * min(value, 1)
        chosen.append(best)
        words -= best.excerpt.words
        left = [candidate for candidate in left if not _repeats(candidate, best)]
    return chosen


def _repeats(one: Candidate, other: Candidate) -> bool:
    a, b = one.excerpt, other.excerpt
    if a.passage is b.passage and a.sentences[-1].block == b.sentences[-1].block:
        return True
    return any(_alike(x, y) for x in one.says for y in other.says) or a.sentences == b.sentences


def _alike(one: Terms, other: Terms) -> bool:
    both = len(one & other)
    within = both >= 4 and both >= 0.75 * min(len(one), len(other))
    return within or (both >= 2 and both >= 0.7 * len(one | other))


def _arrange(chosen: list[Candidate]) -> dict[str, list[Candidate]]:
    """Group by heading: the note that is most about the topic, then reading order, then asides."""
    if not chosen:
        return {}
    defining = [candidate.excerpt.passage for candidate in chosen if candidate.defines]
    lead = min(defining, key=lambda note: note.position, default=chosen[0].excerpt.passage)
    central = {c.excerpt.passage.source for c in chosen if max(c.fit) >= CENTRAL}

    def place(candidate: Candidate) -> tuple[bool, bool, int, str, tuple[int, int]]:
        note = candidate.excerpt.passage
        aside = note.source not in central and abs(note.position - lead.position) >= CHAPTER
        later = note.source != lead.source
        return later, aside, note.position, note.source, candidate.excerpt.lines

    sections: dict[str, list[Candidate]] = {}
    spelled: dict[str, str] = {}
    for candidate in sorted(chosen, key=place):
        heading = spelled.setdefault(_key(candidate.heading), candidate.heading)
        sections.setdefault(heading, []).append(candidate)
    return sections


def _follow(
    headings: Sequence[str],
    natural: dict[str, list[Candidate]],
    subject: Subject,
    words: int,
) -> dict[str, list[Candidate]]:
    unclaimed = {_key(heading): chosen for heading, chosen in natural.items()}
    typed = dict.fromkeys(heading.strip() for heading in headings if heading.strip())
    sections = {
        heading: unclaimed.pop(_key(heading), []) or unclaimed.pop(_key(plain(heading)), [])
        for heading in typed
    }
    new = [heading for heading, chosen in sections.items() if not chosen]
    spent = sum(candidate.excerpt.words for chosen in sections.values() for candidate in chosen)
    allowance = max((words - spent) // max(len(new), 1), min(WORDS_PER_SECTION, words // 6))
    candidates = subject.candidates(0) if new else []
    # Each excerpt goes to the heading that it matches best, wherever that stands in the outline.
    matches = {id(c): {h: _match(h, c, subject) for h in new} for c in candidates}
    for heading in new:
        match = {key: row[heading] for key, row in matches.items() if row[heading]}
        own = [c for c in candidates if match.get(id(c)) == max(matches[id(c)].values())]
        taken = [candidate for chosen in sections.values() for candidate in chosen]
        chosen = _select(own, allowance, taken, _by_match(match))
        sections[heading] = [c for group in _arrange(chosen).values() for c in group]
    return sections


def _by_match(match: dict[int, float]) -> _Worth:
    return lambda candidate, _: match[id(candidate)] * candidate.merit * (0.5 + max(candidate.fit))


def _match(heading: str, candidate: Candidate, subject: Subject) -> float:
    """How well an excerpt suits a heading that the user typed; 0 if it does not."""
    if _key(heading) == _key(candidate.heading):
        return 1.5
    asked = subject.terms(heading)
    wanted = asked - subject.whole or asked
    headed = subject.terms(candidate.heading)
    said = frozenset().union(*candidate.says)
    if share(wanted, headed | said) <= 0.5 and share(wanted, headed) < 0.5:
        return 0
    return (share(asked, headed) + share(asked, said)) / 2


def _key(heading: str) -> str:
    return " ".join(heading.casefold().split())
