"""Mind as agents see it."""

import datetime
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar

from organism.record import Record

if TYPE_CHECKING:
    from organism.organs.mind.store import Store

S = TypeVar("S", bound="Store")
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


class KeptSource(Record):
    """A source as it was when it was cited, so that what cites it outlives edits to the note."""

    id: str
    kind: Literal["note", "typed", "web"]
    """`typed` is what the user wrote into a stage file."""
    title: str
    origin: str
    """A note's path within its ingested folder, or a URL."""
    text: str
    headings: list[str] = []
    lines: tuple[int, int] | None = None
    page: int | None = None
    public: bool = False
    parents: list[str] = []
    """The list items and lead-ins that its text stands under, outermost first."""
    date: datetime.date | None = None
    """The date that its note states."""
    properties: dict[str, str] = {}
    outdated: bool = False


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

    def refer(self, path: Path) -> str:
        """A name for the path that still holds when its task or the workspace has moved."""

    def locate(self, reference: str) -> Path:
        """The reverse of `refer`. `workspace:outbox` is that folder of the workspace."""

    def open(self, store: type[S]) -> S:
        """A pack's store, by its class. For a faculty it is read-only."""


class Mind(MindView, Protocol):
    def file_task(
        self, id: str, title: str, headers: Mapping[str, str], state: TaskState = "draft"
    ) -> Task:
        """Make the task, unless one with this id exists."""

    def move(self, task: str, state: TaskState) -> Task: ...

    def drop(self, task: str) -> Path:
        """Put the task's folder away in `mind/dropped/`, where nothing looks at it."""

    def dropped(self) -> list[str]: ...

    def restore(self, task: str) -> Task:
        """Put a dropped task back where it was."""

    def write(self, task: str, name: str, text: str, *, keep: bool = True) -> Path:
        """Write a file in the task's folder. What it replaces is kept in `earlier/`."""

    def keep_source(self, task: str, source: KeptSource) -> None: ...

    def begin_turn(
        self, thread: str, run: str, said: str | None, turn: int | None = None
    ) -> Thread:
        """Store what was said, once any live turn has ended. A new id makes a new thread.

        A turn that was cut off gives way, and with nothing said its words stay `pending`.
        Words that answer another `turn` than the last are refused, with an `InputError`.
        """

    def end_turn(self, thread: str, run: str, state: str, reply: str) -> None:
        """Save the turn, unless it is saved or another has taken its place."""
