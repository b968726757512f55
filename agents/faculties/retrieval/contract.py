"""What retrieval is asked, and what it answers."""

import datetime
from textwrap import fill
from typing import Annotated, Literal

from pydantic import Field, field_validator

from organism import Flag, Local, Opinion, Passage, Positional, Record, Request, UserPath
from organism.text.counts import counted
from organism.text.places import located

_NEAREST = 3


class MenuEntry(Record):
    name: str
    passages: int


class NoteFacts(Record):
    source: str
    title: str
    aliases: list[str]
    tags: list[str]
    date: datetime.date | None
    properties: dict[str, str]
    outdated: bool
    links: list[str]
    backlinks: list[str]

    def show(self) -> str:
        facts = {
            "aliases": ", ".join(self.aliases),
            "tags": ", ".join(self.tags),
            "date": str(self.date or ""),
            **self.properties,
            "links to": ", ".join(self.links),
            "linked from": ", ".join(self.backlinks),
        }
        lines = (f"{name}: {value}" for name, value in facts.items() if value)
        return "\n".join([f"{self.title}  ({self.source})", *lines])


class RetrievalOpinion(Opinion):
    found: bool
    """Whether the notes cover the query; for a menu, whether it has any entry."""
    mode: Literal["lexical", "hybrid"] = "lexical"
    passages: list[Passage] = []
    lacking: list[str] = []
    """In a lexical search, the words that are in no note, if they are half of the query or more."""
    topics: list[MenuEntry] | None = None
    subtopics: list[MenuEntry] | None = None
    text: str | None = None
    """With `--read`, the whole note as Markdown."""
    note: NoteFacts | None = None
    notice: str | None = None

    def favourable(self) -> bool:
        return self.found

    def cautious(self) -> bool:
        return any(passage.stale for passage in self.passages)

    def show(self) -> str:
        if self.note:
            return f"{self.note.show()}\n\n{self.text}".rstrip()
        parts = []
        if menu := self.topics or self.subtopics:
            parts.append("\n".join(_entry(topic) for topic in menu))
        elif self.found:
            parts += [_hit(rank, passage) for rank, passage in enumerate(self.passages, 1)]
        elif self.passages:
            nearest = (f"  {_place(passage)}" for passage in self.passages[:_NEAREST])
            parts.append("\n".join(["The notes don't cover this. The nearest passages:", *nearest]))
        elif self.topics is None:
            parts.append("The notes don't cover this.")
        return "\n\n".join([*parts, self.notice] if self.notice else parts)


class RetrievalRequest(Request[RetrievalOpinion]):
    query: Annotated[str, Positional] = Field(default="", description="A question, or some words.")
    topic: str | None = Field(default=None, description="Search only this topic.")
    k: Annotated[int, Flag("-k")] = Field(
        default=8, ge=1, le=1000, description="How many passages to list; 50 if there is no query."
    )
    mode: Literal["auto", "lexical", "hybrid"] = Field(
        default="auto", description="How to rank. Without embeddings, every mode is lexical."
    )
    within: Annotated[UserPath | None, Local()] = Field(
        default=None, description="Search only this note, or the notes under this folder."
    )
    tag: list[str] = Field(
        default=[], description="Keep passages with this tag, or one nested under it."
    )
    since: datetime.date | None = Field(
        default=None, description="Keep notes dated this day or later, as 2026-03-01."
    )
    until: datetime.date | None = Field(
        default=None, description="Keep notes dated this day or earlier."
    )
    links_to: str | None = Field(default=None, description="Keep passages that link to this note.")
    tasks: bool = Field(default=False, description="Keep passages that have an open task.")
    read: str | None = Field(default=None, description="Give this whole note, by name or path.")
    topics: bool = Field(default=False, description="List the topics.")
    subtopics: str | None = Field(default=None, description="List the subtopics of this topic.")

    @field_validator("since", "until", mode="before")
    @classmethod
    def _a_day(cls, value: object) -> object:
        """Left to itself, pydantic takes 20260301 for a count of seconds."""
        try:
            return datetime.date.fromisoformat(value.strip()) if isinstance(value, str) else value
        except ValueError:
            raise ValueError("Give a day as year-month-day, such as 2026-03-01") from None


def _entry(topic: MenuEntry) -> str:
    return f"{topic.name} ({counted(topic.passages, 'passage')})"


def _place(passage: Passage) -> str:
    where = located(passage.source, passage.lines, passage.page)
    return f"{passage.heading or passage.title}  ({where})"


def _hit(rank: int, passage: Passage) -> str:
    excerpt = "[changed or gone since it was ingested]" if passage.stale else passage.excerpt
    lines = (
        fill(line, 96, initial_indent="   ", subsequent_indent="   ")
        for line in excerpt.split("\n")
    )
    facts = [str(passage.date)] * passage.dated + ["outdated"] * passage.outdated
    return "\n".join(["  ".join([f"{rank}. {_place(passage)}", *facts]), *filter(None, lines)])
