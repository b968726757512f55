"""Questions made by rule from the notes' own sentences, for a lesson without a model."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from hashlib import sha256

from organism import Passage
from organism.packs.learning.cards import Question
from organism.text.markdown import plain
from organism.text.note import Node
from organism.text.sentences import Sentence
from organism.text.standalone import Footing

from .candidates import FAIR, PASSABLE, STRONG, Fact, Recall
from .display import filled
from .distractors import distractors
from .entries import entries, pair
from .excerpt import Excerpt
from .facts import footing, statements
from .idle import askable, lessons_of
from .recall import recalls
from .state import Stop
from .terms import KeyTerm, key_terms
from .vocabulary import Vocabulary

_NEAR = 30
_SAMPLE = 200
_WIDEST = 1500


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:10]


def marks(question: Question) -> list[str]:
    """What to remember of a question, so that neither its sentence nor its term recurs."""
    subject = question.text if question.kind == "open" else question.answer
    return [*_sentences(question.evidence), _mark(subject)]


def is_new(found: Fact | Recall | Question, asked: Collection[str]) -> bool:
    return not any(each in asked for each in _sentences(found.evidence))


def _sentences(evidence: str) -> list[str]:
    return [digest(each) for each in re.split(r"(?<=[.!?])\s+|\n", evidence)]


def _mark(subject: str) -> str:
    return digest(subject.casefold().removesuffix("s"))


def _subject(found: Fact | Recall) -> str:
    return _mark(found.term.text if isinstance(found, Fact) else found.text)


class Examiner:
    def __init__(self, topic: Sequence[Passage], taught: Sequence[Passage]) -> None:
        """Wrong options come from the notes being `taught`, and from no other of the `topic`."""
        ids, sources = {p.id for p in taught}, {p.source for p in taught}
        notes = [passage for passage in topic if passage.source in sources and not passage.outdated]
        notes += [passage for passage in taught if passage.source not in {p.source for p in notes}]
        places = [at for at, passage in enumerate(notes) if passage.id in ids] or [0]
        order = sorted(range(len(notes)), key=lambda at: max(places[0] - at, at - places[-1], 0))
        self._notes = [notes[at] for at in order[:_SAMPLE]]
        self._vocabulary = Vocabulary(topic[:_WIDEST], self._notes)
        self._openings = {(p.source, *p.headings): p.id for p in reversed(notes)}
        self._known: dict[str, list[str]] = {}
        self._first_in: dict[str, str] = {}
        self._found: dict[tuple[str, int, int], list[Fact | Recall]] = {}

    def worth(self, excerpt: Excerpt) -> float:
        """That of its best question. Zero if it has nothing new to ask about."""
        own = excerpt.passage.id
        found = self._candidates(excerpt)
        return next(
            (f.worth for f in found if self._first_in.setdefault(f.evidence, own) == own), 0
        )

    def count(self, excerpts: Sequence[Excerpt], asked: Collection[str], least: float) -> int:
        """How many of their statements, not yet `asked`, give a question of the `least` worth."""
        found = (each for excerpt in excerpts for each in self._candidates(excerpt))
        new = [f for f in found if f.worth >= least and is_new(f, asked)]
        return len(set({f.evidence: _subject(f) for f in reversed(new)}.values()))

    def ask(
        self, stop: Stop, excerpts: Sequence[Excerpt], asked: Collection[str], *, choice: bool
    ) -> Question | None:
        """The best question not yet `asked`; failing that, one asked before, in a new form."""
        every = [found for excerpt in excerpts for found in self._candidates(excerpt)]
        # Gaps and open questions take turns, where both are sound.
        every.sort(key=lambda f: -f.worth - (f.worth >= FAIR and isinstance(f, Fact) == choice))
        fresh = sorted(
            (found for found in every if is_new(found, asked)),
            key=lambda f: (f.worth < FAIR, _subject(f) in asked),
        )
        if fresh:
            return self._question(stop, fresh[0], choice=choice)
        every.sort(key=lambda found: _subject(found) in asked)
        others = (q for q in self._reworded(stop, every) if q != stop.question)
        return next(others, stop.question)

    def _reworded(self, stop: Stop, every: Sequence[Fact | Recall]) -> Iterator[Question]:
        for found in every:
            defined = isinstance(found, Fact) and found.term.kind not in ("label", "value")
            if isinstance(found, Fact) and defined and found.worth >= STRONG + 1:
                yield _own_words(stop, found)
            yield self._question(stop, found, choice=stop.kind != "check")

    def _candidates(self, excerpt: Excerpt) -> list[Fact | Recall]:
        """The best first, with one gap to a statement."""
        passage, span, vocabulary = excerpt.passage, excerpt.span, self._vocabulary
        key = passage.id, span.start, span.stop
        if key not in self._found:
            opens = self._openings.get((passage.source, *passage.headings)) == passage.id
            found = [
                *entries(excerpt, vocabulary),
                *statements(excerpt, self._known_in(passage.source), vocabulary),
                *recalls(excerpt, vocabulary, opens=opens and not span.start),
            ]
            best: dict[tuple[str, type], Fact | Recall] = {}
            for each in sorted(found, key=lambda each: -each.worth):
                if each.worth >= PASSABLE:
                    best.setdefault((each.evidence, type(each)), each)
            self._found[key] = list(best.values())
        return self._found[key]

    def meaning(self, term: str, besides: str) -> tuple[str, Passage] | None:
        """The nearby sentence that says most about a term, other than the evidence `besides`."""
        vocabulary = self._vocabulary
        key = vocabulary.key(plain(term))
        known = [term] if vocabulary.is_term(term) else []
        about: list[tuple[float, str, Passage]] = []
        for passage in self._notes[:_NEAR]:
            for node, sentence in _said(passage) if key[0][:4] in passage.text.casefold() else ():
                if sentence.text in besides or node.quoted:
                    continue
                entry = pair(node) if sentence is node.sentences[0] else None
                found = [
                    (t.weight, t.text) for t in key_terms(sentence.markdown, known, vocabulary)
                ]
                if footing(sentence, node, vocabulary) is not Footing.FREE:
                    found = []
                about += [
                    (weight, sentence.markdown, passage)
                    for weight, text in [*found, *([(9.0, entry[0])] if entry else [])]
                    if weight > 5 and vocabulary.key(plain(text)) == key
                ]
        return max(about, key=lambda said: said[0])[1:] if about else None

    def _known_in(self, source: str) -> list[str]:
        if source not in self._known:
            note = [passage for passage in self._notes if passage.source == source][:_NEAR]
            headings = [heading for passage in note for heading in passage.headings]
            defined = [t.text for p in note for t in self._terms(p, []) if t.weight >= 8]
            self._known[source] = list(
                filter(self._vocabulary.is_term, dict.fromkeys(headings + defined))
            )
        return self._known[source]

    def _terms(self, passage: Passage, known: Sequence[str]) -> list[KeyTerm]:
        return [
            term
            for _, sentence in _said(passage)
            for term in key_terms(sentence.markdown, known, self._vocabulary)
        ]

    @cached_property
    def _pool(self) -> list[tuple[KeyTerm, Passage]]:
        return [
            (term, passage)
            for passage in self._notes[:_NEAR]
            for term in self._terms(
                passage, list(filter(self._vocabulary.is_term, passage.headings))
            )
        ]

    def _question(self, stop: Stop, fact: Fact | Recall, *, choice: bool) -> Question:
        if isinstance(fact, Recall):
            return _open(stop, fact)
        # Several words might fit a weaker gap, and only options can rule them out.
        choice = choice or fact.term.weight < 7
        wrong = distractors(fact, self._pool, self._vocabulary) if choice else []
        said = self._vocabulary.key(fact.gapped)
        answer, *others = (
            {word for word in said if word.startswith(stems)}
            for option in [fact.term.text, *wrong]
            for stems in [tuple(stem for stem in self._vocabulary.key(option) if len(stem) > 2)]
        )
        # The one option that echoes or shortens a word of the question is picked without thought.
        echoes = answer.difference(*others)
        options = [fact.term.text, *wrong] if len(wrong) > 1 and not echoes else []
        return Question(
            kind="choice" if options else "cloze",
            text=fact.gapped,
            options=sorted(options, key=lambda option: digest(fact.gapped + option)),
            answer=fact.term.text,
            evidence=fact.evidence,
            **_home(stop, fact.passage),
        )


def _said(passage: Passage) -> Iterator[tuple[Node, Sentence]]:
    for node in askable(Excerpt.whole(passage)):
        if node.kind in ("statement", "item"):
            yield from ((node, sentence) for sentence in lessons_of(node))


def _home(stop: Stop, passage: Passage) -> dict[str, str]:
    place = {"topic": stop.topic, "subtopic": stop.subtopic}
    return place | {"passage": passage.id, "source": passage.source}


def _open(stop: Stop, recall: Recall) -> Question:
    return Question(
        kind="open",
        options=[],
        text=recall.text,
        answer=recall.answer,
        evidence=recall.evidence,
        **_home(stop, recall.passage),
    )


def _own_words(stop: Stop, fact: Fact) -> Question:
    term = fact.term.text if fact.term.text.startswith("`") else f"“{fact.term.text}”"
    text = f"In your own words, what do your notes say about {term}?"
    answer = filled(fact.gapped, fact.term.text)
    return _open(stop, Recall(text, answer, fact.evidence, fact.passage, fact.worth))
