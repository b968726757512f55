from textwrap import fill
from typing import Annotated, Literal

from pydantic import Field

from organism import Opinion, Passage, Positional, Request
from organism.text.places import located


class AskOpinion(Opinion):
    found: bool
    answer: str
    """Plain text. Each sentence ends with a mark like [1]: a place in `passages`, from 1."""
    passages: list[Passage] = []
    by: Literal["model", "rules"] = "rules"
    notice: str | None = None

    def favourable(self) -> bool:
        return self.found

    def show(self) -> str:
        answer = "\n".join(fill(line, 96) for line in self.answer.split("\n"))
        sources = "\n".join(
            f"[{n}] {_place(passage)}" for n, passage in enumerate(self.passages, 1)
        )
        return "\n\n".join(part for part in (answer, sources, self.notice) if part)


class AskRequest(Request[AskOpinion]):
    question: Annotated[str, Positional] = Field(
        min_length=1, max_length=2000, description="What you want to know"
    )
    topic: str | None = Field(None, description="Answer from this topic alone")


def _place(passage: Passage) -> str:
    where = located(passage.source, passage.lines, passage.page)
    return f"{passage.heading or passage.title}  ({where})"
