from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from organism import Decision, Internal, Local, Positional, Refers, Request, UserPath

WorkType = Literal["article", "post", "docs", "research", "chore", "feature", "bug", "refactor"]
Size = Literal["small", "medium", "large"]
Autonomy = Literal["safe", "supervised", "human-required"]


class IntakeDecision(Decision):
    task: UserPath | None = None
    """The task's folder. For a duplicate, that of the task that was there already."""
    title: str = ""
    type: str = ""
    size: str = ""
    autonomy: Autonomy | None = None
    repository: UserPath | None = None
    """For a code task."""
    duplicate: bool = False
    """Whether a task held this idea already, so that nothing was filed."""
    similar: list[str] = []
    """The ids of other tasks on much the same topic."""


class IntakeRequest(Request[IntakeDecision]):
    text: Annotated[str, Positional] = Field(
        default="", max_length=10_000, description="The idea, in your own words"
    )
    repo: Annotated[UserPath | None, Local(), Refers("repository")] = Field(
        default=None, description="The git repository to change, which makes it a code task"
    )
    issue: int | None = Field(default=None, ge=1, description="The issue that its merge closes")
    type: WorkType | None = Field(default=None, description="By default, read from the idea")
    size: Size | None = Field(default=None, description="By default, read from the idea")
    autonomy: Autonomy | None = Field(
        default=None, description="How far it may go under --auto. By default, by type and size"
    )
    priority: Literal["high", "normal", "low"] = Field(
        default="normal", description="Where `feature` ranks it"
    )
    again: bool = Field(default=False, description="File it even if it is a duplicate")
    drop: Annotated[str | None, Refers("task")] = Field(
        default=None, description="Put this task away, with its waiting runs"
    )
    restore: Annotated[str | None, Refers("dropped-task")] = Field(
        default=None, description="Bring back a task that was dropped"
    )
    offered: Annotated[UserPath | None, Internal] = None
    """The repository that a yes to the open question means."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        self.text = self.text.strip()
        if sum(map(bool, (self.text, self.drop, self.restore))) > 1:
            raise ValueError("Give only one of an idea, --drop and --restore")
        if not (self.drop or self.restore or any(character.isalnum() for character in self.text)):
            raise ValueError("Say what the idea is, in a few words")
        return self
