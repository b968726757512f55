"""Questions made by rule from the notes' own sentences, for a lesson without a model."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from hashlib import sha256

from organism import Passage, Question
from organism.text import standalone
from organism.text.markdown import escape, plain
from organism.text.quotes import fold

from .display import GAP
from .facts import GOOD, Fact, facts, gives_away, length, sentences_in
from .state import Stop
from .terms import Term, key_terms
from .vocabulary import Vocabulary

_NEAR = 40
_WIDEST = 1500
_LEAST_WORTH = 0.05


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:10]


def marks(question: Question) -> list[str]:
    """What to remember of a question, so as to ask about neither its sentence nor its term again."""
    return [digest(question.evidence), digest(question.answer.casefold())]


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
        self._vocabulary = Vocabulary(wide, self._notes or taught)
        self._known: dict[str, list[str]] = {}

    def worth(self, passage: Passage) -> float:
        """That of its best fact. Zero if it has nothing to ask about."""
        if found := self._facts(passage):
            return found[0].worth
        return _LEAST_WORTH if _gist(passage) else 0

    def ask(
        self, stop: Stop, passages: Sequence[Passage], asked: Collection[str], *, choice: bool
    ) -> Question | None:
        """The best question not yet `asked`. Failing that, a part's main point, or a repeat."""
        ranked = sorted((f for p in passages for f in self._facts(p)), key=lambda f: -f.worth)
        sound = [fact for fact in ranked if fact.worth >= min(GOOD, ranked[0].worth)]
        fresh = [
            f
            for f in sound
            if not {digest(f.evidence), digest(f.term.text.casefold())} & set(asked)
        ]
        if fresh:
            return self._gap(stop, fresh[0], choice=choice)
        if sound and stop.kind == "check":
            return self._gap(stop, sound[0], choice=False)
        for question in [
            *(_own_words(stop, fact) for fact in sound if fact.term.weight >= 6),
            *(_main_point(stop, passage) for passage in passages if _gist(passage)),
            *(self._gap(stop, fact, choice=form) for fact in ranked[:2] for form in (True, False)),
        ]:
            if question != stop.question:
                return question
        return stop.question

    def meaning(self, term: str, besides: str) -> Fact | None:
        """What the notes nearby say of a term, other than the evidence `besides`."""
        key = self._vocabulary.key(plain(term))
        about = (
            fact
            for passage in self._near
            for fact in self._facts(passage)
            if fact.worth >= GOOD - 1
            and fact.evidence != besides
            and self._vocabulary.key(plain(fact.term.text)) == key
        )
        return max(about, key=lambda fact: fact.worth, default=None)

    def _facts(self, passage: Passage) -> list[Fact]:
        return facts(passage, self._known_in(passage.source), self._vocabulary)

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

    def _gap(self, stop: Stop, fact: Fact, *, choice: bool) -> Question:
        # Several words might fit a weaker gap, and only options can rule them out.
        choice = choice or fact.term.weight < 7
        wrong = self._distractors(fact) if choice else []
        options = [fact.term.text, *wrong] if len(wrong) > 1 else []
        return Question(
            kind="choice" if options else "cloze",
            text=fact.gapped,
            options=sorted(options, key=lambda option: digest(fact.gapped + option)),
            answer=fact.term.text,
            evidence=fact.evidence,
            **_home(stop, fact.passage),
        )

    def _distractors(self, fact: Fact) -> list[str]:
        right = fact.term

        def likeness(entry: tuple[Term, Passage]) -> float:
            term, passage = entry
            return (
                min(term.weight, 7)
                + 1.5 * (passage.source == fact.passage.source)
                + 2.0 * (term.text.split()[-1] == right.text.split()[-1])
                + 2.0 * (term.text.endswith("ing") == right.text.endswith("ing"))
                - 0.5 * abs(len(term.text.split()) - len(right.text.split()))
            )

        floor = 3 if right.text.startswith("`") else min(right.weight, 5)
        alike = [e for e in self._pool if e[0].kind == right.kind and e[0].weight >= floor]
        ranked = [_cased(term, right) for term, _ in sorted(alike, key=likeness, reverse=True)]
        chosen: list[str] = []
        for text in dict.fromkeys([*fact.siblings, *ranked]):
            if len(chosen) == 3:
                break
            if any(self._overlap(text, other) for other in (right.text, *chosen)):
                continue
            if text in fact.siblings or not (
                gives_away(fact.gapped, text, self._vocabulary) or self._is_alias(text, right.text)
            ):
                chosen.append(text)
        return chosen

    def _overlap(self, one: str, other: str) -> bool:
        first, second = (set(self._vocabulary.key(plain(text))) for text in (one, other))
        return first <= second or second <= first

    def _is_alias(self, one: str, other: str) -> bool:
        """The notes offer one as another name for the other, or as doing the same."""
        either = f"(?:{re.escape(one)}|{re.escape(other)})"
        link = r"(?:\(|\bor\b|\balso\b|known as|called|same as|short for|equivalent|similar|alias)"
        pattern = re.compile(rf"{either}[^.]{{0,25}}{link}[^.]{{0,25}}{either}", re.IGNORECASE)
        said = (pattern.search(" ".join(passage.text.split())) for passage in self._near)
        return any(m and fold(one) in fold(m[0]) and fold(other) in fold(m[0]) for m in said)


def _cased(term: Term, like: Term) -> str:
    """A capital letter must not tell which option opened the sentence."""
    text = term.text
    if like.text[0].isupper():
        return text[0].upper() + text[1:]
    return text if text[1:2].isupper() else text[0].lower() + text[1:]


def _home(stop: Stop, passage: Passage) -> dict[str, str]:
    place = {"topic": stop.topic, "subtopic": stop.subtopic}
    return place | {"passage": passage.id, "source": passage.source}


def _own_words(stop: Stop, fact: Fact) -> Question:
    term = fact.term.text if fact.term.text.startswith("`") else f"“{fact.term.text}”"
    return Question(
        kind="open",
        text=f"In your own words, what do your notes say about {term}?",
        answer=fact.gapped.replace(GAP, fact.term.text),
        evidence=fact.evidence,
        **_home(stop, fact.passage),
    )


def _gist(passage: Passage) -> list[str]:
    """The opening sentences of its first real paragraph."""
    prose = [s for s in sentences_in(passage.text) if s.kind in ("paragraph", "item")]
    whole = [s for s in prose if length(s.text) >= 6 and not standalone.is_lead_in(s)]
    return [s.text for s in prose if s.block == whole[0].block][:2] if whole else []


def _main_point(stop: Stop, passage: Passage) -> Question:
    gist = " ".join(_gist(passage))
    place = escape(", ".join(filter(None, dict.fromkeys([passage.title, passage.heading]))))
    return Question(
        kind="open",
        text=f"In your own words, what is the main point of “{place.replace('?', '')}”?",
        answer=escape(gist),
        evidence=gist,
        **_home(stop, passage),
    )
