"""Mind as agents see it."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal, Protocol

from pydantic import Field

from organism.packs.writing.text.citations import KeptSource as KeptSource
from organism.record import Record

Level = Literal["safe", "supervised", "human-required"]
LEVELS: tuple[Level, ...] = ("safe", "supervised", "human-required")
TaskState = Literal["draft", "active", "complete"]


class Task(Record):
    """A folder under `mind/`, as its `task.md` describes it."""

    id: str
    title: str
    state: TaskState
    folder: Path
    """Where it is now. Store the id instead: the folder moves."""
    type: str
    autonomy: Level | None
    """None when the header is missing or is not a level."""
    headers: dict[str, str]
    """Every `Name: value` line, by lower-case name."""


class RunSummary(Record):
    id: str
    agent: str
    status: Literal["running", "interrupted", "parked", "done", "blocked", "failed"]
    stage: str
    checkpoint: str | None
    task: str | None
    parent: str | None
    started: str
    updated: str


class Thread(Record):
    """A conversation. Each of its turns is a run."""

    id: str
    state: str | None
    """Whatever its conductor saved at the end of the last turn."""
    turns: int
    run: str | None
    """The run of a turn that has begun and not ended."""
    pending: str | None
    """What was said in that turn."""
    updated: str


class Turn(Record):
    said: str | None
    reply: str
    run: str = ""


class Question(Record):
    """Something to ask a learner, and where in the notes its answer is."""

    kind: Literal["cloze", "choice", "open"]
    text: str
    options: list[str] = []
    """For a `choice`, in the order shown. One of them is the answer."""
    answer: str
    topic: str
    subtopic: str
    passage: str
    """The passage's id."""
    source: str
    """The note's path, relative to the ingested folder."""
    evidence: str
    """The sentences of the passage that the answer rests on, as plain text."""


Rating = Literal["again", "hard", "good", "easy"]


class Card(Record):
    """A question that has been asked, and its schedule."""

    id: str
    question: Question
    due: datetime
    reviews: int
    last: Rating | None
    retired: bool


class ProfileRules(Record):
    """What code checks of a voice: the front matter of its file."""

    banned: list[str] = []
    preferred: dict[str, str] = {}
    """Each term to avoid, with the one to use instead."""
    allowed: list[str] = []
    """Stock phrases that this writer does use."""
    max_sentence_words: int | None = Field(default=None, ge=5)
    max_paragraph_words: int | None = Field(default=None, ge=5)


class Profile(Record):
    """A voice: `profiles/<name>.md`."""

    name: str
    prose: str
    """For the model: structure, terminology and character, with the rules spelled out."""
    rules: ProfileRules = Field(default_factory=ProfileRules)


class Persona(Record):
    """How the journey speaks: `personas/<name>.md`."""

    prose: str
    """For the model."""
    address: str = ""
    """What it calls the person, in every reply."""
    lines: dict[str, list[str]] = {}
    """What it says on each occasion, with a model or without."""


class Example(Record):
    """A request, and the piece that answers it."""

    format: str
    user: str
    assistant: str


class MindView(Protocol):
    """The read-only part of Mind."""

    def tasks(self) -> list[Task]: ...

    def task(self, id: str) -> Task | None: ...

    def read(self, task: str, name: str) -> str | None:
        """A file in the task's folder, as it is on disk now."""

    def sources(self, task: str) -> dict[str, KeptSource]:
        """The task's kept sources, by id."""

    def runs(self, *, unfinished: bool = False, limit: int = 50) -> list[RunSummary]:
        """The latest runs first."""

    def thread(self, id: str) -> Thread | None: ...

    def threads(self, limit: int = 20) -> list[Thread]:
        """The latest first."""

    def turns(self, thread: str, limit: int = 20) -> list[Turn]:
        """The last turns, oldest first."""

    def cards(
        self, *, due: bool = False, limit: int | None = None, retired: bool = False
    ) -> list[Card]:
        """The cards in use, or else the retired ones, the earliest due first.

        A card that was never rated is not due.
        """

    def count_due(self) -> int: ...

    def profile(self, name: str) -> Profile:
        """The workspace's profile of this name, else the shipped one."""

    def persona(self, name: str) -> Persona: ...

    def examples(self, profile: str, format: str) -> list[tuple[str, str]]:
        """User and assistant pairs, those in this format first."""

    def craft(self, format: str) -> str:
        """The part of the craft standard that applies to this format."""


class Mind(MindView, Protocol):
    def file_task(
        self, id: str, title: str, headers: Mapping[str, str], state: TaskState = "draft"
    ) -> Task:
        """Make the task, unless one with this id exists."""

    def move(self, task: str, state: TaskState) -> Task: ...

    def refer(self, path: Path) -> str:
        """A name for the path that still holds when its task or the workspace has moved."""

    def locate(self, reference: str) -> Path:
        """The reverse of `refer`. `workspace:articles` is that folder of the workspace."""

    def write(self, task: str, name: str, text: str, *, keep: bool = True) -> Path:
        """Write a file in the task's folder. What it replaces is kept in `earlier/`."""

    def keep_source(self, task: str, source: KeptSource) -> None: ...

    def begin_turn(self, thread: str, run: str, said: str | None) -> Thread:
        """Store what was said, once any live turn has ended. A new id makes a new thread.

        A turn that was cut off gives way, and with nothing said its words stay `pending`.
        """

    def end_turn(self, thread: str, run: str, state: str, reply: str) -> None:
        """Save the turn, unless it is saved or another has taken its place."""

    def add_card(self, question: Question) -> Card:
        """The card for this question, which is made unless it exists."""

    def rate_card(self, card: str, rating: Rating, run: str) -> Card:
        """Record a review and reschedule. A run rates a card once, however often it says so."""

    def revise_cards(self, cards: Sequence[Card], checked: str | None) -> None:
        """Store each card's `question` and `retired`. Its schedule and reviews stay.

        `checked` names the state of the notes that all the cards now agree with, if they do.
        """

    def cards_checked(self) -> str | None:
        """What `revise_cards` was last given as `checked`."""

    def save_voice(
        self, name: str, prose: str, rules: ProfileRules, examples: Sequence[Example]
    ) -> tuple[list[Path], list[Path]]:
        """Write a profile and its examples. Returns the files, and copies of any replaced."""
