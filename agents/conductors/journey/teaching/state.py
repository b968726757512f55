"""Where a lesson stands, and what one exchange of it gives back."""

from dataclasses import dataclass
from typing import Literal

from organism import Record
from organism.packs.learning.cards import Question

Outcome = Literal["passed", "hinted", "relearned", "self-rated", "missed", "skipped", "changed"]


class Span(Record):
    """Some lines of a passage. The text itself is read afresh at each turn."""

    passage: str
    start: int
    stop: int
    only: list[int] | None = None
    """Of a note on something else, the lines that are on the subject, counted from 0."""
    source: str = ""
    heading: str = ""
    lines: tuple[int, int] = (0, 0)
    """Where the passage stood, by which it is found again after an edit has changed its id."""


class Stop(Record):
    """A part to teach, a question of the closing check, or a card to review."""

    kind: Literal["part", "check", "card"]
    title: str = ""
    topic: str = ""
    subtopic: str = ""
    spans: list[Span] = []
    over: list[int] = []
    """The parts that a check draws on."""
    card: str = ""
    question: Question | None = None
    """The last one asked here."""
    outcome: Outcome | None = None


class Graded(Record):
    """A verdict, kept so that the learner can contest it."""

    at: int
    card: str
    run: str
    asked: str
    said: str
    right: bool
    own: bool = False
    """The learner gave it."""


class Lesson(Record):
    """It is saved with the thread at every turn, so it stays small."""

    run: str = ""
    """The run that began it, which tells it from another lesson."""
    topic: str = ""
    subtopic: str = ""
    stops: list[Stop] = []
    at: int = 0
    misses: int = 0
    """At this stop."""
    hints: int = 0
    """At this question."""
    verdicts: list[Graded] = []
    unsure_of: str | None = None
    """An answer that could not be graded, while the learner is asked to rate it."""
    asked: list[str] = []
    """A digest of the evidence of each recent question."""

    @property
    def stop(self) -> Stop:
        return self.stops[self.at]


@dataclass(frozen=True)
class TutorReply:
    text: str
    """Markdown. Unless the lesson is over, it ends with the one question to answer."""
    options: list[str]
    """The choices of that question, if it has any. `text` shows them too."""
    lesson: Lesson | None
    """None once it is over. `text` then gives the result, and asks nothing."""
    finished: Lesson | None = None
    """The lesson that has just ended."""
