from typing import Annotated, Literal

from pydantic import Field

from organism import Decision, Positional, Reason, Refers, Request, UserPath


class BuildDecision(Decision):
    task: UserPath | None = None
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    reasons: list[Reason] = []
    output: str = ""


class BuildRequest(Request[BuildDecision]):
    name: Annotated[str, Positional, Refers("command")] = Field(
        default="site", description="`site`, or a command declared in brain.toml"
    )
    task: str | None = Field(default=None, description="The id of the task that this build is for")
    accept_yellow: bool = Field(default=False, description="Go on despite a YELLOW")
