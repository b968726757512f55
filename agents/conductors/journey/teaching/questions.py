"""Questions made by rule from the notes' own sentences, for a lesson without a model."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from hashlib import sha256

from organism import Passage
from organism.packs.learning.cards import Question
from organism.text.markdown import plain
from organism.text.standalone import Footing, is_finished

from .display import filled
from .distractors import distractors
from .entries import entries
from .facts import (
    FAIR,
    NO_QUESTION,
    PASSABLE,
    STRONG,
    Fact,
    footing_in,
    ranked,
    sentences_in,
    statements,
)
from .recall import Recall, recalls
from .state import Stop
from .terms import Term, key_terms
from .vocabulary import Vocabulary

_NEAR = 30
_SAMPLE = 200
_WIDEST = 1500


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:10]


def marks(question: Question) -> list[str]:
    """What to remember of a question, so that neither its sentence nor its term recurs."""
    subject = question.text if question.kind == "open" else question.answer
    return [digest(question.evidence), _mark(subject)]


def _mark(subject: str) -> str:
    return digest(subject.casefold().removesuffix("s"))


def _subject(found: Fact | Recall) -> str:
    return _mark(found.term.text if isinstance(found, Fact) else found.text)


class Examiner:
    def __init__(self, topic: Sequence[Passage], taught: Sequence[Passage]) -> None:
        """Wrong options come from the passages of the `topic` nearest to those `taught`."""
        ids = {passage.id for passage in taught}
        places = [at for at, passage in enumerate(topic) if passage.id in ids] or [0]
        order = sorted(range(len(topic)), key=lambda at: max(places[0] - at, at - places[-1], 0))
        self._near = [topic[at] for at in order[:_NEAR]]
        notes = {passage.source for passage in taught}
        wide = [topic[at] for at in order[:_WIDEST]]
        self._notes = [passage for passage in wide if passage.source in notes]
        self._vocabulary = Vocabulary(wide, self._notes[:_SAMPLE] or taught)
        self._openings = {(p.source, *p.headings): p.text for p in reversed(wide)}
        self._known: dict[str, list[str]] = {}
        self._first_in: dict[str, str] = {}
        self._found: dict[tuple[str, str], list[Fact]] = {}

    def worth(self, passage: Passage) -> float:
        """That of its best question. Zero if it has nothing new to ask about."""
        return max(
            (
                found.worth
                for found in self._candidates(passage)
                if self._first_in.setdefault(found.evidence, passage.id) == passage.id
            ),
            default=0,
        )

    def ask(
        self, stop: Stop, passages: Sequence[Passage], asked: Collection[str], *, choice: bool
    ) -> Question | None:
        """The best question not yet `asked`; failing that, one asked before, in a new form."""
        every = [found for passage in passages for found in self._candidates(passage)]
        every = [found for found in every if found.worth > NO_QUESTION] or every
        every.sort(key=lambda found: -found.worth)
        sound = [found for found in every if found.worth >= min(FAIR, every[0].worth * 0.7)]
        fresh = [found for found in sound if digest(found.evidence) not in asked]
        fresh = fresh or [
            f for f in every if f.worth >= PASSABLE and digest(f.evidence) not in asked
        ]
        last = stop.question.evidence if stop.question else None
        fresh.sort(key=lambda f: (bool(last and last in f.evidence), _subject(f) in asked))
        if fresh:
            return self._question(stop, fresh[0], choice=choice)
        others = (q for q in self._reworded(stop, sound, every) if q != stop.question)
        return next(others, stop.question)

    def has_more(self, passages: Sequence[Passage], asked: Collection[str], least: float) -> bool:
        """Whether they hold a question of the `least` worth on a sentence not yet `asked`."""
        found = (each for passage in passages for each in self._candidates(passage))
        return any(f.worth >= least and digest(f.evidence) not in asked for f in found)

    def _reworded(
        self, stop: Stop, sound: Sequence[Fact | Recall], every: Sequence[Fact | Recall]
    ) -> Iterator[Question]:
        for found in sound:
            if not isinstance(found, Fact):
                continue
            defined = found.term.weight >= 8 and found.worth >= STRONG + 1
            if defined or (stop.kind == "part" and found.worth >= STRONG):
                yield _own_words(stop, found)
        for found in sound if stop.kind == "check" else every:
            yield self._question(stop, found, choice=stop.kind != "check")

    def _candidates(self, passage: Passage) -> list[Fact | Recall]:
        opening = self._openings.get((passage.source, *passage.headings), "")
        opens = opening.startswith(passage.text)
        return [*self._facts(passage), *recalls(passage, self._vocabulary, opens=opens)]

    def meaning(self, term: str, besides: str) -> tuple[str, Passage] | None:
        """The nearby sentence that says most about a term, other than the evidence `besides`."""
        key = self._vocabulary.key(plain(term))
        known = [term] if self._vocabulary.is_term(term) else []
        about = [
            (found.weight, sentence.markdown, passage)
            for passage in self._near
            if key[0][:4] in passage.text.casefold()
            for sentence in sentences_in(passage.text)
            if is_finished(sentence) and sentence.text not in besides
            for found in key_terms(sentence.markdown, known, self._vocabulary)
            if found.weight > 4 and self._vocabulary.key(plain(found.text)) == key
            if footing_in(passage, self._vocabulary)(sentence) is not Footing.LOST
        ]
        return max(about, key=lambda said: said[0])[1:] if about else None

    def _facts(self, passage: Passage) -> list[Fact]:
        key = passage.id, passage.text
        if key not in self._found:
            known, vocabulary = self._known_in(passage.source), self._vocabulary
            found = [*entries(passage, vocabulary), *statements(passage, known, vocabulary)]
            self._found[key] = ranked(found, vocabulary)
        return self._found[key]

    def _known_in(self, source: str) -> list[str]:
        if source not in self._known:
            note = [passage for passage in self._notes if passage.source == source][:_NEAR]
            headings = [heading for passage in note for heading in passage.headings]
            defined = [t.text for p in note for t in self._terms(p, []) if t.weight >= 8]
            self._known[source] = list(
                filter(self._vocabulary.is_term, dict.fromkeys(headings + defined))
            )
        return self._known[source]

    def _terms(self, passage: Passage, known: Sequence[str]) -> list[Term]:
        return [
            term
            for sentence in sentences_in(passage.text)
            if sentence.kind in ("paragraph", "item")
            for term in key_terms(sentence.markdown, known, self._vocabulary)
        ]

    @cached_property
    def _pool(self) -> list[tuple[Term, Passage]]:
        return [
            (term, passage)
            for passage in self._near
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
