"""Memory as agents see it."""

import datetime
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from organism.privacy import Privacy, Way, may_leave
from organism.record import Record

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from organism.text import note


class Embedder(Protocol):
    """Text to unit vectors, one row a text. A call that fails raises `BrainError`."""

    @property
    def name(self) -> str:
        """Vectors compare only with those made under the same name. Loads nothing."""

    def suits(self, language: str) -> bool:
        """Whether the model was made for this language. Loads nothing."""

    def documents(
        self, texts: Sequence[str], progress: Callable[[str], None] | None = None
    ) -> "NDArray[numpy.float32]":
        """Downloads the model if need be."""

    def queries(self, texts: Sequence[str]) -> "NDArray[numpy.float32]":
        """Never downloads, so a search cannot hang on the network."""


class Passage(Record):
    id: str
    """Derived from the content, so it survives a rebuild."""
    source: str
    """The note's path, relative to the ingested folder."""
    title: str
    """The note's title."""
    heading: str
    """The nearest heading above the passage, as plain text."""
    headings: list[str]
    """The headings that lead to it, outermost first."""
    lines: tuple[int, int]
    """First and last line in the note, from 1."""
    text: str
    """Markdown. Line n of it is line `lines[0] + n` of the note; hidden text is blanked."""
    page: int | None = None
    """The page that it starts on, from 1, in a note that has pages."""
    topic: str
    position: int
    """The note's place in its folder's reading order."""
    public: bool
    stale: bool = False
    """The note has changed or gone since it was ingested."""
    score: float = 0.0
    excerpt: str = ""
    """A few lines of plain text from where the query matches best. For display, not for quoting."""
    parents: list[str] = []
    """The list items and lead-ins above it that are not headings, outermost first."""
    tags: list[str] = []
    """The note's own tags, and those written in the passage. Without the `#`."""
    date: datetime.date | None = None
    """The note's date: that of its front matter, else of its name, else of its file."""
    dated: bool = False
    """Whether the note states its date. A file's date says only when it was last saved."""
    properties: dict[str, str] = {}
    """The note's own properties, such as `status` and `author`."""
    outdated: bool = False
    """The note's status says that it no longer holds."""

    def for_prompt(self) -> str:
        """The text under one line of all that gives it sense: its place, date, status and tags."""
        trail = dict.fromkeys([self.title, *self.headings, *self.parents])
        facts = [f"under: {' > '.join(trail)}"]
        if self.date:
            facts.append(f"{'dated' if self.dated else 'file last saved'}: {self.date}")
        if self.outdated:
            facts.append("marked OUTDATED")
        facts += [f"{name}: {value[:200]}" for name, value in [*self.properties.items()][:12]]
        if self.tags:
            facts.append(f"tags: {', '.join(self.tags[:20])}")
        return f"({' '.join('; '.join(facts).split())})\n{self.text}"


class Note(Record):
    source: str
    title: str
    aliases: list[str] = []
    tags: list[str] = []
    """All of them, wherever in the note they are written."""
    date: datetime.date | None = None
    properties: dict[str, str] = {}
    outdated: bool = False
    text: str
    """Its Markdown as it is on disk now, without properties; or only that of the part."""
    passages: list[Passage]
    """In reading order."""
    whole: bool = True
    """False if `passages` are only the part of the note that is on a topic."""
    links: list[str] = []
    """The sources of the notes that it links to."""
    backlinks: list[str] = []
    """The sources of the notes that link to it."""

    @property
    def tree(self) -> "note.Note":
        """`text`, parsed. Its lines are those of `text`; a passage has those of the file."""
        from organism.text import note

        return note.parse(self.text)


class About(Record):
    notes: list[Note]
    """Best first, and current before outdated. None at all means that the topic is not covered."""
    nearest: list[str] = []
    """If it is not covered, the sources of the notes that come closest."""
    notice: str | None = None


class Search(Record):
    found: bool
    """Whether the notes cover the query. The nearest passages are listed either way."""
    mode: Literal["lexical", "hybrid"]
    passages: list[Passage]
    lacking: list[str] = []
    """In a lexical search, the words that are in no note, if they are half of the query or more."""
    notice: str | None = None


class Topic(Record):
    name: str
    passages: int


class Skipped(Record):
    path: str
    reason: str


