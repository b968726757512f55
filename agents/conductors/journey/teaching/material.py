"""The passages behind a lesson, as the notes stand at this turn."""

from collections.abc import Sequence

from organism import InputError, MemoryView, Passage
from organism.packs.learning.cards import Question

from .excerpt import Excerpt, says
from .state import Span, Stop


class Material:
    """A passage of a note that has changed or gone since it was ingested is never given out."""

    def __init__(self, memory: MemoryView) -> None:
        self._memory = memory
        self._read: dict[tuple[str, str | None], list[Passage]] = {}

    def passages(self, topic: str, subtopic: str | None = None) -> list[Passage]:
        if (topic, subtopic) not in self._read:
            try:
                found = self._memory.passages(topic, subtopic)
            except InputError:  # An ingest has taken it off the menu.
                found = []
            self._read[topic, subtopic] = [passage for passage in found if not passage.stale]
        return self._read[topic, subtopic]

    def subtopic_of(self, passage: Passage) -> str:
        names = [entry.name for entry in self._memory.subtopics(passage.topic)]
        read = {name for _, name in self._read} | {passage.title, *passage.headings}
        for name in sorted(names, key=lambda name: name not in read):
            if any(other.id == passage.id for other in self.passages(passage.topic, name)):
                return name
        return passage.title

    def chapter_of(self, opening: Passage) -> list[Passage]:
        """The other notes of its subtopic, if that is named after its note."""
        if self.subtopic_of(opening) != opening.title:
            return []
        chapter = self.passages(opening.topic, opening.title)
        return [passage for passage in chapter if passage.source != opening.source]

    def of(self, stop: Stop) -> list[Excerpt]:
        """A part's text, or nothing if any of it has changed."""
        now = {passage.id: passage for passage in self.passages(stop.topic)}
        if any(span.passage not in now for span in stop.spans):
            return []
        excerpts = [Excerpt(_narrowed(now[span.passage], span), span) for span in stop.spans]
        return [excerpt for excerpt in excerpts if excerpt.nodes]

    def after_an_edit(self, stop: Stop) -> list[Span]:
        """A part's spans in its sections as they now stand."""
        now = self.passages(stop.topic)
        held = {passage.id for passage in now}
        spans: list[Span] = []
        for span in stop.spans:
            place = span.source, span.heading
            section = [p for p in now if (p.source, p.heading) == place]
            moved = span if span.passage in held else _moved(span, section)
            if moved and spans and spans[-1].passage == moved.passage:
                moved = moved.model_copy(update={"start": max(moved.start, spans[-1].stop)})
            spans += [moved] if moved else []
        return spans

    def behind(self, question: Question) -> Passage | None:
        """The passage that still holds a question's evidence."""
        passages = [passage for passage in self.passages(question.topic) if not passage.outdated]
        same = (passage for passage in passages if passage.id == question.passage)
        return next(same, None) or _holder(question, passages)


def _moved(span: Span, section: Sequence[Passage]) -> Span | None:
    """Wider by as many lines as were added or cut, since the edit may be anywhere in it."""
    if not section:
        return None
    passage = min(section, key=lambda each: abs(each.lines[0] - span.lines[0]))
    growth = (passage.lines[1] - passage.lines[0]) - (span.lines[1] - span.lines[0])
    edges = {"start": max(span.start + min(growth, 0), 0), "stop": span.stop + max(growth, 0)}
    return span.model_copy(update={"passage": passage.id, "lines": passage.lines, **edges})


def _narrowed(passage: Passage, span: Span) -> Passage:
    if span.only is None:
        return passage
    lines = (line if at in span.only else "" for at, line in enumerate(passage.text.split("\n")))
    return passage.model_copy(update={"text": "\n".join(lines)})


def _holder(question: Question, passages: Sequence[Passage]) -> Passage | None:
    """An edit elsewhere in a passage changes its id, and leaves the fact."""
    note = (passage for passage in passages if passage.source == question.source)
    return next((passage for passage in note if says([passage], question.evidence)), None)
