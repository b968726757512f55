from typing import Annotated, Literal

from pydantic import Field

from organism import Decision, Reason, Refers, Request, UserPath


class CodeDecision(Decision):
    task: UserPath | None = None
    """The task's folder."""
    branch: str | None = None
    worktree: UserPath | None = None
    commit: str | None = None
    location: str | None = None
    """Once it is delivered: its pull request, or else its branch."""
    pull_request: str | None = None
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    reasons: list[Reason] = []

    def cautious(self) -> bool:
        return self.verdict == "YELLOW"


class CodeRequest(Request[CodeDecision]):
    task: Annotated[str, Refers("code-task")] = Field(
        description="The code task to start, or to go on with"
    )
    instructions: str = Field(
        default="", max_length=10_000, description="A further change to make on its branch"
    )
    accept_yellow: bool = Field(default=False, description="Go on despite a YELLOW")
    close: bool = Field(default=False, description="Merge its delivery, and close it out")
    issue: int | None = Field(default=None, ge=1, description="With --close, the issue to close")
