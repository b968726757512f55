from typing import Annotated, Any, Literal, Self

from pydantic import Field

from organism import Decision, Internal, Local, Positional, Reason, Refers, Request, UserPath


class PrmDecision(Decision):
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    location: str | None = None
    target: str | None = None
    state: Literal["draft", "local", "review", "live"] | None = None
    """For an article, where its post now stands."""
    task: UserPath | None = None
    branch: str | None = None
    """For a code task."""
    pull_request: str | None = None
    description: str | None = None
    tags: list[str] = []
    reasons: list[Reason] = []
    notices: list[str] = []

    def cautious(self) -> bool:
        return self.verdict == "YELLOW"

    def with_child(self, child: Any) -> Self:
        own = type(self).model_fields.keys() - Decision.model_fields.keys()
        return self.model_copy(update={name: value for name, value in child if name in own})


class PrmRequest(Request[PrmDecision]):
    article: Annotated[UserPath | None, Positional, Refers("article")] = Field(
        default=None, description="An article, or a task's id. Leave it out if only one waits"
    )
    task: Annotated[str | None, Refers("task")] = Field(
        default=None, description="The task, by its id or words of its title"
    )
    to: str | None = Field(default=None, description="For an article, the target that it went to")
    accept_yellow: bool = Field(default=False, description="Go on despite a YELLOW")
    issue: int | None = Field(default=None, ge=1, description="The issue that the merge closes")
    folder: Annotated[UserPath | None, Local("hint")] = Field(
        default=None, description="Has no effect on a merge"
    )
    close: bool = Field(default=True, description="Always so")
    hint: Annotated[str | None, Internal] = None
