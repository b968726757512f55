"""How much each excerpt has to say about each part of a topic."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from organism import Passage
from organism.text.analysis import language, terms
from organism.text.sentences import Sentence
from organism.text.standalone import code_in

from .excerpts import Excerpt, Quotable, quotables

Terms = frozenset[str]

CHAPTER = 4
"""Notes fewer than this many places apart in reading order may belong together."""

_JOINT = re.compile(r"[,;&、，和与]|\s(?:and|or|vs\.?|versus|y|und|et|и)\s", re.IGNORECASE)
_COPULA = re.compile(
    r" (?:is|are|means|refers to|es|son|est|sont|ist|sind|é|è|—) |是|とは", re.IGNORECASE
)
_EMPHASISED = re.compile(r"(?<![\\*])\*+([^*]{2,40})\*")
_CONTENTLESS = re.compile(
    r"summary|overview|introduction|intro|conclusions?|notes?|background|basics|about",
    re.IGNORECASE,
)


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
    says: tuple[Terms, ...]
    """The terms of each sentence."""


class Subject:
    """A topic, read in the language of the passages found for it."""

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
        self.vocabulary: dict[str, set[str]] = {}
        for passage, counts in zip(passages, self.counts, strict=True):
            self.vocabulary.setdefault(passage.source, set()).update(
                counts, self.terms(passage.title)
            )
        known -= self._setting()
        parts = [self.terms(part) & known for part in parts_of(topic)]
        self.parts = list(dict.fromkeys(part for part in parts if part)) or [frozenset()]
        self.whole = self.terms(topic) & known

    def _setting(self) -> Terms:
        """The "Python" of "loops in Python", if nearly every note is about Python anyway."""
        subject, _, rest = self.topic.casefold().rpartition(" in ")
        setting, notes = self.terms(rest), self.vocabulary.values()
        everywhere = len(notes) >= 5 and sum(setting <= note for note in notes) >= 0.8 * len(notes)
        return setting - self.terms(subject) if self.terms(subject) and everywhere else frozenset()

    def terms(self, text: str) -> Terms:
        if text not in self._terms:
            self._terms[text] = frozenset(terms(text, self.language))
        return self._terms[text]

    def fits(self) -> list[tuple[float, ...]]:
        """For each passage, how far it is about each part of the topic."""
        return list(zip(*map(self._fits, self.parts), strict=True))

    def candidates(self, least: float) -> list[Candidate]:
        """The excerpts of the passages that fit some part of the topic at least this well."""
        fits = dict(zip(map(id, self.passages), self.fits(), strict=True))
        fitting = [passage for passage in self.passages if max(fits[id(passage)]) >= least]
        return [
            self._candidate(quotable, fits[id(quotable.excerpt.passage)])
            for quotable in quotables(fitting, self.passages, self.topic)
        ]

    def _fits(self, part: Terms) -> list[float]:
        best = max(passage.score for passage in self.passages)
        own = []
        for rank, (passage, counts) in enumerate(zip(self.passages, self.counts, strict=True)):
            ranked = max(passage.score, 0) / best if best > 0 else 10 / (10 + rank)
            if not part:
                own.append(ranked)
                continue
            above = self.terms(" ".join([passage.title, *passage.headings]))
            used = sum(counts[term] / (counts[term] + 1.5) for term in part) / len(part)
            headed = share(part, self.terms(passage.heading)) ** 2 + share(part, above) ** 2
            covered = share(part, above | counts.keys())
            own.append(covered * (0.3 * ranked + 0.35 * used + 0.175 * headed))
        # A note that keeps returning to the subject is its home; elsewhere it is an aside.
        notes: dict[str, list[float]] = {}
        for passage, fit in zip(self.passages, own, strict=True):
            notes.setdefault(passage.source, []).append(fit)
        titled = {passage.source: passage for passage in self.passages}
        openers = [note for note in titled.values() if part and self.terms(note.title) == part]
        homes = {}
        for source, note in titled.items():
            named = self._likeness(part, note.title)
            # What closely follows a note named for the subject tends to be the rest of its chapter.
            if any(
                o.topic == note.topic and 0 < note.position - o.position < CHAPTER for o in openers
            ):
                named = max(named, 0.8)
            homes[source] = sum(sorted(notes[source])[-3:]) / 3 + 0.8 * named
            # A note that never mentions the rest of the topic may use this part in another sense.
            if not named and not self.whole <= self.vocabulary[source]:
                homes[source] *= 0.6
        home = max(homes.values()) or 1
        fits = [
            fit**0.35 * (0.2 + 0.8 * homes[passage.source] / home)
            for passage, fit in zip(self.passages, own, strict=True)
        ]
        top = max(fits) or 1
        return [fit / top for fit in fits]

    def _likeness(self, part: Terms, title: str) -> float:
        named = self.terms(title)
        return share(part, named) ** 2 * (0.6 + 0.4 * share(named, self.whole))

    def _candidate(self, quotable: Quotable, fit: tuple[float, ...]) -> Candidate:
        excerpt = quotable.excerpt
        says = tuple(self.terms(sentence.text) for sentence in excerpt.sentences)
        said = frozenset().union(*says)
        heading = self._heading(excerpt.passage)
        on_topic = max(share(part, said) + share(part, says[0]) for part in self.parts) / 2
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
        substance = 0.4 + 0.6 * min(excerpt.words / (25 if excerpt.markers else 65), 1) ** 0.7
        # The deeper the heading and the more code, the finer the detail.
        breadth = 0.92 ** max(len(excerpt.passage.headings) - 1, 0)
        spans = sum(len(code_in(sentence)) for sentence in excerpt.sentences)
        breadth *= 1 - min(2 * spans / excerpt.words, 0.3)
        # A definition stands by itself wherever in its paragraph it comes.
        leads = any(self.terms(name) & titled for name in _defined_in(excerpt.sentences[0]))
        ease = max(quotable.ease, 0.9) if leads and introduces else quotable.ease
        merit *= substance * breadth * ease * (1 if on_topic or kindred else 0.8)
        defines = defines or self.terms(excerpt.passage.title) == self.whole
        return Candidate(excerpt, heading, fit, merit, defines, says)

    def _heading(self, passage: Passage) -> str:
        """The nearest heading that names a subject: "Summary" says nothing outside its note."""
        trail = dict.fromkeys([passage.heading, *reversed(passage.headings), passage.title])
        named = [text for text in trail if text and not _CONTENTLESS.fullmatch(text)]
        if len(named) > 1 and named[0].isalpha() and named[0].islower() and not named[1].islower():
            return f"{named[1]}: {named[0]}"
        return named[0] if named else passage.title or passage.source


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
