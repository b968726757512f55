from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from organism import Decision, Internal, Local, Positional, Reason, Request, UserPath


class PublishDecision(Decision):
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    location: str | None = None
    target: str | None = None
    state: Literal["draft", "local", "review", "live"] | None = None
    task: UserPath | None = None
    description: str | None = None
    tags: list[str] = []
    reasons: list[Reason] = []
    notices: list[str] = []

    def cautious(self) -> bool:
        return self.verdict == "YELLOW"


class PublishRequest(Request[PublishDecision]):
    article: Annotated[UserPath | None, Positional] = Field(
        default=None, description="Any Markdown article"
    )
    to: str | None = Field(default=None, description="The target. By default, brain.toml's")
    folder: Annotated[UserPath | None, Local("hint")] = Field(
        default=None, description="Where --to folder puts it"
    )
    accept_yellow: bool = Field(default=False, description="Go on despite a YELLOW")
    issue: int | None = Field(default=None, ge=1, description="The issue that the merge closes")
    close: bool = Field(default=False, description="Merge a git delivery, and close out its task")
    to_default: Annotated[bool, Internal] = False
    """The default target was picked from a menu, which counts as naming it."""
    hint: Annotated[str | None, Internal] = Field(
        default=None,
        description="A folder on your own machine. It comes back as the artifact's `destination`",
    )

    @model_validator(mode="after")
    def _hint_means_folder(self) -> Self:
        if self.hint and not self.to:
            self.to = "folder"
        return self
