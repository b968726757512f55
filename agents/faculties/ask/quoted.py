"""An answer without a model: the lines of the notes that answer, or none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date

from organism import FacultyContext, InputError, Passage
from organism.text.analysis import language, query_language

from . import lines
from .disagreement import disagree
from .formatting import AnswerPart, in_turn, set_out, size
from .lines import Excerpt
from .pointers import is_no_answer
from .question import read
from .ranking import Ranker, is_decision

_MOST_EXCERPTS = 3
_MOST_WORDS = 110
_NOTES_READ_WHOLE = 3
_LONGEST_NOTE = 12
"""In passages. Of a longer note, only what the search found is read."""
_FOLLOWED = 3
_MOST_LINKS = 2
_MENTION = 6
"""A line with no more words than this, such as "vs UDP", names a thing and says little of it."""
_NEARLY_BEST, _WORTH_ADDING = 0.85, 0.75
"""As shares of the best line's score."""
_OUTDATED_MARGIN = 0.25
_UNFOUND_PASSAGE = 0.6
"""The share of its note's best score that a passage gets if the search did not return it."""


class QuotedAnswer:
    """The passages that a search found, read line by line against the question.

    `required` are words that an answer must have, and `covered` is the search's own verdict.
    """

    def __init__(
        self,
        ctx: FacultyContext,
        question: str,
        passages: Sequence[Passage],
        *,
        covered: bool,
        topic: str | None,
        required: str = "",
        narrowed: bool = False,
    ) -> None:
        self._ctx, self._covered, self._topic = ctx, covered, topic
        best = " ".join(passage.text for passage in passages[:3])
        self._question = read(question, query_language(question, [language(best)]), required, best)
        self._ranker = Ranker(self._question, passages)
        found = self._excerpts(passages, narrowed)
        telling = [each for each in found if not is_no_answer(question, each)]
        self._ranked = self._ranker.rank(telling, ctx.similarities)
        self.linked = self._follow()
        """A line that names a note, and the line of that note which completes the answer."""

    def answer(self) -> list[AnswerPart]:
        """Empty if the notes are only near the question."""
        if self.linked:
            return in_turn(self.linked)
        if both := self._compared():
            return in_turn(both)
        floor = self._ranked[0].score * _NEARLY_BEST if self._ranked else 0
        able = [each for each in self._ranked if self._ranker.answers(each, covered=self._covered)]
        if not able or (able[0].score < floor and self._ranker.missing(able[0])):
            return []
        near = [each for each in able if each.score >= _WORTH_ADDING * able[0].score]
        # What still holds comes before what is outdated, unless it is the poorer answer by far.
        current = [
            each
            for each in able
            if not each.passage.outdated and each.support >= able[0].support - _OUTDATED_MARGIN
        ]
        if able[0].passage.outdated and current:
            near = [each for each in current if each.score >= _WORTH_ADDING * current[0].score]
        near = [each for each in near if not each.passage.outdated] or near
        best = near[0]
        asked = self._ranker.spoken_to(best)
        decisions = [d for d in current if is_decision(d) and asked <= self._ranker.spoken_to(d)]
        if decisions:
            near = [best := max(decisions, key=_day)]
        rivals = [
            each for each in able if each is not best and asked <= self._ranker.spoken_to(each)
        ]
        older = [each for each in rivals if self._superseded(each, best)][:1]
        against = [each for each in rivals if disagree(self._question, best, each)][:1]
        if older:
            lead = "An older note differs. " if _day(older[0]) < _day(best) else "Another differs. "
            return set_out(best, dated=True) + set_out(
                lines.narrowed(older[0]), dated=True, lead=lead
            )
        if against:
            both = sorted([best, *against], key=_day, reverse=True)
            said = [said for each in both for said in set_out(each, dated=True)]
            return [AnswerPart("The notes disagree.", None), *said]
        return self._together(near)

    def _compared(self) -> list[Excerpt]:
        """The openings of two notes that the question sets side by side, unless a line does so."""
        ranker = self._ranker
        named = {e.passage.source: e.passage for e in self._ranked if ranker.names(e.passage)}
        titles = [ranker.asked_in(passage.title) for passage in named.values()]
        if (
            not self._question.compares
            or len(titles) != 2
            or titles[0] <= titles[1]
            or titles[1] <= titles[0]
        ):
            return []
        asked = ranker.asked_in(self._question.text)
        told = (e for e in self._ranked[:_FOLLOWED] if lines.length(e.text) > _MENTION)
        if asked - titles[0] - titles[1] or any(
            e.focus.node and asked <= ranker.spoken_to(e) for e in told
        ):
            return []
        firsts = [passage for source in named for passage in self._note(source)[:1]]
        both = [each for first in firsts if (each := lines.opening(first, _MOST_WORDS // 3))]
        return both if len(both) == 2 else []

    def _superseded(self, old: Excerpt, best: Excerpt) -> bool:
        if old.passage.source == best.passage.source or best.passage.outdated:
            return False
        overruled = is_decision(old) and is_decision(best) and _day(old) < _day(best)
        news = self._ranker.news
        return (old.passage.outdated or overruled) and bool(news(old.focus.text) - news(best.text))

    def _together(self, near: list[Excerpt]) -> list[AnswerPart]:
        """The best excerpt, and those nearly as good that add to it and fit."""
        ranker, best = self._ranker, near[0]
        if not ranker.singles_out(best):
            own = (
                e
                for e in self._ranked
                if e.passage.source == best.passage.source and ranker.labels(e)
            )
            if label := next(own, None):
                return in_turn([label])
        chosen, settled = [best], ranker.settles(best)
        pointers = ranker.singles_out(best)
        vague = not settled and (not pointers or len(pointers) < len(ranker.missing(best)))
        if vague and (whole := lines.widened(best)):
            # The words did not tell which line answers, so a short passage is given whole.
            chosen = [whole] if size(set_out(whole)) <= _MOST_WORDS else chosen
        for each in near[1:]:
            shown = {line.text for other in chosen for line in other.lines}
            if each.focus.text in shown or shown >= {line.text for line in each.lines}:
                continue
            if settled and not ranker.settles(each):
                continue
            # It has only its note's name in common with the question, or less than the best has.
            weaker = pointers and not ranker.singles_out(each)
            weaker = weaker or (ranker.unsaid(each) and not ranker.unsaid(best))
            goes_on = each.focus.node and each.focus.node is best.focus.node
            if weaker and not goes_on and not ranker.adds(each, best):
                continue
            for form in (each, lines.narrowed(each)):
                more = lines.merged([*chosen, form])
                fits = size(in_turn(more)) <= _MOST_WORDS
                if fits and len(more) <= _MOST_EXCERPTS:
                    chosen = more
                    break
        return in_turn(chosen)

    def _excerpts(self, found: Sequence[Passage], narrowed: bool) -> Iterator[Excerpt]:
        """The best notes are read whole, since the line that answers may share few words."""
        notes: dict[str, list[Passage]] = {}
        for passage in found:
            notes.setdefault(passage.source, []).append(passage)
        for at, hits in enumerate(notes.values()):
            whole = self._note(hits[0].source) if at < _NOTES_READ_WHOLE and not narrowed else []
            known = {passage.id: passage for passage in hits}
            if hits[0].id not in {passage.id for passage in whole}:
                whole = []
            yield from lines.properties(
                known.get(whole[0].id, whole[0]) if whole else hits[0], hits[0].score
            )
            for before, passage in zip([None, *whole], whole, strict=False):
                first = not before or before.headings != passage.headings
                if passage.id in known or len(whole) <= _LONGEST_NOTE or not before:
                    guess = passage.model_copy(update={"score": hits[0].score * _UNFOUND_PASSAGE})
                    yield from lines.excerpts(known.get(passage.id, guess), first=first)
            for passage in [] if whole else hits:
                yield from lines.excerpts(passage, first=not passage.parents)

    def _follow(self) -> list[Excerpt]:
        """Follow a link for one step, if the best lines lack what the linked note has."""
        ranker = self._ranker
        if not self._ranked or not ranker.missing(self._ranked[0]):
            return []
        for start in self._ranked[:_FOLLOWED]:
            node, missing = start.focus.node, {*ranker.missing(start)}
            text, links = (node.text, node.links) if node else _property_as_link(start)
            if (node and not node.asserted) or len(links) > _MOST_LINKS or not missing:
                continue
            around = ranker.asked_in(" ".join([text, *start.trail, *start.beside]))
            if not ranker.spoken_to(start) or len(around) <= len(missing):
                continue
            for link in links:
                if ranker.asked_in(link) or lines.length(text) > 12:
                    continue
                ends = [
                    each
                    for passage in self._note(link)[:_LONGEST_NOTE]
                    if passage.source != start.passage.source and not passage.outdated
                    for each in (
                        *lines.properties(passage, 0),
                        *lines.excerpts(passage, first=False),
                    )
                    if missing <= ranker.asked_in(each.focus.text)
                ]
                if ends:
                    return [start, ends[0]]
        return []

    def _note(self, name: str) -> list[Passage]:
        with suppress(InputError):
            passages = self._ctx.memory.note(name).passages
            inside = (
                p
                for p in passages
                if not self._topic or p.topic.casefold() == self._topic.casefold()
            )
            return [passage for passage in inside if not passage.stale]
        return []


def _property_as_link(excerpt: Excerpt) -> tuple[str, tuple[str, ...]]:
    """A property is kept as plain text, so its value is tried as a note's name."""
    text = excerpt.focus.text
    return text, () if excerpt.heads else (text.partition(": ")[2],)


def _day(excerpt: Excerpt) -> date:
    passage = excerpt.passage
    return passage.date if passage.date and passage.dated else date.min
