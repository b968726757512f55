from typing import Annotated, Any, Literal, Self

from pydantic import Field

from organism import Decision, Record, Refers, Request, UserPath


class Ranked(Record):
    """A task in `mind/draft/`."""

    id: str
    title: str
    type: str
    size: str
    priority: str
    autonomy: str
    passages: int = 0
    """How many of the nearest passages bear on it. Zero if none does, or none is needed."""
    notes: list[str] = []
    """The notes that hold them."""
    obstacle: str | None = None
    """Why it is not started."""


class Worked(Record):
    """A task that this run handed to its driver."""

    id: str
    title: str
    run: str
    status: Literal["done", "parked", "blocked", "failed"]
    file: UserPath | None = None
    """The article or, for research, research.md."""
    location: str | None = None
    """For a code task, its pull request or its branch."""
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None
    reason: str = ""
    """Why it was blocked or failed."""


class Waiting(Record):
    """A task whose run goes no further without a person."""

    id: str
    title: str
    run: str
    checkpoint: str | None = None
    """None for a run that failed or was cut off."""
    question: str
    options: list[str] = []
    file: UserPath | None = None
    command: str
    """What to type, with the first option as the answer."""


class FeatureDecision(Decision):
    task: UserPath | None = None
    """The folder of the task that it proposed, or last worked on."""
    backlog: list[Ranked] = []
    """What is still to be started, best first."""
    worked: list[Worked] = []
    questions: list[Waiting] = []
    branch: str | None = None
    """That task's branch, if it is a code task."""
    pull_request: str | None = None
    verdict: Literal["GREEN", "YELLOW", "RED"] | None = None

    def with_child(self, child: Any) -> Self:
        told = {name: getattr(child, name, None) for name in ("branch", "pull_request", "verdict")}
        return self.model_copy(update=told | {"task": getattr(child, "task", None) or self.task})

    def favourable(self) -> bool:
        bad = any(each.status == "failed" or each.verdict == "RED" for each in self.worked)
        return self.status == "done" and not bad

    def cautious(self) -> bool:
        yellow = any(each.verdict == "YELLOW" for each in self.worked)
        return self.status == "done" and (yellow or bool(self.questions))


class FeatureRequest(Request[FeatureDecision]):
    task: Annotated[str | None, Refers("task")] = Field(
        default=None, description="Take this task, not the best one"
    )
    limit: int = Field(default=20, ge=1, description="The most tasks to start under --auto")
    dry_run: bool = Field(default=False, description="Show the ranking, and start nothing")

    def _joins(self, *, handed_off: bool) -> bool:
        return not handed_off  # Once a task is under way, the same words ask for the next one.
