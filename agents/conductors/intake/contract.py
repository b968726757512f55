from typing import Annotated, Literal

from pydantic import Field, field_validator

from organism import Decision, Positional, Request, UserPath

WorkType = Literal["article", "post", "docs", "research", "chore"]
Size = Literal["small", "medium", "large"]
Autonomy = Literal["safe", "supervised", "human-required"]


class IntakeDecision(Decision):
    task: UserPath | None = None
    """The task's folder. For a duplicate, that of the task that was there already."""
    title: str = ""
    type: str = ""
    size: str = ""
    autonomy: Autonomy | None = None
    duplicate: bool = False
    """Whether a task held this idea already, so that nothing was filed."""
    similar: list[str] = []
    """The ids of other tasks on much the same topic."""


class IntakeRequest(Request[IntakeDecision]):
    text: Annotated[str, Positional] = Field(
        max_length=10_000, description="The idea, in your own words"
    )
    type: WorkType | None = Field(default=None, description="By default, read from the idea")
    size: Size | None = Field(default=None, description="By default, read from the idea")
    autonomy: Autonomy | None = Field(
        default=None, description="How far it may go under --auto. By default, by type and size"
    )
    priority: Literal["high", "normal", "low"] = Field(
        default="normal", description="Where `feature` ranks it"
    )
    again: bool = Field(default=False, description="File it even if it is a duplicate")

    @field_validator("text")
    @classmethod
    def _has_words(cls, text: str) -> str:
        if not any(character.isalnum() for character in text):
            raise ValueError("Say what the idea is, in a few words")
        return text.strip()
