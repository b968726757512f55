"""Choose the sentences of an extractive brief, and arrange them under headings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from organism import Passage
from organism.text.markdown import plain

from .excerpts import Excerpt
from .relevance import ArticleSubject, Candidate, Statement, share

MARGINAL = 0.55
"""A passage that fits less than this, against the best one, is left out."""
WEAK = 0.27
"""The brief ends early rather than take an excerpt worth less than this, against the first."""
WORDS_PER_SECTION = 65
SHORT = 1.2
"""The best note comes whole if it is no longer than this, against the length asked for."""
ABRIDGED = 2
"""Up to this length it is cut at the ends of its sections. Of a longer one, excerpts are picked."""
BESIDE_A_LONG_NOTE = 0.3
"""The share of the length that may go to short notes which rank below a long one."""


@dataclass(frozen=True)
class Section:
    heading: str
    """Plain text."""
    paragraphs: list[Excerpt]


def choose(
    topic: str,
    passages: Sequence[Passage],
    *,
    words: int = 550,
    outline: Sequence[str] = (),
    more: Sequence[Passage] = (),
    whole: bool = True,
) -> list[Section]:
    """A brief of up to about `words` words; empty if nothing can be quoted.

    `passages` are on the topic, best note first. With `whole`, a note that fits is not cut.
    A heading of `outline` that the brief would have had anyway keeps its content, so deleting or
    moving headings changes nothing else. Any other is filled with what matches it, from `more` too.
    """
    if not passages:
        return []
    subject = ArticleSubject(topic, passages)
    chosen = _short_notes(subject, words) if whole else []
    done = {candidate.excerpt.passage.source for candidate in chosen}
    rest = [c for c in subject.candidates(MARGINAL) if c.excerpt.passage.source not in done]
    left = words - _words(chosen)
    if not chosen or left >= WORDS_PER_SECTION:
        chosen += _select(rest, left, chosen, _by_topic(len(subject.parts), left))
    sections = _arrange(chosen, subject)
    if outline:
        known = {passage.id for passage in passages}
        added = {passage.id: passage for passage in more if passage.id not in known}
        subject = ArticleSubject(topic, [*passages, *added.values()]) if added else subject
        sections = _follow(outline, sections, subject, words)
    return [
        Section(heading, [candidate.excerpt for candidate in chosen])
        for heading, chosen in sections.items()
        if chosen
    ]


def outline(topic: str, passages: Sequence[Passage], words: int = 550) -> list[str]:
    """The headings that `choose` would use."""
    return [section.heading for section in choose(topic, passages, words=words)]


def _short_notes(subject: ArticleSubject, words: int) -> list[Candidate]:
    """All of each note that fits, in rank order, or most of the first."""
    chosen: list[Candidate] = []
    room = words * SHORT
    for _, group in groupby(subject.entire(), key=lambda c: c.excerpt.passage.source):
        note = list(group)
        known = [said for candidate in chosen for said in candidate.says]
        says = [said for candidate in note for said in candidate.says]
        if says and all(any(_alike(said, other) for other in known) for said in says):
            continue
        if _words(note) <= room:
            chosen += note
            room = min(room - _words(note), words - _words(chosen))
        elif not chosen and (shorter := _abridged(note, words)):
            return shorter
        elif not chosen or _words(note) > words:
            room = min(room, words * BESIDE_A_LONG_NOTE)
    return chosen


def _abridged(note: list[Candidate], words: int) -> list[Candidate]:
    """The opening of each section, so no line loses what it leans on. Empty if too little."""
    if _words(note) > ABRIDGED * words:
        return []
    sections = [list(group) for _, group in groupby(note, key=lambda c: c.heading)]
    turns = [
        (_words(section[:at]), number, at)
        for number, section in enumerate(sections)
        for at in range(len(section))
    ]
    kept: list[list[Candidate]] = [[] for _ in sections]
    left = words
    for _, number, at in sorted(turns):
        if len(kept[number]) == at and sections[number][at].excerpt.words <= left:
            kept[number].append(sections[number][at])
            left -= sections[number][at].excerpt.words
    return [c for section in kept for c in section] if kept[0] and left < words / 3 else []


def _words(candidates: Sequence[Candidate]) -> int:
    return sum(candidate.excerpt.words for candidate in candidates)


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
        scrap = not beside and excerpt.words < 20 and excerpt.is_prose and not candidate.defines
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
    if a.passage.id == b.passage.id and _own_lines(a) & _own_lines(b):
        return True
    echoes = sum(any(_alike(x, y) for y in other.says) for x in one.says)
    # One like line does not make a list a copy of another.
    return echoes > (0 if a.is_prose else len(one.says) // 2)


def _own_lines(excerpt: Excerpt) -> set[tuple[int, int]]:
    """Two parts of a list may share a lead-in; a run of its sentences may not repeat it."""
    picks = list(excerpt.picks)
    shared = len(picks) > 1 and picks[0].kind == "statement" and len(picks[0].sentences) == 1
    return {node.lines for node in picks[shared:]}


def _alike(one: Statement, other: Statement) -> bool:
    if one.denies != other.denies or not one.figures <= other.figures:
        return False
    both = len(one.terms & other.terms)
    within = both >= 4 and both >= 0.75 * min(len(one.terms), len(other.terms))
    return within or (both >= 2 and both >= 0.7 * len(one.terms | other.terms))


def _arrange(chosen: list[Candidate], subject: ArticleSubject) -> dict[str, list[Candidate]]:
    """Group by heading: the best note first, and each note in its own order.

    The other notes that state a date come last, in the order of events.
    """

    def place(candidate: Candidate) -> tuple[str, int, tuple[int, int]]:
        passage = candidate.excerpt.passage
        rank = subject.sources.index(passage.source)
        day = str(passage.date) if rank and passage.dated else ""
        return day, rank, candidate.excerpt.quote.lines

    sections: dict[str, list[Candidate]] = {}
    spelled: dict[str, str] = {}
    for candidate in sorted(chosen, key=place):
        heading = spelled.setdefault(_key(candidate.heading), candidate.heading)
        sections.setdefault(heading, []).append(candidate)
    return sections


def _follow(
    headings: Sequence[str],
    natural: dict[str, list[Candidate]],
    subject: ArticleSubject,
    words: int,
) -> dict[str, list[Candidate]]:
    unclaimed = {_key(heading): chosen for heading, chosen in natural.items()}
    typed = dict.fromkeys(heading.strip() for heading in headings if heading.strip())
    sections = {
        heading: unclaimed.pop(_key(heading), []) or unclaimed.pop(_key(plain(heading)), [])
        for heading in typed
    }
    new = [heading for heading, chosen in sections.items() if not chosen]
    spent = sum(map(_words, sections.values()))
    allowance = max((words - spent) // max(len(new), 1), min(WORDS_PER_SECTION, words // 6))
    candidates = subject.candidates(0) if new else []
    # Each excerpt goes to the heading that it matches best, wherever that stands in the outline.
    matches = {id(c): {h: _match(h, c, subject) for h in new} for c in candidates}
    for heading in new:
        match = {key: row[heading] for key, row in matches.items() if row[heading]}
        own = [c for c in candidates if match.get(id(c)) == max(matches[id(c)].values())]
        taken = [candidate for chosen in sections.values() for candidate in chosen]
        chosen = _select(own, allowance, taken, _by_match(match))
        sections[heading] = [c for group in _arrange(chosen, subject).values() for c in group]
    return sections


def _by_match(match: dict[int, float]) -> _Worth:
    return lambda candidate, _: match[id(candidate)] * candidate.merit * (0.5 + max(candidate.fit))


def _match(heading: str, candidate: Candidate, subject: ArticleSubject) -> float:
    """How well an excerpt suits a heading that the user typed; 0 if it does not."""
    if _key(heading) == _key(candidate.heading):
        return 1.5
    asked = subject.terms(heading)
    wanted = asked - subject.whole or asked
    headed = subject.terms(candidate.heading)
    said = frozenset().union(*(each.terms for each in candidate.says))
    if share(wanted, headed | said) <= 0.5 and share(wanted, headed) < 0.5:
        return 0
    return (share(asked, headed) + share(asked, said)) / 2


def _key(heading: str) -> str:
    return " ".join(heading.casefold().split())
