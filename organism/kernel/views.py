"""What a pack shows on the board: a view reads the workspace, and returns a `Panel` of parts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from organism.entailment import Entailment
from organism.kernel.brain import Brain
from organism.organs.memory.protocol import MemoryView
from organism.organs.mind.protocol import MindView, Task
from organism.settings import Settings


@dataclass(frozen=True)
class Link:
    label: str
    address: str
    """A path on the server, or a web address. Any other is shown as its label alone."""


@dataclass(frozen=True)
class Form:
    """A button that runs a verb, with the fields that the person fills in first."""

    verb: str
    label: str
    values: Mapping[str, Any] = field(default_factory=dict)
    """Fixed fields of the verb's request."""
    ask: Sequence[str] = ()
    """The fields to ask for. Their types, choices and help come from the request."""


@dataclass(frozen=True)
class Rows:
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | Link | Form]]


@dataclass(frozen=True)
class Template:
    """A Jinja file, for what the other parts cannot show. Its values are escaped."""

    file: Path
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Panel:
    title: str = ""
    """With one, the parts stand in a card."""
    parts: Sequence[str | Link | Form | Rows | Template] = ()
    prompts: Sequence[str] = ()
    """Requests in plain words, for the home page's prompt to suggest."""


@dataclass(frozen=True)
class ViewContext:
    """What a view is shown for, and read-only views of the organs."""

    _brain: Brain
    hide: Callable[[Any], Any]
    """Text or JSON, with short names in place of this machine's paths."""
    query: Mapping[str, str]
    """Of the page's address."""
    task: Task | None = None
    """On a task's page, and on that of a run that has one."""
    decision: Mapping[str, Any] = field(default_factory=dict)
    """On a run's page, as JSON."""
    thread: str | None = None

    @property
    def mind(self) -> MindView:
        return self._brain.views.mind

    @property
    def memory(self) -> MemoryView:
        return self._brain.views.memory

    @property
    def settings(self) -> Settings:
        return self._brain.workspace.settings

    @property
    def entailment(self) -> Entailment | None:
        return self._brain.views.entailment

    def subjects(self) -> list[str]:
        """Two from the notes, to suggest. A topic is often just a folder's name, such as `misc`."""
        topics = sorted(self.memory.topics(), key=lambda topic: -topic.passages)
        parts = [self.memory.subtopics(topic.name) for topic in topics[:2]]
        return [max(part, key=lambda each: each.passages).name for part in parts if part]

    def consult(self, faculty: str, /, **fields: Any) -> Any:
        """A faculty's opinion, with no model: opening a page costs nothing."""
        with Brain(self._brain.workspace, registry=self._brain.registry, model="none") as brain:
            brain.views.embedder = self._brain.views.embedder
            return brain.consult(brain.request(faculty, **fields))
