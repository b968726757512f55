"""What a code task keeps in its folder, and what an order for the gate says of it."""

from typing import ClassVar, Literal, Self

from pydantic import ValidationError

from organism import InputError, Mind, MindView, Record

PLAN, BRIEF, DIFF, AGENT_LOG = "plan.md", "brief.md", "changes.diff", "agent.log"
TARGET = "code"
"""Of the pack's orders: `effect:code` is a push, and `merge:code` a merge."""


class TaskFile(Record):
    file: ClassVar[str]

    @classmethod
    def read(cls, mind: MindView, task: str) -> Self | None:
        try:
            text = mind.read(task, cls.file)
            return cls.model_validate_json(text) if text else None
        except ValidationError as error:
            cause = f"{cls.file} of the task {task} cannot be read."
            raise InputError(cause, "Restore it, or delete it.") from error

    def write(self, mind: Mind, task: str) -> None:
        mind.write(task, self.file, self.model_dump_json(indent=2) + "\n", keep=False)


class Change(TaskFile):
    file = "change.json"

    branch: str
    base: str
    """The branch that it will be merged into."""
    fork: str
    """The latest commit of the base that the branch has."""
    opened: bool = False
    """Its worktree was made whole, and may hold work from then on."""
    worked: bool = False
    """The agent or the person has finished the latest brief."""


class Delivery(TaskFile):
    file = "delivery.json"

    commit: str
    """What passed the gate, and so the only commit that may be merged."""
    location: str
    pull_request: str | None = None
    merged: str | None = None
    """The branch's last commit, once it is in the base."""


class TestRun(TaskFile):
    file = "tests.json"

    command: str
    commit: str
    terms: str
    """A hash of the files, the command and the time limit."""
    outcome: Literal["running", "passed", "failed", "none", "timed out", "could not run"]
    output: str = ""
    litter: dict[str, str] = {}
    """What tests have left in the worktree, each with its size and time. It is not committed."""


class Issue(Record):
    file: str
    """From the top of the repository."""
    line: int
    """From 1. For what was deleted, its line before the change."""
    severity: Literal["low", "medium", "high"]
    comment: str
    rule: str
    """`secret`, `conflict`, `large-file`, `deleted-test`, `skipped-test` or `model`."""

    def show(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}: {self.comment}"


class Reviewed(TaskFile):
    file = "reviewed.json"

    commit: str
    issues: list[Issue]
    notice: str | None = None
    whole: bool = True

    @property
    def serious(self) -> list[Issue]:
        """Less the secrets: the gate has a check of its own for those, which knows `allow`."""
        return [each for each in self.issues if each.severity == "high" and each.rule != "secret"]


class Shipment(Record):
    """The payload of an order, so a clearance holds for this commit and no other."""

    task: str
    branch: str
    commit: str
    fork: str
    terms: str
    """A hash of the repository, its remote and its settings."""
    base: str = ""
    """For a merge: the base's commit now."""
    result: str = ""
    """For a merge: the commit that joins the two, which is what is tested."""
    unchecked: bool = False
    """For a merge: the repository has workflows, and the forge has run none on the commit."""
