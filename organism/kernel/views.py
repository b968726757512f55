"""What a pack shows on the board: a view reads the workspace, and returns a `Panel` of parts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlencode

from organism.entailment import Entailment
from organism.kernel.brain import Brain
from organism.organs.memory.protocol import MemoryView
from organism.organs.mind.protocol import MindView, Task
from organism.settings import Settings

T = TypeVar("T")


@dataclass(frozen=True)
class Link:
    label: str
    address: str
    """A path on the server, or a web address. Any other is shown as its label alone."""


@dataclass(frozen=True)
class Input:
    """A field of a verb's request, in a form's own words."""

    name: str
    label: str = ""
    help: str | None = None
    """By default, the request's."""
    lines: int = 1
    required: bool = False
    pasted: bool = False
    """For a path: the person pastes a text, and the verb is given a file that holds it."""


@dataclass(frozen=True)
class Form:
    """A button that runs a verb, with the fields that the person fills in first."""

    verb: str
    label: str
    values: Mapping[str, Any] = field(default_factory=dict)
    """Fixed fields of the verb's request."""
    ask: Sequence[str | Input] = ()
    """The fields to ask for. Their types, choices and help come from the request."""
    more: Sequence[str | Input] = ()
    """Further fields, folded away."""
    stay: bool = False
    """A conductor's outcome shows on this page. Only a question opens its run."""
    confirm: str = ""
    """A question to put first."""
    save: str = ""
    """A faculty's opinion is downloaded, as a file of this name."""
    quiet: bool = False
    """It is not the main thing to do here."""


@dataclass(frozen=True)
class Copyable:
    """A text that is shown as it is, with a button that copies it."""

    label: str
    text: str
    file: str = ""
    """With a name, it can be downloaded too."""


@dataclass(frozen=True)
class Pager:
    """The way to a list's other pages."""

    number: int
    pages: int
    before: str
    after: str


@dataclass(frozen=True)
class Rows:
    columns: Sequence[str]
    rows: Sequence[Sequence[str | int | Link | Form | Sequence[Link | Form]]]


@dataclass(frozen=True)
class Template:
    """A Jinja file, for what the other parts cannot show. Its values are escaped."""

    file: Path
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Panel:
    title: str = ""
    """With one, the parts stand in a card."""
    parts: Sequence[
        "str | Link | Form | Rows | Copyable | Pager | Template | Panel | Sequence[Link | Form]"
    ] = ()
    """A list of links and forms stands in a row."""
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
    request: Mapping[str, Any] = field(default_factory=dict)
    """With `decision`, what its verb was asked."""
    local: bool = False
    """The browser is on the machine that serves, so a form may name a path."""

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

    def paged(
        self, items: Sequence[T], size: int = 25, name: str = "page"
    ) -> tuple[list[T], Pager]:
        """The items of the page that the address asks for, and a part that leads to the others."""
        pages, asked = max(-(-len(items) // size), 1), self.query.get(name, "")
        number = min(max(int(asked[:9]), 1), pages) if asked.isdecimal() else 1
        before, after = (
            f"?{urlencode({**self.query, name: each})}" if 1 <= each <= pages else ""
            for each in (number - 1, number + 1)
        )
        return [*items[(number - 1) * size : number * size]], Pager(number, pages, before, after)

    def note(
        self, source: str, lines: Sequence[int] | None = None, words: str = "", passage: str = ""
    ) -> str:
        """The address of a note, with those lines marked. `words` finds them if they have moved."""
        return note_address(source, lines, words, passage)

    def consult(self, faculty: str, /, **fields: Any) -> Any:
        """A faculty's opinion, with no model: opening a page costs nothing."""
        with Brain(self._brain.workspace, registry=self._brain.registry, model="none") as brain:
            brain.views.embedder = self._brain.views.embedder
            return brain.consult(brain.request(faculty, **fields))


def note_address(
    source: str, lines: Sequence[int] | None, words: str = "", passage: str = "", page: int = 0
) -> str:
    query = {"source": source, "lines": "-".join(map(str, lines or ())), "passage": passage}
    query["page"] = str(page or "")
    query["words"] = " ".join(words.split())[:120]
    given = urlencode({name: value for name, value in query.items() if value})
    return f"/board/note?{given}" + "#cited" * bool(lines or words or passage or page)
