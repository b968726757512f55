"""Keep each card tied to the passage that holds its fact, as the notes change."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from hashlib import sha256

from organism import ConductorContext, MemoryView, Passage
from organism.packs.learning.cards import Card, Cards, Question
from organism.packs.learning.sealing import SealedCards

from .rewording import reworded
from .teaching.excerpt import says

_CANDIDATES = 8
_OPENING = 3
_LONGEST_QUERY = 500


def reconcile(ctx: ConductorContext) -> int:
    """Follow, retire and revive cards to match the index. Returns how many were retired."""
    sealed = ctx.mind.open(SealedCards)
    sealed.reopen(ctx.memory)
    return sealed.newly_sealed() + _follow(ctx)


def _follow(ctx: ConductorContext) -> int:
    retired = [card for card in ctx.mind.open(Cards).all(retired=True) if card.question.source]
    cards = [*ctx.mind.open(Cards).all(), *retired]
    if not cards:
        return 0
    notes = _Notes(ctx.memory)
    if not notes.topics or notes.stamp(cards) == ctx.mind.open(Cards).checked():
        return 0
    revised, settled = [], True
    for card in cards:
        question = notes.follow(card.question)
        if question or card.retired or notes.can_tell(card.question):
            change = {"question": question or card.question, "retired": not question}
            revised.append(card.model_copy(update=change))
        else:
            revised.append(card)
            settled = False
    changed = [(old, new) for old, new in zip(cards, revised, strict=True) if old != new]
    ctx.mind.open(Cards).revise(
        [new for _, new in changed], notes.stamp(revised) if settled else None
    )
    return sum(new.retired and not old.retired for old, new in changed)


class _Notes:
    """The index, read only where cards point, and each part of it once."""

    def __init__(self, memory: MemoryView) -> None:
        self._memory = memory
        self.topics = {topic.name: topic.passages for topic in memory.topics()}
        self._menus: dict[str, list[str]] = {}
        self._entries: dict[tuple[str, str], dict[str, Passage]] = {}

    def stamp(self, cards: Sequence[Card]) -> str:
        """Changes with a card's tie, the passages around it, or the size of any topic."""
        ties = sorted((card.id, card.retired, card.question.passage) for card in cards)
        places = sorted({(card.question.topic, card.question.subtopic) for card in cards})
        around = [
            [(p.id, p.source, p.outdated) for p in self._entry(*place).values()] for place in places
        ]
        return sha256(repr((self.topics, ties, places, around)).encode()).hexdigest()

    def follow(self, question: Question) -> Question | None:
        """The question as the notes now have it. None if they no longer hold its fact."""
        if not (best := self._best(question)):
            return None
        found, passage = best
        place = {"topic": passage.topic, "subtopic": self._subtopic(passage, question)}
        return found.model_copy(update=place | {"passage": passage.id, "source": passage.source})

    def can_tell(self, question: Question) -> bool:
        """Whether a fact that was not found is gone, and not on a disk that is unplugged."""
        if not self._folder_is_missing:
            return True
        return self._memory.standing([question.source])[question.source] != "gone"

    @cached_property
    def _folder_is_missing(self) -> bool:
        return any(folder.missing for folder in self._memory.folders())

    def _best(self, question: Question) -> tuple[Question, Passage] | None:
        """Its very words win over a like sentence."""
        edited = None
        for passage in self._candidates(question):
            if edited and edited[1].source == question.source != passage.source:
                break  # An edit to its own note counts for more than an old copy in another.
            found = self._as_in(passage, question)
            if found == question:
                return question, passage
            if found and not edited:
                edited = found, passage
        return edited

    def _as_in(self, passage: Passage, question: Question) -> Question | None:
        if passage.id == question.passage and says([passage], question.evidence):
            return question
        if found := reworded(question, [passage]):
            return found
        # Passages may be cut anew, through the middle of a card's evidence.
        opening = " ".join(question.evidence.split()[:_OPENING])
        if passage.source != question.source or not says([passage], opening):
            return None
        entry = self._entry(passage.topic, self._subtopic(passage, question)).values()
        later = [p for p in entry if p.source == passage.source and p.lines > passage.lines]
        return reworded(question, [passage, *later[:2]])

    def _candidates(self, question: Question) -> Iterator[Passage]:
        entry = self._entry(question.topic, question.subtopic)
        if question.passage in entry:
            yield entry[question.passage]
        query = (question.evidence or question.answer)[:_LONGEST_QUERY]
        found = self._memory.search(query, k=_CANDIDATES, mode="lexical").passages
        found += [passage for passage in entry.values() if passage.source == question.source]
        yield from sorted(
            found, key=lambda p: (p.id != question.passage, p.source != question.source)
        )

    def _subtopic(self, passage: Passage, question: Question) -> str:
        likely = (question.subtopic, passage.title, *passage.headings)
        names = sorted(self._menu(passage.topic), key=lambda name: name not in likely)
        names.sort(key=lambda name: name != question.subtopic)
        holding = (name for name in names if passage.id in self._entry(passage.topic, name))
        return next(holding, question.subtopic)

    def _menu(self, topic: str) -> list[str]:
        if topic in self.topics and topic not in self._menus:
            self._menus[topic] = [entry.name for entry in self._memory.subtopics(topic)]
        return self._menus.get(topic, [])

    def _entry(self, topic: str, subtopic: str) -> dict[str, Passage]:
        if (topic, subtopic) not in self._entries and subtopic in self._menu(topic):
            passages = self._memory.passages(topic, subtopic)
            self._entries[topic, subtopic] = {passage.id: passage for passage in passages}
        return self._entries.get((topic, subtopic), {})
