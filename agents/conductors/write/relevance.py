"""How much each excerpt has to say about each part of a topic."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from organism import Passage
from organism.packs.writing.grounding.polarity import is_negative
from organism.text import note
from organism.text.analysis import language, terms, words
from organism.text.sentences import Sentence
from organism.text.standalone import code_in

from .excerpts import Excerpt, Quotable, entire, quotables
from .reading import read

Terms = frozenset[str]

_JOINT = re.compile(r"[,;&、，和与]|\s(?:and|or|vs\.?|versus|y|und|et|и)\s", re.IGNORECASE)
_COPULA = re.compile(
    r" (?:is|are|means|refers to|es|son|est|sont|ist|sind|é|è|—) |是|とは", re.IGNORECASE
)
_EMPHASISED = re.compile(r"(?<![\\*])\*+([^*]{2,40})\*")
_CONTENTLESS = re.compile(
    r"summary|overview|introduction|intro|conclusions?|notes?|background|basics|about",
    re.IGNORECASE,
)


class Statement(NamedTuple):
    """One sentence. Two with the same terms disagree if the rest differs."""

    terms: Terms
    denies: bool
    figures: frozenset[str]


@dataclass(frozen=True)
class Candidate:
    excerpt: Excerpt
    heading: str
    fit: tuple[float, ...]
    """From 0 to 1, for each part of the topic: how far the passage is about it."""
    merit: float
    """How good the excerpt is, whatever the passage."""
    defines: bool
    """It says what a part of the topic is."""
    says: tuple[Statement, ...]


class ArticleSubject:
    """A topic, read in the language of its passages, which come best note first."""

    def __init__(self, topic: str, passages: Sequence[Passage]) -> None:
        self.topic, self.passages = topic, passages
        self.language = language(" ".join(passage.text[:400] for passage in passages[:10]))
        self._terms: dict[str, Terms] = {}
        self.counts = [Counter(terms(passage.text, self.language)) for passage in passages]
        known = frozenset(
            term
            for passage, counts in zip(passages, self.counts, strict=True)
            for term in counts.keys() | self.terms(" ".join([passage.title, *passage.headings]))
        )
        self.sources = list(dict.fromkeys(passage.source for passage in passages))
        self._readings = read(passages)
        parts = [self.terms(part) & known for part in parts_of(topic)]
        self.parts = list(dict.fromkeys(part for part in parts if part)) or [frozenset()]
        self.whole = self.terms(topic) & known

    def terms(self, text: str) -> Terms:
        if text not in self._terms:
            self._terms[text] = frozenset(terms(text, self.language))
        return self._terms[text]

    def entire(self) -> list[Candidate]:
        """All that the passages say, in order."""
        fit = (1.0,) * len(self.parts)
        return [
            Candidate(excerpt, self._heading(reading.passage), fit, 1, False, self._says(excerpt))
            for reading in self._readings
            for excerpt in entire(reading)
        ]

    def candidates(self, least: float) -> list[Candidate]:
        """The excerpts of the passages that fit some part of the topic at least this well."""
        by_part = zip(*map(self._fits, self.parts), strict=True)
        fits = dict(zip(self._readings, by_part, strict=True))
        fitting = [reading for reading, fit in fits.items() if max(fit) >= least]
        return [
            self._candidate(quotable, fits[quotable.excerpt.reading])
            for quotable in quotables(fitting, self.passages, self.topic)
        ]

    def _fits(self, part: Terms) -> list[float]:
        """How far each passage is about this part of the topic, the best being 1."""
        fits, seen = [], Counter[str]()
        for passage, counts in zip(self.passages, self.counts, strict=True):
            # A note tends to open with what matters most, and to end in detail.
            early = 10 / (10 + seen[passage.source])
            seen[passage.source] += 1
            above = self.terms(" ".join([passage.title, *passage.headings, *passage.parents]))
            used = sum(counts[term] / (counts[term] + 1.5) for term in part) / (len(part) or 1)
            headed = share(part, self.terms(passage.heading)) ** 2 + share(part, above) ** 2
            covered = 0.2 + 0.8 * share(part, above | counts.keys())
            own = covered * (0.3 * early + 0.35 * used + 0.175 * headed)
            ranked = max(0.8 ** self.sources.index(passage.source), 0.5)
            home = (ranked + max(ranked, self._likeness(part, passage.title))) / 2
            fits.append(own**0.35 * home)
        return [fit / max(fits) for fit in fits]

    def _says(self, excerpt: Excerpt) -> tuple[Statement, ...]:
        return tuple(
            Statement(
                self.terms(text),
                is_negative(words(text), self.language),
                frozenset(re.findall(r"\d+", text)),
            )
            for text in (sentence.text for sentence in excerpt.sentences)
        )

    def _likeness(self, part: Terms, title: str) -> float:
        named = self.terms(title)
        return share(part, named) ** 2 * (0.6 + 0.4 * share(named, self.whole))

    def _candidate(self, quotable: Quotable, fit: tuple[float, ...]) -> Candidate:
        excerpt = quotable.excerpt
        says = self._says(excerpt)
        said = frozenset().union(*(each.terms for each in says))
        first = says[0].terms if says else said
        heading = self._heading(excerpt.passage)
        on_topic = max(share(part, said) + share(part, first) for part in self.parts) / 2
        kindred = share(self.terms(excerpt.passage.title), said)
        defined = [self.terms(name) for s in excerpt.sentences for name in _defined_in(s)]
        defines = any(name in (*self.parts, self.whole) for name in defined if name)
        titled = self.terms(excerpt.passage.title) | self.terms(heading)
        introduces = any(name <= titled for name in defined if name)
        coins = any(_EMPHASISED.search(sentence.markdown) for sentence in excerpt.sentences)
        merit = (
            0.4
            + 0.25 * on_topic
            + 0.15 * kindred
            + 0.25 * share(self.terms(heading), said)
            + 0.2 * quotable.opens
            + 0.15 * coins
            + 0.25 * defines
            + 0.3 * introduces
        )
        # A list is complete at any length, where a lone short sentence reads as a scrap.
        substance = 0.4 + 0.6 * min(excerpt.words / (65 if excerpt.is_prose else 40), 1) ** 0.7
        # The deeper the heading and the more code, the finer the detail.
        breadth = 0.92 ** max(len(excerpt.passage.headings) - 1, 0)
        spans = sum(len(code_in(sentence)) for sentence in excerpt.sentences)
        breadth *= 1 - min(2 * spans / excerpt.words, 0.3)
        # A definition stands by itself wherever in its paragraph it comes.
        opening = [name for first in excerpt.sentences[:1] for name in _defined_in(first)]
        leads = any(self.terms(name) & titled for name in opening)
        ease = max(quotable.ease, 0.9) if leads and introduces else quotable.ease
        merit *= substance * breadth * ease * (1 if on_topic or kindred else 0.8)
        defines = defines or self.terms(excerpt.passage.title) == self.whole
        return Candidate(excerpt, heading, fit, merit, defines, says)

    def _heading(self, passage: Passage) -> str:
        """The nearest heading that names a subject: "Summary" says nothing outside its note."""
        trail = dict.fromkeys([passage.heading, *reversed(passage.headings), passage.title])
        midway = passage.source == self.sources[0] and passage.heading != self.passages[0].heading
        named = [text for text in trail if text and (midway or not _CONTENTLESS.fullmatch(text))]
        heading = named[0] if named else passage.title or passage.source
        if len(named) > 1 and self._needs_its_parent(passage, heading, named[1]):
            heading = f"{named[1].rstrip(':')}: {heading}"
        if passage.outdated:
            return f"{heading} (outdated)"
        # Beside other notes, one that speaks for a day says which.
        dated = passage.dated and len(self.sources) > 1 and heading == passage.title
        undated_name = dated and not note.parse("", heading).date
        return f"{heading} ({passage.date})" if undated_name else heading

    def _needs_its_parent(self, passage: Passage, heading: str, parent: str) -> bool:
        """Whether "Examples" or "impact", by itself, could be taken for something else's."""
        if parent == passage.title and passage.source == self.sources[0]:
            return False
        own = self.terms(heading)
        elsewhere = any(
            other.heading == heading and other.headings != passage.headings
            for other in self.passages
        )
        borrowed = passage.source != self.sources[0] and not own & (self.terms(parent) | self.whole)
        return elsewhere or borrowed or len(own) < 2


def _defined_in(sentence: Sentence) -> list[str]:
    """The words that it sets in italics, or that it starts with before "is"."""
    named = _EMPHASISED.findall(sentence.markdown) if sentence.kind != "item" else []
    copula = _COPULA.search(sentence.text, 0, 60)
    if copula and len(sentence.text[: copula.start()].split()) <= 4:
        named.append(sentence.text[: copula.start()])
    return named


def parts_of(topic: str) -> list[str]:
    """The subjects that a topic such as "tides and currents" joins."""
    return [part.strip() for part in _JOINT.split(topic) if part.strip()]


def share(wanted: Terms, found: Terms) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0.0
