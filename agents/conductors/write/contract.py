from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from organism import Decision, Local, Positional, Record, Refers, Request, UserPath

StageFile = Literal["guideline", "research", "draft"]
Format = Literal["article", "post", "docs"]
LONGEST_INSTRUCTIONS = 10_000
LONGEST_DRAFT = 500_000


class OpenIssue(Record):
    """What a review found, by style or by grounding."""

    profile: str
    location: str
    comment: str
    severity: Literal["low", "medium", "high"]
    rule: str
    quote: str = ""
    judged_by: list[str] = []
    """For grounding: who found it, among `rules`, `nli` and `model`."""


class WriteDecision(Decision):
    task: UserPath | None = None
    """The task's folder."""
    article: UserPath | None = None
    iterations: int = 0
    """How many drafts were made."""
    open: list[OpenIssue] = []
    """The high and medium issues that the kept draft still has."""
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    """What vitals said of the article."""

    def favourable(self) -> bool:
        return self.status == "done" and self.verdict != "RED"

    def cautious(self) -> bool:
        return self.verdict == "YELLOW"


class WriteRequest(Request[WriteDecision]):
    topic: Annotated[str, Positional] = Field(
        default="", max_length=500, description="What to write about"
    )
    notes: Annotated[UserPath | None, Local()] = Field(
        default=None, description="Read this folder or file, and use no other notes"
    )
    format: Format | None = Field(
        default=None, description="By default an article, or with --from a post"
    )
    instructions: str = Field(
        default="",
        max_length=LONGEST_INSTRUCTIONS,
        description="Length, tone or focus, in your own words",
    )
    profile: str | None = Field(default=None, description="The voice, from profiles/")
    web: bool = Field(default=False, description="Research on the web too")
    from_: Annotated[UserPath | None, Refers("article")] = Field(
        default=None, alias="from", description="Write from this article's research"
    )
    until: StageFile | None = Field(default=None, description="Stop once this file is written")
    task: str | None = Field(
        default=None, description="Go on with this task, redoing only what its edits call for"
    )
    revise: Annotated[UserPath | None, Refers("article")] = Field(
        default=None, description="Change this saved article as --instructions say, after a yes"
    )
    cite: UserPath | None = Field(
        default=None, description="Add citations to a copy of this draft of yours, word for word"
    )
    refresh: Annotated[UserPath | None, Refers("article")] = Field(
        default=None,
        description="Mend this saved article where its notes have changed, after a yes",
    )

    @field_validator("topic")
    @classmethod
    def _one_line(cls, topic: str) -> str:
        return " ".join(topic.split())

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        starts = [
            start
            for start in (self.task, self.from_, self.revise, self.cite, self.refresh)
            if start
        ]
        if len(starts) > 1:
            raise ValueError("Give only one of --task, --from, --revise, --cite and --refresh")
        writing = self.topic or self.instructions or self.format or self.profile or self.until
        if (self.cite or self.refresh) and (writing or self.web):
            flag = "--cite" if self.cite else "--refresh"
            raise ValueError(f"{flag} writes nothing new, so it takes only its file and --notes")
        if not self.topic and not starts:
            raise ValueError("Give a TOPIC to write about, or a --task to go on with")
        if self.revise and not self.instructions.strip():
            raise ValueError("Say what to change, with --instructions")
        return self
