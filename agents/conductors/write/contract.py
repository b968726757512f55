from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from organism import Decision, Positional, Request, UserPath

StageFile = Literal["guideline", "research", "draft"]


class WriteDecision(Decision):
    task: UserPath | None = None
    """The task's folder."""
    article: UserPath | None = None
    iterations: int = 0
    """How many drafts were made."""
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    """What vitals said of the article."""

    def favourable(self) -> bool:
        return self.status == "done" and self.verdict != "RED"

    def cautious(self) -> bool:
        return self.verdict == "YELLOW"


class WriteRequest(Request[WriteDecision]):
    topic: Annotated[str, Positional] = Field("", max_length=500, description="What to write about")
    notes: UserPath | None = Field(
        None, description="Read this folder or file, and write from it alone"
    )
    instructions: str = Field(
        "", max_length=10_000, description="Length, tone or focus, in your own words"
    )
    until: StageFile | None = Field(None, description="Stop once this file is written")
    task: str | None = Field(
        None, description="Go on with this task, redoing only what its edits call for"
    )

    @field_validator("topic")
    @classmethod
    def _one_line(cls, topic: str) -> str:
        return " ".join(topic.split())

    @model_validator(mode="after")
    def _has_a_subject(self) -> Self:
        if not self.topic and not self.task:
            raise ValueError("Give a TOPIC to write about, or a --task to go on with")
        return self
