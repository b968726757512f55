"""What retrieval is asked, and what it answers."""

from textwrap import fill
from typing import Annotated, Literal

from pydantic import Field

from organism import Flag, Local, Opinion, Passage, Positional, Record, Request, UserPath
from organism.text.counts import counted
from organism.text.places import located

_NEAREST = 3


class MenuEntry(Record):
    name: str
    passages: int


class RetrievalOpinion(Opinion):
    found: bool
    """Whether the notes cover the query; for a menu, whether it has any entry."""
    mode: Literal["lexical", "hybrid"] = "lexical"
    passages: list[Passage] = Field(default_factory=list)
    lacking: list[str] = []
    """In a lexical search, the words that are in no note, if they are half of the query or more."""
    topics: list[MenuEntry] | None = None
    subtopics: list[MenuEntry] | None = None
    notice: str | None = None

    def favourable(self) -> bool:
        return self.found

    def cautious(self) -> bool:
        return any(passage.stale for passage in self.passages)

    def show(self) -> str:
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
        default=8, ge=1, le=1000, description="How many passages to list."
    )
    mode: Literal["auto", "lexical", "hybrid"] = Field(
        default="auto", description="How to rank. Without embeddings, every mode is lexical."
    )
    within: Annotated[UserPath | None, Local()] = Field(
        default=None, description="Search only this note, or the notes under this folder."
    )
    topics: bool = Field(default=False, description="List the topics.")
    subtopics: str | None = Field(default=None, description="List the subtopics of this topic.")


def _entry(topic: MenuEntry) -> str:
    return f"{topic.name} ({counted(topic.passages, 'passage')})"


def _place(passage: Passage) -> str:
    where = located(passage.source, passage.lines, passage.page)
    return f"{passage.heading or passage.title}  ({where})"


def _hit(rank: int, passage: Passage) -> str:
    excerpt = "[changed or gone since it was ingested]" if passage.stale else passage.excerpt
    body = fill(excerpt, 96, initial_indent="   ", subsequent_indent="   ")
    return f"{rank}. {_place(passage)}\n{body}"
