"""The state that a thread keeps between turns, and that a turn keeps between its stages."""

from dataclasses import dataclass

from organism import Checkpoint, Choice, Decision, Record, Request, UserPath

from .contract import StepName
from .teaching.state import Lesson


class Waiting(Record):
    """A hand-off that parked, and so needs the person's next reply."""

    run: str
    checkpoint: Checkpoint


class Option(Record):
    label: str
    """Markdown."""
    kind: str
    """As `replies.toml` names it, or `go`."""
    about: str = ""


class Offer(Record):
    """A question back, for one turn. A reply that picks none of its options is taken afresh."""

    question: str
    options: list[Option]
    said: str = ""
    """The reply that it is about."""
    leads: bool = False
    """Whether a yes picks the first option, and a no the last."""


class Place(Record):
    """It holds no history, so a thread's five hundredth turn costs what its first did."""

    step: StepName = "topic"
    topic: str = ""
    subtopic: str = ""
    query: str = ""
    """The person's own words for the subject, when they named no menu entry."""
    options: list[str] = []
    """The menu as it was last shown: a number means what the person saw."""
    page: int = 0
    filter: str = ""
    lesson: Lesson | None = None
    article: UserPath | None = None
    waiting: Waiting | None = None
    offer: Offer | None = None
    finished: Lesson | None = None
    """The last lesson to end, whose verdicts can still be contested."""
    left: list["Place"] = []
    """What was left unfinished, the latest last."""

    @property
    def subject(self) -> str:
        return self.query or self.subtopic


class TurnState(Record):
    thread: str
    number: int
    said: str | None
    place: Place
    parts: list[str] = []
    """The reply so far."""
    choices: list[Choice] = []
    menu: str = ""
    ended: bool = False


@dataclass(frozen=True)
class Errand:
    """Work for another conductor."""

    request: Request[Decision]
    chosen: bool = False
    """Whether the person's own reply named it, and no model read that into their words."""


@dataclass(frozen=True)
class CheckpointReply:
    """The person's answer to the question that a hand-off waits on."""

    text: str


Action = Errand | CheckpointReply | None