class IngestReport(Record):
    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    passages: int = 0
    skipped: list[Skipped] = []
    unread: dict[str, int] = {}
    """How many files there are of each suffix that no reader takes."""
    unembedded: int = 0
    """Passages that can be found only by their words, until a later ingest embeds them."""
    notice: str | None = None


class Folder(Record):
    path: Path
    topic: str | None = None
    """The topic that the user gave it."""
    public: bool
    notes: int
    missing: bool
    changed: int
    """Notes added, edited or deleted since the last ingest."""


Standing = Literal["public", "private", "gone"]


Quotes = Sequence[tuple[str, str]]
"""Texts, each after the source of the note that it was read from."""


class Trace(Record):
    """Where a quoted text's note is now, and what may be done with the text."""

    privacy: Privacy
    reason: str
    """Ends a sentence that starts with the note's name, as "is excluded" does."""
    source: str | None = None
    """What the note is called now. None if it was not found."""
    text: str = ""
    """The quoted text without what has been taken back. Only this may leave."""
    withheld: list[str] = []
    """The rest: all of it, or the sentences that are commented out or in a private note now."""
    unchanged: bool = False
    """Whether the note still says all of it."""
    unindexed: list[Passage] | None = None
    """The note's passages as they are on disk, if it has been edited or moved since it was read."""

    def may_go(self, way: Way) -> bool:
        return may_leave(self.privacy, way)


class Texts(Record):
    """Files that were read and not indexed."""

    texts: dict[str, str]
    """Each file's Markdown, without its front matter, by path."""
    skipped: list[Skipped]
    unread: int
    """How many files were beyond the limit."""


class MemoryView(Protocol):
    """The read-only part of Memory."""

    def search(
        self,
        query: str,
        *,
        k: int = 8,
        topic: str | None = None,
        within: Path | None = None,
        mode: Literal["auto", "lexical", "hybrid"] = "auto",
        tags: Sequence[str] = (),
        since: datetime.date | None = None,
        until: datetime.date | None = None,
        links_to: str | None = None,
        tasks: bool = False,
    ) -> Search:
        """Rank passages, optionally only those of a topic, or of the notes at or under a path.

        The filters keep the passages that have all of `tags` (or tags nested under them), are dated
        from `since` to `until` inclusive, link to the note `links_to`, or hold an open task. With
        a filter the query may be empty, which lists the newest notes first.
        """

    def note(self, name: str) -> Note:
        """The whole note as it is on disk now, by its name, path, title or alias.

        Raises `InputError` if there is no such note that may be read, or more than one.
        """

    def about(self, subject: str, *, topic: str | None = None, within: Path | None = None) -> About:
        """The notes that are about the subject, each with its passages that are.

        That is all of a note on the subject, and only the section or the lines of any other. A
        passing mention or a link to the subject does not count. No passage is stale or empty.
        """

    def topics(self) -> list[Topic]: ...

    def subtopics(self, topic: str) -> list[Topic]: ...

    def passages(self, topic: str, subtopic: str | None = None) -> list[Passage]:
        """All the passages of a topic, or of one entry in its menu, in reading order."""

    def standing(self, sources: Sequence[str]) -> dict[str, Standing]:
        """Whether each cited note may be named in public, by the disk and the settings as of now.

        `gone` is a note that is deleted, excluded or not indexed. Where notes in two folders
        share a `source`, it is public only if both are.
        """

    def trace(self, quotes: Quotes) -> list[Trace]:
        """Find the note of each (source, text) that was once read, by the disk as it is now.

        A note is known by what it says and by its past moves, even where it is now kept out of
        the index. Ask at the moment when the text would leave, and keep no answer.
        """

    def unembedded(self) -> int:
        """How many passages still lack a vector. Zero when there is no embedder."""

    def folders(self) -> list[Folder]:
        """The ingested folders, each compared with what is on disk now."""


class Memory(MemoryView, Protocol):
    def ingest(
        self,
        paths: Sequence[Path] = (),
        *,
        topic: str | None = None,
        public: bool | None = None,
        embed: bool = True,
        progress: Callable[[str], None] | None = None,
    ) -> IngestReport:
        """Bring these files or folders up to date; with none, every known folder.

        `topic` and `public` left as None keep what a known folder already has.
        """

    def read(self, paths: Sequence[Path], limit: int) -> Texts:
        """Read what `ingest` would, and keep nothing. Past `limit` files, an even sample."""

    def forget(self, path: Path) -> int:
        """Stop following an ingested path and erase its notes from the index. Returns how many."""
